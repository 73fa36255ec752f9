//! The codecs with one byte for each character: ASCII, Latin-1, and those given by a table.

use super::{Decoder, Encoder};
use crate::object::text::append;
use crate::object::text::unicode::{look_up, mapped_point};
use crate::prelude::*;

/// Marks a gap in a decoding table.
pub const UNDEFINED: u32 = 0xfffe;
const NO_MAPPING: &str = "character maps to <undefined>";

pub fn encode_below(limit: u32, encoder: Encoder) -> Result<Ref<Str>> {
    super::narrow(encoder.text, limit).unwrap_or_else(|| {
        encoder.run(&format!("ordinal not in range({limit})"), |out, point| {
            out.extend((point < limit).then_some(point as u8));
            Ok(point < limit)
        })
    })
}

pub fn decode_ascii(decoder: &mut Decoder) -> Result<()> {
    while let Some(&byte) = decoder.rest().first() {
        if byte.is_ascii() {
            decoder.emit(byte.into(), 1);
        } else {
            decoder.fail(1, "ordinal not in range(128)")?;
        }
    }
    Ok(())
}

pub fn encode(text: &Unicode, errors: Option<&Str>, table: &Value) -> Result<Ref<Str>> {
    Encoder::new("charmap", text, errors).run(NO_MAPPING, |out, point| {
        let Some(entry) = look_up(table, point)?.filter(|entry| !entry.is_none()) else { return Ok(false) };
        if let Some(number) = entry.as_int() {
            out.push(number.try_into().map_err(|_| type_error!("character mapping must be in range(256)"))?);
        } else {
            let wrong = || type_error!("character mapping must return integer, None or str");
            append(out, entry.get::<Str>().ok_or_else(wrong)?)?;
        }
        Ok(true)
    })
}

pub fn decode(bytes: &[u8], errors: Option<&Str>, table: &Value) -> Result<(Ref<Unicode>, usize)> {
    Decoder::new("charmap", bytes, errors, true).run(|decoder| {
        while let Some(&byte) = decoder.rest().first() {
            let point = match table.exact::<Unicode>() {
                Some(points) => points.get(usize::from(byte)).copied(),
                None => {
                    let entry = look_up(table, byte.into())?.unwrap_or_default();
                    match (entry.as_int(), entry.get::<Unicode>().map(|text| &**text)) {
                        (Some(number), _) => Some(
                            mapped_point(number)
                                .ok_or_else(|| type_error!("character mapping must be in range(0x110000)"))?,
                        ),
                        (_, Some(&[point])) => Some(point),
                        (_, Some(text)) => {
                            append(&mut decoder.out, text)?;
                            decoder.position += 1;
                            continue;
                        }
                        _ if entry.is_none() => None,
                        _ => return Err(type_error!("character mapping must return integer, None or unicode")),
                    }
                }
            };
            match point.filter(|&point| point != UNDEFINED) {
                Some(point) => decoder.emit(point, 1),
                None => decoder.fail(1, NO_MAPPING)?,
            }
        }
        Ok(())
    })
}

/// The encoding table for a decoding table.
pub fn invert(table: &Unicode) -> Result<Ref<Dict>> {
    if table.len() != 256 {
        return Err(type_error!("bad argument type for built-in operation"));
    }
    let inverse = Dict::new();
    for (byte, &point) in table.iter().enumerate().filter(|(_, point)| **point != UNDEFINED) {
        inverse.set(point.into(), byte.into())?;
    }
    Ok(inverse)
}
