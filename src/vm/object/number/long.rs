//! The methods of `long`.

use dashu_int::ops::{Abs, BitTest};
use dashu_int::{IBig, Sign};

use super::{big, coerced, define_integer, define_real_parts, float, parse, to_long, wrong_comparand};
use crate::arithmetic::integer::true_divide;
use crate::vm::prelude::*;
use crate::vm::protocol::BinaryOp::*;
use crate::vm::protocol::hash::valid;

/// Most longs in real programs are hashes and masks of a word or two, for which the machine's arithmetic does.
#[inline]
pub fn operate(left: &Value, op: BinaryOp, right: &Value) -> Result<Value> {
    if let (Some(left), Some(right)) = (as_double_word(left), as_double_word(right))
        && let Some(outcome) = on_double_words(op, left, right)
    {
        let sign = if outcome < 0 { Sign::Negative } else { Sign::Positive };
        return Ok(IBig::from_parts_const(sign, outcome.unsigned_abs()).into());
    }
    operate_on_any_size(left, op, right)
}

#[inline(always)]
fn as_double_word(number: &Value) -> Option<i128> {
    let Some(Long(number)) = number.exact() else { return number.exact_int().map(i128::from) };
    let (sign, words) = number.as_sign_words();
    let magnitude = match *words {
        [] => 0,
        [low] => low.into(),
        [low, high] => i128::from(i64::try_from(high).ok()?) << 64 | i128::from(low),
        _ => return None,
    };
    Some(if sign == Sign::Negative { -magnitude } else { magnitude })
}

#[inline(always)]
fn on_double_words(op: BinaryOp, left: i128, right: i128) -> Option<i128> {
    let divides_plainly = left >= 0 && right > 0;
    match op {
        Add => left.checked_add(right),
        Subtract => left.checked_sub(right),
        Multiply => left.checked_mul(right),
        Divide | FloorDivide if divides_plainly => Some((left as u128 / right as u128) as i128),
        Modulo if divides_plainly => Some((left as u128 % right as u128) as i128),
        LeftShift if (0..left.unsigned_abs().leading_zeros().into()).contains(&right) => Some(left << right),
        RightShift if (0..128).contains(&right) => Some(left >> right),
        And => Some(left & right),
        Xor => Some(left ^ right),
        Or => Some(left | right),
        _ => None,
    }
}

#[inline(never)]
fn operate_on_any_size(left: &Value, op: BinaryOp, right: &Value) -> Result<Value> {
    let (Some(a), Some(b)) = (left.borrow_integer(), right.borrow_integer()) else {
        return Ok(Value::NOT_IMPLEMENTED);
    };
    let (a, b) = (&*a, &*b);
    budget::charge_bytes(big::size(a).max(big::size(b)))?;
    let number = match op {
        Add => a + b,
        Subtract => a - b,
        Multiply => big::multiply(a, b)?,
        TrueDivide if b.is_zero() => return Err(ZERO_DIVISION_ERROR.error("division by zero")),
        TrueDivide => {
            let too_large = || overflow_error!("integer division result too large for a float");
            return true_divide(a, b).map(Value::float).ok_or_else(too_large);
        }
        Divide | FloorDivide | Modulo | Divmod if b.is_zero() => {
            return Err(ZERO_DIVISION_ERROR.error("long division or modulo by zero"));
        }
        Divide | FloorDivide => big::floor_divide(a, b)?.0,
        Modulo => big::modulo(a, b)?,
        Divmod => return big::floor_divide(a, b).map(Value::from),
        Power if b.sign() == Sign::Negative => return float::operate(left, op, right),
        Power => big::power(a, b)?,
        LeftShift => big::shift_left(a, shift_count(b)?)?,
        RightShift => a >> shift_count(b)?.min(a.bit_len()),
        And => a & b,
        Xor => a ^ b,
        Or => a | b,
    };
    Ok(number.into())
}

fn shift_count(count: &IBig) -> Result<usize> {
    let count = i64::try_from(count).map_err(|_| overflow_error!("long int too large to convert to int"))?;
    count.try_into().map_err(|_| value_error!("negative shift count"))
}

