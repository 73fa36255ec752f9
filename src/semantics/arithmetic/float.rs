//! Floor division of floats, and their exact parts.

use dashu_int::IBig;

const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
const EXPONENT_BIAS: i64 = 1023;

/// `divmod` for a divisor other than zero.
#[inline]
pub fn floor_divide(left: f64, right: f64) -> (f64, f64) {
    let remainder = left % right;
    let quotient = (left - remainder) / right;
    let (quotient, remainder) = match remainder {
        0.0 => (quotient, 0f64.copysign(right)),
        _ if (remainder < 0.0) != (right < 0.0) => (quotient - 1.0, remainder + right),
        _ => (quotient, remainder),
    };
    // The division may have rounded to just below the whole number that it should give.
    let whole = quotient.floor() + if quotient - quotient.floor() > 0.5 { 1.0 } else { 0.0 };
    (if quotient == 0.0 { 0f64.copysign(left / right) } else { whole }, remainder)
}

/// The integers of `mantissa * 2 ** exponent` that a finite float stores.
pub fn decode(number: f64) -> (i64, i64) {
    let bits = number.abs().to_bits() as i64;
    let biased = bits >> FRACTION_BITS;
    let fraction = bits & ((1 << FRACTION_BITS) - 1);
    // A subnormal number has no leading 1, and the exponent of the smallest normal one.
    let mantissa = fraction | (biased.min(1) << FRACTION_BITS);
    (if number < 0.0 { -mantissa } else { mantissa }, biased.max(1) - EXPONENT_BIAS - i64::from(FRACTION_BITS))
}

/// A finite float as a numerator and a denominator in lowest terms.
pub fn ratio(number: f64) -> (IBig, IBig) {
    let (mantissa, exponent) = decode(number);
    if mantissa == 0 {
        return (IBig::ZERO, IBig::ONE);
    }
    let zeros = mantissa.trailing_zeros();
    let exponent = exponent + i64::from(zeros);
    (IBig::from(mantissa >> zeros) << exponent.max(0) as usize, IBig::ONE << (-exponent).max(0) as usize)
}

/// C's `frexp`: a fraction of magnitude from 0.5 to 1, and the power of two that it lacks.
pub fn split(number: f64) -> (f64, i64) {
    if number == 0.0 || !number.is_finite() {
        return (number, 0);
    }
    let (mantissa, exponent) = decode(number);
    let length = i64::from(mantissa.unsigned_abs().ilog2()) + 1;
    (mantissa as f64 * power_of_two(-length), exponent + length)
}

/// C's `ldexp`: `number * 2 ** exponent`, rounded once.
pub fn scale(number: f64, exponent: i64) -> f64 {
    let (fraction, own) = split(number);
    let total = own.saturating_add(exponent).clamp(-2000, 2000);
    fraction * power_of_two(total / 2) * power_of_two(total - total / 2)
}

fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + EXPONENT_BIAS) as u64) << FRACTION_BITS)
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALLEST: f64 = 5e-324;

    #[test]
    fn a_remainder_has_the_sign_of_the_divisor_even_as_a_zero() {
        let divmod = |left, right| format!("{:?}", floor_divide(left, right));
        assert_eq!(divmod(-7.5, 2.0), "(-4.0, 0.5)");
        assert_eq!(divmod(6.0, -2.0), "(-3.0, -0.0)");
        assert_eq!(divmod(-0.0, 1.0), "(-0.0, 0.0)");
        assert_eq!(divmod(1.0, 0.1), "(9.0, 0.09999999999999995)");
        assert_eq!(divmod(-1.0, f64::INFINITY), "(-1.0, inf)");
    }

    #[test]
    fn subnormal_numbers_are_split_exactly_and_scaled_to_even() {
        assert_eq!(split(SMALLEST), (0.5, -1073));
        assert_eq!(scale(1.5, -1074), 2.0 * SMALLEST);
        assert_eq!(scale(1.0, -1075), 0.0);
    }

    #[test]
    fn a_ratio_is_in_lowest_terms() {
        assert_eq!(ratio(0.1), (3_602_879_701_896_397_i64.into(), 36_028_797_018_963_968_i64.into()));
        assert_eq!(ratio(-6.0), ((-6).into(), IBig::ONE));
    }
}
