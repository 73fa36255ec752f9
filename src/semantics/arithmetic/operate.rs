//! What each operator gives for each type of number. The caller widens both operands to one type first.

use dashu_int::ops::{Abs, BitTest};
use dashu_int::{IBig, Sign};

use super::BinaryOp::{self, *};
use super::{Complex, UnaryOp, big, float, integer, machine};
use crate::{Budget, Failure};

const NO_SUCH_OPERATOR: Failure = Failure::Type("unsupported operand type");

/// What a result is made into: a value of the VM, or a constant of the compiler.
pub trait Number: From<i64> + From<IBig> + From<f64> + From<Complex> {
    /// The tuple that `divmod` gives.
    fn pair(quotient: Self, remainder: Self) -> Self;
}

fn pair<N: Number>((quotient, remainder): (impl Into<N>, impl Into<N>)) -> N {
    N::pair(quotient.into(), remainder.into())
}

/// `None` where CPython starts again with both operands as `long`.
#[inline]
pub fn on_ints<N: Number>(left: i64, op: BinaryOp, right: i64) -> Result<Option<N>, Failure> {
    let is_exact_as_float = |number: i64| number.unsigned_abs() >> f64::MANTISSA_DIGITS == 0;
    Ok(match op {
        Divide | FloorDivide | Modulo | Divmod if right == 0 => {
            return Err(Failure::ZeroDivision("integer division or modulo by zero"));
        }
        Divmod => machine::divide(left, right).map(pair),
        TrueDivide if right != 0 && is_exact_as_float(left) && is_exact_as_float(right) => {
            Some(N::from(left as f64 / right as f64))
        }
        LeftShift if left == 0 && right >= 0 => Some(N::from(0_i64)),
        Power if right >= 0 => int_power(left, right, |product| product).map(N::from),
        _ => machine::on_ints(op, left, right).map(N::from),
    })
}

/// Passes each product through `reduce`. `None` if any step overflows, which is when CPython's result is a `long`.
#[inline]
pub fn int_power(mut square: i64, mut exponent: i64, reduce: impl Fn(i64) -> i64) -> Option<i64> {
    let mut product = 1i64;
    loop {
        if exponent & 1 == 1 {
            product = product.checked_mul(square)?;
        }
        exponent >>= 1;
        if exponent == 0 {
            return Some(product);
        }
        (product, square) = (reduce(product), reduce(square.checked_mul(square)?));
    }
}

#[inline]
pub fn on_longs<N: Number, B: Budget>(budget: &B, left: &IBig, op: BinaryOp, right: &IBig) -> Result<N, B::Error> {
    Ok(N::from(match op {
        Add => left + right,
        Subtract => left - right,
        Multiply => big::multiply(budget, left, right)?,
        TrueDivide if right.is_zero() => return Err(Failure::ZeroDivision("division by zero").into()),
        TrueDivide => {
            let too_large = Failure::Overflow("integer division result too large for a float");
            return Ok(integer::true_divide(left, right).ok_or(too_large)?.into());
        }
        Divide | FloorDivide | Modulo | Divmod if right.is_zero() => {
            return Err(Failure::ZeroDivision("long division or modulo by zero").into());
        }
        Divide | FloorDivide => big::floor_divide(budget, left, right)?.0,
        Modulo => big::modulo(budget, left, right)?,
        Divmod => return big::floor_divide(budget, left, right).map(pair),
        Power if right.sign() == Sign::Negative => return Ok(on_floats(to_float(left)?, op, to_float(right)?)?),
        Power => big::power(budget, left, right)?,
        LeftShift => big::shift_left(budget, left, shift_count(right)?)?,
        RightShift => left >> shift_count(right)?.min(left.bit_len()),
        And => left & right,
        Xor => left ^ right,
        Or => left | right,
    }))
}

fn shift_count(count: &IBig) -> Result<usize, Failure> {
    match i64::try_from(count) {
        Ok(..0) => Err(Failure::Value("negative shift count")),
        Ok(count) => Ok(count.try_into().unwrap_or(usize::MAX)),
        Err(_) => Err(Failure::Overflow("long int too large to convert to int")),
    }
}

