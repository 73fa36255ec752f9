//! The module `_bisect`.

use vm::object::sequence;
use vm::object::sequence::sort::{bisect, is_less};
use vm::prelude::*;

/// On which side of its equals an item goes.
#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

pub fn define(members: &mut Members) {
    const KEYWORDS: &[&str] = &["a", "x", "lo", "hi"];
    for (side, search_name, insert_name) in
        [(Side::Left, "bisect_left", "insort_left"), (Side::Right, "bisect_right", "insort_right")]
    {
        let search = move |items: &Value, item: &Value, low: Option<i64>, high: Option<i64>| {
            place_for(item, side, items, low.unwrap_or(0), high.unwrap_or(-1))
        };
        let insert = move |items: &Value, item: &Value, low: Option<i64>, high: Option<i64>| {
            let place = search(items, item, low, high)?;
            match items.exact::<List>() {
                Some(list) => sequence::insert(list, place, item.clone()),
                None => items.call_method(name!("insert"), &[place.into(), item.clone()]).map(drop),
            }
        };
        members.function(search_name, search).keywords(KEYWORDS);
        members.function(insert_name, insert).keywords(KEYWORDS);
    }
    members.constant("bisect", members.dict().get_name(name!("bisect_right")));
    members.constant("insort", members.dict().get_name(name!("insort_right")));
}

/// A `high` of -1 stands for the length.
fn place_for(item: &Value, side: Side, items: &Value, low: i64, high: i64) -> Result<i64> {
    let low = u64::try_from(low).map_err(|_| value_error!("lo must be non-negative"))?;
    let high = if high == -1 { items.len_as_int()? } else { high.max(0) } as u64;
    if items.holds::<Dict>() {
        return Err(type_error!("'{}' object does not support indexing", items.type_name()));
    }
    let place = bisect(low, high, |position| {
        let position = position as i64;
        let other = match items.stored_item_at(position) {
            Some(other) => other,
            None => items.item(&position.into())?,
        };
        match side {
            Side::Left => is_less(&other, item),
            Side::Right => Ok(!is_less(item, &other)?),
        }
    })?;
    Ok(place as i64)
}
