//! The methods of `float`.

use std::cmp::Ordering;

use dashu_int::IBig;

use super::float_text::{float_repr, float_str};
use super::{
    FLOAT, coerced, define_arithmetic, define_real_parts, float_format, float_to_integer, hexadecimal, long, to_float,
    to_long,
};
use crate::prelude::*;
use crate::protocol::hash::valid;
use semantics::arithmetic::float::{ratio, split};
use semantics::arithmetic::operate;

/// A `float`, an `int` or a `long` as a float.
#[inline]
pub fn operand(number: &Value) -> Result<Option<f64>> {
    match number.get::<Long>() {
        Some(Long(number)) => Ok(Some(operate::to_float(number)?)),
        None => Ok(number.as_float().or_else(|| Some(number.as_int()? as f64))),
    }
}

pub fn operate(left: &Value, op: BinaryOp, right: &Value) -> Result<Value> {
    if op.is_bitwise() {
        return Ok(Value::NOT_IMPLEMENTED);
    }
    let (Some(left), Some(right)) = (operand(left)?, operand(right)?) else { return Ok(Value::NOT_IMPLEMENTED) };
    Ok(operate::on_floats(left, op, right)?)
}

pub fn hash(number: f64) -> i64 {
    const HALF_WORD: f64 = (1u64 << 31) as f64;
    if number.is_nan() {
        0
    } else if number.is_infinite() {
        if number > 0.0 { 314_159 } else { -271_828 }
    } else if number.abs() >= i64::MAX as f64 {
        long::hash(&ratio(number).0)
    } else if number as i64 as f64 == number {
        valid(number as i64)
    } else {
        let (fraction, exponent) = split(number);
        let high = (fraction * HALF_WORD) as i64;
        valid(high + ((fraction * HALF_WORD - high as f64) * HALF_WORD) as i64 + (exponent << 15))
    }
}

/// Compares exactly, even where the integer has no float.
fn order_with_integer(number: f64, integer: &IBig) -> Option<Ordering> {
    if !number.is_finite() {
        return number.partial_cmp(&0.0);
    }
    match number.partial_cmp(&integer.to_f64().value()) {
        Some(Ordering::Equal) => Some(ratio(number).0.cmp(integer)),
        ordering => ordering,
    }
}

pub fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    let left = left.to_f64()?;
    let ordering = match (right.as_float(), right.borrow_integer()) {
        (Some(right), _) => left.partial_cmp(&right),
        (_, Some(right)) => order_with_integer(left, &right),
        _ => return Ok(Value::NOT_IMPLEMENTED),
    };
    Ok(ordering.map_or(comparison == Comparison::NotEqual, |ordering| comparison.holds_for(ordering)).into())
}

fn as_integer_ratio(number: f64) -> Result<(Value, Value)> {
    if number.is_nan() {
        return Err(value_error!("Cannot pass NaN to float.as_integer_ratio."));
    } else if number.is_infinite() {
        return Err(overflow_error!("Cannot pass infinity to float.as_integer_ratio."));
    }
    let (numerator, denominator) = ratio(number);
    Ok((Value::integer(numerator), Value::integer(denominator)))
}

fn from_hex(class: &Value, text: &Value) -> Result<Value> {
    let text =
        text.to_name()?.ok_or_else(|| type_error!("expected string or Unicode object, {} found", text.type_name()))?;
    budget::charge_bytes(text.len())?;
    let number = Value::from(hexadecimal::parse(&text)?);
    if class.is(&FLOAT.value()) { Ok(number) } else { class.call(&[number]) }
}

fn coerce(own: &Value, other: &Value) -> Result<Value> {
    Ok(coerced(own, if other.as_float().is_some() { Some(other.clone()) } else { operand(other)?.map(Value::float) }))
}

pub fn define(members: &mut Members) {
    let plain = |number: &Value| number.unwrapped().clone();
    members.constructor(|source: Option<&Value>| source.map_or(Ok(Value::float(0.0)), to_float)).keywords(&["x"]);
    members.method("__format__", crate::object::text::format::format_float);
    define_arithmetic(members, operate, false);
    define_real_parts(members, plain, || Value::float(0.0));
    members.comparisons(compare);
    members.method("__float__", plain);
    members.method("__int__", float_to_integer);
    members.method("__trunc__", float_to_integer);
    members.method("__long__", |number: f64| to_long(&float_to_integer(number)?));
    members.method("__nonzero__", |number: f64| number != 0.0);
    members.method("__coerce__", coerce);
    members.method("__repr__", float_repr);
    members.method("__str__", float_str);
    members.method("is_integer", |number: f64| number.fract() == 0.0);
    members.method("as_integer_ratio", as_integer_ratio);
    members.method("hex", hexadecimal::spell);
    members.class_method("fromhex", from_hex);
    members.class_method("__getformat__", float_format::get);
    members.class_method("__setformat__", float_format::set);
}
