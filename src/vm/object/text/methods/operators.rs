//! Length, subscripts, `in`, `+` and `*`.

use super::operand;
use crate::object::sequence::position;
use crate::object::text::{ByteArray, Character, Subject, Units, bytearray, search};
use crate::prelude::*;

pub fn define<U: Character>(members: &mut Members) {
    members.method("__len__", |this: Subject<U>| this.len());
    members.method("__sizeof__", |this: Subject<U>| if U::IS_WIDE { 52 } else { 37 } + size_of_val(&*this));
    members.method("__getitem__", item::<U>);
    members.method("__contains__", contains::<U>);
    members.method("__add__", add::<U>);
    members.method("__mul__", repeat::<U>);
    members.method("__rmul__", repeat::<U>);
}

fn item<U: Character>(this: Subject<U>, key: &Value) -> Result<Value> {
    let noun = if this.is_array() { "bytearray" } else { "string" };
    if key.is_index() {
        let position = position(key.to_index_or(&INDEX_ERROR)?, this.len());
        let unit = this[position.ok_or_else(|| index_error!("{noun} index out of range"))?];
        return Ok(if this.is_array() { unit.saturated().into() } else { this.make(&[unit]) });
    }
    let Some(slice) = key.exact::<Slice>() else {
        return Err(match U::IS_WIDE || this.is_array() {
            true => type_error!("{noun} indices must be integers"),
            false => type_error!("string indices must be integers, not {}", key.type_name()),
        });
    };
    let selection = slice.bounds()?.select(this.len());
    let units = &*this;
    if let Some(range) = selection.contiguous() {
        budget::reserve::<U>(range.len())?;
        return Ok(this.part(&units[range]));
    }
    this.build(selection.len, |out| {
        let room = out.take(selection.len).iter_mut();
        if selection.step == -1 {
            room.zip(units[..(selection.start + 1) as usize].iter().rev()).for_each(|(unit, from)| *unit = *from);
        } else {
            room.zip(selection.positions()).for_each(|(unit, from)| *unit = units[from]);
        }
    })
}

fn contains<U: Character>(this: Subject<U>, part: &Value) -> Result<bool> {
    if this.is_array() && part.is_index() {
        return Ok(search::find(&this, &[bytearray::to_byte(part)?.into()])?.is_some());
    } else if !U::IS_WIDE && !this.is_array() && !part.is_string() {
        return Err(type_error!("'in <string>' requires string as left operand, not {}", part.type_name()));
    }
    let part = operand!(this, part, contains(part));
    Ok(search::find(&this, &part)?.is_some())
}

pub fn add<U: Character>(this: Subject<U>, other: &Value) -> Result<Value> {
    if let Some(left) = U::as_bytes(&this)
        && (this.is_array() || !other.is_string())
    {
        let right = match Units::of_buffer(other) {
            Some(right) if this.is_array() || other.holds::<ByteArray>() => right,
            _ if this.is_array() => {
                return Err(type_error!("can't concat {} to {}", this.value.type_name(), other.type_name()));
            }
            _ => return Err(type_error!("cannot concatenate 'str' and '{}' objects", other.type_name())),
        };
        budget::reserve::<u8>(left.len() + right.len())?;
        return Ok(ByteArray::from([left, &right].concat()).into());
    }
    let more = operand!(this, other, add(other));
    if more.is_empty() {
        return this.unchanged();
    }
    this.build(this.len() + more.len(), |out| {
        out.write(&this);
        out.write(&more);
    })
}

pub fn repeat<U: Character>(this: Subject<U>, times: Index) -> Result<Value> {
    let len = this
        .len()
        .checked_mul(semantics::count(times.0))
        .filter(|&len| len <= (usize::MAX / size_of::<U>()).min(isize::MAX as usize));
    match len {
        None if this.is_array() => Err(MEMORY_ERROR.bare_error()),
        None => Err(overflow_error!("repeated string is too long")),
        Some(len) if len == this.len() => this.unchanged(),
        Some(len) => this.build(len, |out| {
            let (room, mut filled) = (out.take(len), this.len().min(len));
            if let [unit] = *this {
                return room.fill(unit);
            }
            room[..filled].copy_from_slice(&this[..filled]);
            while filled < len {
                room.copy_within(..filled.min(len - filled), filled);
                filled *= 2;
            }
        }),
    }
}
