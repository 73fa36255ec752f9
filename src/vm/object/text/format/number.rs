//! `__format__` of `int`, `long`, `float` and `complex`.

use semantics::format::{append_ascii, digits};

use super::as_integer;
use super::spec::Spec;
use crate::object::number::{Complex, RunBudget};
use crate::object::text::Character;
use crate::prelude::*;
use bytecode::literal::{Digits, FloatStyle};

/// The significant digits of `str(float)`, which a specification with no type also gives.
const STR_PRECISION: usize = 12;

/// `int.__format__` and `long.__format__`.
pub fn format_integer(number: &Value, spec: &Value) -> Result<Value> {
    format_with(number, spec, write_integer)
}

pub fn format_float(number: &Value, spec: &Value) -> Result<Value> {
    format_with(number, spec, write_float)
}

pub fn format_complex(number: &Value, spec: &Value) -> Result<Value> {
    format_with(number, spec, write_complex)
}

fn format_with(number: &Value, spec: &Value, write: fn(&mut Vec<u8>, &Value, &[u8]) -> Result<()>) -> Result<Value> {
    let spec = spec.to_name()?.ok_or_else(|| type_error!("__format__ requires str or unicode"))?;
    if spec.is_empty() {
        return Ok(number.str()?.into());
    }
    let mut out = Vec::with_capacity(32);
    write(&mut out, number, &spec)?;
    Ok(out.into())
}

pub fn write_integer<U: Character>(out: &mut Vec<U>, number: &Value, spec: &[U]) -> Result<()> {
    if let (Some(number), []) = (number.exact_int(), spec) {
        return append_ascii(&RunBudget, out, itoa::Buffer::new().format(number).as_bytes());
    }
    let spec = Spec::parse(spec, Some(b'd'))?;
    let kind = spec.kind.unwrap_or(0).saturated();
    match kind {
        b'e' | b'E' | b'f' | b'F' | b'g' | b'G' | b'%' => write_real(out, number, spec),
        _ if !b"bcdoxXn".contains(&kind) => Err(spec.unknown_kind(number)),
        _ if spec.precision.is_some() => Err(value_error!("Precision not allowed in integer format specifier")),
        b'c' if spec.sign.is_some() => Err(value_error!("Sign not allowed with integer format specifier 'c'")),
        b'c' => {
            let byte = u8::try_from(number.to_i64()?).map_err(|_| overflow_error!("%c arg not in range(0x100)"))?;
            lay_out(out, &spec, false, &[], &[byte])
        }
        _ => {
            let mut digits = Digits::new();
            let integer = as_integer(number).ok_or_else(|| type_error!("an integer is required"))?;
            let is_negative = digits::write_integer(&RunBudget, &mut digits, integer, kind)?;
            let prefix: &[u8] = if spec.is_alternate && !matches!(kind, b'd' | b'n') { &[b'0', kind] } else { &[] };
            lay_out(out, &spec, is_negative, prefix, &digits)
        }
    }
}

pub fn write_float<U: Character>(out: &mut Vec<U>, number: &Value, spec: &[U]) -> Result<()> {
    write_real(out, number, Spec::parse(spec, None)?)
}

fn float_style(number: &Value, spec: &Spec, kinds: &[u8], noun: &str) -> Result<FloatStyle> {
    let (kind, default_precision) = match spec.kind.map(Character::saturated) {
        None => (b'g', STR_PRECISION),
        Some(kind) if !kinds.contains(&kind) => return Err(spec.unknown_kind(number)),
        Some(b'n') => (b'g', 6),
        Some(b'%') => (b'f', 6),
        Some(kind) => (kind, 6),
    };
    let precision = spec.precision.unwrap_or(default_precision);
    if precision > i32::MAX as usize {
        return Err(value_error!("precision too big"));
    } else if spec.is_alternate {
        return Err(value_error!("Alternate form (#) not allowed in {noun} format specifier"));
    }
    Ok(FloatStyle { kind, precision, is_alternate: false, marks_whole: spec.kind.is_none() })
}

