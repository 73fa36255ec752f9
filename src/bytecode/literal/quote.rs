//! Strings to quoted literals.

/// Python 2.7's `repr` of a `str`.
pub fn str_repr(bytes: &[u8]) -> String {
    let mut out = String::with_capacity(bytes.len() + 2);
    write_bytes(&mut out, bytes);
    out
}

/// Python 2.7's `repr` of a `unicode`.
pub fn unicode_repr(points: &[u32]) -> String {
    let mut out = String::from("u");
    write_code_points(&mut out, points.iter().copied());
    out
}

/// Appends bytes as a quoted ASCII literal with no prefix.
pub fn write_bytes(out: &mut String, bytes: &[u8]) {
    let quote = quote_for(|quote| memchr::memchr(quote, bytes).is_some());
    let is_special = |byte: u8| (byte.wrapping_sub(b' ') > b'~' - b' ') | (byte == b'\\') | (byte == quote as u8);
    out.reserve(bytes.len() + 2);
    out.push(quote);
    // Runs of plain characters are found a block at a time and copied whole, which matters for docstrings.
    let mut rest = bytes;
    while !rest.is_empty() {
        let is_plain = |block: &&[u8; 16]| !block.iter().fold(false, |any, &byte| any | is_special(byte));
        let in_blocks = 16 * rest.as_chunks().0.iter().take_while(is_plain).count();
        let length = in_blocks + rest[in_blocks..].iter().take_while(|&&byte| !is_special(byte)).count();
        out.push_str(str::from_utf8(&rest[..length]).unwrap_or_default());
        rest = &rest[length..];
        if let Some(&special) = rest.split_off_first() {
            write_point(out, special.into(), quote, |_| false);
        }
    }
    out.push(quote);
}

/// Appends code points as a quoted ASCII literal with no prefix.
pub fn write_code_points(out: &mut String, points: impl Iterator<Item = u32> + Clone) {
    write_quoted(out, points, |_| false);
}

/// Like [`write_code_points`], but letters and digits of every script stay as they are.
pub fn write_readable(out: &mut String, points: impl Iterator<Item = u32> + Clone) {
    write_quoted(out, points, char::is_alphanumeric);
}

/// Untrusted bytes as one line that is safe on a terminal: unquoted, with escapes for all that cannot be seen.
pub fn printable(bytes: &[u8]) -> String {
    let mut out = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            if matches!(character, ' '..='~') || character.is_alphanumeric() {
                out.push(character);
            } else {
                write_escape(&mut out, character.into());
            }
        }
        chunk.invalid().iter().for_each(|&byte| write_escape(&mut out, byte.into()));
    }
    out
}

fn write_quoted(out: &mut String, points: impl Iterator<Item = u32> + Clone, keep: impl Fn(char) -> bool) {
    let quote = quote_for(|quote| points.clone().any(|point| point == u32::from(quote)));
    out.push(quote);
    points.for_each(|point| write_point(out, point, quote, &keep));
    out.push(quote);
}

fn quote_for(holds: impl Fn(u8) -> bool) -> char {
    if holds(b'\'') && !holds(b'"') { '"' } else { '\'' }
}

fn write_point(out: &mut String, point: u32, quote: char, keep: impl Fn(char) -> bool) {
    match char::from_u32(point) {
        Some(special) if special == quote || special == '\\' => out.extend(['\\', special]),
        Some(plain) if matches!(plain, ' '..='~') || keep(plain) => out.push(plain),
        _ => write_escape(out, point),
    }
}

fn write_escape(out: &mut String, point: u32) {
    match point {
        0x09 => out.push_str("\\t"),
        0x0a => out.push_str("\\n"),
        0x0d => out.push_str("\\r"),
        _ => push_hex_escape(point, |byte| out.push(byte.into())),
    }
}

/// Spells a code point as the shortest of `\xhh`, `\uhhhh` and `\Uhhhhhhhh`.
pub fn push_hex_escape(point: u32, push: impl FnMut(u8)) {
    let (letter, digits) = match point {
        ..0x100 => (b'x', 2),
        0x100..0x1_0000 => (b'u', 4),
        _ => (b'U', 8),
    };
    let digits = (0..digits).rev().map(|place| b"0123456789abcdef"[(point >> (4 * place) & 0xf) as usize]);
    [b'\\', letter].into_iter().chain(digits).for_each(push);
}

/// Appends JSON with an escape for DEL and for all that is not ASCII. JSON lets these stand in a string as they are,
/// though some are a terminal's controls and some turn text around.
pub fn push_ascii_json(out: &mut String, json: &str) {
    for character in json.chars() {
        match character {
            ..'\x7f' => out.push(character),
            _ => out.extend(character.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}"))),
        }
    }
}
