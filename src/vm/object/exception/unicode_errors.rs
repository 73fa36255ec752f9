//! The three exceptions that say which part of a text a codec could not handle.

use super::methods::initialize;
use super::{member, set_members};
use crate::object::text::{STR, UNICODE};
use crate::prelude::*;

pub fn define_decode_error(members: &mut Members) {
    members.method("__init__", |exception: &Instance, args: Args| initialize_from(exception, args, true, &STR));
    members.method("__str__", |exception: &Instance| {
        describe(exception, "decode", "bytes", |text, at| Some(format!("byte {:#04x}", text.get::<Str>()?.get(at)?)))
    });
}

pub fn define_encode_error(members: &mut Members) {
    members.method("__init__", |exception: &Instance, args: Args| initialize_from(exception, args, true, &UNICODE));
    members.method("__str__", |exception: &Instance| describe(exception, "encode", "characters", character));
}

pub fn define_translate_error(members: &mut Members) {
    members.method("__init__", |exception: &Instance, args: Args| initialize_from(exception, args, false, &UNICODE));
    members.method("__str__", |exception: &Instance| describe(exception, "translate", "characters", character));
}

fn initialize_from(exception: &Instance, args: Args, has_encoding: bool, text_type: &'static TypeDef) -> Result<()> {
    initialize(exception, args)?;
    let given = args.positional;
    let skipped = usize::from(!has_encoding);
    let types = &[Some(&STR), Some(text_type), None, None, Some(&STR)][skipped..];
    if given.len() != types.len() {
        return Err(type_error!("function takes exactly {} arguments ({} given)", types.len(), given.len()));
    }
    let mut values = vec![Value::NONE; skipped];
    for (number, (value, expected)) in (1..).zip(given.iter().zip(types)) {
        values.push(match expected {
            None => value.to_i64()?.into(),
            Some(expected) if value.is_a(expected) => value.clone(),
            Some(expected) => {
                return Err(type_error!("argument {number} must be {}, not {}", expected.name, value.type_name()));
            }
        });
    }
    set_members(exception, &values);
    Ok(())
}

fn character(text: &Value, position: usize) -> Option<String> {
    Some(match *text.get::<Unicode>()?.get(position)? {
        point @ ..=0xff => format!("character u'\\x{point:02x}'"),
        point @ ..=0xffff => format!("character u'\\u{point:04x}'"),
        point => format!("character u'\\U{point:08x}'"),
    })
}

/// `unit` names the one byte or character at a position.
fn describe(exception: &Instance, verb: &str, units: &str, unit: fn(&Value, usize) -> Option<String>) -> Result<Value> {
    let Some(text) = member(exception, 1) else { return Ok("".into()) };
    let [start, end] = [2, 3].map(|position| member(exception, position).map_or(Ok(0), |number| number.to_i64()));
    let (start, last) = (start?, end?.saturating_sub(1));
    let reason = Value::from(member(exception, 4)).str()?;
    let codec = match verb {
        "translate" => String::new(),
        _ => format!("'{}' codec ", Value::from(member(exception, 0)).str()?),
    };
    let place = match semantics::checked_count(start).and_then(|start| unit(&text, start)).filter(|_| start == last) {
        Some(unit) => format!("{unit} in position {start}"),
        None => format!("{units} in position {start}-{last}"),
    };
    Ok(Str::concat(&[format!("{codec}can't {verb} {place}: ").as_bytes(), &reason]).into())
}
