//! The values of numbers and strings.

use std::borrow::Cow;

use dashu_int::{IBig, Sign};
use memchr::memchr;
use semantics::codec::Encoding;

use super::input::{Input, Parsed};
use super::list::Gathered;
use crate::error::{CompileError, ErrorClass, Result};
use crate::source::Coding;
use crate::token::{Kind, Place};
use crate::tree::{Expression, ExpressionKind, Literal};
use bytecode::literal::{self, EscapeError};

pub fn number(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    input.expression_until(input.advance(), ExpressionKind::Literal(number_value(input, Sign::Positive)))
}

/// A minus and the number after it, which make one literal.
pub fn negative_number(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let digits = input.advance();
    input.expression_until(digits.advance(), ExpressionKind::Literal(number_value(digits, Sign::Negative)))
}

fn number_value(input: Input<'_>, sign: Sign) -> Literal<'_> {
    let is_negative = sign == Sign::Negative;
    // The tokenizer has checked the spelling, so no conversion here fails.
    let text = input.word();
    let float = |text: &str| text.parse().map_or(0.0, |value: f64| if is_negative { -value } else { value });
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'o' | b'O', ..] => (8, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        [.., b'j' | b'J'] => return Literal::Imaginary(float(&text[..text.len() - 1])),
        _ if text.contains(['.', 'e', 'E']) => return Literal::Float(float(text)),
        [b'0', ..] => (8, text),
        _ => (10, text),
    };
    let signed = |magnitude: i128| if is_negative { -magnitude } else { magnitude };
    if let Some(value) = i128::from_str_radix(digits, radix).ok().and_then(|value| signed(value).try_into().ok()) {
        return Literal::Int(value);
    }
    let magnitude = IBig::from_str_radix(digits.trim_end_matches(['l', 'L']), radix).unwrap_or_default();
    Literal::Long(input.store_all(&(magnitude * sign).to_le_bytes()))
}

/// Adjacent strings, joined. If one is `unicode`, so is the whole.
pub fn strings(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let mut rest = input;
    let mut pieces = Gathered::new();
    while rest.at(Kind::String) {
        pieces.push(Piece::new(rest));
        rest = rest.advance();
    }
    let value = join(input, &pieces).unwrap_or_else(|error| {
        input.reject_with(error);
        Literal::Bytes(&[])
    });
    input.expression_until(rest, ExpressionKind::Literal(value))
}

fn join<'a>(input: Input<'a>, pieces: &[Piece<'a>]) -> Result<Literal<'a>> {
    let coding = &input.context.source.coding;
    let is_unicode = pieces.iter().any(|piece| piece.is_unicode);
    let mut joined = Cow::Borrowed(&[][..]);
    for piece in pieces {
        let piece = Piece { place: Place { line: input.place().line, ..piece.place }, ..*piece };
        let value = if piece.is_unicode { piece.unicode(coding)? } else { piece.bytes(coding)? };
        if is_unicode && !piece.is_unicode && !value.is_ascii() {
            piece.decoded(&value, &Encoding::Ascii)?;
        }
        if joined.is_empty() { joined = value } else { joined.to_mut().extend_from_slice(&value) }
    }
    let joined = match joined {
        Cow::Borrowed(text) => text,
        Cow::Owned(text) => input.store_all(&text),
    };
    Ok(if is_unicode { Literal::Unicode(joined) } else { Literal::Bytes(joined) })
}

/// One string token.
#[derive(Clone, Copy)]
struct Piece<'a> {
    /// The text between the quotes.
    body: &'a [u8],
    is_unicode: bool,
    is_raw: bool,
    place: Place,
}

impl<'a> Piece<'a> {
    fn new(input: Input<'a>) -> Self {
        let spelling = input.spelling();
        let (prefix, quoted) = spelling.split_at(spelling.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
        let has = |letter: u8| prefix.iter().any(|byte| byte.eq_ignore_ascii_case(&letter));
        let quotes = if quoted.len() >= 6 && quoted[0] == quoted[1] { 3 } else { 1 };
        Self {
            body: &quoted[quotes..quoted.len() - quotes],
            is_unicode: has(b'u') || input.context.unicode_literals && !has(b'b'),
            is_raw: has(b'r'),
            place: input.place(),
        }
    }

    /// The body in stretches that are all ASCII or have none. CPython converts each by itself.
    fn runs(self) -> impl Iterator<Item = &'a [u8]> {
        self.body.chunk_by(|left, right| left.is_ascii() == right.is_ascii())
    }

