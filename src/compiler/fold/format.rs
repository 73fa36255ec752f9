//! Backquotes and the `%` operator on constants.

use std::iter::Peekable;
use std::slice;
use std::vec::IntoIter;

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use super::{MAX_LENGTH, number};
use crate::with_stack;
use bytecode::Object;
use bytecode::literal::{self, Digits, FloatStyle};

/// No float has more significant digits than this.
const MAX_PRECISION: usize = 800;

pub fn repr(value: &Object) -> Option<String> {
    Some(match value {
        Object::None => "None".into(),
        Object::Int(value) => value.to_string(),
        Object::Long(value) => format!("{value}L"),
        Object::Float(value) => literal::float_repr(*value),
        Object::Complex(real, imaginary) => literal::complex_repr(*real, *imaginary),
        Object::Bytes(bytes) => literal::str_repr(bytes),
        Object::Unicode(text) => literal::unicode_repr(&text.code_points().collect::<Vec<_>>()),
        Object::Tuple(items) => {
            let parts: Vec<_> = items.iter().map(|item| with_stack(|| repr(item))).collect::<Option<_>>()?;
            format!("({}{})", parts.join(", "), if parts.len() == 1 { "," } else { "" })
        }
        _ => return None,
    })
}

/// `template % arguments`, unless the result is sure to be too long to keep.
pub fn interpolate(template: &Object, arguments: &Object) -> Option<Object> {
    let arguments = arguments.items().map_or(slice::from_ref(arguments), |items| items).iter();
    let mut formatter =
        Formatter { template: Vec::new().into_iter().peekable(), arguments, is_unicode: false, has_high_bytes: false };
    formatter.template = formatter.text(template)?.into_iter().peekable();
    let mut result = Vec::new();
    while let Some(point) = formatter.template.next() {
        if point == u32::from('%') { result.extend(formatter.field()?) } else { result.push(point) }
    }
    match formatter {
        _ if formatter.arguments.len() > 0 => None,
        Formatter { is_unicode: true, has_high_bytes: true, .. } => None,
        Formatter { is_unicode: true, .. } => Some(Object::Unicode(result.into_iter().collect())),
        _ => Some(Object::Bytes(result.into_iter().map(|point| point as u8).collect())),
    }
}

struct Formatter<'a> {
    template: Peekable<IntoIter<u32>>,
    arguments: slice::Iter<'a, Object>,
    /// Whether some `unicode` was met, which makes the result one.
    is_unicode: bool,
    /// Whether some `str` was met that cannot become `unicode`.
    has_high_bytes: bool,
}

/// What stands between `%` and the conversion's letter.
#[derive(Default)]
struct Layout {
    flags: String,
    width: usize,
    precision: Option<usize>,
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

    fn take(&mut self, wanted: &str) -> Option<char> {
        let next = char::from_u32(*self.template.peek()?).filter(|&next| wanted.contains(next))?;
        self.template.next();
        Some(next)
    }

    fn count(&mut self) -> Option<i32> {
        if self.take("*").is_some() {
            let Object::Int(count) = self.arguments.next()? else { return None };
            return (*count).try_into().ok();
        }
        let mut digits = std::iter::from_fn(|| self.take("0123456789")?.to_digit(10));
        digits.try_fold(0i32, |count, digit| count.checked_mul(10)?.checked_add_unsigned(digit))
    }

    fn layout(&mut self) -> Option<Layout> {
        let mut flags: String = std::iter::from_fn(|| self.take("-+ #0")).collect();
        let width = self.count()?;
        flags.extend((width < 0).then_some('-'));
        let precision = if self.take(".").is_some() { Some(self.count()?.max(0) as usize) } else { None };
        self.take("hlL");
        Some(Layout { flags, width: width.unsigned_abs() as usize, precision }).filter(|it| it.width <= MAX_LENGTH)
    }

    /// What follows a `%`.
    fn field(&mut self) -> Option<Vec<u32>> {
        let layout = self.layout()?;
        let conversion = char::from_u32(self.template.next()?)?;
        let mut text = match conversion {
            '%' => points("%"),
            _ => self.convert(conversion, &layout)?,
        };
        let padding = std::iter::repeat_n(' '.into(), layout.width.saturating_sub(text.len()));
        let side = if layout.flags.contains('-') { text.len() } else { 0 };
        text.splice(side..side, padding);
        Some(text)
    }

