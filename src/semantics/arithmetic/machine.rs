//! Arithmetic on numbers that fit a machine word, shared by the CPU and the operators of `int` and `float`.
//!
//! `None` stands for every harder case: an overflow, a division by zero, a result of another type.

use super::BinaryOp::{self, *};

#[inline(always)]
pub fn on_ints(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match op {
        Add => left.checked_add(right),
        Subtract => left.checked_sub(right),
        Multiply => left.checked_mul(right),
        Divide | FloorDivide => divide(left, right).map(|(quotient, _)| quotient),
        Modulo => divide(left, right).map(|(_, remainder)| remainder),
        Power => left.checked_pow(right.try_into().ok()?),
        LeftShift => Some(left.checked_shl(right.try_into().ok()?)?).filter(|shifted| shifted >> right == left),
        RightShift => (right >= 0).then(|| left >> right.min(63)),
        And => Some(left & right),
        Xor => Some(left ^ right),
        Or => Some(left | right),
        TrueDivide | Divmod => None,
    }
}

/// The quotient rounded down, and the remainder with the sign of the divisor.
#[inline(always)]
pub fn divide(left: i64, right: i64) -> Option<(i64, i64)> {
    let quotient = left.checked_div(right)?;
    let remainder = left.checked_rem(right)?;
    Some(if remainder != 0 && (remainder ^ right) < 0 {
        (quotient - 1, remainder + right)
    } else {
        (quotient, remainder)
    })
}

#[inline(always)]
pub fn on_floats(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    match op {
        Add => Some(left + right),
        Subtract => Some(left - right),
        Multiply => Some(left * right),
        Divide | TrueDivide => (right != 0.0).then(|| left / right),
        Power => Some(left.powf(right)).filter(|power| power.is_normal()),
        _ => None,
    }
}
