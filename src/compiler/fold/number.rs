//! Arithmetic on constants, with Python's types and rounding.

use std::sync::Arc;

use dashu_int::ops::{Abs, BitTest, DivRem, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::bytecode::{Object, Op};

pub fn integer(value: &Object) -> Option<IBig> {
    match value {
        Object::Int(value) => Some((*value).into()),
        Object::Long(value) => Some((**value).clone()),
        _ => None,
    }
}

pub fn index(value: &Object) -> Option<i64> {
    integer(value)?.try_into().ok()
}

pub fn float(value: &Object) -> Option<f64> {
    match value {
        Object::Float(value) => Some(*value),
        _ => Some(integer(value)?.to_f64().value()).filter(|value| value.is_finite()),
    }
}

fn complex(value: &Object) -> Option<Complex> {
    match *value {
        Object::Complex(real, imaginary) => Some((real, imaginary)),
        _ => Some((float(value)?, 0.0)),
    }
}

/// An `int` if it fits and no operand was a `long`.
fn integer_object(value: IBig, is_long: bool) -> Object {
    match i64::try_from(&value) {
        Ok(value) if !is_long => Object::Int(value),
        _ => Object::Long(Arc::new(value)),
    }
}

pub fn unary(op: Op, operand: &Object) -> Option<Object> {
    let is_long = matches!(operand, Object::Long(_));
    Some(match (op, operand) {
        (Op::UnaryNegative, Object::Float(value)) => Object::Float(-value),
        (Op::UnaryNegative, Object::Complex(real, imaginary)) => Object::Complex(-real, -imaginary),
        (Op::UnaryNegative, _) => integer_object(-integer(operand)?, is_long),
        _ => integer_object(!integer(operand)?, is_long),
    })
}

/// No integer of more than `max_bits` is computed.
pub fn binary(op: Op, left: &Object, right: &Object, max_bits: usize) -> Option<Object> {
    if matches!(left, Object::Complex(..)) || matches!(right, Object::Complex(..)) {
        let (real, imaginary) = complex_operation(op, complex(left)?, complex(right)?)?;
        return Some(Object::Complex(real, imaginary));
    }
    match (integer(left), integer(right)) {
        (Some(left), Some(right)) if op == Op::BinaryTrueDivide => true_divide(&left, &right).map(Object::Float),
        (Some(a), Some(b)) if op != Op::BinaryPower || b >= IBig::ZERO => {
            // CPython turns to `long` before it divides the lowest `int` by -1.
            let overflows = op == Op::BinaryModulo && (left, right) == (&Object::Int(i64::MIN), &Object::Int(-1));
            let is_long = overflows || matches!(left, Object::Long(_)) || matches!(right, Object::Long(_));
            Some(integer_object(integer_operation(op, a, b, max_bits)?, is_long))
        }
        _ => float_operation(op, float(left)?, float(right)?).map(Object::Float),
    }
}

fn integer_operation(op: Op, left: IBig, right: IBig, max_bits: usize) -> Option<IBig> {
    let count = || usize::try_from(i64::try_from(&right).ok()?).ok();
    Some(match op {
        Op::BinaryAdd => left + right,
        Op::BinarySubtract => left - right,
        Op::BinaryMultiply => left * right,
        Op::BinaryAnd => left & right,
        Op::BinaryXor => left ^ right,
        Op::BinaryOr => left | right,
        Op::BinaryFloorDivide => floor_divide(left, &right)?.0,
        Op::BinaryModulo => floor_divide(left, &right)?.1,
        Op::BinaryRshift => left >> count()?,
        Op::BinaryLshift if left == IBig::ZERO => count().map(|_| left)?,
        Op::BinaryLshift => left << count().filter(|&count| count <= max_bits)?,
        // The powers of 0, 1 and -1 repeat with a period of two.
        Op::BinaryPower if (&left).abs() <= IBig::ONE && right > IBig::ZERO => left.pow(2 - usize::from(right.bit(0))),
        Op::BinaryPower => left.pow(count().filter(|count| count.saturating_mul(left.bit_len()) <= max_bits)?),
        _ => return None,
    })
}

fn floor_divide(left: IBig, right: &IBig) -> Option<(IBig, IBig)> {
    if *right == IBig::ZERO {
        return None;
    }
    let (quotient, remainder) = left.div_rem(right);
    let was_rounded_up = remainder != IBig::ZERO && remainder.sign() != right.sign();
    Some(if was_rounded_up { (quotient - 1, remainder + right) } else { (quotient, remainder) })
}

/// The float nearest to the exact quotient.
fn true_divide(left: &IBig, right: &IBig) -> Option<f64> {
    const DIGITS: isize = f64::MANTISSA_DIGITS as isize;
    if *right == IBig::ZERO {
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
    let mantissa = (quotient + UBig::from(rounds_up)).to_f64().value();
    let magnitude = mantissa * 2f64.powf(exponent as f64);
    magnitude.is_finite().then_some(if left.sign() == right.sign() { magnitude } else { -magnitude })
}

fn float_operation(op: Op, left: f64, right: f64) -> Option<f64> {
    Some(match op {
        Op::BinaryAdd => left + right,
        Op::BinarySubtract => left - right,
        Op::BinaryMultiply => left * right,
        Op::BinaryPower => {
            let power = left.powf(right);
            let had_no_result = left.is_finite() && right.is_finite() && !power.is_finite();
            return (!had_no_result).then_some(power);
        }
        _ if right == 0.0 => return None,
        Op::BinaryTrueDivide => left / right,
        Op::BinaryFloorDivide => float_floor_divide(left, right).0,
        Op::BinaryModulo => float_floor_divide(left, right).1,
        _ => return None,
    })
}

fn float_floor_divide(left: f64, right: f64) -> (f64, f64) {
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

type Complex = (f64, f64);

const ONE: Complex = (1.0, 0.0);

fn complex_operation(op: Op, left: Complex, right: Complex) -> Option<Complex> {
    let floored = || Some((divide(left, right)?.0.floor(), 0.0));
    match op {
        Op::BinaryAdd => Some((left.0 + right.0, left.1 + right.1)),
        Op::BinarySubtract => Some((left.0 - right.0, left.1 - right.1)),
        Op::BinaryMultiply => Some(multiply(left, right)),
        Op::BinaryTrueDivide => divide(left, right),
        Op::BinaryFloorDivide => floored(),
        Op::BinaryModulo => complex_operation(Op::BinarySubtract, left, multiply(right, floored()?)),
        Op::BinaryPower => {
            power(left, right).filter(|(real, imaginary)| !real.is_infinite() && !imaginary.is_infinite())
        }
        _ => None,
    }
}

fn multiply((a, b): Complex, (c, d): Complex) -> Complex {
    (a * c - b * d, a * d + b * c)
}

/// Smith's method, which avoids overflow in the steps between.
fn divide((a, b): Complex, (c, d): Complex) -> Option<Complex> {
    if (c, d) == (0.0, 0.0) {
        None
    } else if c.abs() >= d.abs() {
        let ratio = d / c;
        let scale = c + d * ratio;
        Some(((a + b * ratio) / scale, (b - a * ratio) / scale))
    } else {
        let ratio = c / d;
        let scale = c * ratio + d;
        Some(((a * ratio + b) / scale, (b * ratio - a) / scale))
    }
}

fn power(base: Complex, (real, imaginary): Complex) -> Option<Complex> {
    // Up to this exponent, CPython multiplies.
    const SMALL: f64 = 100.0;
    if imaginary == 0.0 && real.fract() == 0.0 && real.abs() <= SMALL {
        let (mut product, mut square, mut bits) = (ONE, base, real.abs() as u32);
        while bits != 0 {
            product = if bits & 1 == 1 { multiply(product, square) } else { product };
            (square, bits) = (multiply(square, square), bits >> 1);
        }
        return if real > 0.0 { Some(product) } else { divide(ONE, product) };
    }
    if base == (0.0, 0.0) {
        return (imaginary == 0.0 && real >= 0.0).then_some((0.0, 0.0));
    }
    let (radius, angle) = (base.0.hypot(base.1), base.1.atan2(base.0));
    let (mut length, mut phase) = (radius.powf(real), angle * real);
    if imaginary != 0.0 {
        length /= (angle * imaginary).exp();
        phase += imaginary * radius.ln();
    }
    (!phase.is_infinite()).then(|| (length * phase.cos(), length * phase.sin()))
}
