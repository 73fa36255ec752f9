//! The complex exponential and the functions built on it. Infinities and NaNs follow Annex G of C99.

use std::f64::consts::E;

use super::{INFINITY, LARGE, NAN};
use crate::math::{domain_error, range_error};
use vm::object::number::Complex;
use vm::prelude::*;

/// A product in which an exact zero prevails over an infinity or a NaN.
fn times(size: f64, factor: f64) -> f64 {
    match size * factor {
        product if !product.is_nan() || size != 0.0 && factor != 0.0 => product,
        _ if size.is_nan() || factor.is_nan() => 0.0,
        _ => size.signum() * factor.signum() * 0.0,
    }
}

/// `real(x) * cos(y) + imaginary(x) * sin(y) * 1j`, for functions that grow as `exp(x)` does.
fn turned(z: Complex, real: fn(f64) -> f64, imaginary: fn(f64) -> f64) -> Result<Complex> {
    let Complex { real: x, imaginary: y } = z;
    if z.is_finite() {
        // The sine or cosine may bring back into range what the function alone would take beyond it.
        let (x, rest) = if x.abs() > LARGE.ln() && real(x).abs() > 1.0 { (x - x.signum(), E) } else { (x, 1.0) };
        let result = Complex::new(y.cos() * real(x) * rest, y.sin() * imaginary(x) * rest);
        return if result.is_infinite() { Err(range_error()) } else { Ok(result) };
    }
    let (real, imaginary) = (real(x), imaginary(x));
    if y.is_infinite() && !x.is_nan() && !(x.is_infinite() && real == 0.0) {
        Err(domain_error())
    } else if x.is_nan() && y == 0.0 {
        Ok(Complex::new(NAN, y))
    } else if real.is_infinite() && x.is_infinite() && y.is_nan() {
        Ok(Complex::new(INFINITY, NAN))
    } else if x.is_finite() && x != 0.0 {
        Ok(Complex::new(NAN, NAN))
    } else {
        Ok(Complex::new(times(real, y.cos()), times(imaginary, y.sin())))
    }
}

pub fn exp(z: Complex) -> Result<Complex> {
    turned(z, f64::exp, f64::exp)
}

pub fn sinh(z: Complex) -> Result<Complex> {
    turned(z, f64::sinh, f64::cosh)
}

pub fn cosh(z: Complex) -> Result<Complex> {
    if z.real.is_nan() && z.imaginary == 0.0 { Ok(Complex::new(NAN, 0.0)) } else { turned(z, f64::cosh, f64::sinh) }
}

pub fn tanh(Complex { real: x, imaginary: y }: Complex) -> Result<Complex> {
    if x.is_finite() && y.is_infinite() {
        return Err(domain_error());
    } else if x.is_nan() && y == 0.0 {
        return Ok(Complex::new(NAN, y));
    } else if x.is_infinite() && !y.is_finite() {
        return Ok(Complex::new(x.signum(), 0.0));
    } else if x.abs() > LARGE.ln() && y.is_finite() {
        return Ok(Complex::new(x.signum(), 4.0 * y.sin() * y.cos() * (-2.0 * x.abs()).exp()));
    }
    let tanh = x.tanh();
    let tan = y.tan();
    let sech = 1.0 / x.cosh();
    let divisor = 1.0 + (tanh * tan) * (tanh * tan);
    Ok(Complex::new(tanh * (1.0 + tan * tan) / divisor, tan / divisor * sech * sech))
}

pub fn from_polar(radius: f64, angle: f64) -> Result<Complex> {
    if angle.is_infinite() && radius != 0.0 && !radius.is_nan() {
        Err(domain_error())
    } else if radius.is_infinite() && angle.is_nan() {
        Ok(Complex::new(INFINITY, NAN))
    } else {
        Ok(Complex::new(times(radius, angle.cos()), times(radius, angle.sin())))
    }
}
