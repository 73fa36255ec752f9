//! Recognises one name, number, string or operator.

use memchr::{memchr2, memchr3};
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_while, take_while1};
use nom::character::complete::{char, digit0, digit1, line_ending, one_of};
use nom::combinator::{opt, recognize, success, value};
use nom::sequence::preceded;
use nom::{IResult, Parser};

use crate::token::{BinaryOperator, Comparison, Fault, Keyword, Kind, Symbol};
use bytecode::literal::is_word_byte;

type Scanned<'a, T> = IResult<&'a [u8], T, ()>;

const BAD_NUMBER: Kind = Kind::Fault(Fault::BadNumber);

/// The kind of the token that starts `input`, and what follows it. The first byte decides what to try.
pub fn lexeme(input: &[u8]) -> (&[u8], Kind) {
    match input {
        [b'\'' | b'"', ..] => string(input),
        [b'b' | b'B' | b'u' | b'U' | b'r' | b'R', ..] => alt((preceded(string_prefix, string), word)).parse(input),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => word(input),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => number(input),
        _ => operator(input),
    }
    .unwrap_or_else(|_| (&input[1..], Kind::Stray))
}

fn word(input: &[u8]) -> Scanned<'_, Kind> {
    take_while1(is_word_byte).map(|word| keyword(word).map_or(Kind::Name, Kind::Keyword)).parse(input)
}

/// Whether source can use the word as a name. `print` is one only under `from __future__ import print_function`.
pub fn is_name(word: &[u8], has_print_function: bool) -> bool {
    let is_word = word.first().is_some_and(|first| !first.is_ascii_digit()) && word.iter().copied().all(is_word_byte);
    is_word && keyword(word).is_none_or(|keyword| has_print_function && keyword == Keyword::Print)
}

fn keyword(word: &[u8]) -> Option<Keyword> {
    Some(match word {
        b"and" => Keyword::And,
        b"as" => Keyword::As,
        b"assert" => Keyword::Assert,
        b"break" => Keyword::Break,
        b"class" => Keyword::Class,
        b"continue" => Keyword::Continue,
        b"def" => Keyword::Def,
        b"del" => Keyword::Del,
        b"elif" => Keyword::Elif,
        b"else" => Keyword::Else,
        b"except" => Keyword::Except,
        b"exec" => Keyword::Exec,
        b"finally" => Keyword::Finally,
        b"for" => Keyword::For,
        b"from" => Keyword::From,
        b"global" => Keyword::Global,
        b"if" => Keyword::If,
        b"import" => Keyword::Import,
        b"in" => Keyword::In,
        b"is" => Keyword::Is,
        b"lambda" => Keyword::Lambda,
        b"not" => Keyword::Not,
        b"or" => Keyword::Or,
        b"pass" => Keyword::Pass,
        b"print" => Keyword::Print,
        b"raise" => Keyword::Raise,
        b"return" => Keyword::Return,
        b"try" => Keyword::Try,
        b"while" => Keyword::While,
        b"with" => Keyword::With,
        b"yield" => Keyword::Yield,
        _ => return None,
    })
}

fn number(input: &[u8]) -> Scanned<'_, Kind> {
    alt((prefixed_integer("0x", 16), prefixed_integer("0o", 8), prefixed_integer("0b", 2), decimal)).parse(input)
}

fn prefixed_integer<'a>(prefix: &'static str, radix: u32) -> impl Parser<&'a [u8], Output = Kind, Error = ()> {
    let digits = take_while1(move |byte: u8| char::from(byte).is_digit(radix));
    preceded(tag_no_case(prefix), alt((value(Kind::Number, (digits, opt(one_of("lL")))), success(BAD_NUMBER))))
}

fn decimal(input: &[u8]) -> Scanned<'_, Kind> {
    let (rest, (whole, fraction)) = (digit0, opt((char('.'), digit0))).parse(input)?;
    let (rest, exponent) = opt(exponent).parse(rest)?;
    if exponent == Some(BAD_NUMBER) {
        return Ok((rest, BAD_NUMBER));
    }
    let (rest, imaginary) = opt(one_of("jJ")).parse(rest)?;
    if fraction.is_some() || exponent.is_some() || imaginary.is_some() {
        Ok((rest, Kind::Number))
    } else if whole.starts_with(b"0") && whole.iter().any(|&digit| digit > b'7') {
        Ok((rest, BAD_NUMBER))
    } else {
        value(Kind::Number, opt(one_of("lL"))).parse(rest)
    }
}

