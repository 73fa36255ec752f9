//! The module `math`.

mod special;
mod sum;

use std::f64::consts::{E, PI};

use dashu_int::IBig;
use dashu_int::ops::BitTest;

pub use self::special::asinh;
use semantics::arithmetic::big;
use semantics::arithmetic::float::{scale, split};
use semantics::arithmetic::integer::true_divide;
use vm::object::number::{RunBudget, float_to_integer};
use vm::prelude::*;

type RealFunction = fn(f64) -> f64;
/// Makes the error that an infinite result of finite arguments stands for.
type Infinite = fn() -> Error;

pub fn domain_error() -> Error {
    value_error!("math domain error")
}

pub fn range_error() -> Error {
    overflow_error!("math range error")
}

const FUNCTIONS: &[(&str, RealFunction, Infinite)] = &[
    ("acos", f64::acos, domain_error),
    ("acosh", special::acosh, domain_error),
    ("asin", f64::asin, domain_error),
    ("asinh", special::asinh, domain_error),
    ("atan", f64::atan, domain_error),
    ("atanh", special::atanh, domain_error),
    ("cos", f64::cos, domain_error),
    ("cosh", f64::cosh, range_error),
    ("erf", special::erf, domain_error),
    ("erfc", special::erfc, domain_error),
    ("exp", f64::exp, range_error),
    ("expm1", f64::exp_m1, range_error),
    ("log1p", f64::ln_1p, range_error),
    ("sin", f64::sin, domain_error),
    ("sinh", f64::sinh, range_error),
    ("tan", f64::tan, domain_error),
    ("tanh", f64::tanh, domain_error),
];

pub fn define(members: &mut Members) {
    members.constant("pi", PI);
    members.constant("e", E);
    for &(name, function, infinite) in FUNCTIONS {
        members.function(name, move |x: f64| checked(function(x), &[x], infinite));
    }
    members.function("sqrt", |x: f64| checked(x.sqrt(), &[x], domain_error));
    members.function("gamma", |x: f64| checked(special::gamma(x), &[x], pole_or_overflow(x)));
    members.function("lgamma", |x: f64| checked(special::log_gamma(x), &[x], pole_or_overflow(x)));
    members.function("ceil", f64::ceil);
    members.function("floor", f64::floor);
    members.function("fabs", f64::abs);
    members.function("degrees", |x: f64| x * (180.0 / PI));
    members.function("radians", |x: f64| x * (PI / 180.0));
    members.function("isinf", f64::is_infinite);
    members.function("isnan", f64::is_nan);
    members.function("frexp", split);
    members.function("modf", |x: f64| (if x.is_infinite() { 0.0 } else { x.fract() }.copysign(x), x.trunc()));
    members.function("atan2", f64::atan2).unpacked();
    members.function("copysign", f64::copysign).unpacked();
    members.function("fmod", |x: f64, y: f64| checked(x % y, &[x, y], domain_error)).unpacked();
    members.function("hypot", |x: f64, y: f64| checked(x.hypot(y), &[x, y], range_error)).unpacked();
    members.function("pow", pow).unpacked();
    members.function("ldexp", ldexp);
    members.function("log", log).unpacked();
    members.function("log10", |x: &Value| logarithm(x, f64::log10));
    members.function("trunc", trunc);
    members.function("factorial", factorial);
    members.function("fsum", sum::exact_sum);
}

/// A result may be infinite or not a number only if an argument was.
#[inline]
fn checked(result: f64, arguments: &[f64], infinite: Infinite) -> Result<f64> {
    if result.is_finite() {
        Ok(result)
    } else if result.is_nan() {
        if arguments.iter().any(|x| x.is_nan()) { Ok(result) } else { Err(domain_error()) }
    } else if arguments.iter().all(|x| x.is_finite()) {
        Err(infinite())
    } else {
        Ok(result)
    }
}

fn pole_or_overflow(x: f64) -> Infinite {
    if special::is_pole(x) { domain_error } else { range_error }
}

fn pow(x: f64, y: f64) -> Result<f64> {
    if x == 0.0 && y == f64::NEG_INFINITY {
        return Err(domain_error());
    }
    checked(x.powf(y), &[x, y], if x == 0.0 { domain_error } else { range_error })
}

fn ldexp(x: f64, exponent: &Value) -> Result<f64> {
    if !exponent.is_integer() {
        return Err(type_error!("Expected an int or long as second argument to ldexp."));
    }
    checked(scale(x, exponent.to_slice_bound()?.unwrap_or(0)), &[x], range_error)
}

/// Takes a `long` too large for a float too.
#[inline]
fn logarithm(x: &Value, function: RealFunction) -> Result<f64> {
    if let Some(Long(number)) = x.get()
        && number.to_f64().value().is_infinite()
    {
        let bits = number.bit_len();
        let (fraction, carry) =
            split(true_divide(number, &big::shift_left(&RunBudget, &IBig::ONE, bits)?).unwrap_or(0.0));
        return checked(function(fraction) + function(2.0) * (bits as i64 + carry) as f64, &[], domain_error);
    }
    let x = x.get::<Long>().map_or_else(|| x.to_f64(), |number| Ok(number.0.to_f64().value()))?;
    checked(function(x), &[x], domain_error)
}

fn log(x: &Value, base: Option<&Value>) -> Result<Value> {
    let natural = Value::float(logarithm(x, f64::ln)?);
    let Some(base) = base else { return Ok(natural) };
    natural.binary(BinaryOp::Divide, &logarithm(base, f64::ln)?.into())
}

fn trunc(x: &Value) -> Result<Value> {
    x.exact_float().map_or_else(|| x.call_method(name!("__trunc__"), &[]), float_to_integer)
}

fn factorial(n: &Value) -> Result<Value> {
    let n = match n.as_float() {
        Some(x) if x.fract() != 0.0 => return Err(value_error!("factorial() only accepts integral values")),
        Some(x) => float_to_integer(x)?.to_i64()?,
        None => n.to_i64()?,
    };
    let n = u64::try_from(n).map_err(|_| value_error!("factorial() not defined for negative values"))?;
    product(1, n + 1).map(Value::integer)
}

/// Of the numbers from `start` to just below `stop`. Halving keeps the factors alike in size.
fn product(start: u64, stop: u64) -> Result<IBig> {
    if stop - start <= 16 {
        budget::charge(16)?;
        return Ok((start..stop).fold(IBig::ONE, |product, factor| product * factor));
    }
    let middle = start.midpoint(stop);
    big::multiply(&RunBudget, &product(start, middle)?, &product(middle, stop)?)
}
