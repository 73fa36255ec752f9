//! Quoted strings, and names.

use nom::Parser;
use nom::bytes::complete::take_while_m_n;
use nom::character::complete::one_of;
use nom::combinator::{consumed, peek};
use nom::sequence::terminated;

use super::Dialect;
use super::token::{Advice, Outcome, Parsed, bare_name, fail, fail_with};
use crate::syntax::Name;
use bytecode::literal::{EscapeError, unescape_raw_unicode, unescape_str, unescape_unicode};
use bytecode::{Object, Unicode};

impl Dialect {
    /// A literal with the prefix `b` or `u`, or with none, which is the version's own `str`. It may be raw.
    pub fn string(self, input: &str) -> Parsed<'_, Object> {
        let (rest, prefix) = prefix(input)?;
        let has = |letter: u8| prefix.bytes().any(|given| given.to_ascii_lowercase() == letter);
        if self.is_xasm && has(b'u') && !self.version.is_python3() {
            return xasm_unicode(input);
        }
        let (rest, body) = quoted(rest)?;
        let is_text = has(b'u') || (self.version.is_python3() && !has(b'b'));
        // pydisasm shows a 2.x `str` decoded, so there an escape is a code point.
        let escapes_code_points = is_text || (self.is_xasm && !has(b'b'));
        let bytes = match (has(b'r'), escapes_code_points) {
            _ if !body.contains('\\') => body.as_bytes().into(),
            // Python 2 resolves `\u` even in a raw literal.
            (true, _) if is_text && !self.version.is_python3() => {
                unescape_points(body, unescape_raw_unicode)?.utf8().clone()
            }
            (true, _) => body.as_bytes().into(),
            (false, true) => unescape_text(body)?.utf8().clone(),
            (false, false) => unescape_bytes(body)?.into(),
        };
        Ok((rest, if is_text { Object::Unicode(Unicode::from_valid(bytes)) } else { Object::Bytes(bytes) }))
    }

    /// A name, bare or quoted.
    pub fn name(self, input: &str) -> Parsed<'_, Name<'_>> {
        match bare_name(input) {
            Ok((rest, name)) if !rest.starts_with(['\'', '"']) => Ok((rest, name.as_bytes().into())),
            _ => self.quoted_name(input),
        }
    }

    fn quoted_name(self, input: &str) -> Parsed<'_, Name<'_>> {
        match consumed(|input| self.string(input)).parse(input)? {
            (rest, (_, Object::Unicode(text))) => Ok((rest, text.utf8().to_vec().into())),
            (rest, (_, Object::Bytes(bytes))) if !self.version.is_python3() => Ok((rest, bytes.to_vec().into())),
            (_, (at, _)) => fail(at, "in Python 3 a name is text, not bytes"),
        }
    }
}

/// A literal that stands for bytes in every version, with or without `b`.
pub fn bytes(input: &str) -> Parsed<'_, Vec<u8>> {
    let (rest, body) = quoted(input.strip_prefix(['b', 'B']).unwrap_or(input))?;
    Ok((rest, unescape_bytes(body)?))
}

fn prefix(input: &str) -> Parsed<'_, &str> {
    terminated(take_while_m_n(0, 2, |letter| matches!(letter, 'b' | 'u' | 'r' | 'B' | 'U' | 'R')), peek(one_of("'\"")))
        .parse(input)
}

/// The text between two quotes.
fn quoted(input: &str) -> Parsed<'_, &str> {
    let (rest, quote) = one_of("'\"")(input)?;
    let mut position = 0;
    while let Some(step) = rest.as_bytes().get(position..).and_then(|tail| memchr::memchr2(quote as u8, b'\\', tail)) {
        position += step;
        if rest.as_bytes()[position] != b'\\' {
            return Ok((&rest[position + 1..], &rest[..position]));
        }
        position += 2;
    }
    fail(input, "the string has no closing quote on its line")
}

fn unescape_bytes(body: &str) -> Outcome<'_, Vec<u8>> {
    unescape_str(body.as_bytes()).or_else(|EscapeError { span, reason }| fail(body.get(span).unwrap_or(body), reason))
}

fn unescape_text(body: &str) -> Outcome<'_, Unicode> {
    // These escapes mean the same in bytes, which are resolved much sooner.
    let is_like_bytes = |backslash: usize| body[backslash + 1..].starts_with(['n', 'r', 't', '\'', '"', '\\']);
    if memchr::memchr_iter(b'\\', body.as_bytes()).all(is_like_bytes) {
        return Ok(Unicode::from_valid(unescape_bytes(body)?.into()));
    }
    unescape_points(body, |points| unescape_unicode(points, |_| None))
}

fn unescape_points(body: &str, unescape: fn(&[u32]) -> Result<Vec<u32>, EscapeError>) -> Outcome<'_, Unicode> {
    let points: Vec<u32> = body.chars().map(u32::from).collect();
    unescape(&points).map(Unicode::from_iter).or_else(|EscapeError { span, reason }| {
        let offset = |count| body.char_indices().nth(count).map_or(body.len(), |(offset, _)| offset);
        fail(&body[offset(span.start)..offset(span.end)], reason)
    })
}

/// pydisasm escapes nothing in a 2.x `unicode` and garbles all that is not ASCII, so only plain text can be trusted.
fn xasm_unicode(input: &str) -> Parsed<'_, Object> {
    let text = input.get(2..).unwrap_or_default();
    let closes = |&(quote, _): &(usize, &str)| {
        let after = &text[quote + 1..];
        after.starts_with([',', ')', '}']) || after.trim_start().is_empty()
    };
    match text.match_indices('\'').find(closes).map(|(quote, _)| (&text[..quote], &text[quote + 1..])) {
        Some((body, rest)) if body.is_ascii() && !body.contains('\\') => {
            Ok((rest, Object::Unicode(Unicode::from_valid(body.as_bytes().into()))))
        }
        _ => fail_with(
            input,
            "pydisasm has lost the content of this unicode constant",
            Advice::Help("disassemble the .pyc with `pyasm dis`".into()),
        ),
    }
}