fn write_real<U: Character>(out: &mut Vec<U>, number: &Value, spec: Spec) -> Result<()> {
    let style = float_style(number, &spec, b"eEfFgGn%", "float")?;
    let is_percentage = spec.kind == Some(b'%'.into());
    let mut digits = Digits::new();
    let scale = if is_percentage { 100.0 } else { 1.0 };
    let is_negative = digits::write_float(&RunBudget, &mut digits, number.to_f64()? * scale, style)?;
    digits.extend(is_percentage.then_some(b'%'));
    lay_out(out, &spec, is_negative, &[], &digits)
}

fn write_complex(out: &mut Vec<u8>, number: &Value, spec: &[u8]) -> Result<()> {
    let wrong = || type_error!("descriptor '__format__' requires a 'complex' object");
    let Complex { real, imaginary } = *number.get().ok_or_else(wrong)?;
    let spec = Spec::parse(spec, None)?;
    let style = FloatStyle { marks_whole: false, ..float_style(number, &spec, b"eEfFgGn", "complex")? };
    if spec.fill.is(b'0') {
        return Err(value_error!("Zero padding is not allowed in complex format specifier"));
    } else if spec.align == Some(b'=') {
        return Err(value_error!("'=' alignment flag is not allowed in complex format specifier"));
    }
    let has_real = spec.kind.is_some() || real.to_bits() != 0;
    let has_brackets = spec.kind.is_none() && has_real;
    let mut text = Vec::from_iter(has_brackets.then_some(b'('));
    let mut write_part = |part, sign| {
        let mut digits = Digits::new();
        let is_negative = digits::write_float(&RunBudget, &mut digits, part, style)?;
        lay_out(&mut text, &Spec { sign, width: 0, ..spec }, is_negative, &[], &digits)
    };
    if has_real {
        write_part(real, spec.sign)?;
    }
    write_part(imaginary, if has_real { Some(b'+') } else { spec.sign })?;
    text.extend_from_slice(if has_brackets { b"j)" } else { b"j" });
    spec.write_padded(out, &text, b'>')
}

/// Adds the sign, the commas and the fill.
fn lay_out<U: Character>(out: &mut Vec<U>, spec: &Spec, is_negative: bool, prefix: &[u8], digits: &[u8]) -> Result<()> {
    let sign = if is_negative { Some(b'-') } else { spec.sign.filter(|&sign| sign != b'-') };
    let lead = usize::from(sign.is_some()) + prefix.len();
    let grouped;
    let digits = if spec.is_grouped && digits.first().is_some_and(u8::is_ascii_digit) {
        let is_zero_filled = spec.fill.is(b'0') && spec.align == Some(b'=');
        grouped = group(digits, if is_zero_filled { spec.width.saturating_sub(lead) } else { 0 })?;
        &grouped
    } else {
        digits
    };
    let [before, inside, after] = spec.margins(lead + digits.len(), b'>');
    spec.write_fill(out, before)?;
    out.extend(sign.map(U::from));
    append_ascii(&RunBudget, out, prefix)?;
    spec.write_fill(out, inside)?;
    append_ascii(&RunBudget, out, digits)?;
    spec.write_fill(out, after)
}

/// Puts commas into the whole part, with zeros before it until the text is `width` long.
fn group(digits: &[u8], width: usize) -> Result<Vec<u8>> {
    budget::reserve::<u8>(width.max(digits.len() * 2))?;
    let (mut whole, rest) = digits.split_at(digits.iter().take_while(|digit| digit.is_ascii_digit()).count());
    let mut reversed = Vec::with_capacity(width.max(digits.len() * 2) + 1);
    reversed.extend(rest.iter().rev());
    while !whole.is_empty() || reversed.len() < width {
        reversed.extend(((reversed.len() - rest.len()) % 4 == 3).then_some(b','));
        reversed.push(whole.split_off_last().copied().unwrap_or(b'0'));
    }
    reversed.reverse();
    Ok(reversed)
}
