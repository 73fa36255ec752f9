//! The methods of `bool`.

use super::{define_operator, int};
use crate::prelude::*;

pub fn operate(left: &Value, op: BinaryOp, right: &Value) -> Result<Value> {
    match (left.as_bool(), op, right.as_bool()) {
        (Some(left), BinaryOp::And, Some(right)) => Ok((left & right).into()),
        (Some(left), BinaryOp::Xor, Some(right)) => Ok((left ^ right).into()),
        (Some(left), BinaryOp::Or, Some(right)) => Ok((left | right).into()),
        _ => int::operate(left, op, right),
    }
}

pub fn define(members: &mut Members) {
    members.constructor(|truth: Option<bool>| truth.unwrap_or(false)).keywords(&["x"]);
    for op in [BinaryOp::And, BinaryOp::Xor, BinaryOp::Or] {
        define_operator(members, op, operate);
    }
    for name in ["__repr__", "__str__"] {
        members.method(name, |truth: bool| if truth { name!("True") } else { name!("False") });
    }
}
