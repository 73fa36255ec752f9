//! Running a callee, inlined or not, and returning from one. An inlined call gets its frame only when that is needed.

use std::rc::Rc;

use bytecode::Flags;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use vm::cpu::cached::Uop;
use vm::cpu::cached::micro_op::{Call, MicroOp, Register, Step};
use vm::cpu::frame::Layout;
use vm::cpu::{layout, reentry, tiering};
use vm::prelude::*;

use super::Translator;
use super::benefit::CallOut;
use super::body::Body;
use super::calls::Callee;
use super::emit::{Address, address_of};
use super::graph::Graph;
use super::state::*;
use crate::exit::Recipient;

impl Translator<'_> {
    fn frame_field(&self, depth: usize, field: usize) -> Address {
        (self.frame, depth * Layout::SIZE + field)
    }

    /// Makes the frame at that depth the innermost, where the one at `old` has been.
    fn change_frame(&mut self, old: usize, depth: usize) {
        let root = self.frame;
        let current = self.at(Layout::current());
        let depth_left = self.at(layout::counters().depth_left);
        let frame = self.ins().iadd_imm_s(root, (depth * Layout::SIZE) as i64);
        self.write(frame, current);
        self.add_to(I64, depth_left, self.levels(old) as i64 - self.levels(depth) as i64);
    }

    /// How many levels of recursion the calls down to that depth count as. One that is not inlined counts as one.
    fn levels(&self, depth: usize) -> usize {
        (1..=depth).map(|depth| self.bodies.get(depth).map_or(1, |body| body.recipient.levels())).sum()
    }

    fn write_frame(
        &mut self,
        depth: usize,
        call: *const Uop,
        (code, globals): (&Code, &Dict),
        base: SlotId,
        recipient: Recipient,
    ) {
        let (registers, offset) = self.register_address(base);
        let has_instance = recipient == Recipient::Constructor;
        let registers = self.ins().iadd_imm_s(registers, offset as i64);
        self.write(registers, self.frame_field(depth, Layout::REGISTERS));
        self.write_word(address_of(call), self.frame_field(depth - 1, Layout::PC));
        let exit = match recipient {
            Recipient::Caller => Layout::EXIT_TO_CALLER,
            Recipient::Special(sequel) => {
                self.write_word(sequel as u64, self.frame_field(depth, Layout::EXIT_OBJECT));
                Layout::EXIT_TO_SPECIAL
            }
            Recipient::Constructor => Layout::EXIT_TO_CONSTRUCTOR,
            Recipient::Loop { generator } => {
                let generator = self.bits_of(FIRST_REGISTER + generator);
                let payload = self.ins().iadd_imm_s(generator, layout::PAYLOAD as i64);
                self.write(payload, self.frame_field(depth, Layout::EXIT_OBJECT));
                Layout::EXIT_TO_LOOP
            }
        };
        let code = layout::parts(&code.to_value()).1;
        let words = [
            (Layout::PC, 0),
            (Layout::GLOBALS, address_of(globals)),
            (Layout::CODE, code),
            (Layout::EXIT, exit as u64),
            (Layout::EXTRAS, 0),
        ];
        words.into_iter().for_each(|(field, word)| self.write_word(word, self.frame_field(depth, field)));
        let owned = [(function_slot(depth), Layout::FUNCTION), (constructed_slot(depth), Layout::EXIT_OBJECT)];
        for (slot, field) in owned.into_iter().take(1 + usize::from(has_instance)) {
            self.own(slot);
            let object = self.bits_of(slot);
            self.write(object, self.frame_field(depth, field));
            self.disown(slot);
        }
    }

    /// Gives frames to the inlined calls down to that depth.
    pub fn push_frames(&mut self, depth: usize) {
        let pushed = self.state.pushed;
        for depth in pushed + 1..=depth {
            let Body { call, code, globals, base, recipient, .. } = &self.bodies[depth];
            let call = call.uop_past_probe();
            let code = code.clone();
            let globals = globals.clone();
            let base = *base;
            let recipient = *recipient;
            self.write_frame(depth, call, (&code, &globals), base, recipient);
        }
        if depth > pushed {
            self.change_frame(pushed, depth);
            (self.state.pushed, self.exit) = (depth, None);
        }
    }

    /// Has the unit's entry check that the present step can recurse as deep as any call counts.
    pub fn reserve_level(&mut self) {
        self.most_frames = self.most_frames.max(self.levels(self.bodies.len()) + 1);
    }

    /// Has the unit's entry check that there is room for a callee's frame, and keeps what that refers to.
    pub fn note_callee(&mut self, code: &Code, globals: &Dict, base: SlotId) {
        self.keep(&code.to_value());
        globals.assume_layout(&self.unit.assumptions);
        self.reserve_level();
        self.most_registers = self.most_registers.max(base - FIRST_REGISTER + code.cache.register_limit() as usize);
    }

    /// The callee's variables are in the slots from `base` on, and its function in the slot for the next depth.
    pub fn run_callee(&mut self, callee: &Callee, graph: Option<Rc<Graph>>, base: SlotId) {
        let code = callee.example.code();
        let globals = &callee.example.globals;
        self.note_callee(&code, globals, base);
        let Some(graph) = graph else {
            self.call_separately(&code, globals, base);
            return self.deliver();
        };
        if callee.recipient.levels() > 1 {
            // Going a level deeper costs as much as on the other CPUs.
            let work_left = self.at(layout::counters().work_left);
            self.add_to(I64, work_left, -1);
        }
        let body = self.inline(self.callee_body(graph, self.callee_reading(), globals, base, callee.recipient));
        if let Some(path) = self.merge(body.returned) {
            self.resume(path);
            if let Recipient::Special(sequel) = callee.recipient { self.finish_special(sequel) } else { self.deliver() }
        }
    }

    /// Pushes a frame, and calls whatever code the callee has by then.
    fn call_separately(&mut self, code: &Code, globals: &Dict, base: SlotId) {
        // Should the cached CPU end the call, it puts the result where machine code does.
        let first = Register((base - self.body().base) as u32);
        let op = MicroOp::Call(Call {
            to: Some(first),
            callee: first,
            is_method: false,
            positional: 0,
            keywords: 0,
            has_sequence: false,
            has_mapping: false,
            feeds_loop: false,
        });
        self.note_call_out(CallOut::Call);
        let call = self.detach(&Step { op, ..self.site.step });
        let depth = self.bodies.len();
        self.push_frames(depth - 1);
        self.write_frame(depth, call.start, (code, globals), base, Recipient::Caller);
        self.flush();
        self.change_frame(depth - 1, depth);
        let start = self.at(code.cache.native_start());
        let (registers, offset) = self.register_address(base);
        let start = self.read(I64, start);
        let registers = self.ins().iadd_imm_s(registers, offset as i64);
        let stop = self.call_at(start, &[registers], true).expect("it has a result");
        self.state.slots.truncate(base);
        self.forget_heap();

        let has_returned = self.test(IntCC::Equal, stop, address_of(tiering::RETURNED) as i64);
        let unfinished = self.new_cold_block();
        let done = self.new_block();
        self.continue_if(has_returned, true, unfinished);
        let function = self.read(I64, self.frame_field(depth, Layout::FUNCTION));
        self.change_frame(depth, depth - 1);
        self.drop_count(function);
        self.go_to(done, &[]);

        self.switch_to(unfinished);
        let root = self.frame;
        let caller = self.ins().iadd_imm_s(root, ((depth - 1) * Layout::SIZE) as i64);
        let stop = self.call(reentry::run_callees as *const (), &[stop, caller]);
        self.expect_stop(stop, call.onward);
        self.go_to(done, &[]);
        self.switch_to(done);
        self.put_in_memory(base, BOUND);
        self.transfer(base, RESULT);
    }

    pub fn leave_body(&mut self, value: SlotId) {
        let depth = self.bodies.len() - 1;
        let Body { code, base, recipient, .. } = self.body();
        let (base, recipient) = (*base, *recipient);
        let is_plain = code.has(Flags::NEWLOCALS) && !code.has(Flags::GENERATOR) && self.site.failures.get() == 0;
        let accepted = match recipient {
            Recipient::Loop { generator } => return self.finish_generator(generator),
            _ if !is_plain => None,
            Recipient::Caller => Some(()),
            Recipient::Special(sequel) => self.guard_answer(value, sequel),
            Recipient::Constructor => self.guard_tag(value, Tag::None),
        };
        if accepted.is_none() {
            return self.hand_over();
        }
        self.guard_no_extras();
        self.owe(self.site.step.cost);
        self.copy(value, RESULT);
        self.drop_frame();
        if depth == 0 {
            self.give_away(RESULT, self.register_address(base));
            self.pay_all();
            let returned = self.word(address_of(tiering::RETURNED));
            self.ins().return_(&[returned]);
            self.is_open = false;
            return;
        }
        self.release(function_slot(depth));
        if recipient == Recipient::Constructor {
            self.assign(RESULT, constructed_slot(depth));
        }
        let path = self.end_path();
        self.body_mut().returned.push(path);
    }

    /// Exits if the innermost body has a frame, and that has something to do as it is left.
    pub fn guard_no_extras(&mut self) {
        let depth = self.bodies.len() - 1;
        if self.state.pushed == depth {
            let extras = self.read(I64, self.frame_field(depth, Layout::EXTRAS));
            self.guard_is(extras, false);
        }
    }

    /// Releases the innermost body's registers, and pops its frame if it is an inlined one.
    pub fn drop_frame(&mut self) {
        let (depth, base) = (self.bodies.len() - 1, self.body().base);
        (base..self.state.slots.len()).chain(RESULT + 1..TEMPORARIES.end).for_each(|slot| self.release(slot));
        self.state.slots.truncate(base);
        if depth != 0 && self.state.pushed == depth {
            self.pop_frame(depth, self.body().recipient);
        }
    }

    /// Takes back what the frame owns.
    fn pop_frame(&mut self, depth: usize, recipient: Recipient) {
        let owned = [
            (function_slot(depth), Tag::Function, Layout::FUNCTION),
            (constructed_slot(depth), Tag::Instance, Layout::EXIT_OBJECT),
        ];
        for (slot, tag, field) in owned.into_iter().take(1 + usize::from(recipient == Recipient::Constructor)) {
            let object: ir::Value = self.read(I64, self.frame_field(depth, field));
            self.put_bits(slot, tag, Bits::Word(object), Hold::Owned);
        }
        self.change_frame(depth, depth - 1);
        self.state.pushed = depth - 1;
    }
}
