//! CPython 2.7's peephole optimisations. What is removed becomes a `NOP`, so that indexes stay valid.

use super::fold::Folder;
use super::instruction::Instruction;
use super::token::Comparison;
use bytecode::{Control, Object, Op, Operand};

/// CPython leaves longer code alone, lest a jump outgrow its argument.
pub const MAX_OPTIMIZED_SIZE: usize = 32_700;

/// CPython also leaves code alone if its line table has a longer step than this, in bytes or in lines.
pub const MAX_OPTIMIZED_STEP: usize = 254;

/// Whether CPython would optimise this code. It does not if some step in the line table fills a byte.
pub fn applies(instructions: &[Instruction], first_line: u32) -> bool {
    let (mut offset, mut last_offset, mut last_line) = (0, 0, first_line);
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
pub fn optimize(code: &mut [Instruction], consts: &mut Vec<Object>, none_name: Option<u32>, folder: &mut Folder) {
    let mut is_target = vec![false; code.len()];
    code.iter().filter_map(|instruction| instruction.target()).for_each(|target| is_target[target] = true);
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
    folder: &'a mut Folder,
}

impl Peephole<'_> {
    /// `constants` counts the loads of constants right before `at`. Returns that count for the next instruction.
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
                let may_be_tuple = op == Op::BuildTuple || self.is_searched(at);
                if may_be_tuple && self.fold(at, argument as usize, constants) {
                    return 1;
                }
                self.swap_in_place(at);
            }
            Op::UnaryNegative | Op::UnaryInvert | Op::UnaryConvert => return self.fold(at, 1, constants).into(),
            _ if Folder::folds_binary(op) => return self.fold(at, 2, constants).into(),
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
        range.for_each(|at| self.replace(at, Op::Nop, 0));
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
        let comparison = self.code[at].argument;
        if (Comparison::In as u32..=Comparison::IsNot as u32).contains(&comparison) {
            self.code[at].argument ^= 1;
            self.remove(at + 1..at + 2);
        }
    }

    /// Whether the list built at `at` is only the right side of `in` or `not in`.
    fn is_searched(&self, at: usize) -> bool {
        self.follows(at, 1, Op::CompareOp)
            && [Comparison::In as u32, Comparison::NotIn as u32].contains(&self.code[at + 1].argument)
    }

    /// Replaces an operation on `count` constants by its result.
    fn fold(&mut self, at: usize, count: usize, constants: usize) -> bool {
        if count > constants || !self.is_straight(at - count, at) {
            return false;
        }
        let operands = self.code[at - count..at].iter().map(|load| self.consts[load.argument as usize].clone());
        let Some(result) = self.folder.fold(self.code[at].op, operands.collect()) else { return false };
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

    fn remove_after_return(&mut self, at: usize) {
        if self.follows(at, 2, Op::ReturnValue) && self.code[at + 1].op.operand() != Operand::None {
            self.remove(at + 1..at + 3);
        } else if self.follows(at, 1, Op::JumpForward) || self.follows(at, 1, Op::JumpAbsolute) {
            self.remove(at + 1..at + 2);
        }
    }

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
        match (jumps_if(op), jumps_if(target.op)) {
            (_, None) => return false,
            (first, second) if first == second => self.replace(at, target.op, target.argument),
            (Some(true), _) => self.replace(at, Op::PopJumpIfTrue, argument + 1),
            _ => self.replace(at, Op::PopJumpIfFalse, argument + 1),
        }
        true
    }
}

/// The truth on which a conditional jump is taken.
fn jumps_if(op: Op) -> Option<bool> {
    match op {
        Op::PopJumpIfTrue | Op::JumpIfTrueOrPop => Some(true),
        Op::PopJumpIfFalse | Op::JumpIfFalseOrPop => Some(false),
        _ => None,
    }
}
