//! The syntax of `str.format`: literal text, replacement fields, and the names in them.

use super::spec::TOO_MANY_DIGITS;
use crate::object::text::{Character, Text};
use crate::prelude::*;
use semantics::format::take_number;

/// `{name!conversion:spec}`
pub struct Replacement<'a, U> {
    pub name: &'a [U],
    pub conversion: Option<U>,
    pub spec: &'a [U],
}

/// Literal text, and the field after it.
pub type Piece<'a, U> = (&'a [U], Option<Replacement<'a, U>>);

/// Takes the next piece off a template that is not empty.
#[inline]
pub fn take_piece<'a, U: Character>(rest: &mut &'a [U]) -> Result<Piece<'a, U>> {
    let text = *rest;
    let Some(start) = text.iter().position(|unit| unit.is(b'{') || unit.is(b'}')) else {
        return Ok((std::mem::take(rest), None));
    };
    let (brace, inside) = (text[start], &text[start + 1..]);
    if inside.first() == Some(&brace) {
        *rest = &inside[1..];
        return Ok((&text[..=start], None));
    } else if brace.is(b'}') || inside.is_empty() {
        return Err(value_error!("Single '{}' encountered in format string", char::from(brace.saturated())));
    }
    let len = closing_position(inside, [b'{', b'}']).ok_or_else(|| value_error!("unmatched '{{' in format"))?;
    *rest = &inside[len + 1..];
    Ok((&text[..start], Some(parse_replacement(&inside[..len])?)))
}

/// Where the bracket that is open at the start of the text closes.
#[inline]
pub fn closing_position<U: Character>(text: &[U], [open, close]: [u8; 2]) -> Option<usize> {
    let mut depth = 1_isize;
    text.iter().position(|unit| {
        depth += isize::from(unit.is(open)) - isize::from(unit.is(close));
        depth == 0
    })
}

#[inline]
fn parse_replacement<U: Character>(text: &[U]) -> Result<Replacement<'_, U>> {
    let (name, rest) = text.split_at(text.iter().position(|unit| unit.is(b':') || unit.is(b'!')).unwrap_or(text.len()));
    let (conversion, spec) = match rest {
        [] => (None, rest),
        [colon, spec @ ..] if colon.is(b':') => (None, spec),
        [_] => return Err(value_error!("end of format while looking for conversion specifier")),
        [_, conversion] => (Some(*conversion), &rest[2..]),
        [_, conversion, colon, spec @ ..] if colon.is(b':') => (Some(*conversion), spec),
        _ => return Err(value_error!("expected ':' after format specifier")),
    };
    Ok(Replacement { name, conversion: conversion.filter(|unit| !unit.is(0)), spec })
}

/// Takes the units up to the next `.` or `[`.
#[inline]
pub fn take_word<'a, U: Character>(rest: &mut &'a [U]) -> &'a [U] {
    let len = rest.iter().take_while(|unit| !unit.is(b'.') && !unit.is(b'[')).count();
    rest.split_off(..len).unwrap_or_default()
}

#[inline]
pub fn as_number<U: Character>(mut word: &[U]) -> Result<Option<usize>> {
    Ok(take_number(&mut word, i64::MAX, TOO_MANY_DIGITS)?.filter(|_| word.is_empty()))
}

/// A `long` if the word is all digits, else a string.
pub fn as_key<U: Character>(word: &[U]) -> Result<Value> {
    Ok(as_number(word)?.map_or_else(|| Text::new(word).into(), |number| dashu_int::IBig::from(number).into()))
}

/// Takes `.name` or `[key]`, and says whether it is an attribute.
pub fn take_accessor<U: Character>(rest: &mut &[U]) -> Result<(bool, Value)> {
    let opener = rest.split_off_first().map(|unit| unit.saturated());
    let word = match opener {
        Some(b'.') => take_word(rest),
        Some(b'[') => {
            let len = rest.iter().position(|unit| unit.is(b']'));
            let len = len.ok_or_else(|| value_error!("Missing ']' in format string"))?;
            &rest.split_off(..=len).unwrap_or_default()[..len]
        }
        _ => return Err(value_error!("Only '.' or '[' may follow ']' in format field specifier")),
    };
    match opener {
        _ if word.is_empty() => Err(value_error!("Empty attribute in format string")),
        Some(b'.') => Ok((true, Text::new(word).into())),
        _ => Ok((false, as_key(word)?)),
    }
}
