//! Operations on constants. Whatever would raise an exception has no result, and is left for the run.

mod format;
mod number;

use dashu_int::ops::BitTest;

use super::with_stack;
use crate::limits::max_folded_size;
use crate::repr::repr;
use bytecode::{Object, Op, Unicode};
use semantics::arithmetic::{BinaryOp, UnaryOp};
use semantics::{Budget, Failure};

/// CPython keeps no string or tuple from a binary operation if it is longer than this.
pub const MAX_FOLDED_LENGTH: usize = 20;

/// Computes operations on constants as the peephole pass does. A few characters can ask for gigabytes, so all the
/// results share a budget.
pub struct ConstantFolder {
    bytes_left: usize,
}

impl ConstantFolder {
    /// `size` is that of the input in bytes.
    pub fn for_input(size: usize) -> Self {
        Self { bytes_left: max_folded_size(size) }
    }

    /// How many operands an operator has, if the pass folds it.
    pub(crate) fn operand_count(op: Op) -> Option<usize> {
        match op {
            Op::UnaryNegative | Op::UnaryInvert | Op::UnaryConvert => Some(1),
            _ if op == Op::BinarySubscr || operator(op).is_some() => Some(2),
            _ => None,
        }
    }

    /// The constant that the pass would put in place of the instruction and its operands, if any.
    pub fn fold(&mut self, op: Op, operands: Vec<Object>) -> Option<Object> {
        if op == Op::BuildTuple {
            return Some(Object::Tuple(operands.into()));
        }
        if Self::operand_count(op) != Some(operands.len()) {
            return None;
        }
        operands.iter().try_for_each(|operand| self.charge(operand))?;
        let result = match &operands[..] {
            [left, right] => binary(&Allowance(self.bytes_left), op, left, right)
                .filter(|result| length(result).is_none_or(|length| length <= MAX_FOLDED_LENGTH))?,
            _ => unary(op, &operands[0])?,
        };
        self.charge(&result)?;
        Some(result)
    }

    /// Takes a value's size from the budget, if so much is left.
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

fn unary(op: Op, operand: &Object) -> Option<Object> {
    match op {
        Op::UnaryConvert => Some(Object::Bytes(repr(operand)?.as_bytes().into())),
        Op::UnaryInvert => number::unary(UnaryOp::Invert, operand),
        // CPython leaves `-(0.0)` for the run, and with it the negation of any zero.
        Op::UnaryNegative if operand.is_true() => number::unary(UnaryOp::Negative, operand),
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
        _ if length.saturating_mul(count) > MAX_FOLDED_LENGTH => None,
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::value_listing;

    #[test]
    fn a_result_has_the_value_and_the_type_that_a_run_would_give() {
        for (expression, result) in [
            ("2 ** 62", "4611686018427387904"),
            ("2 ** 63", "9223372036854775808L"),
            ("2 ** -1", "0.5"),
            ("-7 // 2", "-4"),
            ("-7 % 2L", "1L"),
            ("~5L", "-6L"),
            ("1j * 1j", "(-1+0j)"),
            ("'ab' * 10", "'abababababababababab'"),
            ("(1,) * -1", "()"),
            ("'a' + u'b'", "u'ab'"),
            ("'ab'[-1]", "'b'"),
            ("`1e16`", "'1e+16'"),
            ("`(1L,)`", "'(1L,)'"),
            ("'%d' % 2.9", "'2'"),
            ("'%s' % 0.1234567890123", "'0.123456789012'"),
            ("u'%c' % 300", r"u'\u012c'"),
        ] {
            assert_eq!(value_listing(expression), result, "{expression}");
        }
    }

    #[test]
    fn what_raises_or_is_long_or_depends_on_the_interpreter_is_left_for_the_run() {
        let raising = ["1 // 0", "1 << -1", r"'\xff' + u'b'", "'ab'[2]", "'%c' % 300", "'%s%s' % 1"];
        for expression in raising.into_iter().chain(["'ab' * 11", "'%21s' % 1", "1 / 2", "u'ab'[0]"]) {
            assert!(value_listing(expression).contains("; BINARY_"), "{expression}");
        }
        assert_eq!(value_listing("-(0)"), "0; UNARY_NEGATIVE");
    }

    #[test]
    fn an_operator_takes_only_its_own_number_of_operands() {
        let mut folder = ConstantFolder::for_input(0);
        assert_eq!(folder.fold(Op::BinaryAdd, vec![Object::Int(1)]), None);
        assert_eq!(folder.fold(Op::UnaryInvert, vec![Object::Int(1); 2]), None);
    }

    #[test]
    fn all_results_share_one_budget() {
        let mut folder = ConstantFolder::for_input(0);
        let bits = max_folded_size(0) as i64 * 8 * 2 / 3;
        let mut shift = || folder.fold(Op::BinaryLshift, vec![Object::Int(1), Object::Int(bits)]);
        assert!(shift().is_some());
        assert!(shift().is_none());
    }
}
