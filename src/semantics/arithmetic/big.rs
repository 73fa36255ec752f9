//! Work on big integers that takes more than linear time or space, within the budget.
//!
//! The library cannot be interrupted, so huge operands are cut into pieces that it handles in a moment.

use dashu_int::fast_div::ConstDivisor;
use dashu_int::monty::MontgomeryRepr;
use dashu_int::ops::{Abs, BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig, Word};

use super::integer::floored;
use crate::limits::BIG_INTEGER_STEP as STEP;
use crate::{Budget, Failure};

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
    const QUADRATIC_UP_TO: usize = 512;
    one.max(other) * one.min(other).min(QUADRATIC_UP_TO) / 8
}

/// The part of a number above a bit, and the part below it. Both have the number's sign.
fn split(number: &IBig, bit: usize) -> (IBig, IBig) {
    let (low, high) = number.unsigned_abs().split_bits(bit);
    (IBig::from_parts(number.sign(), high), IBig::from_parts(number.sign(), low))
}

pub fn shift_left<B: Budget>(budget: &B, number: &IBig, count: usize) -> Result<IBig, B::Error> {
    if number.is_zero() {
        return Ok(IBig::ZERO);
    }
    budget.reserve::<Word>(words(number) + count / WORD_BITS)?;
    Ok(number << count)
}

pub fn multiply<B: Budget>(budget: &B, left: &IBig, right: &IBig) -> Result<IBig, B::Error> {
    let (long, short) = if words(left) >= words(right) { (left, right) } else { (right, left) };
    budget.reserve::<Word>(words(long) + words(short))?;
    let fuel = cost(words(long), words(short));
    if fuel <= cost(STEP, STEP) {
        budget.charge(fuel)?;
        return Ok(if std::ptr::eq(left, right) { left.sqr().into() } else { left * right });
    }
    let middle = words(long) / 2 * WORD_BITS;
    let (high, low) = split(long, middle);
    Ok((multiply(budget, &high, short)? << middle) + multiply(budget, &low, short)?)
}

/// Pays for a division, if it can be done in one step.
#[inline]
fn pay_for_division<B: Budget>(budget: &B, dividend: &IBig, divisor: &IBig) -> Result<bool, B::Error> {
    let fuel = cost(words(dividend), words(divisor));
    let is_one_step = fuel <= cost(SLOW_STEP * 4, SLOW_STEP) || words(dividend) < words(divisor);
    if is_one_step {
        budget.charge(fuel)?;
    }
    Ok(is_one_step)
}

/// Rounds to zero. The divisor is not zero.
fn divide<B: Budget>(budget: &B, dividend: &IBig, divisor: &IBig) -> Result<(IBig, IBig), B::Error> {
    if pay_for_division(budget, dividend, divisor)? {
        return Ok(dividend.div_rem(divisor));
    }
    budget.reserve::<Word>(words(dividend))?;
    let quotient_words = words(dividend) - words(divisor);
    if quotient_words > SLOW_STEP {
        let middle = quotient_words / 2 * WORD_BITS;
        let (high, low) = split(dividend, middle);
        let (upper, carried) = divide(budget, &high, divisor)?;
        let (lower, remainder) = divide(budget, &((carried << middle) + low), divisor)?;
        return Ok(((upper << middle) + lower, remainder));
    }
    // The leading words give a short quotient, or one that is too far from zero by one.
    let ignored = words(divisor).saturating_sub(quotient_words + 2) * WORD_BITS;
    let estimate = split(dividend, ignored).0 / split(divisor, ignored).0;
    let remainder = dividend - multiply(budget, &estimate, divisor)?;
    if remainder.is_zero() || remainder.sign() == dividend.sign() {
        return Ok((estimate, remainder));
    }
    let excess = estimate.signum();
    Ok((estimate - &excess, remainder + excess * divisor))
}

/// The divisor is not zero.
pub fn floor_divide<B: Budget>(budget: &B, dividend: &IBig, divisor: &IBig) -> Result<(IBig, IBig), B::Error> {
    Ok(floored(divide(budget, dividend, divisor)?, divisor))
}

/// The divisor is not zero.
pub fn modulo<B: Budget>(budget: &B, dividend: &IBig, divisor: &IBig) -> Result<IBig, B::Error> {
    if dividend.sign() == divisor.sign() && pay_for_division(budget, dividend, divisor)? {
        return Ok(dividend % divisor);
    }
    Ok(floor_divide(budget, dividend, divisor)?.1)
}

/// Squares and multiplies, passing each product through `reduce`.
fn power_in_steps<B: Budget>(
    budget: &B,
    base: &IBig,
    exponent: &UBig,
    reduce: &dyn Fn(IBig) -> Result<IBig, B::Error>,
) -> Result<IBig, B::Error> {
    (0..exponent.bit_len()).rev().try_fold(IBig::ONE, |product, bit| {
        budget.charge(1)?;
        let square = reduce(multiply(budget, &product, &product)?)?;
        if exponent.bit(bit) { reduce(multiply(budget, &square, base)?) } else { Ok(square) }
    })
}

