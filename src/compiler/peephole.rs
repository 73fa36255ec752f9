//! CPython 2.7's peephole optimizations. What is removed becomes a `NOP`, so that indexes stay valid.

use super::fold::ConstantFolder;
use super::instruction::Instruction;
use super::token::Comparison;
use bytecode::{Control, Object, Op, Operand};

/// CPython leaves longer code alone, lest a jump outgrow its argument.
pub const MAX_OPTIMIZED_SIZE: usize = 32_700;

/// CPython also leaves code alone if its line table has a longer step than this, in bytes or in lines.
pub const MAX_OPTIMIZED_STEP: usize = 254;

/// Whether CPython would optimize this code. It does not if some step in the line table fills a byte.
pub fn applies(instructions: &[Instruction], first_line: u32) -> bool {
    let mut offset = 0;
    let mut last_offset = 0;
    let mut last_line = first_line;
    for instruction in instructions {
        if let Some(line) = instruction.line {
            if (offset - last_offset).max(line.saturating_sub(last_line) as usize) > MAX_OPTIMIZED_STEP {
                return false;
            }
            (last_offset, last_line) = (offset, line);
        }
        offset += instruction.size();
    }
    offset <= MAX_OPTIMIZED_SIZE && instructions.last().is_some_and(|last| last.op == Op::ReturnValue)
}

/// `none_name` is the index of `None` among the names.
pub fn optimize(
    code: &mut [Instruction],
    consts: &mut Vec<Object>,
    none_name: Option<u32>,
    folder: &mut ConstantFolder,
) {
    let mut is_target = vec![false; code.len()];
    for target in code.iter().filter_map(|instruction| instruction.target()) {
        is_target[target] = true;
    }
    let mut peephole = Peephole { is_target, code, consts, none_name, folder };
    let mut constants = 0;
    for at in 0..peephole.code.len() {
        constants = peephole.improve(at, constants);
    }
}

struct Peephole<'a> {
    code: &'a mut [Instruction],
    consts: &'a mut Vec<Object>,
    /// As it was before any jump was changed.
    is_target: Vec<bool>,
    none_name: Option<u32>,
    folder: &'a mut ConstantFolder,
}

