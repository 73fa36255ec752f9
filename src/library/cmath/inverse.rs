//! The complex functions with branch cuts, by Kahan's formulas. Infinities and NaNs follow Annex G of C99.

use std::f64::consts::{FRAC_PI_2, LN_2};

use super::{INFINITY, LARGE, NAN};
use crate::math::{asinh as real_asinh, domain_error};
use semantics::arithmetic::float::scale;
use vm::object::number::Complex;
use vm::prelude::*;

/// Scaling by this many bits makes any subnormal number a normal one.
const DIGITS: i64 = f64::MANTISSA_DIGITS as i64;

fn is_large(z: Complex) -> bool {
    z.is_infinite() || z.is_finite() && z.real.abs().max(z.imaginary.abs()) > LARGE
}

fn is_subnormal(z: Complex) -> bool {
    z.real.abs() < f64::MIN_POSITIVE && z.imaginary.abs() < f64::MIN_POSITIVE
}

fn half_radius(z: Complex) -> f64 {
    (z.real / 2.0).hypot(z.imaginary / 2.0)
}

/// `log(2 * abs(z))`, which the inverse functions approach far from zero.
fn far_logarithm(z: Complex) -> f64 {
    half_radius(z).ln() + LN_2 * 2.0
}

/// A NaN's sign is not passed on.
fn with_sign(size: f64, sign: f64) -> f64 {
    if sign.is_nan() { size } else { size.copysign(sign) }
}

pub fn sqrt(z: Complex) -> Complex {
    let Complex { real: x, imaginary: y } = z;
    if y.is_infinite() {
        return Complex::new(INFINITY, y);
    } else if z == Complex::ZERO {
        return Complex::new(0.0, y);
    }
    let larger = if is_subnormal(z) {
        let scaled = scale(x.abs(), DIGITS);
        scale((scaled + scaled.hypot(scale(y, DIGITS))).sqrt(), -(DIGITS + 1) / 2)
    } else {
        2.0 * (x.abs() / 8.0 + (x / 8.0).hypot(y / 8.0)).sqrt()
    };
    let smaller = y.abs() / (2.0 * larger);
    if x >= 0.0 { Complex::new(larger, with_sign(smaller, y)) } else { Complex::new(smaller, with_sign(larger, y)) }
}

pub fn log(z: Complex) -> Result<Complex> {
    let larger = z.real.abs().max(z.imaginary.abs());
    let smaller = z.real.abs().min(z.imaginary.abs());
    let real = match z.radius() {
        0.0 => return Err(domain_error()),
        _ if is_large(z) => half_radius(z).ln() + LN_2,
        _ if is_subnormal(z) => scale(z.real, DIGITS).hypot(scale(z.imaginary, DIGITS)).ln() - DIGITS as f64 * LN_2,
        // Near the unit circle, the radius has lost the digits that matter.
        0.71..=1.73 => ((larger - 1.0) * (larger + 1.0) + smaller * smaller).ln_1p() / 2.0,
        radius => radius.ln(),
    };
    Ok(Complex::new(real, z.angle()))
}

pub fn acos(z: Complex) -> Complex {
    let Complex { real: x, imaginary: y } = z;
    if is_large(z) {
        return Complex::new(y.abs().atan2(x), with_sign(far_logarithm(z), -y));
    } else if x == 0.0 && y.is_nan() {
        return Complex::new(FRAC_PI_2, NAN);
    }
    let a = sqrt(Complex::new(1.0 - x, -y));
    let b = sqrt(Complex::new(1.0 + x, y));
    Complex::new(2.0 * a.real.atan2(b.real), real_asinh(b.real * a.imaginary - b.imaginary * a.real))
}

pub fn acosh(z: Complex) -> Complex {
    if is_large(z) {
        return Complex::new(far_logarithm(z), z.angle());
    }
    let [a, b] = [-1.0, 1.0].map(|shift| sqrt(Complex::new(z.real + shift, z.imaginary)));
    Complex::new(real_asinh(a.real * b.real + a.imaginary * b.imaginary), 2.0 * a.imaginary.atan2(b.real))
}

pub fn asinh(z: Complex) -> Result<Complex> {
    let Complex { real: x, imaginary: y } = z;
    if is_large(z) {
        return Ok(Complex::new(with_sign(far_logarithm(z), x), y.atan2(x.abs())));
    } else if x.is_nan() && y == 0.0 {
        return Ok(z);
    }
    let a = sqrt(Complex::new(1.0 + y, -x));
    let b = sqrt(Complex::new(1.0 - y, x));
    let real = real_asinh(a.real * b.imaginary - b.real * a.imaginary);
    Ok(Complex::new(real, y.atan2(a.real * b.real - a.imaginary * b.imaginary)))
}

pub fn atanh(z: Complex) -> Result<Complex> {
    let Complex { real: x, imaginary: y } = z;
    let height = y.abs();
    Ok(if z.is_infinite() {
        Complex::new(with_sign(0.0, x), y.signum() * FRAC_PI_2)
    } else if !z.is_finite() {
        Complex::new(if x == 0.0 { x } else { NAN }, NAN)
    } else if x < 0.0 {
        -atanh(-z)?
    } else if x.max(height) > LARGE.sqrt() {
        Complex::new(x / 4.0 / half_radius(z) / half_radius(z), FRAC_PI_2.copysign(y))
    } else if x == 1.0 && height == 0.0 {
        return Err(domain_error());
    } else if x == 1.0 && height < f64::MIN_POSITIVE.sqrt() {
        Complex::new(-(height.sqrt() / height.hypot(2.0).sqrt()).ln(), (2f64.atan2(-height) / 2.0).copysign(y))
    } else {
        let real = (4.0 * x / ((1.0 - x) * (1.0 - x) + height * height)).ln_1p() / 4.0;
        Complex::new(real, -(-2.0 * y).atan2((1.0 - x) * (1.0 + x) - height * height) / 2.0)
    })
}
