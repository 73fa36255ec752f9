//! Arithmetic on constants, with Python's types and rounding.

use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::{Abs, BitTest, DivRem};

use bytecode::{Object, Op};
use semantics::arithmetic::integer::{floored, true_divide};
use semantics::arithmetic::{self, Complex};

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
        Object::Complex(real, imaginary) => Some(Complex::new(real, imaginary)),
        _ => Some(Complex::new(float(value)?, 0.0)),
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
        let Complex { real, imaginary } = complex_operation(op, complex(left)?, complex(right)?)?;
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
    (!right.is_zero()).then(|| floored(left.div_rem(right), right))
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
        Op::BinaryFloorDivide => arithmetic::float::floor_divide(left, right).0,
        Op::BinaryModulo => arithmetic::float::floor_divide(left, right).1,
        _ => return None,
    })
}

fn complex_operation(op: Op, left: Complex, right: Complex) -> Option<Complex> {
    match op {
        Op::BinaryAdd => Some(left + right),
        Op::BinarySubtract => Some(left - right),
        Op::BinaryMultiply => Some(left * right),
        Op::BinaryTrueDivide => left.divide(right),
        Op::BinaryFloorDivide => Some(left.floor_divide(right)?.0),
        Op::BinaryModulo => Some(left.floor_divide(right)?.1),
        Op::BinaryPower => left.power(right).filter(|power| !power.is_infinite()),
        _ => None,
    }
}
