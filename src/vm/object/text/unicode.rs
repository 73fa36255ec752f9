//! What `unicode` does not share with `str`, and the conversions to it.

use super::{ByteArray, Subject, Units, codec, methods, repr};
use crate::output::warning::warn;
use crate::prelude::*;

pub const MAX_CODE_POINT: u32 = char::MAX as u32;

pub fn define(members: &mut Members) {
    methods::define_immutable::<u32>(members);
    members.constructor(new).keywords(&["string", "encoding", "errors"]);
    members.method("__str__", |text: &Unicode| codec::encode_default(text));
    members.method("__repr__", repr::of_unicode);
    members.method("translate", translate);
    members.method("isdecimal", |this: Subject<u32>| {
        this.consists_of(|point| semantics::unicode::decimal(point).is_some())
    });
    members.method("isnumeric", |this: Subject<u32>| {
        this.consists_of(|point| semantics::unicode::record(point).numeric.is_some())
    });
    members.comparisons(compare);
}

fn new(object: Option<&Value>, encoding: Option<Name>, errors: Option<Name>) -> Result<Value> {
    match object {
        None => Ok(Unicode::new(&[]).into()),
        Some(object) if encoding.is_none() && errors.is_none() => convert(object),
        Some(object) if object.holds::<Unicode>() => Err(type_error!("decoding Unicode is not supported")),
        Some(object) => {
            codec::decode_to_unicode(&encoded_bytes(object)?, encoding.as_deref(), errors.as_deref()).map(Value::from)
        }
    }
}

impl Value {
    /// Python's `unicode(value)`.
    pub fn unicode(&self) -> Result<Ref<Unicode>> {
        coerce(&convert(self)?)
    }
}

/// A `unicode`, which `__unicode__` or `__str__` may make of a subclass.
fn convert(value: &Value) -> Result<Value> {
    let text = match value.tag() {
        Tag::Str | Tag::Unicode => value.clone(),
        _ => match value.special(name!("__unicode__"))? {
            Some(method) => method.call(&[])?,
            None if value.holds::<Unicode>() => value.unwrapped().clone(),
            None => value.str_or_unicode()?,
        },
    };
    if text.holds::<Unicode>() { Ok(text) } else { coerce(&text).map(Value::from) }
}

/// A `unicode` itself, or bytes decoded in the default encoding.
pub fn coerce(value: &Value) -> Result<Ref<Unicode>> {
    value.get_ref().map_or_else(|| codec::decode_default(&encoded_bytes(value)?), Ok)
}

fn encoded_bytes(value: &Value) -> Result<Units<'_, u8>> {
    if value.holds::<ByteArray>() {
        return Err(type_error!("decoding bytearray is not supported"));
    }
    Units::for_str(value)
        .map_err(|_| type_error!("coercing to Unicode: need string or buffer, {} found", value.type_name()))
}

fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    let Some(left) = left.get::<Unicode>() else { return Ok(Value::NOT_IMPLEMENTED) };
    if !right.is_string() && right.unwrapped().buffer().is_none() {
        return Ok(Value::NOT_IMPLEMENTED);
    }
    match coerce(right).catch(&TYPE_ERROR) {
        Ok(right) => Ok(right.map_or(Value::NOT_IMPLEMENTED, |right| comparison.apply::<[u32]>(left, &right).into())),
        Err(error) if comparison.is_equality() && error.is(&UNICODE_DECODE_ERROR) => {
            let kind = if comparison == Comparison::Equal { "equal" } else { "unequal" };
            let problem = "comparison failed to convert both arguments to Unicode - interpreting them as being unequal";
            warn(&UNICODE_WARNING, &format!("Unicode {kind} {problem}"))?;
            Ok((comparison == Comparison::NotEqual).into())
        }
        Err(error) => Err(error),
    }
}

/// `table[point]`, or `None` if there is no such entry.
pub fn look_up(table: &Value, point: u32) -> Result<Option<Value>> {
    budget::charge(1)?;
    match table.exact::<Dict>() {
        Some(dict) => dict.get(&point.into()),
        None => table.item(&point.into()).catch(&LOOKUP_ERROR),
    }
}

/// The code point that an integer in a character mapping stands for.
pub fn mapped_point(number: i64) -> Option<u32> {
    u32::try_from(number).ok().filter(|&point| point <= MAX_CODE_POINT)
}

pub fn translate(this: Subject<u32>, table: &Value) -> Result<Value> {
    let mut out = Vec::with_capacity(this.len());
    for &point in this.iter() {
        let Some(entry) = look_up(table, point)? else {
            out.push(point);
            continue;
        };
        if let Some(number) = entry.as_int() {
            // CPython leaves the placeholder in this message unfilled.
            out.push(mapped_point(number).ok_or_else(|| type_error!("character mapping must be in range(0x%lx)"))?);
        } else if let Some(text) = entry.get::<Unicode>() {
            super::append(&mut out, text)?;
        } else if !entry.is_none() {
            return Err(type_error!("character mapping must return integer, None or unicode"));
        }
    }
    Ok(out.into())
}
