//! The built-in functions on numbers.

use dashu_int::IBig;
use dashu_int::ops::Abs;

use crate::object::number::{modular_power, spell_with_prefix};
use crate::prelude::*;
use semantics::arithmetic::float::ratio;
use semantics::arithmetic::integer::true_divide;

pub fn define(members: &mut Members) {
    members.function("abs", |number: &Value| number.unary(UnaryOp::Absolute));
    members.function("divmod", |left: &Value, right: &Value| left.binary(BinaryOp::Divmod, right)).unpacked();
    members.function("pow", pow).unpacked();
    members.function("round", round).keywords(&["number", "ndigits"]);
    members.function("coerce", coerce).unpacked();
    members.function("hex", |number: &Value| spell(number, name!("__hex__"), "hex", 16));
    members.function("oct", |number: &Value| spell(number, name!("__oct__"), "oct", 8));
    members.function("bin", |number: &Value| {
        spell_with_prefix(&number.index()?.borrow_integer().unwrap_or_default(), 2, "")
    });
}

fn pow(base: &Value, exponent: &Value, modulus: Option<&Value>) -> Result<Value> {
    let Some(modulus) = modulus.and_then(Value::unless_none) else { return base.binary(BinaryOp::Power, exponent) };
    let own = base.call_special(name!("__pow__"), &[exponent.clone(), modulus.clone()])?;
    let mut outcome = own.and_then(Value::implemented);
    for receiver in [exponent, modulus] {
        if outcome.is_none() {
            outcome = modular_power(receiver, base, exponent, modulus)?.implemented();
        }
    }
    outcome.ok_or_else(|| {
        let [base, exponent, modulus] = [base, exponent, modulus].map(Value::type_name);
        type_error!("unsupported operand type(s) for pow(): '{base}', '{exponent}', '{modulus}'")
    })
}

/// Rounds the exact value to decimal places, with a tie going away from zero.
fn round(number: f64, places: Option<&Value>) -> Result<f64> {
    const MOST_PLACES: i64 = 323;
    const FEWEST_PLACES: i64 = -308;
    let places = places.map(|places| places.index()?.to_slice_bound()).transpose()?.flatten().unwrap_or(0);
    let magnitude = match places {
        _ if !number.is_finite() => return Ok(number),
        _ if crate::cpu::version::has_old_floats() => return Ok(round_by_scaling(number, places)),
        0 => return Ok(nearest_whole(number)),
        FEWEST_PLACES..=MOST_PLACES => round_quickly(number.abs(), places).or_else(|| round_exactly(number, places)),
        _ => Some(if places > 0 { number } else { 0.0 }),
    };
    Ok(magnitude.ok_or_else(|| overflow_error!("rounded value too large to represent"))?.copysign(number))
}

/// A tie goes away from zero. `f64::round` calls the C library, and MinGW's takes 0.49999999999999994 for a tie.
fn nearest_whole(number: f64) -> f64 {
    let whole = number.trunc();
    if (number - whole).abs() >= 0.5 { whole + number.signum() } else { whole }
}

/// As before 2.7, where the product is rounded too: 2.675 goes to 2.68.
fn round_by_scaling(number: f64, places: i64) -> f64 {
    const OVERFLOWING: u64 = 309;
    let power = (0..places.unsigned_abs().min(OVERFLOWING)).fold(1.0, |power, _| power * 10.0);
    if places < 0 { nearest_whole(number / power) * power } else { nearest_whole(number * power) / power }
}

/// Succeeds where the power of ten is exact and the rounding of the product cannot have crossed a tie.
fn round_quickly(magnitude: f64, places: i64) -> Option<f64> {
    let power = 10i64.checked_pow(places.try_into().ok()?)? as f64;
    let scaled = magnitude * power;
    (scaled < 1e15 && scaled.fract() != 0.5).then(|| nearest_whole(scaled) / power)
}

fn round_exactly(number: f64, places: i64) -> Option<f64> {
    let [up, down] = [places, -places].map(|places| IBig::from(10).pow(places.max(0) as usize));
    let (numerator, denominator) = ratio(number);
    let numerator = numerator.abs() * &up;
    let denominator = denominator * &down;
    let rounded = ((numerator << 1) + &denominator) / (denominator << 1);
    true_divide(&(rounded * down), &up)
}

fn coerce(left: &Value, right: &Value) -> Result<(Value, Value)> {
    if std::ptr::eq(left.class(), right.class()) && left.tag() != Tag::Instance {
        return Ok((left.clone(), right.clone()));
    }
    left.coerce(right)?.map(Into::into).ok_or_else(|| type_error!("number coercion failed"))
}

fn spell(number: &Value, method: &Str, function: &str, radix: u8) -> Result<Value> {
    if let Some(number) = number.exact_int() {
        return spell_with_prefix(&number.into(), radix, "").map(Value::from);
    }
    match number.call_special(method, &[])? {
        Some(text) if text.holds::<Str>() => Ok(text),
        Some(other) => Err(type_error!("{method} returned non-string (type {})", other.type_name())),
        None => Err(type_error!("{function}() argument can't be converted to {function}")),
    }
}
