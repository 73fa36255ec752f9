//! The text between a literal's quotes to the string that it stands for.

use std::ops::Range;

const BACKSLASH: u32 = b'\\' as u32;

/// A malformed backslash escape.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{reason}")]
pub struct EscapeError {
    /// Where the escape lies, counted in the units of the input.
    pub span: Range<usize>,
    /// The cause, as Python words it.
    pub reason: &'static str,
}

/// Resolves the escapes of a `str` literal. An unknown escape keeps its backslash.
pub fn unescape_str(body: &[u8]) -> Result<Vec<u8>, EscapeError> {
    let mut out = Vec::with_capacity(body.len());
    unescape_str_into(&mut out, body).map(|()| out)
}

/// Like [`unescape_str`]. After an error, `out` has all that came before the faulty escape.
pub fn unescape_str_into(out: &mut Vec<u8>, body: &[u8]) -> Result<(), EscapeError> {
    let mut cursor = Cursor { body, position: 0, escape_start: 0 };
    while let Some(run) = memchr::memchr(b'\\', &body[cursor.position..]) {
        out.extend_from_slice(&body[cursor.position..][..run]);
        cursor.escape_start = cursor.position + run;
        cursor.position += run + 1;
        match cursor.next() {
            None => return Err(cursor.error("Trailing \\ in string")),
            Some('\n') => {}
            Some('x') => out.push(cursor.hex(2, "invalid \\x escape")? as u8),
            // An octal escape above \377 wraps.
            Some(letter) => out.push(cursor.common_escape(letter) as u8),
        }
    }
    out.extend_from_slice(&body[cursor.position..]);
    Ok(())
}

/// Resolves the escapes of a `unicode` literal. `lookup` finds the character that `\N{name}` names.
pub fn unescape_unicode(body: &[u32], lookup: impl Fn(&str) -> Option<u32>) -> Result<Vec<u32>, EscapeError> {
    let mut out = Vec::with_capacity(body.len());
    unescape_unicode_into(&mut out, body, lookup).map(|()| out)
}

/// Like [`unescape_unicode`], for bytes too. After an error, `out` has all that came before the faulty escape.
pub fn unescape_unicode_into(
    out: &mut Vec<u32>,
    body: &[impl Copy + Into<u32>],
    lookup: impl Fn(&str) -> Option<u32>,
) -> Result<(), EscapeError> {
    let mut cursor = Cursor { body, position: 0, escape_start: 0 };
    while let Some(point) = body.get(cursor.position).map(|&unit| unit.into()) {
        cursor.escape_start = cursor.position;
        cursor.position += 1;
        if point != BACKSLASH {
            out.push(point);
            continue;
        }
        match cursor.next() {
            None => return Err(cursor.error("\\ at end of string")),
            Some('\n') => {}
            Some('x') => out.push(cursor.hex(2, "truncated \\xXX escape")?),
            Some('u') => out.push(cursor.hex(4, "truncated \\uXXXX escape")?),
            Some('U') => out.push(cursor.hex(8, "truncated \\UXXXXXXXX escape")?),
            Some('N') => out.push(cursor.named(&lookup)?),
            Some(letter) => out.push(cursor.common_escape(letter)),
        }
    }
    Ok(())
}

/// Resolves the escapes of a `ur` literal, which are only `\u` and `\U`.
pub fn unescape_raw_unicode(body: &[u32]) -> Result<Vec<u32>, EscapeError> {
    let mut out = Vec::with_capacity(body.len());
    unescape_raw_unicode_into(&mut out, body).map(|()| out)
}

/// Like [`unescape_raw_unicode`], for bytes too. After an error, `out` has all that came before the faulty escape.
pub fn unescape_raw_unicode_into(out: &mut Vec<u32>, body: &[impl Copy + Into<u32>]) -> Result<(), EscapeError> {
    let mut cursor = Cursor { body, position: 0, escape_start: 0 };
    while let Some(point) = body.get(cursor.position).map(|&unit| unit.into()) {
        cursor.escape_start = cursor.position;
        cursor.position += 1;
        match if point == BACKSLASH { cursor.next() } else { None } {
            Some('u') => out.push(cursor.hex(4, "truncated \\uXXXX")?),
            Some('U') => out.push(cursor.hex(8, "truncated \\uXXXX")?),
            _ => out.extend(body[cursor.escape_start..cursor.position].iter().map(|&unit| unit.into())),
        }
    }
    Ok(())
}

struct Cursor<'a, Unit> {
    body: &'a [Unit],
    position: usize,
    escape_start: usize,
}

impl<Unit: Copy + Into<u32>> Cursor<'_, Unit> {
    fn peek(&self) -> Option<char> {
        self.body.get(self.position).map(|&unit| char::from_u32(unit.into()).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn next(&mut self) -> Option<char> {
        let character = self.peek()?;
        self.position += 1;
        Some(character)
    }

    fn next_unless(&mut self, end: char) -> Option<char> {
        if self.peek()? == end { None } else { self.next() }
    }

    fn digit(&mut self, radix: u32) -> Option<u32> {
        let digit = self.peek()?.to_digit(radix)?;
        self.position += 1;
        Some(digit)
    }

    fn error(&self, reason: &'static str) -> EscapeError {
        EscapeError { span: self.escape_start..self.position, reason }
    }

    fn hex(&mut self, digits: usize, truncated: &'static str) -> Result<u32, EscapeError> {
        match (0..digits).try_fold(0, |value, _| Some(value << 4 | self.digit(16)?)) {
            None => Err(self.error(truncated)),
            Some(value) if value > char::MAX.into() => Err(self.error("illegal Unicode character")),
            Some(value) => Ok(value),
        }
    }

    fn named(&mut self, lookup: impl Fn(&str) -> Option<u32>) -> Result<u32, EscapeError> {
        if self.peek() == Some('{') {
            self.position += 1;
            let name: String = std::iter::from_fn(|| self.next_unless('}')).collect();
            if !name.is_empty() && self.next().is_some() {
                return lookup(&name).ok_or_else(|| self.error("unknown Unicode character name"));
            }
        }
        Err(self.error("malformed \\N character escape"))
    }

    /// The escapes that `str` and `unicode` share.
    fn common_escape(&mut self, letter: char) -> u32 {
        match letter {
            '\\' | '\'' | '"' => letter.into(),
            'a' => 0x07,
            'b' => 0x08,
            't' => 0x09,
            'n' => 0x0a,
            'v' => 0x0b,
            'f' => 0x0c,
            'r' => 0x0d,
            '0'..='7' => {
                self.position -= 1;
                (0..3).map_while(|_| self.digit(8)).fold(0, |value, digit| value << 3 | digit)
            }
            _ => {
                self.position -= 1;
                BACKSLASH
            }
        }
    }
}
