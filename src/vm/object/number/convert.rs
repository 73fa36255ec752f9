//! `int(x)`, `long(x)` and `float(x)` for any object.

use dashu_int::IBig;

use super::parse::{self, Integer};
use super::{Complex, float};
use crate::prelude::*;
use semantics::arithmetic::float::ratio;

/// The whole part, as an `int` if it fits in one.
#[inline]
pub fn float_to_integer(number: f64) -> Result<Value> {
    if (i64::MIN as f64..i64::MAX as f64).contains(&number) {
        Ok(Value::int(number as i64))
    } else if number.is_nan() {
        Err(value_error!("cannot convert float NaN to integer"))
    } else if number.is_infinite() {
        Err(overflow_error!("cannot convert float infinity to integer"))
    } else {
        Ok(ratio(number).0.into())
    }
}

/// `int(source)`, which may be a `long`.
pub fn to_int(source: &Value) -> Result<Value> {
    match source.tag() {
        Tag::Int | Tag::Bool => Ok(source.as_int().into()),
        Tag::Long => Ok(source.plain_i64().map_or_else(|| source.clone(), Value::int)),
        Tag::Float => float_to_integer(source.to_f64()?),
        _ => convert_to_integer(Integer::Int, name!("__int__"), source),
    }
}

/// `long(source)`.
pub fn to_long(source: &Value) -> Result<Value> {
    let integer = match source.tag() {
        Tag::Int | Tag::Long => source.clone(),
        _ => convert_to_integer(Integer::Long, name!("__long__"), source)?,
    };
    Ok(integer.as_int().map_or(integer, |number| IBig::from(number).into()))
}

fn convert_to_integer(kind: Integer, method: &Str, source: &Value) -> Result<Value> {
    if !matches!(source.tag(), Tag::Str | Tag::Unicode) {
        if let Some(number) = source.call_special(method, &[])? {
            let failure = || type_error!("{method} returned non-{kind} (type {})", number.type_name());
            return if number.is_integer() { Ok(number) } else { Err(failure()) };
        } else if let Some(truncate) = source.optional_attribute(name!("__trunc__"))? {
            return integral_to_integer(truncate.call(&[])?);
        }
    }
    match parse::numeral(source)? {
        Some(text) if text.contains(&0) => Err(value_error!("null byte in argument for {kind}()")),
        Some(text) => parse::integer(kind, &text, 10),
        None => Err(type_error!("{kind}() argument must be a string or a number, not '{}'", source.type_name())),
    }
}

/// What `__trunc__` has answered, as an `int` or a `long`.
pub fn integral_to_integer(mut number: Value) -> Result<Value> {
    if !number.is_integer()
        && let Some(convert) = number.optional_attribute(name!("__int__"))?
    {
        number = convert.call(&[])?;
    }
    if number.is_integer() {
        return Ok(number);
    }
    let class = crate::protocol::class_of(&number);
    Err(type_error!("__trunc__ returned non-Integral (type {})", class.name.get()))
}

/// `float(source)`.
pub fn to_float(source: &Value) -> Result<Value> {
    if source.is_plain_number()
        && let Some(number) = float::operand(source)?
    {
        return Ok(Value::float(number));
    }
    match source.call_special(name!("__float__"), &[])? {
        Some(number) if number.as_float().is_some() => Ok(number),
        Some(other) => Err(type_error!("__float__ returned non-float (type {})", other.type_name())),
        None => match parse::numeral(source)? {
            Some(text) => parse::float(&text).map(Value::from),
            None => Err(type_error!("float() argument must be a string or a number")),
        },
    }
}

pub(super) fn complex_by_method(source: &Value) -> Result<Option<Value>> {
    if source.is_plain_number() {
        return Ok(None);
    }
    source.special(name!("__complex__"))?.map(|method| method.call(&[])).transpose()
}

/// By `__complex__` or `__float__`.
pub fn to_complex(source: &Value) -> Result<Complex> {
    if let Some(&number) = source.get::<Complex>() {
        return Ok(number);
    }
    match complex_by_method(source)? {
        Some(number) => number.get().copied().ok_or_else(|| type_error!("__complex__ should return a complex object")),
        None => Ok(Complex::new(source.to_f64()?, 0.0)),
    }
}

/// As C's `unsigned long`.
pub fn to_unsigned(number: &IBig) -> Result<u64> {
    let magnitude = number.as_ubig().ok_or_else(|| overflow_error!("can't convert negative value to unsigned long"))?;
    magnitude.try_into().map_err(|_| overflow_error!("long int too large to convert"))
}

/// The low 32 bits of any integer.
pub fn to_masked(source: &Value) -> Result<u32> {
    match source.get::<Long>() {
        Some(Long(number)) => Ok(number & u32::MAX),
        None => Ok(source.to_i64()? as u32),
    }
}
