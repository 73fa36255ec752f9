//! Decodes jumps, branches and blocks.

use super::stack::Item;
use super::{Decoder, Fault};
use crate::cpu::blocks::{Block, BlockKind, Blocks};
use crate::cpu::cache::Place;
use crate::cpu::execute::{compare, exit, iterate, jump, unwind};
use crate::cpu::step;
use crate::cpu::uop::{Handler, STRIDE, consumes};
use bytecode::limits::MAX_BLOCK_DEPTH;
use bytecode::{Instruction, Op};

impl Decoder<'_> {
    pub(super) fn set_blocks(&mut self, blocks: Blocks) {
        (self.blocks, self.handlers) = (blocks, blocks);
        self.highest_level = self.decoded.blocks.walk(blocks).map(|block| block.level).max().unwrap_or(0);
    }

    fn check_target(&self, target: u32) -> Result<u32, Fault> {
        let length = self.code.bytecode.len();
        let outside = || format!("it jumps to offset {target}, outside the code's {length} bytes");
        if self.is_inside(target) { Ok(target) } else { Err(outside()) }
    }

    fn stub_to(&mut self, place: Place) -> super::Uop {
        let handler: Handler = if self.is_stepping { step::step } else { jump::link };
        match self.check_target(place.offset) {
            Ok(_) => self.stub(place, handler),
            Err(fault) => self.trap(&fault),
        }
    }

    pub(super) fn jump(&mut self, target: u32) -> Result<(), Fault> {
        self.next = Some(self.check_target(target)?);
        self.mark_label(self.place(target));
        Ok(())
    }

    /// Makes the last micro-operation a branch. The stack is settled.
    pub(super) fn branch_to(&mut self, target: u32) {
        let stub = self.stub_to(self.place(target));
        self.stubs.push((self.uops.len() - 1, stub));
    }

    /// If the next instruction pops a value to branch on it, takes that over, and gives its truth and target.
    pub(super) fn absorb_branch(&mut self) -> Option<(bool, u32)> {
        let branch = self.absorbable()?;
        matches!(branch.op, Op::PopJumpIfFalse | Op::PopJumpIfTrue).then(|| {
            self.next = Some(branch.next as u32);
            self.cost += 1;
            (branch.op == Op::PopJumpIfTrue, branch.argument)
        })
    }

    pub(super) fn pop_jump_if(&mut self, truth: bool, target: u32) {
        self.settle(1);
        let [condition] = self.pop([false]);
        self.emit_on(|_| compare::truth_branch(truth), condition, Item::Borrowed(0));
        self.branch_to(target);
    }

    pub(super) fn jump_or_pop(&mut self, truth: bool, target: u32) {
        self.settle(0);
        self.emit(compare::truth_branch(truth), 0, self.top() - STRIDE, 0);
        self.branch_to(target);
        self.discard();
    }

    /// The micro-operation skips the one after it, which leaves the loop.
    pub(super) fn for_iter(&mut self, target: u32) {
        self.settle(0);
        if !self.is_stepping {
            self.cost -= 1;
            self.mark_label(self.place(self.offset));
            self.arrive(self.offset);
            self.cost += 1;
        }
        let exit = self.stub_to(Place { depth: self.depth() - 1, ..self.place(target) });
        let variable = self.absorb_store();
        self.emit(iterate::for_iter, variable.unwrap_or(self.top()), self.top() - STRIDE, 0).consumes =
            consumes::ITERATOR;
        self.uops.push(exit);
        self.push_results(variable.is_none().into());
    }

    pub(super) fn open_block(&mut self, kind: BlockKind, instruction: Instruction) -> Result<(), Fault> {
        self.settle(0);
        self.producer = None;
        let target = instruction.target().unwrap_or_default() as u32;
        let block = Block { kind, target, level: self.depth(), outer: self.blocks };
        let blocks =
            self.decoded.blocks.open(block).ok_or_else(|| format!("more than {MAX_BLOCK_DEPTH} blocks are open"))?;
        self.set_blocks(blocks);
        self.note_depth(block.level + 3);
        if kind == BlockKind::Loop {
            self.mark_label(self.place(instruction.next as u32));
        }
        Ok(())
    }

    pub(super) fn close_block(&mut self) -> Result<(), Fault> {
        let block = self.decoded.blocks.innermost(self.blocks).ok_or("block stack underflow: no block is open")?;
        self.cut(block.level);
        self.set_blocks(block.outer);
        Ok(())
    }

    /// `break`, or `continue` at a target. It is a plain jump unless a `finally` lies on the way.
    pub(super) fn leave_loop(&mut self, continue_at: Option<u32>) -> Result<(), Fault> {
        loop {
            let block = self.decoded.blocks.innermost(self.blocks).ok_or("no loop block is open")?;
            match (block.kind, continue_at) {
                (BlockKind::Loop, Some(target)) => return self.jump(target),
                (BlockKind::Loop, None) => return self.close_block().and_then(|()| self.jump(block.target)),
                (BlockKind::Except, _) => self.close_block()?,
                _ => break,
            }
        }
        match continue_at {
            Some(target) => self.end_with(unwind::continue_loop, target),
            None => self.end_with(unwind::break_loop, 0),
        }
        Ok(())
    }

    /// Emits a micro-operation after which control does not go on. It gets the stack's depth.
    pub(super) fn end_with(&mut self, handler: Handler, argument: u32) {
        self.emit_on_stack(handler, argument);
        self.next = None;
    }

    pub(super) fn emit_on_stack(&mut self, handler: Handler, argument: u32) {
        self.settle(0);
        self.emit(handler, self.top(), self.depth(), argument);
    }

    fn is_in_finally(&self) -> bool {
        self.decoded.blocks.walk(self.blocks).any(|block| block.always_runs())
    }

    pub(super) fn return_value(&mut self) {
        if self.is_in_finally() {
            return self.end_with(unwind::return_through_finally, 0);
        }
        let [result] = self.pop_for_result([true]);
        let live = self.top() / STRIDE + 1;
        // A variable is about to be dropped, so its value can be moved out.
        let result = if let Item::Borrowed(register) = result { Item::Owned(register) } else { result };
        self.emit_on(exit::return_handler, result, Item::Borrowed(live));
        self.next = None;
    }

    pub(super) fn yield_value(&mut self) {
        self.settle(1);
        let [item] = self.pop_for_result([false]);
        let has_handlers = self.decoded.blocks.walk(self.blocks).any(|block| block.kind != BlockKind::Loop);
        let live = self.top() / STRIDE;
        let uop = self.emit_on(|_| exit::yield_value, item, Item::Borrowed(live));
        uop.variant.set(has_handlers.into());
        self.produce_discardable();
        self.cost = 0;
    }
}
