//! Operations on constants. Whatever would raise an exception has no result, and is left for the run.

mod format;
mod number;

use dashu_int::ops::BitTest;

use super::with_stack;
use crate::limits::max_folded_size;
use bytecode::{Object, Op, Unicode};
use semantics::arithmetic::{BinaryOp, UnaryOp};
use semantics::{Budget, Failure};

/// CPython keeps no string or tuple from a binary operation if it is longer than this.
const MAX_LENGTH: usize = 20;

/// Folds the constants of one source. A few characters can ask for gigabytes, so all results share a budget.
pub struct Folder {
    bytes_left: usize,
}

impl Folder {
    pub fn for_source(size: usize) -> Self {
        Self { bytes_left: max_folded_size(size) }
    }

    pub fn folds_binary(op: Op) -> bool {
        op == Op::BinarySubscr || operator(op).is_some()
    }

    pub fn fold(&mut self, op: Op, operands: Vec<Object>) -> Option<Object> {
        if matches!(op, Op::BuildTuple | Op::BuildList) {
            return Some(Object::Tuple(operands.into()));
        }
        operands.iter().try_for_each(|operand| self.charge(operand))?;
        let result = match &operands[..] {
            [operand] if op == Op::UnaryConvert => Object::Bytes(format::repr(operand)?.as_bytes().into()),
            // CPython leaves `-0.0` for the run, and with it the negation of any zero.
            [operand] if op == Op::UnaryNegative && !operand.is_true() => return None,
            [operand] if op == Op::UnaryNegative => number::unary(UnaryOp::Negative, operand)?,
            [operand] => number::unary(UnaryOp::Invert, operand)?,
            [left, right] => binary(&Allowance(self.bytes_left), op, left, right)
                .filter(|result| length(result).is_none_or(|length| length <= MAX_LENGTH))?,
            _ => return None,
        };
        self.charge(&result)?;
        Some(result)
    }

    fn charge(&mut self, value: &Object) -> Option<()> {
        let size = match value {
            Object::Long(value) => value.bit_len() / 8,
            Object::Bytes(bytes) => bytes.len(),
            Object::Unicode(text) => text.utf8().len(),
            _ => 0,
        };
        self.bytes_left = self.bytes_left.checked_sub(size + 1)?;
        value.children().try_for_each(|item| with_stack(|| self.charge(item)))
    }
}

/// The most bytes that one operation may allocate at once.
struct Allowance(usize);

/// The operation would raise an exception, or its result would be too large.
struct NotFolded;

impl From<Failure> for NotFolded {
    fn from(_: Failure) -> Self {
        Self
    }
}

impl Budget for Allowance {
    type Error = NotFolded;

    /// The size of the operands bounds the time.
    fn charge(&self, _: usize) -> Result<(), NotFolded> {
        Ok(())
    }

    fn reserve<T>(&self, count: usize) -> Result<(), NotFolded> {
        if count.saturating_mul(size_of::<T>()) <= self.0 { Ok(()) } else { Err(NotFolded) }
    }
}

/// `BINARY_DIVIDE` is missing because its meaning depends on an option of the interpreter.
fn operator(op: Op) -> Option<BinaryOp> {
    Some(match op {
        Op::BinaryAdd => BinaryOp::Add,
        Op::BinarySubtract => BinaryOp::Subtract,
        Op::BinaryMultiply => BinaryOp::Multiply,
        Op::BinaryTrueDivide => BinaryOp::TrueDivide,
        Op::BinaryFloorDivide => BinaryOp::FloorDivide,
        Op::BinaryModulo => BinaryOp::Modulo,
        Op::BinaryPower => BinaryOp::Power,
        Op::BinaryLshift => BinaryOp::LeftShift,
        Op::BinaryRshift => BinaryOp::RightShift,
        Op::BinaryAnd => BinaryOp::And,
        Op::BinaryXor => BinaryOp::Xor,
        Op::BinaryOr => BinaryOp::Or,
        _ => return None,
    })
}

fn length(value: &Object) -> Option<usize> {
    match value {
        Object::Bytes(bytes) => Some(bytes.len()),
        Object::Unicode(text) => Some(text.code_points().count()),
        Object::Tuple(items) => Some(items.len()),
        _ => None,
    }
}

fn binary(allowance: &Allowance, op: Op, left: &Object, right: &Object) -> Option<Object> {
    match (op, length(left), length(right)) {
        (_, None, None) => number::binary(allowance, left, operator(op)?, right),
        (Op::BinaryAdd, ..) => concatenate(left, right),
        (Op::BinaryMultiply, Some(length), None) => repeat(left, length, right),
        (Op::BinaryMultiply, None, Some(length)) => repeat(right, length, left),
        (Op::BinarySubscr, Some(length), None) => item(left, length, right),
        (Op::BinaryModulo, ..) => format::interpolate(left, right),
        _ => None,
    }
}

fn concatenate(left: &Object, right: &Object) -> Option<Object> {
    match (left, right) {
        (Object::Tuple(left), Object::Tuple(right)) => Some(Object::Tuple([&**left, right].concat().into())),
        (Object::Bytes(left), Object::Bytes(right)) => Some(Object::Bytes([&**left, right].concat().into())),
        _ => unicode(&[as_utf8(left)?, as_utf8(right)?].concat()),
    }
}

/// A string as it joins a `unicode` one.
fn as_utf8(value: &Object) -> Option<&[u8]> {
    match value {
        Object::Bytes(bytes) if bytes.is_ascii() => Some(bytes),
        Object::Unicode(text) => Some(text.utf8()),
        _ => None,
    }
}

fn unicode(utf8: &[u8]) -> Option<Object> {
    Unicode::from_utf8(utf8).map(Object::Unicode)
}

fn repeat(sequence: &Object, length: usize, count: &Object) -> Option<Object> {
    let count = number::index(count)?;
    let count = if length == 0 { 0 } else { semantics::count(count) };
    match sequence {
        _ if length.saturating_mul(count) > MAX_LENGTH => None,
        Object::Bytes(bytes) => Some(Object::Bytes(bytes.repeat(count).into())),
        Object::Unicode(text) => unicode(&text.utf8().repeat(count)),
        _ => Some(Object::Tuple(sequence.items()?.iter().cycle().take(length * count).cloned().collect())),
    }
}

/// An item of `unicode` is not folded, as it differs between CPython's narrow and wide builds.
fn item(sequence: &Object, length: usize, index: &Object) -> Option<Object> {
    let index = number::index(index)?;
    let index = usize::try_from(if index < 0 { index + length as i64 } else { index }).ok()?;
    match sequence {
        Object::Bytes(bytes) => Some(Object::Bytes([*bytes.get(index)?].into())),
        _ => sequence.items()?.get(index).cloned(),
    }
}
