//! The methods of `complex`.

use super::convert::complex_by_method;
use super::float_text::complex_repr;
use super::{Complex, coerced, define_arithmetic, float, parse, to_float};
use crate::output::warning::warn;
use crate::prelude::*;
use bytecode::literal::complex_str;
use semantics::arithmetic::operate::on_complexes;

#[inline]
fn operand(number: &Value) -> Result<Option<Complex>> {
    match number.get::<Complex>() {
        Some(&number) => Ok(Some(number)),
        None => Ok(float::operand(number)?.map(|real| Complex::new(real, 0.0))),
    }
}

pub fn operate(left: &Value, op: BinaryOp, right: &Value) -> Result<Value> {
    if op.is_bitwise() {
        return Ok(Value::NOT_IMPLEMENTED);
    }
    let (Some(left), Some(right)) = (operand(left)?, operand(right)?) else { return Ok(Value::NOT_IMPLEMENTED) };
    if matches!(op, BinaryOp::FloorDivide | BinaryOp::Modulo | BinaryOp::Divmod) {
        warn(&DEPRECATION_WARNING, "complex divmod(), // and % are deprecated")?;
    }
    Ok(on_complexes(left, op, right)?)
}

pub fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    let Some(left) = left.get::<Complex>().filter(|_| right.unwrapped().is_plain_number()) else {
        return Ok(Value::NOT_IMPLEMENTED);
    };
    match right.get::<Complex>() {
        _ if !comparison.is_equality() => Err(type_error!("no ordering relation is defined for complex numbers")),
        Some(right) => Ok(((left == right) == (comparison == Comparison::Equal)).into()),
        None if left.imaginary == 0.0 => float::compare(&left.real.into(), comparison, right),
        None => Ok((comparison == Comparison::NotEqual).into()),
    }
}

/// An argument of the constructor. A real number has no imaginary part, not even a zero with its sign.
fn parts(number: &Value) -> Result<(f64, Option<f64>)> {
    match number.get::<Complex>() {
        Some(number) => Ok((number.real, Some(number.imaginary))),
        None if number.is_plain_number() || number.class().has(name!("__float__")) => {
            Ok((to_float(number)?.to_f64()?, None))
        }
        None => Err(type_error!("complex() argument must be a string or a number")),
    }
}

fn new(first: Option<&Value>, second: Option<&Value>) -> Result<Value> {
    let zero = Value::int(0);
    let first = first.unwrap_or(&zero);
    match second {
        None if first.exact::<Complex>().is_some() => return Ok(first.clone()),
        None if first.is_string() => return parse::complex(first).map(Value::from),
        Some(_) if first.is_string() => {
            return Err(type_error!("complex() can't take second arg if first is a string"));
        }
        Some(second) if second.is_string() => return Err(type_error!("complex() second arg can't be a string")),
        _ => {}
    }
    let (a, b) = parts(complex_by_method(first)?.as_ref().unwrap_or(first))?;
    Ok(Value::from(match second.map(parts).transpose()? {
        None => Complex::new(a, b.unwrap_or(0.0)),
        Some((c, d)) => Complex::new(d.map_or(a, |d| a - d), b.map_or(c, |b| c + b)),
    }))
}

fn coerce(own: &Value, other: &Value) -> Result<Value> {
    Ok(coerced(own, if other.holds::<Complex>() { Some(other.clone()) } else { operand(other)?.map(Value::from) }))
}

pub fn define(members: &mut Members) {
    members.constructor(new).keywords(&["real", "imag"]);
    members.method("__format__", crate::object::text::format::format_complex);
    define_arithmetic(members, operate, false);
    members.comparisons(compare);
    members.getter("real", |number: &Complex| number.real);
    members.getter("imag", |number: &Complex| number.imaginary);
    members.method("conjugate", |number: &Complex| number.conjugate());
    members.method("__getnewargs__", |number: &Complex| (number.real, number.imaginary));
    members.method("__nonzero__", |number: &Complex| *number != Complex::ZERO);
    members.method("__coerce__", coerce);
    members.method("__repr__", |number: &Complex| complex_repr(number.real, number.imaginary));
    members.method("__str__", |number: &Complex| complex_str(number.real, number.imaginary));
    for (name, class) in [("__int__", "int"), ("__long__", "long"), ("__float__", "float")] {
        members.method(name, move |_: &Value| Err::<(), _>(type_error!("can't convert complex to {class}")));
    }
}
