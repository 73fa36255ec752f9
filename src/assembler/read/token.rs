//! The smallest parsers: spaces, words, integers and lists, and the error that all parsers share.

use std::borrow::Cow;

use dashu_int::{IBig, UBig};
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while, take_while1};
use nom::character::complete::{digit1, hex_digit1, oct_digit1, one_of};
use nom::combinator::{consumed, not, opt, recognize};
use nom::error::{ErrorKind, ParseError};
use nom::sequence::{preceded, terminated};
use nom::{Err, Parser};

pub type Parsed<'s, T> = Outcome<'s, (&'s str, T)>;
pub type Outcome<'s, T> = Result<T, Err<Mistake<'s>>>;

/// What is wrong in a line. A parser that merely does not match leaves the message empty.
#[derive(Debug)]
pub struct Mistake<'s> {
    pub at: &'s str,
    pub message: Cow<'static, str>,
    pub advice: Option<Box<Advice>>,
}

#[derive(Debug)]
pub enum Advice {
    Help(String),
    /// The words that would have been understood.
    OneOf(Vec<&'static str>),
}

impl<'s> ParseError<&'s str> for Mistake<'s> {
    fn from_error_kind(at: &'s str, _: ErrorKind) -> Self {
        Self { at, message: Cow::Borrowed(""), advice: None }
    }

    fn append(_: &'s str, _: ErrorKind, other: Self) -> Self {
        other
    }
}

pub fn fail<'s, T>(at: &'s str, message: impl Into<Cow<'static, str>>) -> Outcome<'s, T> {
    Err(Err::Failure(Mistake { at, message: message.into(), advice: None }))
}

pub fn fail_with<T>(at: &str, message: impl Into<Cow<'static, str>>, advice: Advice) -> Outcome<'_, T> {
    Err(Err::Failure(Mistake { at, message: message.into(), advice: Some(advice.into()) }))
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
    let message = format!("expected {what}");
    match found.chars().next() {
        Some('\u{2018}'..='\u{201f}' | '\u{2010}'..='\u{2015}' | '\u{2212}') => {
            fail_with(found, message, Advice::Help("this is a typographic quote or dash; use ', \" or -".into()))
        }
        _ => fail(found, message),
    }
}

/// Text from a web page brings no-break and zero-width spaces.
pub fn is_space(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{200b}' | '\u{feff}')
}

pub fn skip_space(input: &str) -> &str {
    let rest = input.trim_ascii_start();
    if rest.as_bytes().first().is_none_or(u8::is_ascii_graphic) { rest } else { rest.trim_start_matches(is_space) }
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
    move |input| tag(text)(skip_space(input))
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Letters, digits and underscores, not starting with a digit.
pub fn word(input: &str) -> Parsed<'_, &str> {
    preceded(not(digit1), take_while1(is_word_character)).parse(input)
}

/// A whole word, after any spaces.
pub fn keyword<'s>(text: &'static str) -> impl FnMut(&'s str) -> Parsed<'s, &'s str> {
    move |input| terminated(tag_no_case(text), not(take_while1(is_word_character))).parse(skip_space(input))
}

/// A word that may end as `SLICE+1` does.
pub fn mnemonic(input: &str) -> Parsed<'_, &str> {
    recognize((word, opt((tag("+"), digit1)))).parse(input)
}

/// A name without quotes, such as `os.path`, `.0`, `_[1]` or `<lambda>`.
pub fn bare_name(input: &str) -> Parsed<'_, &str> {
    let is_part = |character| is_word_character(character) || matches!(character, '.' | '<' | '>' | '$');
    recognize((not(digit1), take_while1(is_part), opt((tag("["), digit1, tag("]"))))).parse(input)
}

/// An integer of any size and in any of Python's bases, and whether it ends in `L`.
pub fn integer(input: &str) -> Parsed<'_, (IBig, bool)> {
    let magnitude = alt((
        preceded(tag_no_case("0x"), hex_digit1).map(|digits| (digits, 16)),
        preceded(tag_no_case("0o"), oct_digit1).map(|digits| (digits, 8)),
        preceded(tag_no_case("0b"), take_while1(|digit| matches!(digit, '0' | '1'))).map(|digits| (digits, 2)),
        digit1.map(|digits| (digits, 10)),
    ));
    let ending = terminated(opt(one_of("lL")), not(take_while1(|next| is_word_character(next) || next == '.')));
    let (rest, (at, (sign, (digits, radix), suffix))) =
        consumed((opt(one_of("+-")), magnitude, ending)).parse(input)?;
    if radix == 10 && digits.starts_with('0') && digits.bytes().any(|digit| digit != b'0') {
        return fail(at, "a leading 0 could mean octal or decimal; write 0o for octal, or leave it out");
    }
    let value = IBig::from(UBig::from_str_radix(digits, radix).unwrap_or_default());
    Ok((rest, (if sign == Some('-') { -value } else { value }, suffix.is_some())))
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

/// All that is left of the line, a comment included.
pub fn remainder(input: &str) -> Parsed<'_, &str> {
    take_while(|_| true)(input)
}
