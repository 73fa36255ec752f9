//! The smallest parsers: spaces, words, integers and lists, and the error that all parsers share.

use dashu_int::IBig;
use nom::bytes::complete::take_while1;
use nom::character::complete::{char, digit1, one_of, satisfy};
use nom::combinator::{consumed, not, opt, recognize, verify};
use nom::error::{ErrorKind, ParseError};
use nom::sequence::terminated;
use nom::{Err, Parser};

use bytecode::literal::is_word_byte;

pub type Parsed<'s, T> = Outcome<'s, (&'s str, T)>;
pub type Outcome<'s, T> = Result<T, Err<Mistake<'s>>>;

/// What is wrong in a line. A parser that merely does not match has no explanation, and so costs nothing.
#[derive(Debug)]
pub struct Mistake<'s> {
    pub at: &'s str,
    pub explanation: Option<Box<(String, Option<Advice>)>>,
}

#[derive(Debug)]
pub enum Advice {
    Help(String),
    /// Help with an instruction that only other versions have.
    OtherVersion(String),
    /// The words that would have been understood.
    OneOf(Vec<&'static str>),
}

impl<'s> ParseError<&'s str> for Mistake<'s> {
    fn from_error_kind(at: &'s str, _: ErrorKind) -> Self {
        Self { at, explanation: None }
    }

    fn append(_: &'s str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

fn no_match<T>(at: &str) -> Outcome<'_, T> {
    Err(Err::Error(Mistake { at, explanation: None }))
}

pub fn fail<T>(at: &str, message: impl Into<String>) -> Outcome<'_, T> {
    Err(Err::Failure(Mistake { at, explanation: Some(Box::new((message.into(), None))) }))
}

pub fn fail_with<T>(at: &str, message: impl Into<String>, advice: Advice) -> Outcome<'_, T> {
    Err(Err::Failure(Mistake { at, explanation: Some(Box::new((message.into(), Some(advice)))) }))
}

/// Skips spaces, and then insists on what `parser` reads.
pub fn expect<'s, T>(
    what: &'static str,
    mut parser: impl Parser<&'s str, Output = T, Error = Mistake<'s>>,
) -> impl FnMut(&'s str) -> Parsed<'s, T> {
    move |input| match parser.parse(skip_space(input)) {
        Err(Err::Error(_)) => unexpected(skip_space(input), what),
        parsed => parsed,
    }
}

fn unexpected<'s, T>(input: &'s str, what: &str) -> Parsed<'s, T> {
    let found = if is_end(input) { &input[..0] } else { input.split(is_space).next().unwrap_or(input) };
    stray(found, format!("expected {what}"))
}

/// Fails on text that does not belong, with a hint if it comes from pasting or from another language.
pub fn stray<T>(found: &str, message: String) -> Outcome<'_, T> {
    let help = match found.chars().next() {
        Some('\u{2018}'..='\u{201f}' | '\u{2010}'..='\u{2015}' | '\u{2212}') => {
            "this is a typographic quote or dash; use ', \" or -"
        }
        Some('\x1b') => "this is a terminal's colour code; remove it",
        _ if [";", "//", "/*"].iter().any(|mark| found.starts_with(mark)) => "a comment starts with `#`",
        _ => return fail(found, message),
    };
    fail_with(found, message, Advice::Help(help.into()))
}

/// Text from a web page brings thin and zero-width spaces.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

#[inline]
pub fn skip_space(input: &str) -> &str {
    match input.as_bytes() {
        [] | [b'!'..=b'~', ..] => input,
        [b' ', b'!'..=b'~', ..] => &input[1..],
        _ => skip_more_space(input),
    }
}

fn skip_more_space(mut input: &str) -> &str {
    // Indentation and the gap ahead of columns are long.
    while let Some(rest) = input.strip_prefix("        ") {
        input = rest;
    }
    match input.trim_ascii_start() {
        rest if rest.as_bytes().first().is_none_or(u8::is_ascii_graphic) => rest,
        rest => rest.trim_start_matches(is_space),
    }
}

/// Whether nothing but a comment is left of the line.
pub fn is_end(input: &str) -> bool {
    matches!(skip_space(input).as_bytes(), [] | [b'#', ..])
}

pub fn end(input: &str) -> Parsed<'_, ()> {
    if is_end(input) { Ok((input, ())) } else { unexpected(skip_space(input), "the end of the line") }
}

