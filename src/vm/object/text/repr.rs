//! The `repr` of `str`, `unicode` and `bytearray`.

use bytecode::literal;

use super::{ByteArray, codec};
use crate::prelude::*;

/// Most text needs no escape, which shows without a branch for each byte.
#[inline]
fn quoted(prefix: &[u8], bytes: &[u8]) -> Result<Ref<Str>> {
    budget::reserve::<[u8; 4]>(bytes.len())?;
    let is_plain = |byte: u8| matches!(byte, b' '..=b'~') && byte != b'\'' && byte != b'\\';
    if bytes.iter().fold(true, |all, &byte| all & is_plain(byte)) {
        Ok(Str::concat(&[prefix, b"'", bytes, b"'"]))
    } else {
        Ok(Str::concat(&[prefix, literal::str_repr(bytes).as_bytes()]))
    }
}

pub fn of_str(bytes: &Str) -> Result<Ref<Str>> {
    quoted(b"", bytes)
}

pub fn of_unicode(text: &Unicode) -> Result<Ref<Str>> {
    // Code points below 256 are written as bytes are.
    if let Some(bytes) = codec::narrow(text, 0x100) {
        return quoted(b"u", &bytes?);
    }
    budget::reserve::<[u8; 10]>(text.len())?;
    Ok(Str::new(literal::unicode_repr(text).as_bytes()))
}

/// Unlike that of `str`, it escapes every single quote.
pub fn of_bytearray(array: &ByteArray) -> Result<String> {
    budget::reserve::<[u8; 4]>(array.len())?;
    let literal = literal::str_repr(&array.bytes());
    Ok(format!("bytearray(b{})", if literal.starts_with('"') { literal.replace('\'', "\\'") } else { literal }))
}
