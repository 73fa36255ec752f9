//! Decodes jumps, branches and blocks.

use bytecode::Op;

use super::{Blocks, Decoder, Fault};
use crate::cpu::blocks::{Block, BlockKind, Departure};
use crate::cpu::cached::micro_op::{MicroOp, Operand, Place};

impl Decoder<'_> {
    pub(super) fn set_blocks(&mut self, blocks: Blocks) {
        self.blocks = blocks;
        self.highest_level = self.open_blocks().map(|block| block.level).max().unwrap_or(0);
    }

    fn open_blocks(&self) -> impl Iterator<Item = Block> {
        self.decoded.blocks.walk(self.blocks)
    }

    /// Decoding simply goes on at the target.
    pub(super) fn jump(&mut self, target: u32) -> Result<(), Fault> {
        if !self.outline.is_inside(target) {
            return Err(Fault::JumpOutside { target, length: self.outline.bytecode.len() as u32 });
        }
        self.next = Some(target);
        self.target(self.place(target));
        Ok(())
    }

    /// If the next instruction pops a value to branch on it, takes that over, and gives its truth and target.
    pub(super) fn absorb_branch(&mut self) -> Option<(bool, u32)> {
        let branch = self.absorbable()?;
        if let Some((pop, when, target)) = self.popping_on_both_sides(branch) {
            self.absorb(branch);
            self.absorb(pop);
            return Some((when, target));
        } else if !matches!(branch.op, Op::PopJumpIfFalse | Op::PopJumpIfTrue) {
            return None;
        }
        self.absorb(branch);
        Some((branch.op == Op::PopJumpIfTrue, branch.argument))
    }

    pub(super) fn pop_jump_if(&mut self, when: bool, offset: u32) {
        self.settle(1);
        let [condition] = self.pop([false]);
        let target = self.target(self.place(offset));
        self.emit(MicroOp::BranchOnTruth { condition, when, target });
    }

    pub(super) fn jump_or_pop(&mut self, when: bool, offset: u32) {
        self.jump_if(when, offset);
        self.discard();
    }

    /// Leaves the condition on the stack.
    pub(super) fn jump_if(&mut self, when: bool, offset: u32) {
        self.settle(0);
        let condition = Operand::Borrowed(self.home(self.depth() - 1));
        let target = self.target(self.place(offset));
        self.emit(MicroOp::BranchOnTruth { condition, when, target });
    }

    pub(super) fn for_iter(&mut self, offset: u32) {
        self.settle(0);
        // The loop will come back here, before this instruction is paid for.
        self.cost -= 1;
        self.target(self.place(self.origin.offset));
        self.arrive(self.origin.offset);
        self.cost += 1;
        let exit = self.target(Place { depth: self.depth() - 1, ..self.place(offset) });
        let iterator = self.home(self.depth() - 1);
        let variable = self.absorb_store();
        self.emit(MicroOp::NextItem { to: variable.unwrap_or(self.top()), iterator, exit });
        self.push_results(variable.is_none().into());
    }

    pub(super) fn open_block(&mut self, kind: BlockKind, target: u32) -> Result<(), Fault> {
        self.settle(0);
        self.can_redirect = false;
        let block = Block { kind, target, level: self.depth() };
        let blocks = self.decoded.blocks.open(self.blocks, block).ok_or(Fault::TooManyBlocks)?;
        self.set_blocks(blocks);
        self.note_depth(block.level + 3);
        if let (BlockKind::Loop, Some(head)) = (kind, self.next) {
            self.target(self.place(head));
        }
        Ok(())
    }

    pub(super) fn close_block(&mut self) -> Result<(), Fault> {
        let (block, outer) = self.decoded.blocks.split(self.blocks).ok_or(Fault::NoBlock)?;
        self.cut(block.level);
        self.set_blocks(outer);
        Ok(())
    }

    /// `break`, or `continue` at an offset. It is a plain jump unless a `finally` lies on the way.
    pub(super) fn leave_loop(&mut self, continue_at: Option<u32>) -> Result<(), Fault> {
        let departure = continue_at.map_or(Departure::Break, Departure::Continue);
        match departure.land(self.open_blocks(), self.depth()) {
            Ok(landing) if landing.pushed.is_empty() && self.outline.is_inside(landing.offset) => {
                self.cut(landing.level);
                self.set_blocks(self.decoded.blocks.close(self.blocks, landing.closed));
                return self.jump(landing.offset);
            }
            _ => self.end_with(|depth| match continue_at {
                Some(offset) => MicroOp::Continue { depth, offset },
                None => MicroOp::Break { depth },
            }),
        }
        Ok(())
    }

    /// Emits a micro-operation that gets the whole stack in its registers, and the depth of that.
    pub(super) fn emit_on_stack(&mut self, op: impl FnOnce(u32) -> MicroOp) {
        self.settle(0);
        self.emit(op(self.depth()));
    }

    /// The same for one after which control does not go on.
    pub(super) fn end_with(&mut self, op: impl FnOnce(u32) -> MicroOp) {
        self.emit_on_stack(op);
        self.next = None;
    }

    pub(super) fn return_value(&mut self) {
        if self.open_blocks().any(|block| block.always_runs()) {
            return self.end_with(|depth| MicroOp::ReturnThroughFinally { depth });
        }
        let [value] = self.pop_for_result([true]);
        self.emit(MicroOp::Return { value, live: self.top().0 + 1 });
        self.next = None;
    }

    /// Before 2.5 it has no result.
    pub(super) fn yield_value(&mut self, has_result: bool) {
        self.settle(1);
        let [value] = self.pop_for_result([false]);
        let has_handlers = self.open_blocks().any(|block| block.has_handler());
        let live = self.top().0;
        let with_result = |to| MicroOp::Yield { to, value, live, has_handlers };
        if has_result {
            self.produce(|to| with_result(Some(to)))
        } else {
            self.emit(with_result(None))
        }
        self.cost = 0;
    }
}
