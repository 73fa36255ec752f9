//! Operators on plain lists and tuples, without the search for a special method.

use super::Sequence;
use crate::prelude::*;

/// `+` or `*` that makes a new list or tuple, where the right operand has no say.
#[inline]
pub fn operate(left: &Value, op: BinaryOp, right: &Value) -> Option<Result<Value>> {
    let sequence = Sequence::exactly(left)?;
    match op {
        BinaryOp::Add if right.tag() == left.tag() => Some(sequence.concatenate(right)),
        BinaryOp::Multiply => Some(sequence.repeat(Index(right.exact_int()?))),
        _ => None,
    }
}