/// An `e` with neither sign nor digit is no exponent: it starts the next word, as in `1else`.
fn exponent(input: &[u8]) -> Scanned<'_, Kind> {
    let power = value(Kind::Number, (opt(one_of("+-")), digit1));
    preceded(one_of("eE"), alt((power, value(BAD_NUMBER, one_of("+-"))))).parse(input)
}

fn string_prefix(input: &[u8]) -> Scanned<'_, &[u8]> {
    recognize((opt(one_of("bBuU")), opt(one_of("rR")))).parse(input)
}

fn string(input: &[u8]) -> Scanned<'_, Kind> {
    let (mut rest, quotes) = alt((tag("\"\"\""), tag("'''"), tag("\""), tag("'"))).parse(input)?;
    let is_long = quotes.len() == 3;
    loop {
        let stop = if is_long { memchr2(quotes[0], b'\\', rest) } else { memchr3(quotes[0], b'\\', b'\n', rest) };
        rest = &rest[stop.unwrap_or(rest.len())..];
        rest = match rest {
            [] if is_long => return Ok((rest, Kind::Fault(Fault::OpenLongString))),
            [] | [b'\n', ..] => return Ok((rest, Kind::Fault(Fault::OpenString))),
            _ if rest.starts_with(quotes) => return Ok((&rest[quotes.len()..], Kind::String)),
            [b'\\', b'\r', b'\n', after @ ..] | [b'\\', _, after @ ..] | [_, after @ ..] => after,
        };
    }
}

fn operator(input: &[u8]) -> Scanned<'_, Kind> {
    use BinaryOperator::*;
    let (length, kind) = match input {
        [b'(', ..] => (1, Symbol::OpenParenthesis.into()),
        [b')', ..] => (1, Symbol::CloseParenthesis.into()),
        [b'[', ..] => (1, Symbol::OpenBracket.into()),
        [b']', ..] => (1, Symbol::CloseBracket.into()),
        [b'{', ..] => (1, Symbol::OpenBrace.into()),
        [b'}', ..] => (1, Symbol::CloseBrace.into()),
        [b':', ..] => (1, Symbol::Colon.into()),
        [b',', ..] => (1, Symbol::Comma.into()),
        [b';', ..] => (1, Symbol::Semicolon.into()),
        [b'.', ..] => (1, Symbol::Dot.into()),
        [b'`', ..] => (1, Symbol::Backquote.into()),
        [b'~', ..] => (1, Symbol::Tilde.into()),
        [b'@', ..] => (1, Symbol::At.into()),
        [b'=', b'=', ..] => (2, Kind::Comparison(Comparison::Equal)),
        [b'=', ..] => (1, Symbol::Equals.into()),
        [b'!', b'=', ..] | [b'<', b'>', ..] => (2, Kind::Comparison(Comparison::NotEqual)),
        [b'<', b'<', ..] => (2, LeftShift.into()),
        [b'<', b'=', ..] => (2, Kind::Comparison(Comparison::LessOrEqual)),
        [b'<', ..] => (1, Kind::Comparison(Comparison::Less)),
        [b'>', b'>', ..] => (2, RightShift.into()),
        [b'>', b'=', ..] => (2, Kind::Comparison(Comparison::GreaterOrEqual)),
        [b'>', ..] => (1, Kind::Comparison(Comparison::Greater)),
        [b'*', b'*', ..] => (2, Power.into()),
        [b'*', ..] => (1, Multiply.into()),
        [b'/', b'/', ..] => (2, FloorDivide.into()),
        [b'/', ..] => (1, Divide.into()),
        [b'+', ..] => (1, Add.into()),
        [b'-', ..] => (1, Subtract.into()),
        [b'%', ..] => (1, Modulo.into()),
        [b'&', ..] => (1, BitAnd.into()),
        [b'^', ..] => (1, BitXor.into()),
        [b'|', ..] => (1, BitOr.into()),
        _ => return Err(nom::Err::Error(())),
    };
    match kind {
        Kind::Binary(operator) => {
            alt((value(Kind::Augmented(operator), char('=')), success(kind))).parse(&input[length..])
        }
        _ => Ok((&input[length..], kind)),
    }
}

/// Spaces, tabs and form feeds.
pub fn blanks(input: &[u8]) -> Scanned<'_, &[u8]> {
    take_while(|byte| matches!(byte, b' ' | b'\t' | b'\x0c')).parse(input)
}

/// A backslash that joins two lines.
pub fn continuation(input: &[u8]) -> Scanned<'_, &[u8]> {
    preceded(char('\\'), line_ending).parse(input)
}
