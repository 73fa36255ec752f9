//! The steps that machine code does not do itself: it calls a helper, or has the cached CPU's handler do them.

use bytecode::Op;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};
use vm::cpu::cached::micro_op::{MicroOp, Step};
use vm::cpu::cached::profile::Tags;
use vm::cpu::cached::{Detached, Uop};
use vm::cpu::layout::{self, VALUE_SIZE};
use vm::cpu::reentry;
use vm::prelude::*;

use super::Translator;
use super::benefit::CallOut;
use super::emit::address_of;
use super::state::*;
use crate::helpers::Helper;

/// Where the cached CPU begins a detached step, and where it stops after going on or after jumping.
pub struct Addresses {
    pub start: *const Uop,
    pub onward: *const Uop,
    pub jumped: *const Uop,
}

impl Translator<'_> {
    /// Puts a helper's result, which has one of those tags, in [`RESULT`]. Exits if the helper declines.
    pub fn call_helper(&mut self, helper: Helper, operands: &[SlotId], detail: usize, tags: Tags) {
        operands.iter().for_each(|&operand| _ = self.load(operand));
        self.note_call_out(CallOut::Helper);
        let values = self.scratch(operands.len() * VALUE_SIZE);
        operands
            .iter()
            .enumerate()
            .for_each(|(index, &operand)| self.write_value(operand, (values, index * VALUE_SIZE)));
        let [helper, count, detail] =
            [address_of(helper as *const ()), operands.len() as u64, detail as u64].map(|word| self.word(word));
        self.call_at(helper, &[values, count, detail], false);
        let tag = self.read(ir::types::I32, (values, layout::TAG));
        self.guard(IntCC::NotEqual, tag, Tag::Unbound as i64);
        self.read_value(RESULT, (values, 0), tags, Hold::Owned);
    }

    /// The same for a helper that may free objects.
    pub fn call_freeing_helper(&mut self, helper: Helper, operands: &[SlotId], detail: usize, tags: Tags) {
        operands.iter().for_each(|&operand| _ = self.load(operand));
        self.secure_fleeting();
        self.call_helper(helper, operands, detail, tags);
        self.state.may_have_freed = true;
    }

    /// Writes out all that Python code could see.
    pub fn flush(&mut self) {
        self.push_frames(self.bodies.len() - 1);
        (FIRST_REGISTER..self.state.slots.len()).for_each(|slot| self.store(slot));
        self.pay_all();
    }

    /// Python code may have run since the last flush.
    pub fn forget_heap(&mut self) {
        for slot in self.state.slots.iter_mut().filter(|slot| slot.form != Form::Dead) {
            slot.shape = None;
            if slot.constant_bits().is_none() || slot.tags.only().is_none() {
                slot.form = Form::InMemory;
            }
        }
        (self.state.may_have_freed, self.state.may_have_run, self.exit) = (true, true, None);
    }

    pub fn detach(&mut self, step: &Step) -> Addresses {
        let detached = Detached::new(&self.body().code, step);
        let addresses = Addresses { start: detached.start(), onward: detached.end(false), jumped: detached.end(true) };
        self.kept.detached.push(detached);
        addresses
    }

    /// Leaves the machine code unless the cached CPU has stopped where it was expected to.
    pub fn expect_stop(&mut self, found: ir::Value, expected: *const Uop) {
        let is_expected = self.test(IntCC::Equal, found, address_of(expected) as i64);
        let elsewhere = self.new_cold_block();
        self.continue_if(is_expected, true, elsewhere);
        let here = self.block();
        self.switch_to(elsewhere);
        let next = self.ins().band_imm_s(found, !(reentry::IN_OTHER_FRAME as i64));
        self.ins().return_(&[next]);
        self.switch_to(here);
    }

    pub fn execute_detached(&mut self) {
        let (step, reading) = (self.site.step, self.body().reading);
        let link = step.op.target().map(|_| reading.assume_taken(&self.site));
        if let Some(None) = link {
            return self.hand_over();
        }
        self.flush();
        self.note_call_out(CallOut::Detached);
        let addresses = self.detach(&step);
        let start = self.word(address_of(addresses.start));
        let stop = self.call(reentry::execute_detached as *const (), &[start]);
        self.forget_heap();
        self.forget_appended(step.op);
        self.consumed().into_iter().for_each(|slot| self.put(slot, Slot::DEAD));
        if let Some(link) = link.flatten() {
            let has_jumped = self.test(IntCC::Equal, stop, address_of(addresses.jumped) as i64);
            let taken = self.new_block();
            self.continue_if(has_jumped, false, taken);
            let onward = Path { block: self.block(), state: self.state.clone() };
            self.switch_to(taken);
            if let MicroOp::NextItem { iterator, .. } = step.op {
                self.put(self.slot_of(iterator), Slot::DEAD);
            }
            self.follow(link);
            self.resume(onward);
        }
        self.expect_stop(stop, addresses.onward);
        self.note_results(step);
    }

    /// Adding to a string in place empties the variable that the sum is about to be stored in.
    fn forget_appended(&mut self, op: MicroOp) {
        let MicroOp::Binary { operator: BinaryOp::Add, to, .. } = op else { return };
        let variables = self.body().base..self.body().stack_slot(0);
        for slot in variables.clone().filter(|_| self.slot_of(to) >= variables.end).collect::<Vec<_>>() {
            if self.tags(slot).intersection(STRINGS) != Tags::NONE {
                self.put_in_memory(slot, self.tags(slot).with(Tag::None));
            }
        }
    }

    fn note_results(&mut self, step: Step) {
        use MicroOp::*;
        let base = self.body().base;
        let stack = self.body().stack_slot(0);
        let written = match step.op {
            LoadMethod { to: first, .. } | EnterWith { manager: first, .. } => self.row(first, 2),
            Unpack { to, count, .. } => self.unpacking_targets(to, count),
            WithCleanup { depth, .. } | EndFinally { depth } => (stack..self.body().stack_slot(depth + 3)).collect(),
            OnStack { op: Op::ExecStmt | Op::ImportStar, .. } => (base..stack).collect(),
            _ => Vec::new(),
        };
        written.into_iter().for_each(|slot| self.put_in_memory(slot, Tags::ALL));
        let tags = match step.op {
            BuildList { .. } => Tags::of(Tag::List),
            BuildTuple { .. } => Tags::of(Tag::Tuple),
            Not { .. } => Tags::of(Tag::Bool),
            _ => BOUND,
        };
        if let Some(register) = step.op.result() {
            self.put_in_memory(self.slot_of(register), tags);
        }
    }
}
