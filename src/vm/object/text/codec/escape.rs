//! The codecs that read and write the backslash escapes of literals.

use super::Decoder;
use crate::object::text::database;
use crate::prelude::*;
use bytecode::literal;

pub fn push_hex_escape(out: &mut Vec<u8>, point: u32) {
    literal::push_hex_escape(point, |byte| out.push(byte));
}

fn push_escaped(out: &mut Vec<u8>, point: u32) {
    match u8::try_from(point) {
        Ok(special @ (b'\\' | b'\t' | b'\n' | b'\r')) => out.extend(special.escape_ascii()),
        Ok(plain @ b' '..=b'~') => out.push(plain),
        _ => push_hex_escape(out, point),
    }
}

pub fn encode(text: &[u32], is_raw: bool) -> Result<Ref<Str>> {
    budget::reserve::<[u8; 10]>(text.len())?;
    let mut out = Vec::with_capacity(text.len());
    for &point in text {
        if is_raw && point < 0x100 { out.push(point as u8) } else { push_escaped(&mut out, point) }
    }
    Ok(Str::new(&out))
}

pub fn decode(decoder: &mut Decoder, is_raw: bool) -> Result<()> {
    while !decoder.rest().is_empty() {
        let (rest, out) = (decoder.rest(), &mut decoder.out);
        let outcome = match is_raw {
            true => literal::unescape_raw_unicode_into(out, rest),
            false => literal::unescape_unicode_into(out, rest, database::named),
        };
        decoder.position += outcome.as_ref().map_or_else(|error| error.span.start, |()| rest.len());
        if let Err(error) = outcome {
            decoder.fail(error.span.len(), error.reason)?;
        }
    }
    Ok(())
}

/// The codec `string_escape`.
pub fn encode_bytes(bytes: &[u8]) -> Result<Vec<u8>> {
    budget::reserve::<[u8; 4]>(bytes.len())?;
    let mut out = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        if byte == b'\'' { out.extend(b"\\'") } else { push_escaped(&mut out, byte.into()) }
    }
    Ok(out)
}

pub fn decode_bytes(mut bytes: &[u8], errors: Option<&Str>) -> Result<Vec<u8>> {
    budget::reserve::<u8>(bytes.len())?;
    let mut out = Vec::with_capacity(bytes.len());
    while let Err(error) = literal::unescape_str_into(&mut out, bytes) {
        match errors.filter(|_| error.span.len() > 1).map(|errors| &**errors) {
            None | Some(b"strict") => return Err(VALUE_ERROR.error(error.reason)),
            Some(b"replace") => out.push(b'?'),
            Some(b"ignore") => {}
            Some(other) => {
                return Err(value_error!("decoding error; unknown error handling code: {}", other.escape_ascii()));
            }
        }
        bytes = &bytes[error.span.end..];
    }
    Ok(out)
}
