//! The methods of `long`.

use dashu_int::ops::BitTest;
use dashu_int::{DoubleWord, IBig, Sign, Word};

use super::{RunBudget, coerced, define_integer, define_real_parts, parse, to_long, wrong_comparand};
use crate::prelude::*;
use crate::protocol::BinaryOp::*;
use crate::protocol::hash::valid;
use semantics::arithmetic::{big, machine, operate};
use semantics::format::digits;

pub fn operate(left: &Value, op: BinaryOp, right: &Value) -> Result<Value> {
    match on_small_longs(left, op, right) {
        Some(number) => Ok(number),
        None => operate_on_any_size(left, op, right),
    }
}

/// The `long` result for plain ints and longs of a word or two, as hashes, ciphers and masks are.
#[inline(always)]
pub fn on_small_longs(left: &Value, op: BinaryOp, right: &Value) -> Option<Value> {
    let number = match (as_natural(left), as_natural(right)) {
        (Some(left), Some(right)) if op == Subtract && left < right => {
            IBig::from_parts_const(Sign::Negative, right - left)
        }
        (Some(left), Some(right)) => IBig::from_parts_const(Sign::Positive, on_naturals(op, left, right)?),
        _ => IBig::from_i64(machine::on_ints(op, left.plain_i64()?, right.plain_i64()?)?),
    };
    Some(number.into())
}

#[inline(always)]
fn as_natural(number: &Value) -> Option<DoubleWord> {
    let Some(Long(number)) = number.exact() else { return number.exact_int()?.try_into().ok() };
    match number.as_sign_words() {
        (Sign::Positive, &[low]) => Some(low.into()),
        (Sign::Positive, &[low, high]) => Some(DoubleWord::from(high) << Word::BITS | DoubleWord::from(low)),
        (_, []) => Some(0),
        _ => None,
    }
}

#[inline(always)]
fn on_naturals(op: BinaryOp, left: DoubleWord, right: DoubleWord) -> Option<DoubleWord> {
    match op {
        Add => left.checked_add(right),
        Subtract => left.checked_sub(right),
        Multiply => left.checked_mul(right),
        Divide | FloorDivide => left.checked_div(right),
        Modulo => left.checked_rem(right),
        LeftShift => (right < left.leading_zeros().into()).then(|| left << right),
        RightShift => left.checked_shr(right.try_into().ok()?),
        And => Some(left & right),
        Xor => Some(left ^ right),
        Or => Some(left | right),
        Power | TrueDivide | Divmod => None,
    }
}

#[inline(never)]
fn operate_on_any_size(left: &Value, op: BinaryOp, right: &Value) -> Result<Value> {
    let (Some(a), Some(b)) = (left.borrow_integer(), right.borrow_integer()) else {
        return Ok(Value::NOT_IMPLEMENTED);
    };
    let (a, b) = (&*a, &*b);
    budget::charge_bytes(big::size(a).max(big::size(b)))?;
    operate::on_longs(&RunBudget, a, op, b)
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
    big::modular_power(&RunBudget, &base, exponent, &modulus).map(Value::from)
}

pub fn unary(op: UnaryOp, number: &IBig) -> Result<Value> {
    budget::charge_bytes(big::size(number))?;
    Ok(operate::on_long(op, number).into())
}

#[allow(clippy::useless_conversion, reason = "a word has 32 bits in WebAssembly")]
fn widened(word: Word) -> u64 {
    word.into()
}

/// The magnitude modulo `2 ** 64 - 1`, with the sign.
pub fn hash(number: &IBig) -> i64 {
    let (sign, words) = number.as_sign_words();
    let add_with_carry_around = |sum: u64, (index, &word): (usize, &Word)| {
        let (sum, carry) = sum.overflowing_add(widened(word) << (index * Word::BITS as usize % 64));
        sum + u64::from(carry)
    };
    let magnitude = words.iter().enumerate().fold(0, add_with_carry_around) as i64;
    valid(if sign == Sign::Negative { magnitude.wrapping_neg() } else { magnitude })
}

/// The number as a literal in base 2, 8, 10 or 16.
pub fn spell_with_prefix(number: &IBig, radix: u8, suffix: &str) -> Result<Ref<Str>> {
    let prefix: &[u8] = match radix {
        2 => b"0b",
        8 if !number.is_zero() => b"0",
        16 => b"0x",
        _ => b"",
    };
    let sign: &[u8] = if number.sign() == Sign::Negative { b"-" } else { b"" };
    let spell = |digits: &[u8]| Str::concat(&[sign, prefix, digits, suffix.as_bytes()]);
    Ok(match number.as_sign_words().1 {
        [word] if radix == 10 => spell(itoa::Buffer::new().format(*word).as_bytes()),
        [word] => spell(digits::of_word(widened(*word), radix.ilog2(), &mut [0; 64])),
        _ => spell(big::digits(&RunBudget, number, radix)?.as_bytes()),
    })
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
    members.method("__format__", crate::object::text::format::format_integer);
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
