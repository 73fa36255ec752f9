//! Decodes the instructions that were different before 2.7.

use bytecode::{Effect, Instruction, Op, Version};

use super::Decoder;
use crate::cpu::cached::micro_op::{MicroOp, Operand};

/// Whether it is a `MAKE_CLOSURE` from before 2.5, which takes as many cells from the stack as its code object needs.
pub(super) fn has_loose_cells(instruction: Instruction) -> bool {
    instruction.op == Op::MakeClosure && instruction.version < Version::V2_5
}

impl Decoder<'_> {
    /// What the instruction does to the stack here.
    pub(super) fn effect_of(&self, instruction: Instruction) -> Effect {
        let mut effect = instruction.effect();
        // An underflow that shows without the cells is reported without them, as on the plain CPU.
        if has_loose_cells(instruction) && effect.pops <= self.depth().into() {
            effect.pops += u64::from(self.constant_on_top(instruction).map_or(0, self.outline.cell_count));
        }
        effect
    }

    /// Once the stack has been settled this is a guess, which the handler checks.
    fn constant_on_top(&self, instruction: Instruction) -> Option<u32> {
        if let Some(&Operand::Constant(index)) = self.unsettled.last() {
            return Some(index);
        }
        let previous = self.fetch(instruction.offset.checked_sub(Instruction::SIZE_WITH_ARGUMENT)? as u32).ok()?;
        (previous.op == Op::LoadConst).then_some(previous.argument)
    }

    /// An `if` or a `while` of those versions leaves its condition for a `POP_TOP` on either side. That makes one branch
    /// which pops it. Gives the `POP_TOP` that follows, the truth on which to jump, and the offset past the other one.
    pub(super) fn popping_on_both_sides(&self, branch: Instruction) -> Option<(Instruction, bool, u32)> {
        if !matches!(branch.op, Op::JumpIfFalse | Op::JumpIfTrue) {
            return None;
        }
        let pop_at = |offset: usize| {
            self.fetch(offset as u32).ok().filter(|pop| pop.op == Op::PopTop && self.outline.is_inside(pop.next as u32))
        };
        Some((pop_at(branch.next)?, branch.op == Op::JumpIfTrue, pop_at(branch.target()?)?.next as u32))
    }

    /// `JUMP_IF_FALSE` and `JUMP_IF_TRUE`.
    pub(super) fn jump_and_keep(&mut self, branch: Instruction) {
        match self.popping_on_both_sides(branch) {
            Some((pop, when, target)) => {
                self.absorb(pop);
                self.pop_jump_if(when, target);
            }
            None => self.jump_if(branch.op == Op::JumpIfTrue, branch.target().unwrap_or_default() as u32),
        }
    }

    /// The `LIST_APPEND` without an argument.
    pub(super) fn append_and_pop_list(&mut self) {
        let operand = self.expose(2)[0];
        let list = match operand {
            Operand::Borrowed(variable) if variable.0 < self.outline.variables => variable,
            _ => {
                self.settle(1);
                self.home(self.depth() - 2)
            }
        };
        self.consume(|item| MicroOp::Append { list, item });
        self.discard();
    }
}
