//! Division of integers of any size.

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::float;

/// Turns the quotient and remainder of a division that rounded to zero into those of one that rounds down.
pub(super) fn floored((quotient, remainder): (IBig, IBig), divisor: &IBig) -> (IBig, IBig) {
    let was_rounded_up = !remainder.is_zero() && remainder.sign() != divisor.sign();
    if was_rounded_up { (quotient - 1, remainder + divisor) } else { (quotient, remainder) }
}

/// The float nearest to the exact quotient, unless that is too large or the divisor is zero.
pub fn true_divide(left: &IBig, right: &IBig) -> Option<f64> {
    const DIGITS: isize = f64::MANTISSA_DIGITS as isize;
    if right.is_zero() {
        return None;
    }
    let dividend = left.unsigned_abs();
    let divisor = right.unsigned_abs();
    let scaled =
        |exponent: isize| (&dividend << (-exponent).max(0).unsigned_abs(), &divisor << exponent.max(0).unsigned_abs());
    // The weight of the result's last bit is 2 to the power of `exponent`.
    let estimate = dividend.bit_len() as isize - divisor.bit_len() as isize;
    let (high, low) = scaled(estimate);
    let exponent = (estimate + isize::from(high >= low)).max(f64::MIN_EXP as isize) - DIGITS;
    let (dividend, divisor) = scaled(exponent);
    let (quotient, remainder): (UBig, UBig) = dividend.div_rem(&divisor);
    // A tie goes to the even quotient.
    let rounds_up = (remainder << 1) + UBig::from(quotient.bit(0)) > divisor;
    let magnitude = float::scale((quotient + UBig::from(rounds_up)).to_f64().value(), exponent as i64);
    magnitude.is_finite().then_some(if left.sign() == right.sign() { magnitude } else { -magnitude })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn two_to(exponent: usize) -> IBig {
        IBig::ONE << exponent
    }

    #[test]
    fn a_quotient_is_rounded_once_and_ties_go_to_even() {
        assert_eq!(true_divide(&(-1).into(), &3.into()), Some(-0.3333333333333333));
        assert_eq!(true_divide(&(two_to(53) + 1), &IBig::ONE), Some(9007199254740992.0));
        assert_eq!(true_divide(&(two_to(53) + 3), &IBig::ONE), Some(9007199254740996.0));
        assert_eq!(true_divide(&IBig::ONE, &two_to(1075)), Some(0.0));
        assert_eq!(true_divide(&3.into(), &two_to(1075)), Some(1e-323));
    }

    #[test]
    fn only_the_quotient_has_to_fit_a_float() {
        assert_eq!(true_divide(&two_to(2000), &two_to(1999)), Some(2.0));
        assert_eq!(true_divide(&two_to(1024), &IBig::ONE), None);
    }
}
