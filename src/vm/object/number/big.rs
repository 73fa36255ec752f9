//! Work on big integers that takes more than linear time or space, within the budget.
//!
//! The library cannot be interrupted, so huge operands are cut into pieces that it handles in a moment.

use dashu_int::fast_div::ConstDivisor;
use dashu_int::monty::MontgomeryRepr;
use dashu_int::ops::{Abs, BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig, Word};

use crate::limits::BIG_INTEGER_STEP as STEP;
use crate::prelude::*;
use semantics::arithmetic::integer::floored;

const WORD_BITS: usize = Word::BITS as usize;
/// A division or a conversion costs several multiplications, so it takes smaller steps.
const SLOW_STEP: usize = STEP / 8;

#[inline]
fn words(number: &IBig) -> usize {
    number.as_sign_words().1.len()
}

/// In bytes.
#[inline]
pub fn size(number: &IBig) -> usize {
    words(number) * size_of::<Word>()
}

/// The fuel for multiplying numbers of that many words: quadratic at first, and then nearly linear.
#[inline]
fn cost(one: usize, other: usize) -> usize {
    one.max(other) * one.min(other).min(512) / 8
}

/// The part of a number above a bit, and the part below it. Both have the number's sign.
fn split(number: &IBig, bit: usize) -> (IBig, IBig) {
    let (low, high) = number.unsigned_abs().split_bits(bit);
    (IBig::from_parts(number.sign(), high), IBig::from_parts(number.sign(), low))
}

pub fn shift_left(number: &IBig, count: usize) -> Result<IBig> {
    if number.is_zero() {
        return Ok(IBig::ZERO);
    }
    budget::reserve::<Word>(words(number) + count / WORD_BITS)?;
    Ok(number << count)
}

pub fn multiply(left: &IBig, right: &IBig) -> Result<IBig> {
    let (long, short) = if words(left) >= words(right) { (left, right) } else { (right, left) };
    budget::reserve::<Word>(words(long) + words(short))?;
    let fuel = cost(words(long), words(short));
    if fuel <= cost(STEP, STEP) {
        budget::charge(fuel)?;
        return Ok(if std::ptr::eq(left, right) { left.sqr().into() } else { left * right });
    }
    let middle = words(long) / 2 * WORD_BITS;
    let (high, low) = split(long, middle);
    Ok((multiply(&high, short)? << middle) + multiply(&low, short)?)
}

/// Pays for a division, if it can be done in one step.
#[inline]
fn pay_for_division(dividend: &IBig, divisor: &IBig) -> Result<bool> {
    let fuel = cost(words(dividend), words(divisor));
    let is_one_step = fuel <= cost(SLOW_STEP * 4, SLOW_STEP) || words(dividend) < words(divisor);
    if is_one_step {
        budget::charge(fuel)?;
    }
    Ok(is_one_step)
}

/// Rounds to zero. The divisor is not zero.
fn divide(dividend: &IBig, divisor: &IBig) -> Result<(IBig, IBig)> {
    if pay_for_division(dividend, divisor)? {
        return Ok(dividend.div_rem(divisor));
    }
    budget::reserve::<Word>(words(dividend))?;
    let quotient_words = words(dividend) - words(divisor);
    if quotient_words > SLOW_STEP {
        let middle = quotient_words / 2 * WORD_BITS;
        let (high, low) = split(dividend, middle);
        let (upper, carried) = divide(&high, divisor)?;
        let (lower, remainder) = divide(&((carried << middle) + low), divisor)?;
        return Ok(((upper << middle) + lower, remainder));
    }
    // The leading words give a short quotient, or one that is too far from zero by one.
    let ignored = words(divisor).saturating_sub(quotient_words + 2) * WORD_BITS;
    let estimate = split(dividend, ignored).0 / split(divisor, ignored).0;
    let remainder = dividend - multiply(&estimate, divisor)?;
    if remainder.is_zero() || remainder.sign() == dividend.sign() {
        return Ok((estimate, remainder));
    }
    let excess = estimate.signum();
    Ok((estimate - &excess, remainder + excess * divisor))
}

/// The divisor is not zero.
pub fn floor_divide(dividend: &IBig, divisor: &IBig) -> Result<(IBig, IBig)> {
    Ok(floored(divide(dividend, divisor)?, divisor))
}

/// The divisor is not zero.
pub fn modulo(dividend: &IBig, divisor: &IBig) -> Result<IBig> {
    if dividend.sign() == divisor.sign() && pay_for_division(dividend, divisor)? {
        return Ok(dividend % divisor);
    }
    Ok(floor_divide(dividend, divisor)?.1)
}

