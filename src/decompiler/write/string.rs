//! Strings as literals that are easy to read, and that no content can get out of.

use bytecode::literal::{code_points, push_hex_escape};

/// A string of several lines and at least this many bytes is written as lines.
const LONG_TEXT: usize = 72;

/// A string of more bytes than this fits on no line.
const LONG_LINE: usize = 94;

/// The parts of such a string are about this long.
const PART: usize = 70;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// In triple quotes.
    Lines,
    OneLine,
}

/// Whether a string reads best as lines. A few bytes may need escapes, as those of an old encoding do.
pub fn is_long_text(text: &[u8]) -> bool {
    let count = |is_counted: fn(u8) -> bool| text.iter().filter(|&&byte| is_counted(byte)).count();
    let escaped = || {
        let controls = count(|byte| byte.is_ascii_control() && byte != b'\n' && byte != b'\t');
        controls + text.utf8_chunks().map(|chunk| chunk.invalid().len()).sum::<usize>()
    };
    text.len() >= LONG_TEXT && count(|byte| byte == b'\n') > 2 && escaped() <= text.len() / 50
}

/// A long sentence in parts that end with a line end or a space, to be written side by side.
pub fn parts(text: &[u8]) -> Option<Vec<&[u8]>> {
    if text.len() <= LONG_LINE {
        return None;
    }
    let (mut parts, mut rest) = (Vec::new(), text);
    while rest.len() > PART {
        let last = |wanted| rest[..PART].iter().rposition(|&byte| byte == wanted);
        let part;
        (part, rest) = rest.split_at(last(b'\n').or(last(b' '))? + 1);
        parts.push(part);
    }
    parts.push(rest);
    Some(parts)
}

/// Appends a `str` without its prefix. Bytes that are text in UTF-8 stay readable.
pub fn write_bytes(out: &mut String, bytes: &[u8], style: Style) {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'\'' | b'\\');
    let pieces = match str::from_utf8(bytes) {
        Ok(text) if style == Style::OneLine && bytes.iter().all(is_plain) => return out.extend(["'", text, "'"]),
        Ok(text) if !text.is_ascii() && is_text(text) => readable_pieces(text),
        _ => bytes.iter().map(|&byte| Piece::of_byte(byte)).collect(),
    };
    write(out, &pieces, style, true);
}

/// Whether it has no control characters but those of layout and of a terminal's colours.
fn is_text(text: &str) -> bool {
    text.chars().all(|character| !character.is_control() || "\t\n\r\x0c\x1b".contains(character))
}

fn readable_pieces(text: &str) -> Vec<Piece> {
    let mut pieces = Vec::with_capacity(text.len());
    for character in text.chars() {
        if is_visible(character) {
            pieces.push(Piece::Visible(character));
        } else {
            pieces.extend(character.encode_utf8(&mut [0; 4]).bytes().map(Piece::of_byte));
        }
    }
    pieces
}

/// Appends a `unicode`, given as UTF-8, without its prefix.
pub fn write_unicode(out: &mut String, text: &[u8], style: Style) {
    let piece = |point| {
        char::from_u32(point).filter(|&character| is_visible(character)).map_or(Piece::Escaped(point), Piece::Visible)
    };
    // A raw `unicode` literal still reads `\u` as an escape.
    let may_be_raw = !text.windows(2).any(|pair| matches!(pair, b"\\u" | b"\\U"));
    write(out, &code_points(text).map(piece).collect::<Vec<_>>(), style, may_be_raw);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Piece {
    Visible(char),
    Escaped(u32),
}

const LINE_END: Piece = Piece::Escaped(b'\n' as u32);
const TAB: Piece = Piece::Escaped(b'\t' as u32);
const BACKSLASH: Piece = Piece::Visible('\\');

impl Piece {
    fn of_byte(byte: u8) -> Self {
        if matches!(byte, b' '..=b'~') { Self::Visible(byte.into()) } else { Self::Escaped(byte.into()) }
    }
}

/// Letters, marks, signs and punctuation of any script. Not controls, unusual spaces or changes of direction.
fn is_visible(character: char) -> bool {
    // Rust's own test, which spares a combining mark only after another character.
    matches!(character, ' '..='~')
        || !character.is_ascii() && String::from_iter(['a', character]).escape_debug().count() == 2
}

fn write(out: &mut String, pieces: &[Piece], style: Style, may_be_raw: bool) {
    let holds = |character| pieces.contains(&Piece::Visible(character));
    let is_long = style == Style::Lines;
    let quote = if is_long || holds('\'') && !holds('"') { '"' } else { '\'' };
    let stands_as_it_is = |index: usize| match pieces[index] {
        LINE_END | TAB => is_long,
        // In a long string, a quote is harmless unless it could help to end the string.
        Piece::Visible(character) if character == quote => {
            is_long && index + 1 < pieces.len() && !pieces[index..].starts_with(&[Piece::Visible(quote); 3])
        }
        Piece::Visible(_) => true,
        Piece::Escaped(_) => false,
    };
    let is_raw =
        may_be_raw && holds('\\') && pieces.last() != Some(&BACKSLASH) && (0..pieces.len()).all(stands_as_it_is);
    let quotes = std::iter::repeat_n(quote, if is_long { 3 } else { 1 });
    if is_raw {
        out.push('r');
    }
    out.extend(quotes.clone());
    for (index, &piece) in pieces.iter().enumerate() {
        match piece {
            Piece::Visible(character) if is_raw || piece != BACKSLASH && stands_as_it_is(index) => out.push(character),
            Piece::Visible(character) => out.extend(['\\', character]),
            LINE_END => out.push_str(if is_long { "\n" } else { "\\n" }),
            TAB => out.push_str(if is_long { "\t" } else { "\\t" }),
            Piece::Escaped(0x0d) => out.push_str("\\r"),
            Piece::Escaped(point) => push_hex_escape(point, |byte| out.push(byte.into())),
        }
    }
    out.extend(quotes);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn literal(write: fn(&mut String, &[u8], Style), text: &str, style: Style) -> String {
        let mut out = String::new();
        write(&mut out, text.as_bytes(), style);
        out
    }

    #[test]
    fn the_quotes_and_the_prefix_spare_escapes() {
        assert_eq!(literal(write_bytes, "it's", Style::OneLine), r#""it's""#);
        assert_eq!(literal(write_bytes, r"\d+", Style::OneLine), r"r'\d+'");
    }

    #[test]
    fn a_literal_is_not_raw_where_that_would_change_it() {
        assert_eq!(literal(write_bytes, r"a\", Style::OneLine), r"'a\\'");
        assert_eq!(literal(write_bytes, "\\d\n", Style::OneLine), r"'\\d\n'");
        assert_eq!(literal(write_unicode, r"\user", Style::OneLine), r"'\\user'");
    }

    #[test]
    fn no_quote_ends_a_long_string_early() {
        assert_eq!(literal(write_bytes, r#"a"""b""#, Style::Lines), r#""""a\"""b\"""""#);
    }

    #[test]
    fn only_visible_characters_stand_as_they_are() {
        assert_eq!(literal(write_bytes, "é\u{202e}", Style::OneLine), r"'é\xe2\x80\xae'");
        assert_eq!(literal(write_unicode, "é\u{202e}", Style::OneLine), r"'é\u202e'");
    }
}
