//! `template % values`.

use super::digits;
use super::field::closing_position;
use super::{append_ascii, append_fill, skip, take_number};
use crate::object::number::{INT, LONG};
use crate::object::text::unicode::MAX_CODE_POINT;
use crate::object::text::{Character, Text, append, codec, search};
use crate::prelude::*;
use bytecode::literal::{Digits, FloatStyle};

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
        whole.holds::<Dict>()
            || !whole.holds::<Tuple>() && !whole.is_string() && whole.class().has(name!("__getitem__"))
    }

    fn next_star(&mut self) -> Result<i64> {
        self.next()?.as_int().ok_or_else(|| type_error!("* wants int"))
    }
}

#[derive(Default)]
struct Conversion {
    is_left: bool,
    is_zero_filled: bool,
    is_alternate: bool,
    /// What stands before a number that is not negative.
    positive_sign: Option<u8>,
    width: usize,
    precision: Option<usize>,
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
        let conversion = Conversion::parse(&mut rest, &mut operands)?;
        let kind = *rest.split_off_first().ok_or_else(|| value_error!("incomplete format"))?;
        let value = if kind.is(b'%') { Value::NONE } else { operands.next()? };
        match kind.saturated() {
            b'%' => conversion.write_text(&mut out, &[kind])?,
            b'd' | b'i' | b'u' | b'o' | b'x' | b'X' => conversion.write_integer(&mut out, &value, kind.saturated())?,
            b'e' | b'E' | b'f' | b'F' | b'g' | b'G' => conversion.write_float(&mut out, &value, kind.saturated())?,
            b's' | b'r' | b'c' => {
                let text = to_text::<U>(value, kind.saturated())?;
                let Some(text) = text.get::<Text<U>>() else {
                    // A `unicode` turns the whole result into one.
                    let widen = |units| codec::decode_default(U::as_bytes(units).unwrap_or_default());
                    return fill_in(widen(&out)?.to_vec(), &widen(directive)?, Operands { unused, ..operands });
                };
                let most = conversion.precision.filter(|_| !kind.is(b'c')).unwrap_or(usize::MAX);
                conversion.write_text(&mut out, &text[..text.len().min(most)])?;
            }
            _ => return Err(unsupported(kind.into(), U::IS_WIDE, template.len() - rest.len() - 1)),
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
        (b's' | b'd', _, Some(number)) => append_ascii(out, itoa::Buffer::new().format(number).as_bytes()),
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

impl Conversion {
    #[inline]
    fn parse<U: Character>(rest: &mut &[U], operands: &mut Operands) -> Result<Self> {
        let mut this = Self::default();
        while let Some(flag) = rest.first() {
            match flag.saturated() {
                b's' | b'd' => return Ok(this),
                b'-' => this.is_left = true,
                b'0' => this.is_zero_filled = true,
                b'#' => this.is_alternate = true,
                b'+' => this.positive_sign = Some(b'+'),
                b' ' => this.positive_sign = this.positive_sign.or(Some(b' ')),
                _ => break,
            }
            *rest = &rest[1..];
        }
        if skip(rest, b'*') {
            let width = operands.next_star()?;
            (this.is_left, this.width) = (this.is_left || width < 0, width.unsigned_abs() as usize);
        } else {
            this.width = take_number(rest, isize::MAX as usize, "width too big")?.unwrap_or(0);
        }
        if skip(rest, b'.') {
            this.precision = Some(match skip(rest, b'*') {
                true => i32::try_from(operands.next_star()?)
                    .map_err(|_| overflow_error!("Python int too large to convert to C int"))?
                    .max(0) as usize,
                false => take_number(rest, i32::MAX as usize, "prec too big")?.unwrap_or(0),
            });
        }
        let _is_sized = skip(rest, b'l') || skip(rest, b'h') || skip(rest, b'L');
        Ok(this)
    }

    #[inline]
    fn write_text<U: Character>(&self, out: &mut Vec<U>, text: &[U]) -> Result<()> {
        let margin = self.width.saturating_sub(text.len());
        append_fill(out, b' '.into(), if self.is_left { 0 } else { margin })?;
        append(out, text)?;
        append_fill(out, b' '.into(), if self.is_left { margin } else { 0 })
    }

    fn write_integer<U: Character>(&self, out: &mut Vec<U>, value: &Value, kind: u8) -> Result<()> {
        if !value.is_integer() {
            return self.write_integer(out, &to_integer(value, kind)?, kind);
        } else if self.precision > Some(116) && value.as_int().is_some() {
            return Err(overflow_error!("formatted integer is too long (precision too large?)"));
        }
        let mut digits = Digits::new();
        let write = if value.tag() == Tag::Instance && value.holds::<Long>() {
            write_own_digits
        } else {
            digits::write_integer
        };
        let is_negative = write(&mut digits, value, kind)?;
        if self.precision == Some(0) && value.as_int() == Some(0) {
            digits.clear();
        }
        let mut zeros = self.precision.unwrap_or(0).saturating_sub(digits.len());
        if self.is_alternate && kind == b'o' && digits.first() != Some(&b'0') {
            zeros = zeros.max(1);
        }
        let prefix: &[u8] = if self.is_alternate && matches!(kind, b'x' | b'X') { &[b'0', kind] } else { &[] };
        self.write_number(out, is_negative, prefix, zeros, &digits)
    }

    fn write_float<U: Character>(&self, out: &mut Vec<U>, value: &Value, kind: u8) -> Result<()> {
        let number = match value.to_f64() {
            Err(error) if !U::IS_WIDE && error.is(&EXCEPTION) => {
                return Err(type_error!("float argument required, not {}", value.type_name()));
            }
            number => number?,
        };
        let (precision, is_alternate) = (self.precision.unwrap_or(6), self.is_alternate);
        let mut digits = Digits::new();
        let style = FloatStyle { kind, precision, is_alternate, marks_whole: false };
        let is_negative = digits::write_float(&mut digits, number, style)?;
        self.write_number(out, is_negative, &[], 0, &digits)
    }

    #[inline]
    fn write_number<U: Character>(
        &self,
        out: &mut Vec<U>,
        is_negative: bool,
        prefix: &[u8],
        zeros: usize,
        digits: &[u8],
    ) -> Result<()> {
        let sign = if is_negative { Some(b'-') } else { self.positive_sign };
        let margin = self.width.saturating_sub(usize::from(sign.is_some()) + prefix.len() + zeros + digits.len());
        let [before, inside, after] = match () {
            () if self.is_left => [0, 0, margin],
            () if self.is_zero_filled => [0, margin, 0],
            () => [margin, 0, 0],
        };
        append_fill(out, b' '.into(), before)?;
        out.extend(sign.map(U::from));
        append_ascii(out, prefix);
        append_fill(out, b'0'.into(), zeros + inside)?;
        append_ascii(out, digits);
        append_fill(out, b' '.into(), after)
    }
}
