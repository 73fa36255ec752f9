//! `math.fsum`, by Shewchuk's algorithm: the exact total is kept as floats that do not overlap.

use vm::prelude::*;

/// The rounded sum, and what rounding lost.
fn add_exactly(one: f64, other: f64) -> (f64, f64) {
    let (large, small) = if one.abs() < other.abs() { (other, one) } else { (one, other) };
    let sum = large + small;
    (sum, small - (sum - large))
}

/// Adds a number to the parts, which rise in magnitude, and gives the new largest part in place of storing it.
fn accumulate(parts: &mut Vec<f64>, mut carried: f64) -> f64 {
    parts.retain_mut(|part| {
        (carried, *part) = add_exactly(carried, *part);
        *part != 0.0
    });
    carried
}

fn round_total(mut parts: Vec<f64>) -> f64 {
    let (mut total, mut lost) = (parts.pop().unwrap_or(0.0), 0.0);
    while lost == 0.0
        && let Some(part) = parts.pop()
    {
        (total, lost) = add_exactly(total, part);
    }
    // What looked like a tie is none if smaller parts pull the same way.
    let pulls_further = parts.last().is_some_and(|next| next.signum() == lost.signum());
    let further = total + 2.0 * lost;
    if pulls_further && further - total == 2.0 * lost { further } else { total }
}

pub fn exact_sum(numbers: &Value) -> Result<f64> {
    let mut parts = Vec::new();
    let mut infinities = 0.0;
    let mut has_nan = false;
    for number in numbers.iter()? {
        let number = number?.to_f64()?;
        if number.is_finite() {
            match accumulate(&mut parts, number) {
                0.0 => {}
                largest if largest.is_finite() => parts.push(largest),
                _ => return Err(overflow_error!("intermediate overflow in fsum")),
            }
        } else {
            has_nan |= number.is_nan();
            infinities += if number.is_nan() { 0.0 } else { number };
            parts.clear();
        }
    }
    match infinities {
        _ if infinities.is_nan() => Err(value_error!("-inf + inf in fsum")),
        _ if has_nan => Ok(f64::NAN),
        0.0 => Ok(round_total(parts)),
        _ => Ok(infinities),
    }
}