/// Squares and multiplies, passing each product through `reduce`.
fn power_in_steps(base: &IBig, exponent: &UBig, reduce: &dyn Fn(IBig) -> Result<IBig>) -> Result<IBig> {
    (0..exponent.bit_len()).rev().try_fold(IBig::ONE, |product, bit| {
        budget::charge(1)?;
        let square = reduce(multiply(&product, &product)?)?;
        if exponent.bit(bit) { reduce(multiply(&square, base)?) } else { Ok(square) }
    })
}

/// The exponent is not negative.
pub fn power(base: &IBig, exponent: &IBig) -> Result<IBig> {
    if base.bit_len() <= 1 && !exponent.is_zero() {
        return Ok(if exponent.bit(0) { base.clone() } else { base.abs() });
    }
    let count = usize::try_from(exponent).unwrap_or(usize::MAX);
    let result_words = base.bit_len().saturating_sub(1).saturating_mul(count) / WORD_BITS;
    budget::reserve::<Word>(result_words)?;
    if result_words <= STEP {
        budget::charge(cost(result_words, result_words))?;
        return Ok(base.pow(count));
    }
    let zeros = base.trailing_zeros().unwrap_or(0);
    shift_left(&power_in_steps(&(base >> zeros), &count.into(), &Ok)?, zeros * count)
}

/// The modulus is not zero.
pub fn modular_power(base: &IBig, exponent: &UBig, modulus: &IBig) -> Result<IBig> {
    let base = modulo(base, modulus)?;
    let fuel = (cost(words(modulus), words(modulus)) + 1).saturating_mul(exponent.bit_len());
    if fuel > cost(STEP, STEP) || modulus.bit_len() == 1 {
        return modulo(&power_in_steps(&base, exponent, &|product| modulo(&product, modulus))?, modulus);
    }
    budget::charge(fuel)?;
    let base = if modulus.sign() == Sign::Negative { modulo(&base, &-modulus)? } else { base }.unsigned_abs();
    let residue = if modulus.bit(0) {
        MontgomeryRepr::new(modulus.unsigned_abs()).reduce(base).pow(exponent).residue()
    } else {
        ConstDivisor::new(modulus.unsigned_abs()).reduce(base).pow(exponent).residue()
    };
    modulo(&residue.into(), modulus)
}

/// The digits of the magnitude, in lower case.
pub fn digits(number: &IBig, radix: u8) -> Result<String> {
    budget::reserve::<u8>(number.bit_len() / radix.ilog2() as usize)?;
    if let (10, Ok(small)) = (radix, u128::try_from(number)) {
        return Ok(itoa::Buffer::new().format(small).to_owned());
    } else if radix.is_power_of_two() || words(number) <= SLOW_STEP {
        budget::charge(cost(words(number), if radix.is_power_of_two() { 8 } else { words(number) }))?;
        let is_hexadecimal = radix == 16 && !number.is_zero();
        return Ok(if is_hexadecimal {
            hexadecimal(number)
        } else {
            number.unsigned_abs().in_radix(radix).to_string()
        });
    }
    let low_places = number.bit_len() / (radix.ilog2() as usize + 1) / 2;
    let (high, low) = divide(number, &power(&radix.into(), &low_places.into())?)?;
    let (high, low) = (digits(&high, radix)?, digits(&low, radix)?);
    Ok(high + &"0".repeat(low_places - low.len()) + &low)
}

/// The library hands each digit to a formatter.
fn hexadecimal(number: &IBig) -> String {
    let mut text = vec![b'0'; 2 * size(number)];
    for (room, &word) in text.rchunks_exact_mut(2 * size_of::<Word>()).zip(number.as_sign_words().1) {
        for (place, digit) in room.iter_mut().rev().enumerate() {
            *digit = b"0123456789abcdef"[(word >> (4 * place)) as usize & 15];
        }
    }
    String::from_utf8_lossy(&text).trim_start_matches('0').to_owned()
}

/// The text is one or more digits of that radix.
pub fn from_digits(text: &str, radix: u32) -> Result<IBig> {
    let word_count = text.len() * (radix.ilog2() as usize + 1) / WORD_BITS;
    budget::reserve::<Word>(word_count)?;
    if radix.is_power_of_two() || word_count <= SLOW_STEP {
        budget::charge(cost(word_count, if radix.is_power_of_two() { 8 } else { word_count }))?;
        return IBig::from_str_radix(text, radix).map_err(|error| value_error!("{error}"));
    }
    let (high, low) = text.split_at(text.len() / 2);
    Ok(multiply(&from_digits(high, radix)?, &power(&radix.into(), &low.len().into())?)? + from_digits(low, radix)?)
}