/// Punctuation, after any spaces.
pub fn symbol<'s>(text: &'static str) -> impl FnMut(&'s str) -> Parsed<'s, &'s str> {
    move |input| match skip_space(input).split_at_checked(text.len()) {
        Some((found, rest)) if found == text => Ok((rest, found)),
        _ => no_match(input),
    }
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Word characters and any of `extra`, not starting with a digit. Most of a text's bytes pass through here.
#[inline]
fn word_with(input: &str, extra: impl Fn(u8) -> bool) -> Parsed<'_, &str> {
    let is_part = |byte: u8| is_word_byte(byte) || extra(byte);
    let mut rest = &input[input.bytes().position(|byte| !is_part(byte)).unwrap_or(input.len())..];
    if rest.as_bytes().first().is_some_and(|byte| !byte.is_ascii()) {
        rest = rest.trim_start_matches(|next: char| next.is_alphanumeric() || (next.is_ascii() && is_part(next as u8)));
    }
    match &input[..input.len() - rest.len()] {
        found if found.as_bytes().first().is_none_or(u8::is_ascii_digit) => no_match(input),
        found => Ok((rest, found)),
    }
}

/// Letters, digits and underscores, not starting with a digit.
pub fn word(input: &str) -> Parsed<'_, &str> {
    word_with(input, |_| false)
}

/// A whole word in any letter case, after any spaces.
pub fn keyword<'s>(text: &'static str) -> impl FnMut(&'s str) -> Parsed<'s, &'s str> {
    move |input| verify(word, |found: &str| found.eq_ignore_ascii_case(text)).parse(skip_space(input))
}

/// A word that may end as `SLICE+1` does.
pub fn mnemonic(input: &str) -> Parsed<'_, &str> {
    word_with(input, |byte| byte == b'+')
}

/// A name without quotes, such as `os.path`, `.0`, `_[1]` or `<lambda>`.
pub fn bare_name(input: &str) -> Parsed<'_, &str> {
    let stem = |input| word_with(input, |byte| matches!(byte, b'.' | b'<' | b'>' | b'$'));
    recognize((stem, opt((char('['), digit1, char(']'))))).parse(input)
}

/// An integer of any size and in any of Python's bases, and whether it ends in `L`.
pub fn integer(input: &str) -> Parsed<'_, (IBig, bool)> {
    let unsigned = input.strip_prefix(['+', '-']).unwrap_or(input);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0'..=b'9', ..] => (10, unsigned),
        _ => return no_match(input),
    };
    let ending = terminated(opt(one_of("lL")), not(satisfy(|next| is_word_character(next) || next == '.')));
    let (rest, (digits, suffix)) = (take_while1(|digit: char| digit.is_digit(radix)), ending).parse(digits)?;
    if radix == 10 && digits.starts_with('0') && digits.bytes().any(|digit| digit != b'0') {
        let at = &input[..input.len() - rest.len()];
        return fail(at, "a leading 0 could mean octal or decimal; write 0o for octal, or leave it out");
    }
    let small = u64::from_str_radix(digits, radix).map(IBig::from);
    let value = small.unwrap_or_else(|_| IBig::from_str_radix(digits, radix).unwrap_or_default());
    Ok((rest, (if input.starts_with('-') { -value } else { value }, suffix.is_some())))
}

/// An integer that must fit a field.
pub fn number<T: TryFrom<IBig>>(input: &str) -> Parsed<'_, T> {
    let (rest, (at, (value, _))) = consumed(integer).parse(input)?;
    let out_of_range = |_| fail(at, format!("the number is out of range for a field of {} bits", 8 * size_of::<T>()));
    Ok((rest, T::try_from(value).or_else(out_of_range)?))
}

/// Items with commas between, and perhaps one after, up to `is_done`. Gives whether there was any comma.
pub fn list<'s, T>(
    mut input: &'s str,
    is_done: impl Fn(&str) -> bool,
    mut item: impl FnMut(&'s str) -> Parsed<'s, T>,
) -> Parsed<'s, (Vec<T>, bool)> {
    let (mut items, mut has_comma) = (Vec::new(), false);
    while !is_done(skip_space(input)) {
        let (rest, parsed) = item(skip_space(input))?;
        items.push(parsed);
        let Some(rest) = skip_space(rest).strip_prefix(',') else { return Ok((rest, (items, has_comma))) };
        (input, has_comma) = (rest, true);
    }
    Ok((input, (items, has_comma)))
}
