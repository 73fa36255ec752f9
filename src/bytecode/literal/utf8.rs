//! UTF-8 as marshal uses it, where a surrogate is encoded like any other code point.

/// Appends the encoding of a code point no greater than U+10FFFF.
pub fn push_utf8(out: &mut Vec<u8>, point: u32) {
    match char::from_u32(point) {
        Some(character) => out.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        None => out.extend_from_slice(&[0xed, 0x80 | (point >> 6 & 0x3f) as u8, 0x80 | (point & 0x3f) as u8]),
    }
}

/// Whether the bytes are UTF-8, surrogates allowed.
pub fn is_utf8(mut bytes: &[u8]) -> bool {
    while let Err(error) = str::from_utf8(bytes) {
        let [0xed, 0xa0..=0xbf, 0x80..=0xbf, rest @ ..] = &bytes[error.valid_up_to()..] else { return false };
        bytes = rest;
    }
    true
}

/// The bytes as text, if they are UTF-8 with no control character but white space. Bytecode hardly ever is.
pub fn as_plain_text(bytes: &[u8]) -> Option<&str> {
    let is_control = |character: char| character.is_control() && !character.is_whitespace();
    str::from_utf8(bytes).ok().filter(|text| !text.contains(is_control))
}

/// The code points of bytes that pass [`is_utf8`].
pub fn code_points(mut bytes: &[u8]) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let (&lead, rest) = bytes.split_first()?;
        let marker_bits = lead.leading_ones();
        let (tail, rest) = rest.split_at_checked(marker_bits.saturating_sub(1) as usize)?;
        bytes = rest;
        let high = u32::from(lead) & 0x7f >> marker_bits;
        Some(tail.iter().fold(high, |point, byte| point << 6 | u32::from(byte & 0x3f)))
    })
}
