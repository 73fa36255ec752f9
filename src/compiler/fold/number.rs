//! Numeric constants as operands and results of the shared arithmetic.

use std::sync::Arc;

use dashu_int::IBig;

use super::Allowance;
use bytecode::Object;
use semantics::arithmetic::operate::{self, Number};
use semantics::arithmetic::{BinaryOp, Complex, UnaryOp};

struct Constant(Object);

impl From<i64> for Constant {
    fn from(number: i64) -> Self {
        Self(Object::Int(number))
    }
}

impl From<IBig> for Constant {
    fn from(number: IBig) -> Self {
        Self(Object::Long(Arc::new(number)))
    }
}

impl From<f64> for Constant {
    fn from(number: f64) -> Self {
        Self(Object::Float(number))
    }
}

impl From<Complex> for Constant {
    fn from(number: Complex) -> Self {
        Self(Object::Complex(number.real, number.imaginary))
    }
}

impl Number for Constant {
    fn pair(quotient: Self, remainder: Self) -> Self {
        Self(Object::Tuple([quotient.0, remainder.0].into()))
    }
}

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
        _ => operate::to_float(&integer(value)?).ok(),
    }
}

fn complex(value: &Object) -> Option<Complex> {
    match *value {
        Object::Complex(real, imaginary) => Some(Complex::new(real, imaginary)),
        _ => Some(Complex::new(float(value)?, 0.0)),
    }
}

pub fn unary(op: UnaryOp, operand: &Object) -> Option<Object> {
    let Constant(result) = match operand {
        Object::Int(number) => operate::on_int(op, *number),
        Object::Long(number) => operate::on_long(op, number).into(),
        Object::Float(number) => operate::on_float(op, *number)?.into(),
        _ => operate::on_complex(op, complex(operand)?)?.ok()?,
    };
    Some(result)
}

pub fn binary(allowance: &Allowance, left: &Object, op: BinaryOp, right: &Object) -> Option<Object> {
    let Constant(result) = match (left, right) {
        (Object::Complex(..), _) | (_, Object::Complex(..)) => {
            operate::on_complexes(complex(left)?, op, complex(right)?).ok()?
        }
        (Object::Float(_), _) | (_, Object::Float(_)) => operate::on_floats(float(left)?, op, float(right)?).ok()?,
        (&Object::Int(left), &Object::Int(right)) if let Some(result) = operate::on_ints(left, op, right).ok()? => {
            result
        }
        _ => operate::on_longs(allowance, &integer(left)?, op, &integer(right)?).ok()?,
    };
    Some(result)
}
