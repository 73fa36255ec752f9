//! The `%` operator on constant strings.

use std::slice;

use dashu_int::IBig;

use super::{Allowance, MAX_FOLDED_LENGTH, NotFolded, number};
use crate::repr::repr;
use bytecode::{Object, literal};
use semantics::format::Conversion;
use semantics::format::digits::Integer;

/// For each part of a field. `%g` may ask for all of a float's 767 digits, and still come out short.
const FIELD_ALLOWANCE: Allowance = Allowance(1024);

/// `template % arguments`, unless the result is sure to be too long to keep.
pub fn interpolate(template: &Object, arguments: &Object) -> Option<Object> {
    let arguments = match arguments {
        Object::Tuple(items) => items,
        only => slice::from_ref(only),
    };
    let mut formatter = Formatter { arguments: arguments.iter(), is_unicode: false, has_high_bytes: false };
    let template = formatter.text(template)?;
    let (mut rest, mut result) = (&template[..], Vec::new());
    while let Some(&point) = rest.split_off_first() {
        if point == u32::from('%') {
            formatter.field(&mut rest, &mut result)?
        } else {
            result.push(point)
        }
        if result.len() > MAX_FOLDED_LENGTH {
            return None;
        }
    }
    if formatter.arguments.next().is_some() || formatter.is_unicode && formatter.has_high_bytes {
        None
    } else if formatter.is_unicode {
        Some(Object::Unicode(result.into_iter().collect()))
    } else {
        Some(Object::Bytes(result.into_iter().map(|point| point as u8).collect()))
    }
}

struct Formatter<'a> {
    arguments: slice::Iter<'a, Object>,
    /// Whether some `unicode` was met, which makes the result one.
    is_unicode: bool,
    /// Whether some `str` was met that cannot become `unicode`.
    has_high_bytes: bool,
}

impl Formatter<'_> {
    fn text(&mut self, value: &Object) -> Option<Vec<u32>> {
        match value {
            Object::Bytes(bytes) => {
                self.has_high_bytes |= !bytes.is_ascii();
                Some(bytes.iter().map(|&byte| byte.into()).collect())
            }
            Object::Unicode(text) => {
                self.is_unicode = true;
                Some(text.code_points().collect())
            }
            _ => None,
        }
    }

    /// Takes what follows a `%`.
    fn field(&mut self, rest: &mut &[u32], out: &mut Vec<u32>) -> Option<()> {
        let next_star = || match self.arguments.next() {
            Some(&Object::Int(count)) => Ok(count),
            _ => Err(NotFolded),
        };
        let conversion = Conversion::parse(rest, next_star).ok()?;
        let letter = conversion.letter();
        let value = if letter == b'%' { &Object::None } else { self.arguments.next()? };
        let budget = &FIELD_ALLOWANCE;
        match letter {
            b'%' => conversion.write_text(budget, out, &points("%")),
            b'c' => conversion.write_text(budget, out, &[self.character(value)?]),
            b's' => conversion.write_text(budget, out, &self.str(value)?),
            b'r' => conversion.write_text(budget, out, &points(&repr(value)?)),
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => {
                let whole = match value {
                    Object::Float(value) => IBig::try_from(value.trunc()).ok()?,
                    _ => number::integer(value)?,
                };
                let small = i64::try_from(&whole).ok().filter(|_| !matches!(value, Object::Long(_)));
                conversion.write_integer(budget, out, small.map_or(Integer::Long(&whole), Integer::Int))
            }
            b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => conversion.write_float(budget, out, number::float(value)?),
            _ => return None,
        }
        .ok()
    }

    fn character(&mut self, value: &Object) -> Option<u32> {
        let number = match *value {
            Object::Bytes(_) | Object::Unicode(_) => return self.text(value).filter(|text| text.len() == 1)?.pop(),
            Object::Float(value) if self.is_unicode && value.is_finite() => value as i64,
            _ => number::index(value)?,
        };
        let highest = if self.is_unicode { char::MAX.into() } else { u8::MAX.into() };
        self.has_high_bytes |= !self.is_unicode && number > 0x7f;
        u32::try_from(number).ok().filter(|&point| point <= highest)
    }

    fn str(&mut self, value: &Object) -> Option<Vec<u32>> {
        Some(points(&match value {
            Object::Bytes(_) | Object::Unicode(_) => return self.text(value),
            Object::Long(value) => value.to_string(),
            Object::Float(value) => literal::float_str(*value),
            Object::Complex(real, imaginary) => literal::complex_str(*real, *imaginary),
            _ => repr(value)?,
        }))
    }
}

fn points(ascii: &str) -> Vec<u32> {
    ascii.bytes().map(u32::from).collect()
}
