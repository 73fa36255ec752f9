//! Text with the backslash escapes of literals. `bytecode::literal` reads them.

use bytecode::literal::push_hex_escape;

/// The codecs `unicode_escape` and `raw_unicode_escape`.
pub fn encode(text: &[u32], is_raw: bool) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for &point in text {
        if is_raw && point < 0x100 { out.push(point as u8) } else { push_escaped(&mut out, point) }
    }
    out
}

/// The codec `string_escape`.
pub fn encode_bytes(bytes: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        if byte == b'\'' { out.extend(b"\\'") } else { push_escaped(&mut out, byte.into()) }
    }
    out
}

fn push_escaped(out: &mut Vec<u8>, point: u32) {
    match u8::try_from(point) {
        Ok(special @ (b'\\' | b'\t' | b'\n' | b'\r')) => out.extend(special.escape_ascii()),
        Ok(plain @ b' '..=b'~') => out.push(plain),
        _ => push_hex_escape(point, |byte| out.push(byte)),
    }
}
