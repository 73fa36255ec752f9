//! The codecs that read and write the backslash escapes of literals.

use super::Decoder;
use crate::prelude::*;
use crate::run::settings;
use bytecode::literal;
use semantics::codec::escape;

pub fn encode(text: &[u32], is_raw: bool) -> Result<Ref<Str>> {
    budget::reserve::<[u8; 10]>(text.len())?;
    Ok(Str::new(&escape::encode(text, is_raw)))
}

pub fn decode(decoder: &mut Decoder, is_raw: bool) -> Result<()> {
    while !decoder.rest().is_empty() {
        let (rest, out) = (decoder.rest(), &mut decoder.out);
        let outcome = match is_raw {
            true => literal::unescape_raw_unicode_into(out, rest),
            false => literal::unescape_unicode_into(out, rest, settings().run.library.character_named),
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
    Ok(escape::encode_bytes(bytes))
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
