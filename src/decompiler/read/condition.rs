//! Conditional jumps, and how a run of them makes up `and` and `or`.

use compiler::tree::{Expression, ExpressionKind, UnaryOperator};

use super::{Cursor, Reader};
use crate::graph::Branch;

/// A value that control branches on: that of one conditional jump, or of several joined.
#[derive(Clone, Copy)]
pub(super) struct Test<'a> {
    pub value: Expression<'a>,
    pub branch: Branch,
    pub target: Cursor,
    pub next: Cursor,
    /// How many values lie under it on the stack.
    pub depth: usize,
    /// How many jumps it stands for.
    pub jumps: usize,
}

impl<'a> Reader<'a, '_> {
    /// The one test that does what `first` and then `second` do, if there is one.
    ///
    /// CPython jumps on false for `and` and on true for `or`, and has an instruction for each `not`. Other compilers
    /// turn a jump around instead, which is undone here.
    pub(super) fn join_tests(&self, first: Test<'a>, second: Test<'a>) -> Option<Test<'a>> {
        // The peephole pass makes these jumps of all the operands that are `and` or `or`, and nothing else does.
        let is_unthreaded = |test: Test<'a>| {
            test.jumps == 1 && matches!(test.value.kind, ExpressionKind::And(_) | ExpressionKind::Or(_))
        };
        let can_be_threaded = self.reading.is_optimized && !is_unthreaded(first) && !is_unthreaded(second);
        if first.depth != second.depth || !can_be_threaded && !self.unit.is_foreign {
            return None;
        }
        let (jumps_if, mut joined);
        let skips_second = first.target.node == second.next.node && !first.branch.keeps;
        let decides = first.target.node == second.target.node && first.branch.keeps == second.branch.keeps;
        // Both hold where the statement's body is empty.
        if decides && !(skips_second && first.branch.jumps_if != second.branch.jumps_if) {
            // Either one decides, as in `a and b` when it jumps on false.
            jumps_if = second.branch.jumps_if;
            joined = Test { target: second.target.with_edges(first.target.edges), ..second };
        } else if skips_second {
            // The first skips the second, as in `a or b` when it jumps on false.
            jumps_if = !second.branch.jumps_if;
            joined = Test { next: second.next.with_edges(first.target.edges), ..second };
            joined.next.continues = second.next.continues;
        } else {
            return None;
        }
        let left = match first.branch.jumps_if == jumps_if {
            true => first.value,
            false if self.unit.is_foreign && !first.branch.keeps => self.build.not(first.value),
            false => return None,
        };
        Some(Test {
            value: self.short_circuit(left, jumps_if, second.value),
            jumps: first.jumps + second.jumps,
            ..joined
        })
    }

    /// `left or right` if the jump between them is taken on true, and else `left and right`.
    pub(super) fn short_circuit(&self, left: Expression<'a>, jumps_if: bool, right: Expression<'a>) -> Expression<'a> {
        let operands = self.build.list(&[left, right]);
        self.build
            .expression(left.place, if jumps_if { ExpressionKind::Or(operands) } else { ExpressionKind::And(operands) })
    }

    /// The longest start of a run of jumps that makes one test which `is_wanted`.
    pub(super) fn longest_test(
        &self,
        run: &[Test<'a>],
        mut is_wanted: impl FnMut(&Test<'a>) -> bool,
    ) -> Option<Test<'a>> {
        let (mut open, mut longest) = (Vec::<Test<'a>>::new(), None);
        for &(mut test) in run {
            while let Some(joined) = open.last().and_then(|&first| self.join_tests(first, test)) {
                open.pop();
                test = joined;
            }
            if open.is_empty() && is_wanted(&test) {
                longest = Some(test);
            }
            open.push(test);
        }
        longest
    }

    /// Whether CPython can end the condition of an `if` this way. It jumps on true only for a `not` around it all.
    pub(super) fn is_condition(&self, test: &Test<'a>) -> bool {
        !test.branch.jumps_if || test.jumps == 1 || self.unit.is_foreign
    }

    /// The condition under which control goes to `next`.
    pub(super) fn condition(&mut self, test: Test<'a>) -> Expression<'a> {
        let value = match test.branch.jumps_if {
            true => self.negation(test.value),
            false => self.unfold_alone(test.value),
        };
        self.tidy(value)
    }

    /// Moves each `not` that undid a turned jump to where it reads best.
    pub(super) fn tidy(&self, condition: Expression<'a>) -> Expression<'a> {
        if self.unit.is_foreign { self.with_negation(condition, false, 0) } else { condition }
    }

    fn with_negation(&self, value: Expression<'a>, is_negated: bool, depth: usize) -> Expression<'a> {
        let (operands, is_or) = match *value.kind {
            ExpressionKind::Unary(UnaryOperator::Not, operand) => {
                return bytecode::descend(depth, || self.with_negation(operand, !is_negated, depth + 1));
            }
            ExpressionKind::And(operands) => (operands, false),
            ExpressionKind::Or(operands) => (operands, true),
            _ => return if is_negated { self.build.not(value) } else { value },
        };
        let inner = |operand| bytecode::descend(depth, || self.with_negation(operand, is_negated, depth + 1));
        self.short_circuit(inner(operands[0]), is_or != is_negated, inner(operands[1]))
    }
}