/// The exponent is not negative.
pub fn power<B: Budget>(budget: &B, base: &IBig, exponent: &IBig) -> Result<IBig, B::Error> {
    if base.bit_len() <= 1 && !exponent.is_zero() {
        return Ok(if exponent.bit(0) { base.clone() } else { base.abs() });
    }
    let count = usize::try_from(exponent).unwrap_or(usize::MAX);
    let result_words = base.bit_len().saturating_sub(1).saturating_mul(count) / WORD_BITS;
    budget.reserve::<Word>(result_words)?;
    if result_words <= STEP {
        budget.charge(cost(result_words, result_words))?;
        return Ok(base.pow(count));
    }
    let zeros = base.trailing_zeros().unwrap_or(0);
    shift_left(budget, &power_in_steps(budget, &(base >> zeros), &count.into(), &Ok)?, zeros * count)
}

/// The modulus is not zero.
pub fn modular_power<B: Budget>(budget: &B, base: &IBig, exponent: &UBig, modulus: &IBig) -> Result<IBig, B::Error> {
    let base = modulo(budget, base, modulus)?;
    let fuel = (cost(words(modulus), words(modulus)) + 1).saturating_mul(exponent.bit_len());
    if fuel > cost(STEP, STEP) || modulus.bit_len() == 1 {
        let power = power_in_steps(budget, &base, exponent, &|product| modulo(budget, &product, modulus))?;
        return modulo(budget, &power, modulus);
    }
    budget.charge(fuel)?;
    let base = if modulus.sign() == Sign::Negative { modulo(budget, &base, &-modulus)? } else { base }.unsigned_abs();
    let residue = if modulus.bit(0) {
        MontgomeryRepr::new(modulus.unsigned_abs()).reduce(base).pow(exponent).residue()
    } else {
        ConstDivisor::new(modulus.unsigned_abs()).reduce(base).pow(exponent).residue()
    };
    modulo(budget, &residue.into(), modulus)
}

/// The digits of the magnitude, in lower case.
pub fn digits<B: Budget>(budget: &B, number: &IBig, radix: u8) -> Result<String, B::Error> {
    budget.reserve::<u8>(number.bit_len() / radix.ilog2() as usize)?;
    if let (10, Ok(small)) = (radix, u128::try_from(number)) {
        return Ok(itoa::Buffer::new().format(small).to_owned());
    } else if radix.is_power_of_two() || words(number) <= SLOW_STEP {
        budget.charge(cost(words(number), if radix.is_power_of_two() { 8 } else { words(number) }))?;
        let is_hexadecimal = radix == 16 && !number.is_zero();
        return Ok(if is_hexadecimal {
            hexadecimal(number)
        } else {
            number.unsigned_abs().in_radix(radix).to_string()
        });
    }
    let low_places = number.bit_len() / (radix.ilog2() as usize + 1) / 2;
    let (high, low) = divide(budget, number, &power(budget, &radix.into(), &low_places.into())?)?;
    let high = digits(budget, &high, radix)?;
    let low = digits(budget, &low, radix)?;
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
pub fn from_digits<B: Budget>(budget: &B, text: &str, radix: u32) -> Result<IBig, B::Error> {
    let word_count = text.len() * (radix.ilog2() as usize + 1) / WORD_BITS;
    budget.reserve::<Word>(word_count)?;
    if radix.is_power_of_two() || word_count <= SLOW_STEP {
        budget.charge(cost(word_count, if radix.is_power_of_two() { 8 } else { word_count }))?;
        return IBig::from_str_radix(text, radix).map_err(|_| Failure::Value("invalid digits").into());
    }
    let (high, low) = text.split_at(text.len() / 2);
    let high = from_digits(budget, high, radix)?;
    let weight = power(budget, &radix.into(), &low.len().into())?;
    Ok(multiply(budget, &high, &weight)? + from_digits(budget, low, radix)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Unlimited;

    #[test]
    fn a_modular_power_has_the_sign_of_the_modulus() {
        for (base, exponent, modulus, result) in
            [(3, 200_u8, 1000, 1), (3, 200, -1001, -901), (-3, 201, 7, 1), (5, 0, 1, 0)]
        {
            assert_eq!(
                modular_power(&Unlimited, &base.into(), &exponent.into(), &modulus.into()).unwrap(),
                result.into()
            );
        }
    }

    #[test]
    fn a_base_of_one_bit_takes_any_exponent() {
        let odd = (IBig::ONE << 100) + 1;
        for base in [-1, 0, 1].map(IBig::from) {
            assert_eq!(power(&Unlimited, &base, &odd).unwrap(), base);
            assert_eq!(power(&Unlimited, &base, &IBig::ZERO).unwrap(), IBig::ONE);
        }
    }

    #[test]
    fn hexadecimal_digits_keep_the_zeros_inside() {
        assert_eq!(
            digits(&Unlimited, &-((IBig::ONE << 64_usize) + IBig::from(0xab)), 16).unwrap(),
            "100000000000000ab"
        );
    }
}
