//! Running a callee, inlined or not, and returning from one. An inlined call gets its frame only when that is needed.

use std::rc::Rc;

use bytecode::Flags;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder};
use vm::cpu::cached::Uop;
use vm::cpu::cached::micro_op::{Call, MicroOp, Register, Step};
use vm::cpu::cached::profile::Tags;
use vm::cpu::frame::Layout;
use vm::cpu::{layout, tiering};
use vm::prelude::*;

use super::Translator;
use super::calls::Callee;
use super::emit::{Address, address_of};
use super::graph::{Graph, Reading};
use super::state::*;
use super::steps::Body;
use crate::exit::Recipient;
use crate::limits;
use crate::unit::SiteRef;

/// A callee's profile says too little before it has been entered this often.
const ENOUGH_CALLS: u32 = 8;

impl Translator<'_> {
    fn callee_reading(&self) -> Reading {
        Reading { names_are_globals: false, is_eager: self.environment.is_eager }
    }

    /// How often the present step runs for each pass through the unit's busiest label.
    fn frequency(&self) -> f64 {
        f64::from(self.site.count.get()) * self.body().weight
    }

    pub fn graph_to_inline(&mut self, code: &Code) -> Option<Rc<Graph>> {
        let nesting = self.bodies.iter().filter(|body| body.code.is(code)).count();
        if self.bodies.len() > limits::INLINING_DEPTH
            || self.steps > limits::INLINING_STEPS
            || nesting > 1
            || code.bytecode.len() > limits::CALLEE_BYTES
        {
            return None;
        }
        if self.frequency() < limits::RAREST_INLINED {
            return None;
        }
        let is_frequent = self.site.count.get() >= ENOUGH_CALLS;
        let Some(start) = code.start_site().map(|start| SiteRef::new(code, start)) else {
            if is_frequent {
                code.cache.set_profiled(true);
                self.has_unprofiled_callees = true;
            }
            return None;
        };
        if is_frequent && start.count.get() < ENOUGH_CALLS {
            code.cache.set_profiled(true);
            self.has_unprofiled_callees = true;
        }
        let graph = Graph::new(&start, self.callee_reading());
        let gains_less = nesting != 0 || !graph.loop_heads.is_empty();
        let is_small = graph.steps <= if gains_less { limits::SMALL_CALLEE_STEPS } else { limits::CALLEE_STEPS };
        (is_small && !graph.needs_frame && start.count.get() != 0).then(|| Rc::new(graph))
    }

    fn frame_field(&self, depth: usize, field: usize) -> Address {
        (self.frame, depth * Layout::SIZE + field)
    }

    /// Makes the frame at that depth the innermost, where the one at `old` has been.
    fn change_frame(&mut self, old: usize, depth: usize) {
        let (root, current, depth_left) =
            (self.frame, self.at(Layout::current()), self.at(layout::counters().depth_left));
        let frame = self.ins().iadd_imm_s(root, (depth * Layout::SIZE) as i64);
        self.write(frame, current);
        self.add_to(I64, depth_left, old as i64 - depth as i64);
    }

    fn write_frame(
        &mut self,
        depth: usize,
        call: *const Uop,
        (code, globals): (&Code, &Dict),
        base: SlotId,
        recipient: Recipient,
    ) {
        let ((registers, offset), has_instance) = (self.register_address(base), recipient == Recipient::Constructor);
        let registers = self.ins().iadd_imm_s(registers, offset as i64);
        self.write(registers, self.frame_field(depth, Layout::REGISTERS));
        self.write_word(address_of(call), self.frame_field(depth - 1, Layout::PC));
        let exit = match recipient {
            Recipient::Caller => Layout::EXIT_TO_CALLER,
            Recipient::Operator => Layout::EXIT_TO_OPERATOR,
            Recipient::Constructor => Layout::EXIT_TO_CONSTRUCTOR,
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
        let owned = [(function_slot(depth), Layout::FUNCTION), (constructed_slot(depth), Layout::CONSTRUCTED)];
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
            let (call, code, globals, base, recipient) =
                (call.uop_past_probe(), code.clone(), globals.clone(), *base, *recipient);
            self.write_frame(depth, call, (&code, &globals), base, recipient);
        }
        if depth > pushed {
            self.change_frame(pushed, depth);
            (self.state.pushed, self.exit) = (depth, None);
        }
    }

    /// The callee's variables are in the slots from `base` on, and its function in the slot for the next depth.
    pub fn run_callee(&mut self, callee: &Callee, graph: Option<Rc<Graph>>, base: SlotId) {
        let (code, globals, call) = (callee.example.code(), &callee.example.globals, self.site.clone());
        self.keep(&code.to_value());
        globals.assume_layout(&self.unit.assumptions);
        self.most_frames = self.most_frames.max(self.bodies.len());
        self.most_registers = self.most_registers.max(base - FIRST_REGISTER + code.cache.register_limit() as usize);
        let Some(graph) = graph else {
            self.call_separately(&code, globals, base);
            return self.deliver();
        };
        let forks = std::mem::take(&mut self.forks);
        let weight = self.frequency() / f64::from(graph.labels[0].count.get().max(1));
        let mut body = Body::new(graph, self.callee_reading(), globals, base, &call, callee.recipient);
        body.weight = weight;
        self.bodies.push(body);
        self.translate_body();
        let returned = self.bodies.pop().map(|body| body.returned).unwrap_or_default();
        (self.site, self.forks) = (call, forks);
        if let Some(path) = self.merge(returned) {
            self.resume(path);
            if callee.recipient == Recipient::Operator {
                self.release_operands();
            }
            self.deliver();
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
        self.calls_out += u64::from(self.site.count.get()) / 8;
        let (call, depth) = (self.detach(&Step { op, ..self.site.step }), self.bodies.len());
        self.push_frames(depth - 1);
        self.write_frame(depth, call.start, (code, globals), base, Recipient::Caller);
        self.flush();
        self.change_frame(depth - 1, depth);
        let (start, (registers, offset)) = (self.at(code.cache.native_start()), self.register_address(base));
        let (start, registers) = (self.read(I64, start), self.ins().iadd_imm_s(registers, offset as i64));
        let stop = self.call_at(start, &[registers], true).expect("it has a result");
        self.state.slots.truncate(base);
        self.forget_heap();

        let (has_returned, unfinished, done) = (
            self.test(IntCC::Equal, stop, address_of(tiering::RETURNED) as i64),
            self.new_cold_block(),
            self.new_block(),
        );
        self.continue_if(has_returned, true, unfinished);
        let function = self.read(I64, self.frame_field(depth, Layout::FUNCTION));
        self.change_frame(depth, depth - 1);
        self.drop_count(function);
        self.go_to(done, &[]);

        self.switch_to(unfinished);
        let root = self.frame;
        let caller = self.ins().iadd_imm_s(root, ((depth - 1) * Layout::SIZE) as i64);
        let stop = self.call(tiering::run_callees as *const (), &[stop, caller]);
        self.expect_stop(stop, call.onward);
        self.go_to(done, &[]);
        self.switch_to(done);
        self.put_in_memory(base, BOUND);
        self.transfer(base, RESULT);
    }

    pub fn leave_body(&mut self, value: SlotId) {
        let (depth, Body { code, base, recipient, .. }) = (self.bodies.len() - 1, self.body());
        let (base, recipient, has_frame) = (*base, *recipient, self.state.pushed == depth);
        let accepted = match recipient {
            Recipient::Caller => Tags::ALL,
            Recipient::Operator => BOUND.without(Tag::NotImplemented),
            Recipient::Constructor => Tags::of(Tag::None),
        };
        let is_plain = code.has(Flags::NEWLOCALS) && !code.has(Flags::GENERATOR) && self.site.failures.get() == 0;
        if !is_plain || self.guard_tags(value, accepted).is_none() {
            return self.hand_over();
        }
        if has_frame {
            let extras = self.read(I64, self.frame_field(depth, Layout::EXTRAS));
            self.guard_is(extras, false);
        }
        self.owe(self.site.step.cost);
        self.copy(value, RESULT);
        (base..self.state.slots.len()).for_each(|slot| self.release(slot));
        (RESULT + 1..TEMPORARIES.end).for_each(|slot| self.release(slot));
        self.state.slots.truncate(base);
        if depth == 0 {
            self.give_away(RESULT, self.register_address(base));
            self.pay_all();
            let returned = self.word(address_of(tiering::RETURNED));
            self.ins().return_(&[returned]);
            self.is_open = false;
            return;
        }
        if has_frame {
            self.pop_frame(depth, recipient);
        }
        self.release(function_slot(depth));
        if recipient == Recipient::Constructor {
            self.assign(RESULT, constructed_slot(depth));
        }
        self.state.excluded.clear();
        let path = self.suspend();
        self.body_mut().returned.push(path);
    }

    /// Takes back what the frame owns.
    fn pop_frame(&mut self, depth: usize, recipient: Recipient) {
        let owned = [
            (function_slot(depth), Tag::Function, Layout::FUNCTION),
            (constructed_slot(depth), Tag::Instance, Layout::CONSTRUCTED),
        ];
        for (slot, tag, field) in owned.into_iter().take(1 + usize::from(recipient == Recipient::Constructor)) {
            let object: ir::Value = self.read(I64, self.frame_field(depth, field));
            self.put_bits(slot, tag, Bits::Word(object), Hold::Owned);
        }
        self.change_frame(depth, depth - 1);
        self.state.pushed = depth - 1;
    }
}