pub fn modular_power(base: &Value, exponent: &Value, modulus: &Value) -> Result<Value> {
    let [Some(base), Some(exponent), Some(modulus)] = [base, exponent, modulus].map(Value::borrow_integer) else {
        return Ok(Value::NOT_IMPLEMENTED);
    };
    let Some(exponent) = exponent.as_ubig() else {
        return Err(type_error!("pow() 2nd argument cannot be negative when 3rd argument specified"));
    };
    if modulus.is_zero() {
        return Err(value_error!("pow() 3rd argument cannot be 0"));
    }
    big::modular_power(&base, exponent, &modulus).map(Value::from)
}

pub fn unary(op: UnaryOp, number: &IBig) -> Result<Value> {
    budget::charge_bytes(big::size(number))?;
    Ok(Value::from(match op {
        UnaryOp::Negative => -number,
        UnaryOp::Positive => number.clone(),
        UnaryOp::Invert => !number,
        UnaryOp::Absolute => number.abs(),
    }))
}

/// The magnitude modulo `2 ** 64 - 1`, with the sign.
pub fn hash(number: &IBig) -> i64 {
    let (sign, words) = number.as_sign_words();
    let add_with_carry_around = |sum: u64, &word: &u64| {
        let (sum, carry) = sum.overflowing_add(word);
        sum + u64::from(carry)
    };
    let magnitude = words.iter().fold(0, add_with_carry_around) as i64;
    valid(if sign == Sign::Negative { magnitude.wrapping_neg() } else { magnitude })
}

/// The number as a literal in base 2, 8, 10 or 16.
pub fn spell_with_prefix(number: &IBig, radix: u8, suffix: &str) -> Result<Ref<Str>> {
    let prefix = match radix {
        2 => "0b",
        8 if !number.is_zero() => "0",
        16 => "0x",
        _ => "",
    };
    let sign = if number.sign() == Sign::Negative { "-" } else { "" };
    Ok(Str::concat(&[sign, prefix, &big::digits(number, radix)?, suffix].map(str::as_bytes)))
}

fn new(source: Option<&Value>, base: Option<i32>) -> Result<Value> {
    match (source, base) {
        (None, None) => Ok(IBig::ZERO.into()),
        (Some(source), None) => to_long(source),
        (source, Some(base)) => parse::with_base(parse::Integer::Long, source, base),
    }
}

fn compare(left: This<Long>, right: &Value) -> Result<i64> {
    Ok(left.0.cmp(&right.get::<Long>().ok_or_else(|| wrong_comparand(left.value, right))?.0) as i64)
}

fn coerce(own: &Value, other: &Value) -> Value {
    let widened = other.as_int().map(|number| IBig::from(number).into());
    coerced(own, widened.or_else(|| other.holds::<Long>().then(|| other.clone())))
}

/// What CPython's object takes: a header, and four bytes for each 30 bits.
fn size_in_cpython(number: &Long) -> usize {
    24 + 4 * number.0.bit_len().div_ceil(30)
}

pub fn define(members: &mut Members) {
    let plain = |number: &Value| number.unwrapped().clone();
    members.constructor(new).keywords(&["x", "base"]);
    members.method("__format__", crate::vm::object::text::format::format_integer);
    define_integer(members, operate, plain, || IBig::ONE.into());
    define_real_parts(members, plain, || IBig::ZERO.into());
    members.method("__int__", move |number: This<Long>| {
        i64::try_from(&number.0).map_or_else(|_| plain(number.value), Value::int)
    });
    members.method("__long__", plain);
    members.method("__nonzero__", |number: &Long| !number.0.is_zero());
    members.method("__cmp__", compare);
    members.method("__coerce__", coerce);
    members.method("__sizeof__", size_in_cpython);
    for (name, radix, suffix) in [("__repr__", 10, "L"), ("__str__", 10, ""), ("__hex__", 16, "L"), ("__oct__", 8, "L")]
    {
        members.method(name, move |number: &Long| spell_with_prefix(&number.0, radix, suffix));
    }
    members.method("bit_length", |number: &Long| number.0.bit_len());
}
