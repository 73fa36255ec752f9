//! The built-in functions that reduce many items to one value.

use crate::prelude::*;
use crate::protocol::Sink;

pub fn define(members: &mut Members) {
    members
        .function("all", |items: &Value| has_any(items, false).map(|found| !found))
        .doc("all(iterable) -> whether no item is false");
    members.function("any", |items: &Value| has_any(items, true)).doc("any(iterable) -> whether some item is true");
    members
        .function("min", |args: Args| extreme(args, "min", Comparison::Less))
        .doc("min(iterable or a, b, ...[, key=function]) -> the least item");
    members
        .function("max", |args: Args| extreme(args, "max", Comparison::Greater))
        .doc("max(iterable or a, b, ...[, key=function]) -> the greatest item");
    members.function("sum", sum).unpacked().doc("sum(iterable[, start]) -> the total");
    members
        .function("reduce", reduce)
        .unpacked()
        .doc("reduce(function, iterable[, initial]) -> the items folded from the left");
}

fn has_any(items: &Value, truth: bool) -> Result<bool> {
    let mut items = items.walk()?;
    while let Some(item) = items.next_past(Sink::Skip(!truth)) {
        if item?.is_true()? == truth {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The first item that no other `beats`.
#[inline]
fn extreme(args: Args, name: &str, beats: Comparison) -> Result<Value> {
    let key = match (args.positional, args.keywords) {
        ([], _) => return Err(type_error!("{name} expected 1 arguments, got 0")),
        ([first, second], []) => return Ok(if second.satisfies(beats, first)? { second } else { first }.clone()),
        (_, []) => None,
        (_, [[keyword, key]]) if keyword.spells("key") => Some(key),
        _ => return Err(type_error!("{name}() got an unexpected keyword argument")),
    };
    let best = match args.positional {
        [items] => best(items, key, beats),
        several => best(&Tuple::from_slice(several).into(), key, beats),
    };
    best?.ok_or_else(|| value_error!("{name}() arg is an empty sequence"))
}

fn best(items: &Value, key: Option<&Value>, beats: Comparison) -> Result<Option<Value>> {
    let mut items = items.walk()?;
    let Some(mut best) = items.next().transpose()? else { return Ok(None) };
    let Some(key) = key else {
        while let Some(item) = items.next_past(Sink::Best(&mut best, beats)) {
            let item = item?;
            if item.satisfies(beats, &best)? {
                best = item;
            }
        }
        return Ok(Some(best));
    };
    let rank = |item: &Value| key.call(std::slice::from_ref(item));
    let mut best_rank = rank(&best)?;
    for item in items {
        let item = item?;
        let rank = rank(&item)?;
        if rank.satisfies(beats, &best_rank)? {
            (best, best_rank) = (item, rank);
        }
    }
    Ok(Some(best))
}

fn sum(items: &Value, start: Option<Value>) -> Result<Value> {
    let mut items = items.walk()?;
    let mut total = start.unwrap_or(Value::int(0));
    if total.is_string() {
        return Err(type_error!("sum() can't sum strings [use ''.join(seq) instead]"));
    }
    while let Some(item) = items.next_past(Sink::Sum(&mut total)) {
        let item = item?;
        total = match total.machine_binary(BinaryOp::Add, &item) {
            Some(number) => number,
            None => total.binary(BinaryOp::Add, &item)?,
        };
    }
    Ok(total)
}

pub fn reduce(function: &Value, items: &Value, initial: Option<Value>) -> Result<Value> {
    let mut items =
        items.walk().catch(&TYPE_ERROR)?.ok_or_else(|| type_error!("reduce() arg 2 must support iteration"))?;
    let first = initial.map(Ok).or_else(|| items.next());
    let first = first.ok_or_else(|| type_error!("reduce() of empty sequence with no initial value"))??;
    items.try_fold(first, |total, item| function.call(&[total, item?]))
}