impl Peephole<'_> {
    /// `constants` counts the loads of constants right before `at`. Returns that count for the next instruction.
    ///
    /// As in CPython, the count starts again at the result of a fold. So `1 + 2 * 3` keeps its addition.
    fn improve(&mut self, at: usize, constants: usize) -> usize {
        let Instruction { op, argument, .. } = self.code[at];
        match op {
            Op::LoadConst if self.follows(at, 1, Op::PopJumpIfFalse) && self.consts[argument as usize].is_true() => {
                self.remove(at..at + 2);
            }
            Op::LoadConst => return constants + 1,
            Op::LoadName | Op::LoadGlobal if Some(argument) == self.none_name => {
                self.load_none(at);
                return constants + 1;
            }
            Op::UnaryNot if self.follows(at, 1, Op::PopJumpIfFalse) => {
                self.replace(at, Op::PopJumpIfTrue, self.code[at + 1].argument);
                self.remove(at + 1..at + 2);
                self.shorten_jump(at);
            }
            Op::CompareOp if self.follows(at, 1, Op::UnaryNot) => self.negate_comparison(at),
            Op::BuildTuple | Op::BuildList => {
                let count = argument as usize;
                let may_be_tuple = op == Op::BuildTuple || self.is_searched(at);
                if may_be_tuple && count <= constants && self.fold(at, Op::BuildTuple, count) {
                    return 1;
                }
                self.swap_in_place(at);
            }
            _ if let Some(count) = ConstantFolder::operand_count(op) => {
                let is_folded = count <= constants && self.fold(at, op, count);
                return usize::from(is_folded);
            }
            Op::ReturnValue => self.remove_after_return(at),
            _ if op.operand().is_jump() => self.shorten_jump(at),
            _ => {}
        }
        0
    }

    /// Whether `op` stands `distance` instructions after `at`, and no jump leads in between.
    fn follows(&self, at: usize, distance: usize, op: Op) -> bool {
        self.code.get(at + distance).is_some_and(|later| later.op == op) && self.is_straight(at, at + distance)
    }

    fn is_straight(&self, first: usize, last: usize) -> bool {
        !self.is_target[first + 1..=last].contains(&true)
    }

    fn replace(&mut self, at: usize, op: Op, argument: u32) {
        self.code[at] = Instruction { op, argument, ..self.code[at] };
    }

    fn remove(&mut self, range: std::ops::Range<usize>) {
        for at in range {
            self.replace(at, Op::Nop, 0);
        }
    }

    fn load_new(&mut self, at: usize, value: Object) {
        self.replace(at, Op::LoadConst, self.consts.len() as u32);
        self.consts.push(value);
    }

    fn load_none(&mut self, at: usize) {
        match self.consts.iter().position(|value| matches!(value, Object::None)) {
            Some(index) => self.replace(at, Op::LoadConst, index as u32),
            None => self.load_new(at, Object::None),
        }
    }

    /// `not a in b` becomes `a not in b`, and likewise for `is`.
    fn negate_comparison(&mut self, at: usize) {
        if let Some(opposite) = Comparison::numbered(self.code[at].argument).and_then(Comparison::opposite) {
            self.replace(at, Op::CompareOp, opposite as u32);
            self.remove(at + 1..at + 2);
        }
    }

    /// Whether the list built at `at` is only the right side of `in` or `not in`.
    fn is_searched(&self, at: usize) -> bool {
        self.follows(at, 1, Op::CompareOp)
            && Comparison::numbered(self.code[at + 1].argument).is_some_and(Comparison::is_membership)
    }

    /// Replaces the instruction at `at`, and the `count` constants before it, by what `op` makes of those.
    fn fold(&mut self, at: usize, op: Op, count: usize) -> bool {
        if !self.is_straight(at - count, at) {
            return false;
        }
        let operands = self.code[at - count..at].iter().map(|load| self.consts[load.argument as usize].clone());
        let Some(result) = self.folder.fold(op, operands.collect()) else { return false };
        self.remove(at - count..at);
        self.load_new(at, result);
        true
    }

    /// `a, b = b, a` needs no tuple.
    fn swap_in_place(&mut self, at: usize) {
        let count = self.code[at].argument;
        if !self.follows(at, 1, Op::UnpackSequence) || self.code[at + 1].argument != count {
            return;
        }
        let (first, second) = match count {
            1 => (Op::Nop, Op::Nop),
            2 => (Op::RotTwo, Op::Nop),
            3 => (Op::RotThree, Op::RotTwo),
            _ => return,
        };
        self.replace(at, first, 0);
        self.replace(at + 1, second, 0);
    }

    /// CPython looks only one instruction further, or two if they return a value of their own.
    fn remove_after_return(&mut self, at: usize) {
        if self.follows(at, 2, Op::ReturnValue) && self.code[at + 1].op.operand() != Operand::None {
            self.remove(at + 1..at + 3);
        } else if self.follows(at, 1, Op::JumpForward) || self.follows(at, 1, Op::JumpAbsolute) {
            self.remove(at + 1..at + 2);
        }
    }

    /// Jump threading: a jump to a jump goes straight to where that one leads.
    fn shorten_jump(&mut self, at: usize) {
        while self.skip_repeated_test(at) {}
        let Instruction { op, argument, .. } = self.code[at];
        let target = self.code[argument as usize];
        let leads_back = target.argument as usize <= at;
        match (op, target.op.control()) {
            (Op::JumpForward | Op::JumpAbsolute, _) if target.op == Op::ReturnValue => self.replace(at, target.op, 0),
            (Op::JumpForward, Control::Jump) => self.replace(at, Op::JumpAbsolute, target.argument),
            (_, Control::Jump) if op.operand() == Operand::Absolute || !leads_back => {
                self.replace(at, op, target.argument);
            }
            _ => {}
        }
    }

    /// A jump that keeps its value, and leads to another test of that value, knows how that test ends.
    fn skip_repeated_test(&mut self, at: usize) -> bool {
        let Instruction { op: op @ (Op::JumpIfFalseOrPop | Op::JumpIfTrueOrPop), argument, .. } = self.code[at] else {
            return false;
        };
        let target = self.code[argument as usize];
        match (op.jumps_if(), target.op.jumps_if()) {
            (_, None) => return false,
            (first, second) if first == second => self.replace(at, target.op, target.argument),
            (Some(true), _) => self.replace(at, Op::PopJumpIfTrue, argument + 1),
            _ => self.replace(at, Op::PopJumpIfFalse, argument + 1),
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::{listing, value_listing};

    #[test]
    fn a_result_is_folded_again_only_as_a_first_operand() {
        assert_eq!(value_listing("1 * 2 + 3"), "5");
        assert_eq!(value_listing("1 + 2 * 3"), "1; 6; BINARY_ADD");
        assert_eq!(value_listing("(1, 2), 3"), "((1, 2), 3)");
        assert_eq!(value_listing("1, (2, 3)"), "1; (2, 3); BUILD_TUPLE");
    }

    #[test]
    fn nothing_is_folded_across_the_target_of_a_jump() {
        assert_eq!(value_listing("(1 if a else 2) + 3"), "a; POP_JUMP_IF_FALSE 4; 1; JUMP_FORWARD 5; 2; 3; BINARY_ADD");
    }

    #[test]
    fn a_list_becomes_a_tuple_only_to_be_searched() {
        assert_eq!(value_listing("a in [1, 2]"), "a; (1, 2); in");
        assert_eq!(value_listing("a == [1]"), "a; 1; BUILD_LIST; ==");
    }

    #[test]
    fn not_merges_with_a_jump_or_with_a_comparison_that_has_an_opposite() {
        assert_eq!(value_listing("a if not b else c"), "b; POP_JUMP_IF_TRUE 4; a; RETURN_VALUE; c");
        assert_eq!(value_listing("not a in b"), "a; b; not in");
        assert_eq!(value_listing("not a < b"), "a; b; <; UNARY_NOT");
    }

    #[test]
    fn a_jump_goes_past_a_test_whose_outcome_it_knows() {
        assert_eq!(value_listing("a and b or c"), "a; POP_JUMP_IF_FALSE 4; b; JUMP_IF_TRUE_OR_POP 5; c");
        assert_eq!(value_listing("(a and b) and c"), "a; JUMP_IF_FALSE_OR_POP 5; b; JUMP_IF_FALSE_OR_POP 5; c");
    }

    #[test]
    fn a_jump_to_the_end_of_a_loop_goes_to_its_head() {
        assert_eq!(
            listing("while a:\n  if b: c"),
            "SETUP_LOOP 10; a; POP_JUMP_IF_FALSE 9; b; POP_JUMP_IF_FALSE 1; c; POP_TOP; JUMP_ABSOLUTE 1; \
             JUMP_ABSOLUTE 1; POP_BLOCK; None; RETURN_VALUE"
        );
    }

    #[test]
    fn values_that_are_unpacked_at_once_are_rotated() {
        assert!(listing("a.x, a.y = b, c").starts_with("b; c; ROT_TWO; a; STORE_ATTR"));
        assert!(listing("a.x, a.y, a.z = b, c, d").starts_with("b; c; d; ROT_THREE; ROT_TWO; a; STORE_ATTR"));
    }

    #[test]
    fn a_step_of_255_lines_turns_the_pass_off() {
        let after = |lines: usize| listing(&format!("a{} return 1 + 2", "\n".repeat(lines)));
        assert_eq!(after(254), "a; POP_TOP; 3; RETURN_VALUE");
        assert_eq!(after(255), "a; POP_TOP; 1; 2; BINARY_ADD; RETURN_VALUE");
    }
}
