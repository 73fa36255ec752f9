//! Division of integers of any size.

use dashu_int::ops::{BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::float;

/// Turns the quotient and remainder of a division that rounded to zero into those of one that rounds down.
pub fn floored((quotient, remainder): (IBig, IBig), divisor: &IBig) -> (IBig, IBig) {
    let was_rounded_up = !remainder.is_zero() && remainder.sign() != divisor.sign();
    if was_rounded_up { (quotient - 1, remainder + divisor) } else { (quotient, remainder) }
}

/// The float nearest to the exact quotient, unless that is too large or the divisor is zero.
pub fn true_divide(left: &IBig, right: &IBig) -> Option<f64> {
    const DIGITS: isize = f64::MANTISSA_DIGITS as isize;
    if right.is_zero() {
        return None;
    }
    let (dividend, divisor) = (left.unsigned_abs(), right.unsigned_abs());
    let scaled =
        |exponent: isize| (&dividend << (-exponent).max(0).unsigned_abs(), &divisor << exponent.max(0).unsigned_abs());
    // The weight of the result's last bit is 2 to the power of `exponent`.
    let estimate = dividend.bit_len() as isize - divisor.bit_len() as isize;
    let (high, low) = scaled(estimate);
    let exponent = (estimate + isize::from(high >= low)).max(f64::MIN_EXP as isize) - DIGITS;
    let (dividend, divisor) = scaled(exponent);
    let (quotient, remainder): (UBig, UBig) = dividend.div_rem(&divisor);
    let rounds_up = (remainder << 1) + UBig::from(quotient.bit(0)) > divisor;
    let magnitude = float::scale((quotient + UBig::from(rounds_up)).to_f64().value(), exponent as i64);
    magnitude.is_finite().then_some(if left.sign() == right.sign() { magnitude } else { -magnitude })
}
