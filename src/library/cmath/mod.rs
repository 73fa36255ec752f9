//! The module `cmath`.

mod exponential;
mod inverse;

use std::f64::consts::{E, LN_10, PI};

use super::math::{domain_error, range_error};
use vm::object::number::{Complex, to_complex};
use vm::prelude::*;

type ComplexFunction = fn(Complex) -> Result<Complex>;

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;
/// Past this, squares and sums of the parts could overflow.
const LARGE: f64 = f64::MAX / 4.0;

/// Each hyperbolic function, with the circular one that is the same a quarter turn away.
const PAIRS: [(&str, &str, ComplexFunction); 4] = [
    ("sinh", "sin", exponential::sinh),
    ("tanh", "tan", exponential::tanh),
    ("asinh", "asin", inverse::asinh),
    ("atanh", "atan", inverse::atanh),
];

pub fn define(members: &mut Members) {
    members.constant("pi", PI);
    members.constant("e", E);
    for (hyperbolic, circular, function) in PAIRS {
        add(members, hyperbolic, function);
        let turned_back = |z: Complex| Complex::new(z.imaginary, -z.real);
        members.function(circular, move |z: &Value| function(times_i(to_complex(z)?)).map(turned_back));
    }
    add(members, "cosh", exponential::cosh);
    add(members, "cos", |z| exponential::cosh(times_i(z)));
    add(members, "exp", exponential::exp);
    add(members, "acos", |z| Ok(inverse::acos(z)));
    add(members, "acosh", |z| Ok(inverse::acosh(z)));
    add(members, "sqrt", |z| Ok(inverse::sqrt(z)));
    add(members, "log10", |z| inverse::log(z).map(|log| Complex::new(log.real / LN_10, log.imaginary / LN_10)));
    members.function("log", log);
    members.function("phase", phase);
    members.function("polar", polar);
    members.function("rect", exponential::from_polar);
    members.function("isinf", |z: &Value| to_complex(z).map(Complex::is_infinite));
    members.function("isnan", |z: &Value| to_complex(z).map(|z| z.real.is_nan() || z.imaginary.is_nan()));
}

fn add(members: &mut Members, name: &'static str, function: ComplexFunction) {
    members.function(name, move |z: &Value| function(to_complex(z)?));
}

fn times_i(z: Complex) -> Complex {
    Complex::new(-z.imaginary, z.real)
}

fn log(z: &Value, base: Option<&Value>) -> Result<Complex> {
    let natural = inverse::log(to_complex(z)?)?;
    let Some(base) = base else { return Ok(natural) };
    natural.divide(inverse::log(to_complex(base)?)?).ok_or_else(domain_error)
}

/// CPython takes an angle that underflows to zero for an overflow.
fn phase(z: &Value) -> Result<f64> {
    let z = to_complex(z)?;
    Some(z.angle()).filter(|&angle| angle != 0.0 || z.imaginary == 0.0 || !z.is_finite()).ok_or_else(range_error)
}

fn polar(z: &Value) -> Result<(f64, f64)> {
    let z = to_complex(z)?;
    if z.is_finite() && z.radius().is_infinite() { Err(range_error()) } else { Ok((z.radius(), z.angle())) }
}
