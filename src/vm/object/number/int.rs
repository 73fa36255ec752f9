//! The methods of `int`. What overflows goes on to `long`.

use dashu_int::IBig;

use super::{INT, coerced, define_integer, define_real_parts, long, parse, to_int, wrong_comparand};
use crate::prelude::*;
use semantics::arithmetic::machine;
use semantics::arithmetic::operate::{int_power, on_ints};

pub fn operate(left: &Value, op: BinaryOp, right: &Value) -> Result<Value> {
    let (Some(a), Some(b)) = (left.as_int(), right.as_int()) else { return Ok(Value::NOT_IMPLEMENTED) };
    on_ints(a, op, b)?.map_or_else(|| long::operate(left, op, right), Ok)
}

pub fn modular_power(base: &Value, exponent: &Value, modulus: &Value) -> Result<Value> {
    let (Some(a), Some(b), Some(m)) = (base.as_int(), exponent.as_int(), modulus.as_int()) else {
        return Ok(Value::NOT_IMPLEMENTED);
    };
    let product = if b >= 0 && m != 0 { int_power(a, b, |product| product.wrapping_rem(m)) } else { None };
    match product.and_then(|product| machine::divide(product, m)) {
        Some((_, remainder)) => Ok(remainder.into()),
        None => long::modular_power(base, exponent, modulus),
    }
}

fn new(source: Option<&Value>, base: Option<i32>) -> Result<Value> {
    match (source, base) {
        (None, None) => Ok(Value::int(0)),
        (Some(source), None) => to_int(source),
        (source, Some(base)) => parse::with_base(parse::Integer::Int, source, base),
    }
}

/// An instance of a subclass cannot hold the `long` that `int()` may give.
fn new_in_class(args: Args) -> Result<Value> {
    let class = INT.get().checked_for_new(args.positional.first())?;
    let number = INT.get().construct(args.skip(1))?;
    Ok(if class.is_exactly(&INT) { number } else { class.wrap(number.to_i64()?.into()) })
}

fn compare(left: &Value, right: &Value) -> Result<i64> {
    Ok(left.to_i64()?.cmp(&right.as_int().ok_or_else(|| wrong_comparand(left, right))?) as i64)
}

pub fn define(members: &mut Members) {
    let plain = |number: &Value| number.as_int().into();
    members.constructor(new).keywords(&["x", "base"]);
    members.method("__format__", crate::object::text::format::format_integer);
    members.function("__new__", new_in_class);
    define_integer(members, operate, plain, || Value::int(1));
    define_real_parts(members, plain, || Value::int(0));
    members.method("__int__", plain);
    members.method("__long__", |number: i64| IBig::from(number));
    members.method("__nonzero__", |number: i64| number != 0);
    members.method("__cmp__", compare);
    members.method("__coerce__", |own: &Value, other: &Value| coerced(own, other.as_int().map(|_| other.clone())));
    members.method("__repr__", |number: i64| Value::int(number).str());
    members.method("__str__", |number: i64| Value::int(number).str());
    members.method("__hex__", |number: i64| long::spell_with_prefix(&number.into(), 16, ""));
    members.method("__oct__", |number: i64| long::spell_with_prefix(&number.into(), 8, ""));
    members.method("bit_length", |number: i64| i64::BITS - number.unsigned_abs().leading_zeros());
}