    fn convert(&mut self, conversion: char, layout: &Layout) -> Option<Vec<u32>> {
        let value = self.arguments.next()?;
        let mut text = match (conversion, value) {
            ('c', Object::Bytes(_) | Object::Unicode(_)) => return self.text(value).filter(|text| text.len() == 1),
            ('c', _) => {
                let highest = if self.is_unicode { char::MAX.into() } else { u8::MAX.into() };
                let number = match *value {
                    Object::Float(value) if self.is_unicode && value.is_finite() => value as i64,
                    _ => number::index(value)?,
                };
                let point = u32::try_from(number).ok().filter(|&point| point <= highest)?;
                self.has_high_bytes |= !self.is_unicode && point > 0x7f;
                return Some(vec![point]);
            }
            ('s', Object::Bytes(_) | Object::Unicode(_)) => self.text(value)?,
            ('s', Object::Long(value)) => points(&value.to_string()),
            ('s', Object::Float(value)) => points(&literal::float_str(*value)),
            ('s', Object::Complex(real, imaginary)) => points(&literal::complex_str(*real, *imaginary)),
            ('s' | 'r', _) => points(&repr(value)?),
            _ => return layout.number(conversion, value).map(|text| points(&text)),
        };
        text.truncate(layout.precision.unwrap_or(usize::MAX));
        Some(text)
    }
}

fn points(ascii: &str) -> Vec<u32> {
    ascii.bytes().map(u32::from).collect()
}

impl Layout {
    fn number(&self, conversion: char, value: &Object) -> Option<String> {
        if self.precision > Some(MAX_PRECISION) {
            return None;
        }
        let (is_negative, digits) = match conversion {
            'd' | 'i' | 'u' | 'o' | 'x' | 'X' => self.integer(conversion, value)?,
            'e' | 'E' | 'f' | 'F' | 'g' | 'G' => self.float(conversion, number::float(value)?),
            _ => return None,
        };
        let sign = if is_negative { Some('-') } else { ['+', ' '].into_iter().find(|&sign| self.flags.contains(sign)) };
        let base = if self.flags.contains('#') && matches!(conversion, 'x' | 'X') { "0x" } else { "" };
        let prefix = String::from_iter(sign) + base;
        let width = if self.flags.contains('0') && !self.flags.contains('-') { self.width } else { 0 };
        let text = format!("{prefix}{digits:0>0$}", width.saturating_sub(prefix.len()));
        Some(if conversion.is_ascii_uppercase() { text.to_ascii_uppercase() } else { text })
    }

    fn integer(&self, conversion: char, value: &Object) -> Option<(bool, String)> {
        let whole = match value {
            Object::Float(value) => IBig::try_from(value.trunc()).ok()?,
            _ => number::integer(value)?,
        };
        let magnitude = (&whole).unsigned_abs();
        let is_marked_octal = conversion == 'o' && self.flags.contains('#');
        let digits = match conversion {
            // An `int` goes through C's `printf`, which spells zero with no digits at a precision of zero.
            _ if magnitude.is_zero() && !is_marked_octal && !matches!(value, Object::Long(_)) => String::new(),
            'o' if is_marked_octal && !magnitude.is_zero() => format!("0{magnitude:o}"),
            'o' => format!("{magnitude:o}"),
            'x' | 'X' => format!("{magnitude:x}"),
            _ => magnitude.to_string(),
        };
        Some((whole < IBig::ZERO, format!("{digits:0>0$}", self.precision.unwrap_or(1))))
    }

    fn float(&self, conversion: char, value: f64) -> (bool, String) {
        let (precision, is_alternate) = (self.precision.unwrap_or(6), self.flags.contains('#'));
        let style = FloatStyle { kind: conversion as u8, precision, is_alternate, marks_whole: false };
        let mut digits = Digits::new();
        (style.write(&mut digits, value), String::from_utf8_lossy(&digits).into_owned())
    }
}