    fn bytes(self, coding: &Coding) -> Result<Cow<'a, [u8]>> {
        let has_escapes = !self.is_raw && memchr(b'\\', self.body).is_some();
        Ok(match coding {
            Coding::Recoded(encoding) if has_escapes => Cow::Owned(self.unescaped_and_encoded(encoding)?),
            Coding::Recoded(encoding) => Cow::Owned(self.encoded(self.body, encoding)?),
            _ if has_escapes => Cow::Owned(self.unescaped(self.body)?),
            _ => Cow::Borrowed(self.body),
        })
    }

    fn unescaped(self, text: &[u8]) -> Result<Vec<u8>> {
        literal::unescape_str(text)
            .map_err(|error| CompileError::other(ErrorClass::ValueError, error.reason, self.place))
    }

    fn encoded(self, utf8: &[u8], encoding: &Encoding) -> Result<Vec<u8>> {
        let points: Vec<u32> = literal::code_points(utf8).collect();
        encoding.encode(&points).map_err(|error| self.unicode_error(&error.to_string()))
    }

    fn decoded(self, bytes: &[u8], encoding: &Encoding) -> Result<Vec<u32>> {
        encoding.decode(bytes).map_err(|error| self.unicode_error(&error.to_string()))
    }

    /// Beside escapes only what is not ASCII is encoded, so a backslash that is half of a character starts none.
    fn unescaped_and_encoded(self, encoding: &Encoding) -> Result<Vec<u8>> {
        let mut value = Vec::with_capacity(self.body.len());
        for run in self.runs() {
            if run.is_ascii() {
                // The space stands in for the next character, after which a last backslash is plain text.
                value.extend(self.unescaped(&[run, b" "].concat())?);
                value.pop();
            } else {
                value.extend(self.encoded(run, encoding)?);
            }
        }
        Ok(value)
    }

    /// The value as UTF-8.
    fn unicode(self, coding: &Coding) -> Result<Cow<'a, [u8]>> {
        if self.body.is_ascii() && memchr(b'\\', self.body).is_none() {
            return Ok(Cow::Borrowed(self.body));
        }
        let is_latin1 = matches!(coding, Coding::Latin1);
        if !is_latin1 && !literal::is_utf8(self.body) {
            // The error counts from the start of its run.
            for run in self.runs() {
                self.decoded(run, &Encoding::Utf8)?;
            }
        }
        let points: Vec<u32> = if is_latin1 {
            self.body.iter().map(|&byte| byte.into()).collect()
        } else {
            literal::code_points(self.body).collect()
        };
        let (codec, unescaped) = if self.is_raw {
            ("rawunicodeescape", literal::unescape_raw_unicode(&points))
        } else {
            ("unicodeescape", literal::unescape_unicode(&points, semantics::unicode::named))
        };
        let unescaped = unescaped.map_err(|EscapeError { span, reason }| {
            let position = |index: usize| if is_latin1 { index } else { escaped_length(&points[..index]) };
            let first = position(span.start);
            let last = position(span.end) - 1;
            self.unicode_error(&format!("'{codec}' codec can't decode bytes in position {first}-{last}: {reason}"))
        })?;
        let mut text = Vec::with_capacity(self.body.len());
        unescaped.into_iter().for_each(|point| literal::push_utf8(&mut text, point));
        Ok(Cow::Owned(text))
    }

    fn unicode_error(self, cause: &str) -> Box<CompileError> {
        CompileError::syntax(format!("(unicode error) {cause}"), self.place)
    }
}

/// CPython spells each character past ASCII as an escape before it reads a literal, and its errors count in that text.
fn escaped_length(points: &[u32]) -> usize {
    let (mut length, mut is_escaped) = (0, false);
    for &point in points {
        length += match point {
            ..0x80 => 1,
            _ if is_escaped => r"u005c\U00000000".len(),
            _ => r"\U00000000".len(),
        };
        is_escaped = !is_escaped && point == u32::from('\\');
    }
    length
}
