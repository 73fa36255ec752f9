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
    let whole = quotient.floor() + if quotient - quotient.floor() > 0.5 { 1.0 } else { 0.0 };
    (if quotient == 0.0 { 0f64.copysign(left / right) } else { whole }, remainder)
}

/// The integers of `mantissa * 2 ** exponent` that a finite float stores.
pub fn decode(number: f64) -> (i64, i64) {
    let bits = number.abs().to_bits() as i64;
    let (biased, fraction) = (bits >> FRACTION_BITS, bits & ((1 << FRACTION_BITS) - 1));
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
