//! What the peephole pass changed, and must be written as it was before.
//!
//! The peephole pass folds `2 * 3` in `1 + 2 * 3`, but then loses count and leaves the addition. `1 + 6` would be folded
//! whole, so the 6 needs a spelling that is folded in its turn.

use compiler::tree::{BinaryOperator, Expression, ExpressionKind, Literal};

use super::Reader;
use crate::builder::{Stack, constant};
use crate::graph::NodeId;
use crate::write::is_spelled_as_operation;
use bytecode::{Object, Op};

/// The operands of a folded constant stay in the table. This many of its integers are searched for them.
const SEARCHED_INTEGERS: usize = 24;

impl<'a> Reader<'a, '_> {
    /// Keeps the instruction from being folded with its operands, which are on top of the stack.
    pub(super) fn unfold_operands(&mut self, id: NodeId, stack: &mut Stack<'a>) {
        let node = &self.graph[id];
        if node.op == Op::LoadConst || stack.last().is_none_or(|&top| constant(top).is_none()) {
            return;
        }
        let op = if node.op == Op::BuildList && self.graph.is_searched(id) { Op::BuildTuple } else { node.op };
        if let Some(first) = stack.len().checked_sub(node.pops()) {
            self.unfold_among(op, &mut stack[first..]);
        }
    }

    pub(super) fn unfold_among(&mut self, op: Op, operands: &mut [Expression<'a>]) {
        if !self.reading.is_optimized || operands.len() < 2 {
            return;
        }
        let Some(values) = operands.iter().map(|&operand| constant(operand).cloned()).collect::<Option<Vec<_>>>()
        else {
            return;
        };
        if values[1..].iter().any(is_spelled_as_operation) || self.surroundings.folder.fold(op, values).is_none() {
            return;
        }
        // The results of folding are added at the end of the table.
        let later = operands[1..].iter_mut().filter(|operand| constant(**operand) != Some(&Object::None));
        if let Some(folded) = later.max_by_key(|operand| self.graph[operand.place.start as usize].argument) {
            *folded = self.unfold(*folded);
        }
    }

    /// As a condition or as a statement, a literal compiles to nothing. So a constant there came of folding.
    pub(super) fn unfold_alone(&self, value: Expression<'a>) -> Expression<'a> {
        let is_literal = |value: &Object| !matches!(value, Object::None) && !is_spelled_as_operation(value);
        if constant(value).is_some_and(is_literal) && self.reading.is_optimized { self.unfold(value) } else { value }
    }

    /// `not operand`. The pass makes `a not in b` of `not a in b`, so a `not` that it left there was the second of two.
    pub(super) fn negation(&self, operand: Expression<'a>) -> Expression<'a> {
        match *operand.kind {
            ExpressionKind::Compare(left, &[(test, right)])
                if self.reading.is_optimized
                    && let Some(opposite) = test.opposite() =>
            {
                let comparison = ExpressionKind::Compare(left, self.build.list(&[(opposite, right)]));
                self.build.not(self.build.not(self.build.expression(operand.place, comparison)))
            }
            _ => self.build.not(operand),
        }
    }

    /// An operation that folds to the constant.
    fn unfold(&self, folded: Expression<'a>) -> Expression<'a> {
        let integer = |value| self.build.integer(folded.place, value);
        let (left, operator, right) = match constant(folded) {
            Some(&Object::Int(value)) => {
                match self.operation_giving(value, self.graph[folded.place.start as usize].argument) {
                    Some((left, operator, right)) => (integer(left), operator, integer(right)),
                    None => (folded, BinaryOperator::Add, integer(0)),
                }
            }
            Some(Object::Bytes(text)) if text.len() > 1 && text.iter().all(|&byte| byte == text[0]) => {
                let first = self.build.literal(folded.place, Literal::Bytes(&text[..1]));
                (first, BinaryOperator::Multiply, integer(text.len() as i64))
            }
            _ => (folded, BinaryOperator::Multiply, integer(1)),
        };
        self.build.expression(folded.place, ExpressionKind::Binary(left, operator, right))
    }

    /// Two integers of the table, ahead of the one at `index`, that give its value.
    fn operation_giving(&self, value: i64, index: u32) -> Option<(i64, BinaryOperator, i64)> {
        let earlier = &self.graph.consts[..index as usize];
        let integer = |value: &Object| if let &Object::Int(value) = value { Some(value) } else { None };
        let nearest = earlier.iter().rev().take(16 * SEARCHED_INTEGERS).filter_map(integer);
        let mut integers: Vec<i64> =
            nearest.filter(|&operand| operand != value && operand != 0).take(SEARCHED_INTEGERS).collect();
        integers.reverse();
        use BinaryOperator::*;
        [LeftShift, Power, Multiply, Subtract, Add, BitOr].into_iter().find_map(|operator| {
            let mut operations =
                integers.iter().flat_map(|&left| integers.iter().map(move |&right| (left, operator, right)));
            operations.find(|&(left, _, right)| likely_result(left, operator, right) == Some(value))
        })
    }
}

/// The result of an operation on integers, if it is one that people write.
fn likely_result(left: i64, operator: BinaryOperator, right: i64) -> Option<i64> {
    match operator {
        BinaryOperator::LeftShift if left == 1 => 2_i64.checked_pow(right.try_into().ok()?),
        BinaryOperator::Power => left.checked_pow(right.try_into().ok()?),
        BinaryOperator::Multiply => left.checked_mul(right),
        BinaryOperator::Subtract => left.checked_sub(right),
        BinaryOperator::Add => left.checked_add(right),
        BinaryOperator::BitOr => Some(left | right),
        _ => None,
    }
}
