//! Numbers from text, as the constructors read them.

use std::fmt;

use dashu_int::IBig;

use super::{Complex, RunBudget, big};
use crate::object::text::Character;
use crate::prelude::*;

/// How much of a bad literal its error quotes.
const QUOTED_BYTES: usize = 200;

#[derive(Clone, Copy, PartialEq)]
pub enum Integer {
    Int,
    Long,
}

impl fmt::Display for Integer {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(if *self == Integer::Int { "int" } else { "long" })
    }
}

#[inline]
pub fn split_while(text: &[u8], belongs: impl Fn(&u8) -> bool) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| belongs(byte)).count())
}

fn trim_start(text: &[u8]) -> &[u8] {
    split_while(text, |byte| byte.is_space()).1
}

pub fn trim(text: &[u8]) -> &[u8] {
    let text = trim_start(text);
    &text[..text.len() - text.iter().rev().take_while(|byte| byte.is_space()).count()]
}

/// Whether there is a minus sign, and what follows any sign.
pub fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

/// The bytes of a string or buffer, with the digits and spaces of any script turned into ASCII.
pub fn numeral(source: &Value) -> Result<Option<Ref<Str>>> {
    if source.unwrapped().buffer().is_some_and(|buffer| !buffer.is_text()) {
        return Ok(None);
    }
    let Some(text) = source.get::<Unicode>() else {
        return source.to_bytes()?.map(|text| budget::charge(text.len() / 8).map(|()| text)).transpose();
    };
    budget::charge(text.len())?;
    let mut bytes = Vec::with_capacity(text.len());
    for (position, &point) in text.iter().enumerate() {
        let Some(byte) = numeral_byte(point) else {
            let length = text[position..].iter().take_while(|&&point| numeral_byte(point).is_none()).count();
            let details = ("decimal", source, position, position + length, "invalid decimal Unicode string");
            return Err(Error::new(UNICODE_ENCODE_ERROR.value(), details.into()));
        };
        bytes.push(byte);
    }
    Ok(Some(Str::new(&bytes)))
}

fn numeral_byte(point: u32) -> Option<u8> {
    match semantics::unicode::decimal(point) {
        Some(digit) => Some(b'0' + digit),
        None if point.is_space() => Some(b' '),
        None => u8::try_from(point).ok().filter(|&byte| byte != 0),
    }
}

/// `int(source, base)` or `long(source, base)`.
pub fn with_base(kind: Integer, source: Option<&Value>, base: i32) -> Result<Value> {
    let source = source.ok_or_else(|| type_error!("{kind}() missing string argument"))?;
    let text = if source.is_string() { numeral(source)? } else { None };
    let text = text.ok_or_else(|| type_error!("{kind}() can't convert non-string with explicit base"))?;
    if base == 0 || (2..=36).contains(&base) {
        integer(kind, &text, base as u32)
    } else {
        Err(value_error!("{kind}() base must be >= 2 and <= 36, or 0"))
    }
}

/// The radix, and the text after any prefix that names it.
fn split_radix(text: &[u8], base: u32) -> (u32, &[u8]) {
    match (base, text) {
        (0 | 16, [b'0', b'x' | b'X', rest @ ..]) => (16, rest),
        (0 | 8, [b'0', b'o' | b'O', rest @ ..]) => (8, rest),
        (0 | 2, [b'0', b'b' | b'B', rest @ ..]) => (2, rest),
        (0, [b'0', ..]) => (8, text),
        (0, _) => (10, text),
        _ => (base, text),
    }
}

pub fn integer(kind: Integer, text: &[u8], base: u32) -> Result<Value> {
    let (is_negative, unsigned) = split_sign(trim(text));
    let (radix, unprefixed) = split_radix(trim_start(unsigned), base);
    let (digits, suffix) = split_while(unprefixed, |&byte| char::from(byte).is_digit(radix));
    let digits = str::from_utf8(digits).unwrap_or_default();
    if digits.is_empty() || !(suffix.is_empty() || kind == Integer::Long && suffix.eq_ignore_ascii_case(b"l")) {
        let (base, text) = if kind == Integer::Long { (radix, text) } else { (base, trim_start(text)) };
        let quoted = Value::from(&text[..text.len().min(QUOTED_BYTES)]).repr()?;
        return Err(value_error!("invalid literal for {kind}() with base {base}: {quoted}"));
    }
    let sign = if is_negative { -1 } else { 1 };
    let number = match i64::from_str_radix(digits, radix) {
        Ok(magnitude) if kind == Integer::Int => return Ok(Value::int(sign * magnitude)),
        Ok(magnitude) => IBig::from(sign * magnitude),
        Err(_) => big::from_digits(&RunBudget, digits, radix)? * sign,
    };
    Ok(if kind == Integer::Int { Value::integer(number) } else { number.into() })
}

/// The longest float at the start of the text, and the rest.
fn leading_float(text: &[u8]) -> Option<(f64, &[u8])> {
    let unsigned = split_sign(text).1;
    let is_spelled = |word: &&[u8]| unsigned.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
    let rest = match [&b"infinity"[..], b"inf", b"nan"].into_iter().find(is_spelled) {
        Some(word) => &unsigned[word.len()..],
        None => skip_decimal(unsigned),
    };
    Some((str::from_utf8(&text[..text.len() - rest.len()]).ok()?.parse().ok()?, rest))
}

fn skip_decimal(text: &[u8]) -> &[u8] {
    let rest = split_while(text, u8::is_ascii_digit).1;
    let rest = rest.strip_prefix(b".").map_or(rest, |fraction| split_while(fraction, u8::is_ascii_digit).1);
    let [b'e' | b'E', exponent @ ..] = rest else { return rest };
    match split_while(split_sign(exponent).1, u8::is_ascii_digit) {
        ([], _) => rest,
        (_, rest) => rest,
    }
}

pub fn float(text: &[u8]) -> Result<f64> {
    let text = trim_start(text);
    let complaint: &[u8] = match leading_float(text) {
        Some((number, rest)) if trim_start(rest).is_empty() => return Ok(number),
        Some(_) => b"invalid literal for float(): ",
        None => b"could not convert string to float: ",
    };
    let quoted = split_while(&text[..text.len().min(QUOTED_BYTES)], |&byte| byte != 0).0;
    Err(VALUE_ERROR.error(Str::concat(&[complaint, quoted])))
}

pub fn complex(source: &Value) -> Result<Complex> {
    let number = numeral(source)?.and_then(|text| match trim(&text) {
        [b'(', inside @ .., b')'] => bare_complex(trim(inside)),
        text => bare_complex(text),
    });
    number.ok_or_else(|| value_error!("complex() arg is a malformed string"))
}

fn bare_complex(text: &[u8]) -> Option<Complex> {
    match leading_float(text) {
        Some((real, [])) => Some(Complex::new(real, 0.0)),
        Some((real, rest @ [b'+' | b'-', ..])) => Some(Complex::new(real, imaginary(rest)?)),
        _ => Some(Complex::new(0.0, imaginary(text)?)),
    }
}

fn imaginary(text: &[u8]) -> Option<f64> {
    match text {
        [b'j' | b'J'] | [b'+', b'j' | b'J'] => Some(1.0),
        [b'-', b'j' | b'J'] => Some(-1.0),
        _ => leading_float(text).filter(|(_, rest)| rest.eq_ignore_ascii_case(b"j")).map(|(number, _)| number),
    }
}
