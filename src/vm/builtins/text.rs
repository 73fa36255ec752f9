//! The built-in functions on characters and strings.

use crate::object::text::ByteArray;
use crate::object::text::format::format_value;
use crate::object::text::unicode::MAX_CODE_POINT;
use crate::prelude::*;

pub fn define(members: &mut Members) {
    members.function("chr", |number: i64| {
        u8::try_from(number).map(Str::single).map_err(|_| value_error!("chr() arg not in range(256)"))
    });
    members.function("unichr", |number: i32| match u32::try_from(number) {
        Ok(point @ ..=MAX_CODE_POINT) => Ok(Unicode::single(point)),
        _ => Err(value_error!("unichr() arg not in range(0x110000) (wide Python build)")),
    });
    members.function("ord", ord);
    members.function("format", |value: &Value, spec: Option<&Value>| format_value(value, spec.unwrap_or(&"".into())));
    members.function("intern", |text: This<Str>| match text.value.exact::<Str>() {
        Some(text) => Ok(text.interned()),
        None => Err(type_error!("can't intern subclass of string")),
    });
}

fn ord(character: &Value) -> Result<u32> {
    if let Some(text) = character.get::<Str>() {
        only_unit(text)
    } else if let Some(text) = character.get::<Unicode>() {
        only_unit(text)
    } else if let Some(array) = character.get::<ByteArray>() {
        only_unit(&array.bytes())
    } else {
        Err(type_error!("ord() expected string of length 1, but {} found", character.type_name()))
    }
}

#[inline]
fn only_unit(units: &[impl Copy + Into<u32>]) -> Result<u32> {
    match *units {
        [unit] => Ok(unit.into()),
        _ => Err(type_error!("ord() expected a character, but string of length {} found", units.len())),
    }
}
