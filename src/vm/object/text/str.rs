//! What `str` does not share with `unicode`.

use super::{Subject, Units, methods, repr, unicode};
use crate::prelude::*;

pub fn define(members: &mut Members) {
    methods::define_immutable::<u8>(members);
    members.constructor(new).keywords(&["object"]);
    members.method("__str__", |this: Subject<u8>| this.unchanged());
    members.method("__repr__", repr::of_str);
    members.method("translate", translate);
    members.comparisons(|left, comparison, right| {
        let (Some(left), Some(right)) = (left.get::<Str>(), right.get::<Str>()) else {
            return Ok(Value::NOT_IMPLEMENTED);
        };
        Ok(comparison.apply::<[u8]>(left, right).into())
    });
}

fn new(object: Option<&Value>) -> Result<Value> {
    let Some(object) = object else { return Ok("".into()) };
    let text = if object.tag() == Tag::Int { object.str()?.into() } else { object.str_or_unicode()? };
    if text.holds::<Str>() { Ok(text) } else { text.to_name().map(Value::from) }
}

/// Also serves `bytearray`.
pub fn translate(this: Subject<u8>, table: &Value, deleted: Option<&Value>) -> Result<Value> {
    let no_deletions = || type_error!("deletions are implemented differently for unicode");
    let table = match table.unless_none().map(|table| this.operand(table)).transpose()? {
        Some(None) if deleted.is_some() => return Err(no_deletions()),
        Some(None) => return unicode::translate(this.widened()?, table),
        table => table.flatten(),
    };
    let table: &[u8; 256] = match &table {
        Some(table) => {
            (**table).try_into().map_err(|_| value_error!("translation table must be 256 characters long"))?
        }
        None => &std::array::from_fn(|byte| byte as u8),
    };
    let deleted =
        deleted.map_or(Ok(Some(Units::Text(&[]))), |deleted| this.operand(deleted))?.ok_or_else(no_deletions)?;
    if deleted.is_empty() {
        let translated = this.map(|byte| table[usize::from(byte)])?;
        return if translated.exact::<Str>().is_some_and(|text| **text == *this) {
            this.unchanged()
        } else {
            Ok(translated)
        };
    }
    budget::reserve::<u8>(this.len() + deleted.len())?;
    let mut is_kept = [true; 256];
    deleted.iter().for_each(|&byte| is_kept[usize::from(byte)] = false);
    let (mut kept, mut len) = (vec![0; this.len()], 0);
    for byte in this.iter().map(|&byte| usize::from(byte)) {
        kept[len] = table[byte];
        len += usize::from(is_kept[byte]);
    }
    Ok(this.make(&kept[..len]))
}
