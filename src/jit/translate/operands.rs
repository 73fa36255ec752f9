//! The operands of the present step, and where its result goes.

use vm::cpu::cached::micro_op::{MicroOp, Operand, Register};
use vm::cpu::cached::profile::Tags;
use vm::prelude::*;

use super::Translator;
use super::state::*;

impl Translator<'_> {
    pub fn release_temporaries(&mut self) {
        TEMPORARIES.for_each(|slot| self.release(slot));
    }

    pub fn operand_slots(&mut self, op: MicroOp) -> [SlotId; 3] {
        self.release_temporaries();
        std::array::from_fn(|index| match op.operands()[index] {
            Some(Operand::Owned(register) | Operand::Borrowed(register)) => {
                let slot = self.slot_of(register);
                if self.slot(slot).form == Form::Dead {
                    self.put_in_memory(slot, Tags::ALL);
                }
                self.note_use(slot, self.seen(index));
                slot
            }
            Some(Operand::Constant(constant)) => {
                let constant = self.body().code.consts[constant as usize].clone();
                self.put_constant(CONSTANT_OPERANDS + index, &constant);
                CONSTANT_OPERANDS + index
            }
            None => CONSTANT_OPERANDS + index,
        })
    }

    /// The tags that the present step has seen in an operand.
    pub fn seen(&self, operand: usize) -> Tags {
        self.site.operands[operand].tags.get()
    }

    /// The first slot above all that the present step may have on the stack.
    pub fn end_of_stack(&self) -> SlotId {
        self.body().stack_slot(self.site.step.origin.ceiling + 2)
    }

    pub fn row(&self, first: Register, count: u32) -> Vec<SlotId> {
        (0..count).map(|index| self.slot_of(first.plus(index))).collect()
    }

    /// The slots that the present step uses up.
    pub fn consumed(&self) -> Vec<SlotId> {
        use MicroOp::*;
        match self.site.step.op {
            BuildTuple { first, count, .. } | BuildList { first, count, .. } | OnStack { first, count, .. } => {
                self.row(first, count)
            }
            Call(call) => self.row(call.callee, call.width()),
            op => {
                let owned = |operand| {
                    if let Some(Operand::Owned(register)) = operand { Some(self.slot_of(register)) } else { None }
                };
                op.operands().into_iter().filter_map(owned).collect()
            }
        }
    }

    /// Moves an operand to a dead slot if the present step uses it up, and otherwise copies it.
    pub fn claim(&mut self, operand: SlotId, to: SlotId) {
        if self.consumed().contains(&operand) { self.transfer(operand, to) } else { self.copy(operand, to) }
    }

    pub fn release_operands(&mut self) {
        self.consumed().into_iter().for_each(|slot| self.release(slot));
    }

    /// Moves [`RESULT`] to where the present step puts it.
    pub fn deliver(&mut self) {
        match self.site.step.op.result() {
            Some(register) => self.assign(self.slot_of(register), RESULT),
            None => self.release(RESULT),
        }
    }

    pub fn assign(&mut self, to: SlotId, from: SlotId) {
        self.release(to);
        self.transfer(from, to);
    }

    /// Ends a step whose result is in [`RESULT`].
    pub fn finish(&mut self) -> Option<()> {
        (RESULT + 1..TEMPORARIES.end).for_each(|slot| self.release(slot));
        self.release_operands();
        self.deliver();
        Some(())
    }

    /// The same for a result that was only read, and so can still be held to the tag that the profile has seen.
    pub fn finish_read(&mut self) -> Option<()> {
        let likely = self.likely(RESULT, self.site.result.get().without(Tag::Unbound)).without(Tag::Unbound);
        self.guard_tags(RESULT, if likely.only().is_some() { likely } else { BOUND })?;
        self.finish()
    }
}
