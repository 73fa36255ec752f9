//! A replacement text, with its escapes and references to groups.

use dashu_int::IBig;
use smallvec::{SmallVec, smallvec};

use super::pattern::Pattern;
use vm::import::import_module;
use vm::object::text::{Text, Unit};
use vm::prelude::*;

pub enum Piece {
    Literal(Value),
    Group(usize),
}

pub type Template = SmallVec<[Piece; 2]>;

pub fn parse(source: &Value, pattern: &Pattern) -> Result<Template> {
    match source.get::<Unicode>() {
        Some(text) => parse_text(text, pattern),
        None => parse_text(&*source.to_bytes()?.ok_or_else(|| type_error!("expected string or buffer"))?, pattern),
    }
}

/// An `re.error`, whichever `re` the program has.
#[cold]
pub fn fault(message: &str) -> Error {
    match import_module("re").and_then(|module| module.attribute(name!("error"))) {
        Ok(class) => Error::new(class, message.into()),
        Err(failure) => failure,
    }
}

fn parse_text<U: Unit>(text: &Text<U>, pattern: &Pattern) -> Result<Template> {
    let backslash = U::from(b'\\');
    budget::charge(text.len())?;
    if !text.contains(&backslash) {
        return Ok(smallvec![Piece::Literal(text.to_value())]);
    }
    let mut template = Template::new();
    let mut literal = Vec::new();
    let mut rest = &**text;
    let take = |literal: &mut Vec<U>| {
        (!literal.is_empty()).then(|| Piece::Literal(Text::new(&std::mem::take(literal)).into()))
    };
    while let Some(&unit) = rest.split_off_first() {
        match if unit == backslash { escape(&mut rest, pattern)? } else { Escape::Unknown } {
            Escape::Unknown => literal.push(unit),
            Escape::Byte(byte) => literal.push(byte.into()),
            Escape::Group(number) => template.extend(take(&mut literal).into_iter().chain([Piece::Group(number)])),
        }
    }
    template.extend(take(&mut literal));
    Ok(template)
}

enum Escape {
    /// The backslash stands for itself.
    Unknown,
    Byte(u8),
    Group(usize),
}

fn as_char<U: Unit>(unit: &U) -> char {
    char::from_u32((*unit).into()).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Reads what follows a backslash.
fn escape<U: Unit>(rest: &mut &[U], pattern: &Pattern) -> Result<Escape> {
    let digits = |radix, most| {
        let digits = rest.iter().take(most).map_while(|unit| as_char(unit).to_digit(radix));
        digits.fold((0, 0), |(length, number), digit| (length + 1, number * radix + digit))
    };
    let letter = rest.first().map(as_char).ok_or_else(|| fault("bogus escape (end of line)"))?;
    let (length, escape) = match (letter, digits(8, 3), digits(10, 2)) {
        ('0', (length, code), _) | (_, (length @ 3, code), _) => (length, Escape::Byte(code as u8)),
        ('1'..='9', _, (length, number)) => (length, Escape::Group(number as usize)),
        ('g', ..) => {
            let name = bracketed_name(&rest[1..])?;
            (name.len() + "g<>".len(), Escape::Group(group_called(name, pattern)?))
        }
        ('\\', ..) => (1, Escape::Byte(b'\\')),
        _ => "abtnvfr".find(letter).map_or((0, Escape::Unknown), |index| (1, Escape::Byte(7 + index as u8))),
    };
    *rest = &rest[length..];
    Ok(escape)
}

fn bracketed_name<U: Unit>(text: &[U]) -> Result<&[U]> {
    let inside = text.strip_prefix(&[b'<'.into()]).ok_or_else(|| fault("missing group name"))?;
    match inside.iter().position(|unit| as_char(unit) == '>') {
        None => Err(fault("unterminated group name")),
        Some(0) => Err(fault("missing group name")),
        Some(length) => Ok(&inside[..length]),
    }
}

fn group_called<U: Unit>(name: &[U], pattern: &Pattern) -> Result<usize> {
    let spelling: String = name.iter().map(as_char).collect();
    if let Ok(number) = spelling.trim().parse::<IBig>() {
        return if number < IBig::ZERO {
            Err(fault("negative group number"))
        } else {
            Ok(number.try_into().unwrap_or(usize::MAX))
        };
    }
    let is_name = spelling.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    if !is_name || spelling.starts_with(|letter: char| letter.is_ascii_digit()) {
        return Err(fault("bad character in group name"));
    }
    let name = Text::new(name).into();
    match pattern.group_named(&name)?.and_then(|number| number.as_int()) {
        Some(number) => Ok(semantics::checked_count(number).unwrap_or(usize::MAX)),
        None => Err(index_error!("unknown group name: {}", name.repr()?)),
    }
}
