//! `template % values`.

use semantics::format::{Conversion, append_ascii, skip};

use super::as_integer;
use super::field::closing_position;
use crate::object::number::{INT, LONG, RunBudget};
use crate::object::text::unicode::MAX_CODE_POINT;
use crate::object::text::{Character, Text, append, codec, search};
use crate::prelude::*;
use bytecode::literal::Digits;

/// The right operand, and how much of it has been used.
#[derive(Clone)]
struct Operands<'a> {
    whole: &'a Value,
    unused: &'a [Value],
    /// What the last `%(key)` found, until it is used.
    found: Option<Value>,
}

impl Operands<'_> {
    #[inline]
    fn next(&mut self) -> Result<Value> {
        let next = self.found.take().or_else(|| self.unused.split_off_first().cloned());
        next.ok_or_else(|| type_error!("not enough arguments for format string"))
    }

    fn is_mapping(&self) -> bool {
        let whole = self.whole;
        whole.holds::<Dict>() || !whole.holds::<Tuple>() && !whole.is_string() && whole.takes_keys()
    }

    fn next_star(&mut self) -> Result<i64> {
        self.next()?.as_int().ok_or_else(|| type_error!("* wants int"))
    }
}

pub fn interpolate<U: Character>(template: &[U], values: &Value) -> Result<Value> {
    let unused = values.get::<Tuple>().map_or(std::slice::from_ref(values), |items| items);
    budget::reserve::<U>(template.len())?;
    fill_in(Vec::with_capacity(template.len() + 100), template, Operands { whole: values, unused, found: None })
}

fn fill_in<U: Character>(mut out: Vec<U>, template: &[U], mut operands: Operands) -> Result<Value> {
    let mut rest = template;
    while let Some(start) = search::position(rest, b'%'.into()) {
        out.extend_from_slice(&rest[..start]);
        let (directive, unused) = (&rest[start..], operands.unused);
        rest = &directive[1..];
        if let (Some(&kind), Some(value)) = (rest.first(), unused.first())
            && write_plainly(&mut out, kind, value)?
        {
            (rest, operands.unused) = (&rest[1..], &unused[1..]);
            continue;
        }
        if skip(&mut rest, b'(') {
            look_up(&mut rest, &mut operands)?;
        }
        let conversion = Conversion::parse(&mut rest, || operands.next_star())?;
        let letter = conversion.letter();
        let value = if letter == b'%' { Value::NONE } else { operands.next()? };
        match letter {
            b'%' => conversion.write_text(&RunBudget, &mut out, &[letter.into()])?,
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => write_integer(&conversion, &mut out, &value)?,
            b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => {
                conversion.write_float(&RunBudget, &mut out, to_float(&value, U::IS_WIDE)?)?;
            }
            b's' | b'r' | b'c' => {
                let text = to_text::<U>(value, letter)?;
                let Some(text) = text.get::<Text<U>>() else {
                    // A `unicode` turns the whole result into one.
                    let widen = |units| codec::decode_default(U::as_bytes(units).unwrap_or_default());
                    return fill_in(widen(&out)?.to_vec(), &widen(directive)?, Operands { unused, ..operands });
                };
                conversion.write_text(&RunBudget, &mut out, text)?;
            }
            _ => return Err(unsupported(conversion.kind, U::IS_WIDE, template.len() - rest.len() - 1)),
        }
    }
    if !operands.unused.is_empty() && !operands.is_mapping() {
        return Err(type_error!("not all arguments converted during string formatting"));
    }
    Ok(if out.len() + rest.len() < 2 { Text::new(&[&out, rest].concat()) } else { Text::concat(&[&out, rest]) }.into())
}

/// Writes a bare `%s` or `%d` of a plain string or int, and says whether it was one.
#[inline]
fn write_plainly<U: Character>(out: &mut Vec<U>, kind: U, value: &Value) -> Result<bool> {
    match (kind.saturated(), value.exact::<Text<U>>(), value.exact_int()) {
        (b's', Some(text), _) => append(out, text)?,
        (b's' | b'd', _, Some(number)) => append_ascii(&RunBudget, out, itoa::Buffer::new().format(number).as_bytes())?,
        _ => return Ok(false),
    }
    Ok(true)
}

#[cold]
fn unsupported(kind: u32, is_wide: bool, index: usize) -> Error {
    let shown = if is_wide && !(31..=126).contains(&kind) { b'?' } else { kind as u8 };
    let place = format!("' ({kind:#x}) at index {index}");
    VALUE_ERROR.error(Str::concat(&[b"unsupported format character '", &[shown], place.as_bytes()]))
}

