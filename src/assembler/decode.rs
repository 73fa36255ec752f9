//! A file's bytes as the text that the assembler reads.

use std::borrow::Cow;

use bytecode::diagnostic::Diagnostic;

const NO_BREAK_SPACE: &str = "\u{a0}";

/// The text, and an error if the bytes are no text.
pub fn decode(bytes: &[u8]) -> (Cow<'_, str>, Option<Diagnostic>) {
    let (mut source, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if memchr::memmem::find(source.as_bytes(), NO_BREAK_SPACE.as_bytes()).is_some() {
        source = with_plain_spaces(&source).into();
    }
    let error = not_text(&source, is_damaged);
    (source, error)
}

/// A listing from a web page has no-break spaces even inside its headings. Only those in quotes are meant.
fn with_plain_spaces(source: &str) -> String {
    let (mut open_quote, mut is_escaped) = (None, false);
    let plain = |character: char| {
        match character {
            '\n' | '\r' => open_quote = None,
            '\u{a0}' if open_quote.is_none() => return ' ',
            '\'' | '"' if open_quote.is_none() => open_quote = Some(character),
            _ if open_quote == Some(character) && !is_escaped => open_quote = None,
            _ => {}
        }
        is_escaped = character == '\\' && !is_escaped;
        character
    };
    source.chars().map(plain).collect()
}

fn not_text(source: &str, is_damaged: bool) -> Option<Diagnostic> {
    let (start, message) = match source.find('\0') {
        Some(start) => (start, "this is not assembly text: it holds a NUL byte, as binary files and UTF-16 do"),
        None if is_damaged => (source.find(char::REPLACEMENT_CHARACTER)?, "this is not UTF-8; save the file as UTF-8"),
        None => return None,
    };
    Some(Diagnostic::error(start..start + 1, message))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_break_spaces_stay_only_in_strings() {
        let decoded = |text: &str| decode(text.replace('~', NO_BREAK_SPACE).as_bytes()).0.replace(NO_BREAK_SPACE, "~");
        assert_eq!(decoded(r#"a~'~\'~"~\\'~"'~"~b"#), r#"a '~\'~"~\\' "'~" b"#);
        assert_eq!(decoded("#~it's\na~b"), "# it's\na b");
    }
}
