//! Strict conversion of a whole text, in any encoding that a source file can have.

use std::fmt;
use std::ops::Range;

use bytecode::literal::{self, EscapeError};

use super::{Codec, Fault, Problem, State, escape, utf7, utf8};
use crate::unicode;

pub enum Encoding {
    Ascii,
    Latin1,
    Utf7,
    Utf8,
    UnicodeEscape,
    RawUnicodeEscape,
    Table(Box<Codec>),
}

/// A part of the input that cannot be converted. It prints as CPython's `UnicodeError` does.
pub struct Inconvertible {
    codec: &'static str,
    pub span: Range<usize>,
    reason: &'static str,
    first: Unit,
}

enum Unit {
    Byte(u8),
    Character(u32),
}

impl fmt::Display for Inconvertible {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { codec, span, reason, first } = self;
        let (start, last) = (span.start, span.end - 1);
        write!(out, "'{codec}' codec can't ")?;
        match *first {
            Unit::Byte(byte) if start == last => write!(out, "decode byte {byte:#04x} in position {start}")?,
            Unit::Byte(_) => write!(out, "decode bytes in position {start}-{last}")?,
            Unit::Character(point) => {
                write!(out, "encode character {} in position {start}", literal::unicode_repr(&[point]))?;
            }
        }
        write!(out, ": {reason}")
    }
}

impl Encoding {
    /// The encoding of a [standard name](super::standard_name).
    pub fn load(name: &str) -> Option<Self> {
        Some(match name {
            "ascii" => Self::Ascii,
            "latin_1" | "charmap" => Self::Latin1,
            "utf_7" => Self::Utf7,
            "utf_8" => Self::Utf8,
            "unicode_escape" => Self::UnicodeEscape,
            "raw_unicode_escape" => Self::RawUnicodeEscape,
            _ => Self::Table(Box::new(Codec::load(name)?)),
        })
    }

    pub fn decode(&self, bytes: &[u8]) -> Result<Vec<u32>, Inconvertible> {
        let mut text = Vec::with_capacity(bytes.len());
        let error = |codec, span: Range<usize>, reason| Inconvertible {
            codec,
            first: Unit::Byte(bytes[span.start]),
            span,
            reason,
        };
        match self {
            Self::Ascii if let Some(start) = bytes.iter().position(|byte| !byte.is_ascii()) => {
                return Err(error("ascii", start..start + 1, "ordinal not in range(128)"));
            }
            Self::Ascii | Self::Latin1 => text.extend(bytes.iter().copied().map(u32::from)),
            Self::Utf7 => {
                _ = utf7::decode(bytes, true, &mut text).map_err(|bad| error("utf7", bad.span, bad.reason))?
            }
            Self::Utf8 => {
                _ = utf8::decode(bytes, true, &mut text).map_err(|bad| error("utf8", bad.span, bad.reason))?
            }
            Self::UnicodeEscape => literal::unescape_unicode_into(&mut text, bytes, unicode::named)
                .map_err(|EscapeError { span, reason }| error("unicodeescape", span, reason))?,
            Self::RawUnicodeEscape => literal::unescape_raw_unicode_into(&mut text, bytes)
                .map_err(|EscapeError { span, reason }| error("rawunicodeescape", span, reason))?,
            Self::Table(codec) => codec
                .decode(&mut State::default(), bytes, &mut text)
                .map_err(|fault| error(codec.title(), fault.span(bytes.len()), codec.reason(fault.problem)))?,
        }
        Ok(text)
    }

    pub fn encode(&self, text: &[u32]) -> Result<Vec<u8>, Inconvertible> {
        let error = |codec, start, reason| Inconvertible {
            codec,
            span: start..start + 1,
            reason,
            first: Unit::Character(text[start]),
        };
        let below = |limit, codec, reason| match text.iter().position(|&point| point >= limit) {
            Some(start) => Err(error(codec, start, reason)),
            None => Ok(text.iter().map(|&point| point as u8).collect()),
        };
        match self {
            Self::Ascii => below(0x80, "ascii", "ordinal not in range(128)"),
            Self::Latin1 => below(0x100, "latin-1", "ordinal not in range(256)"),
            Self::Utf7 => Ok(utf7::encode(text)),
            Self::Utf8 => {
                let mut bytes = vec![0; utf8::longest_len(text)];
                let len = utf8::encode(text, &mut bytes);
                bytes.truncate(len);
                Ok(bytes)
            }
            Self::UnicodeEscape => Ok(escape::encode(text, false)),
            Self::RawUnicodeEscape => Ok(escape::encode(text, true)),
            Self::Table(codec) => {
                let mut state = State::default();
                let mut bytes = Vec::with_capacity(text.len());
                if let Err(Fault { start, .. }) = codec.encode(&mut state, text, true, &mut bytes) {
                    return Err(error(codec.title(), start, codec.reason(Problem::Illegal(1))));
                }
                state.shift_to_ascii(&mut bytes);
                Ok(bytes)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(encoding: &Encoding, bytes: &[u8]) -> String {
        encoding.decode(bytes).unwrap_err().to_string().split_once("can't decode ").unwrap().1.to_owned()
    }

    #[test]
    fn bad_utf8_is_blamed_as_in_cpython() {
        for (bytes, message) in [
            (&b"a\xff"[..], "byte 0xff in position 1: invalid start byte"),
            (b"\xc0\x80", "byte 0xc0 in position 0: invalid start byte"),
            (b"\xe2\x82", "bytes in position 0-1: unexpected end of data"),
            (b"\xe2(\xa1", "byte 0xe2 in position 0: invalid continuation byte"),
            (b"\xf4\x90\x80\x80", "bytes in position 0-2: invalid continuation byte"),
        ] {
            assert_eq!(error(&Encoding::Utf8, bytes), message);
        }
    }

    #[test]
    fn utf7_ends_a_run_with_a_minus_only_where_it_must() {
        for (text, bytes) in [("a+b", "a+-b"), ("é", "+AOk-"), ("éa", "+AOk-a"), ("é.", "+AOk."), ("😀", "+2D3eAA-")]
        {
            let points: Vec<u32> = text.chars().map(u32::from).collect();
            assert_eq!(Encoding::Utf7.encode(&points).ok().as_deref(), Some(bytes.as_bytes()));
            assert_eq!(Encoding::Utf7.decode(bytes.as_bytes()).ok(), Some(points));
        }
    }

    #[test]
    fn a_run_of_utf7_must_end_with_a_whole_character() {
        assert_eq!(error(&Encoding::Utf7, b"+AO"), "bytes in position 0-2: unterminated shift sequence");
        assert_eq!(error(&Encoding::Utf7, b"+A-"), "bytes in position 0-2: partial character in shift sequence");
        assert_eq!(error(&Encoding::Utf7, b"+AOl-"), "bytes in position 0-4: non-zero padding bits in shift sequence");
    }
}