/// Reads the rest of `%(key)`, in which brackets may nest.
fn look_up<U: Character>(rest: &mut &[U], operands: &mut Operands) -> Result<()> {
    if !operands.is_mapping() {
        return Err(type_error!("format requires a mapping"));
    }
    let len = closing_position(rest, *b"()").ok_or_else(|| value_error!("incomplete format key"))?;
    operands.found = Some(operands.whole.item(&Text::new(&rest[..len]).into())?);
    (operands.unused, *rest) = (&[], &rest[len + 1..]);
    Ok(())
}

/// What `%s`, `%r` or `%c` shows: a `unicode` in a wide template, and either kind of string in a narrow one.
#[inline]
fn to_text<U: Character>(value: Value, kind: u8) -> Result<Value> {
    match kind {
        b's' if value.tag() == Text::<U>::TAG => Ok(value),
        b's' if U::IS_WIDE => Ok(value.unicode()?.into()),
        b's' if value.holds::<Unicode>() => Ok(value),
        b's' if value.tag() == Tag::Int => Ok(value.str()?.into()),
        b's' => value.str_or_unicode(),
        b'r' if U::IS_WIDE => Ok(codec::decode_default(&value.repr()?)?.into()),
        b'r' => Ok(value.repr()?.into()),
        _ => to_character(&value, U::IS_WIDE),
    }
}

fn to_character(value: &Value, is_wide: bool) -> Result<Value> {
    let wrong = || type_error!("%c requires int or char");
    if value.is_string() {
        let text = value.unwrapped();
        return match text.builtin_len() {
            Some(1) if is_wide => text.unicode().map(Value::from),
            Some(1) => Ok(text.clone()),
            _ => Err(wrong()),
        };
    }
    let number = match value.as_float() {
        _ if !is_wide => value.to_i64()?,
        Some(real) if real.abs() < i64::MAX as f64 => real as i64,
        _ => value.to_i64().catch(&STANDARD_ERROR)?.ok_or_else(wrong)?,
    };
    match number {
        0..=255 if !is_wide => Ok(Str::single(number as u8).into()),
        ..0 if !is_wide => Err(overflow_error!("unsigned byte integer is less than minimum")),
        _ if !is_wide => Err(overflow_error!("unsigned byte integer is greater than maximum")),
        _ if (0..=MAX_CODE_POINT.into()).contains(&number) => Ok(Unicode::single(number as u32).into()),
        _ => Err(overflow_error!("%c arg not in range(0x110000) (wide Python build)")),
    }
}

fn to_integer(value: &Value, kind: u8) -> Result<Value> {
    if value.is_number() {
        for class in [&INT, &LONG] {
            if let Some(integer) = class.value().call(std::slice::from_ref(value)).catch(&EXCEPTION)? {
                return Ok(integer);
            }
        }
    }
    let kind = if kind == b'i' { 'd' } else { kind.into() };
    Err(type_error!("%{kind} format: a number is required, not {}", value.type_name()))
}

/// A subclass of `long` spells its digits itself, with `__str__`, `__oct__` or `__hex__`.
fn write_own_digits(out: &mut Digits, number: &Value, kind: u8) -> Result<bool> {
    let (method, prefix): (_, &[u8]) = match kind {
        b'o' => (name!("__oct__"), b"0"),
        b'x' | b'X' => (name!("__hex__"), b"0x"),
        _ => (name!("__str__"), b""),
    };
    let text = number.call_special(method, &[])?.unwrap_or_default();
    let text =
        text.to_name()?.ok_or_else(|| type_error!("expected string or Unicode object, {} found", text.type_name()))?;
    let mut rest = text.strip_suffix(b"L").unwrap_or(&text);
    let is_negative = skip(&mut rest, b'-');
    match rest.strip_prefix(prefix) {
        Some([]) if kind == b'o' => out.push(b'0'),
        Some(digits @ [_, ..]) => {
            out.extend(digits.iter().map(|digit| if kind == b'X' { digit.to_upper() } else { *digit }))
        }
        _ => {
            let (kind, class) = (char::from(kind), number.type_name());
            return Err(value_error!("%{kind} format: invalid result of {method} (type={class})"));
        }
    }
    Ok(is_negative)
}

fn write_integer<U: Character>(conversion: &Conversion, out: &mut Vec<U>, value: &Value) -> Result<()> {
    if value.tag() == Tag::Instance && value.holds::<Long>() {
        let mut digits = Digits::new();
        let is_negative = write_own_digits(&mut digits, value, conversion.letter())?;
        return conversion.write_integer_digits(&RunBudget, out, is_negative, &digits);
    }
    match as_integer(value) {
        Some(integer) => conversion.write_integer(&RunBudget, out, integer),
        None => write_integer(conversion, out, &to_integer(value, conversion.letter())?),
    }
}

fn to_float(value: &Value, is_wide: bool) -> Result<f64> {
    match value.to_f64() {
        Err(error) if !is_wide && error.is(&EXCEPTION) => {
            Err(type_error!("float argument required, not {}", value.type_name()))
        }
        number => number,
    }
}