#[inline]
pub fn to_float(number: &IBig) -> Result<f64, Failure> {
    let nearest = number.to_f64().value();
    if nearest.is_finite() { Ok(nearest) } else { Err(Failure::Overflow("long int too large to convert to float")) }
}

#[inline]
pub fn on_floats<N: Number>(left: f64, op: BinaryOp, right: f64) -> Result<N, Failure> {
    if let Some(number) = machine::on_floats(op, left, right) {
        return Ok(number.into());
    }
    match op {
        Power => float_power(left, right).map(N::from),
        FloorDivide if right != 0.0 => Ok(float::floor_divide(left, right).0.into()),
        Modulo if right != 0.0 => Ok(float::floor_divide(left, right).1.into()),
        Divmod if right != 0.0 => Ok(pair(float::floor_divide(left, right))),
        FloorDivide | Divmod => Err(Failure::ZeroDivision("float divmod()")),
        Modulo => Err(Failure::ZeroDivision("float modulo")),
        Divide | TrueDivide => Err(Failure::ZeroDivision("float division by zero")),
        _ => Err(NO_SUCH_OPERATOR),
    }
}

fn float_power(base: f64, exponent: f64) -> Result<f64, Failure> {
    let power = base.powf(exponent);
    if power.is_finite() || !base.is_finite() || !exponent.is_finite() {
        Ok(power)
    } else if base == 0.0 {
        Err(Failure::ZeroDivision("0.0 cannot be raised to a negative power"))
    } else if power.is_nan() {
        Err(Failure::Value("negative number cannot be raised to a fractional power"))
    } else {
        Err(Failure::OutOfRange)
    }
}

#[inline]
pub fn on_complexes<N: Number>(left: Complex, op: BinaryOp, right: Complex) -> Result<N, Failure> {
    let floor_divide = |message| left.floor_divide(right).ok_or(Failure::ZeroDivision(message));
    Ok(N::from(match op {
        Add => left + right,
        Subtract => left - right,
        Multiply => left * right,
        Divide | TrueDivide => left.divide(right).ok_or(Failure::ZeroDivision("complex division by zero"))?,
        FloorDivide => floor_divide("complex divmod()")?.0,
        Modulo => floor_divide("complex remainder")?.1,
        Divmod => return floor_divide("complex divmod()").map(pair),
        Power => match left.power(right) {
            None => return Err(Failure::ZeroDivision("0.0 to a negative or complex power")),
            Some(power) if power.is_infinite() => return Err(Failure::Overflow("complex exponentiation")),
            Some(power) => power,
        },
        _ => return Err(NO_SUCH_OPERATOR),
    }))
}

#[inline]
pub fn on_int<N: Number>(op: UnaryOp, number: i64) -> N {
    match op {
        UnaryOp::Invert => N::from(!number),
        UnaryOp::Positive => number.into(),
        UnaryOp::Absolute if number >= 0 => number.into(),
        _ => number.checked_neg().map_or_else(|| N::from(-IBig::from(number)), N::from),
    }
}

pub fn on_long(op: UnaryOp, number: &IBig) -> IBig {
    match op {
        UnaryOp::Negative => -number,
        UnaryOp::Positive => number.clone(),
        UnaryOp::Invert => !number,
        UnaryOp::Absolute => number.abs(),
    }
}

/// `None` if floats lack the operator.
#[inline]
pub fn on_float(op: UnaryOp, number: f64) -> Option<f64> {
    match op {
        UnaryOp::Negative => Some(-number),
        UnaryOp::Positive => Some(number),
        UnaryOp::Absolute => Some(number.abs()),
        UnaryOp::Invert => None,
    }
}

/// `None` if complex numbers lack the operator.
pub fn on_complex<N: Number>(op: UnaryOp, number: Complex) -> Option<Result<N, Failure>> {
    Some(match op {
        UnaryOp::Negative => Ok(N::from(-number)),
        UnaryOp::Positive => Ok(number.into()),
        UnaryOp::Absolute => match number.radius() {
            f64::INFINITY if number.is_finite() => Err(Failure::Overflow("absolute value too large")),
            radius => Ok(radius.into()),
        },
        UnaryOp::Invert => return None,
    })
}
