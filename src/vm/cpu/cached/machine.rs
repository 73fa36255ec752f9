//! The cached CPU's state, which fits two machine registers, and the steps that handlers are made of.
//!
//! # Safety
//!
//! Every `unsafe fn` here and among the handlers that takes a [`Cpu`] has this one contract:
//!
//! - The `Cpu` names the registers of the innermost frame and a micro-operation of its code, and a handler runs only
//!   the micro-operations that it was chosen for.
//! - A borrow of a register, a micro-operation or a frame ends before that register is written, or control goes on. So
//!   no function that goes on takes a reference: it gets its operands from the `Cpu` again.
//!
//! In return the decoder guarantees:
//!
//! - Every register that a micro-operation names lies inside the frame, and every path ends in a jump or an exit.
//! - A register above the top of the stack holds no object, though it may hold a stale number.
//! - Only a frame's own handlers write its registers, so an operand stays put while Python code runs.
//!
//! # The native stack
//!
//! A handler on its fast path ends by calling the next one, which an optimized build turns into a jump. Any other
//! returns to the loop in [`Flow::run`]. So does every handler when a slice of fuel ends, and every sixteenth nested
//! call, which bounds the native stack even if no call becomes a jump.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn, reason = "registers are reached without checks, under one contract")]
#![allow(clippy::missing_safety_doc, reason = "the module states it once")]

use std::ptr;

use super::handlers::{jump, unwind};
use super::uop::{STRIDE, Slot, Uop, flag, form};
use crate::cpu::frame::{self, Frame};
use crate::machine::vm;
use crate::memory::safepoint;
use crate::prelude::*;

#[derive(Clone, Copy)]
pub struct Cpu {
    pc: *const Uop,
    registers: *mut Value,
}

/// The micro-operation of the innermost frame at which the loop is to go on.
///
/// It is one word because the compiler turns a call into a jump only where the result is.
#[must_use]
pub struct Flow(*const Uop);

impl Flow {
    /// Ends the loop.
    pub const HALT: Self = Self(ptr::null());

    #[inline(always)]
    pub fn at(pc: *const Uop) -> Self {
        Self(pc)
    }

    #[inline(always)]
    pub fn pc(self) -> *const Uop {
        self.0
    }

    #[inline(always)]
    pub unsafe fn step(self) -> Self {
        Cpu::new(self.0, frame::current().registers()).execute()
    }

    #[inline(always)]
    pub unsafe fn run(mut self) {
        while !self.0.is_null() {
            self = self.step();
        }
    }
}

/// The register `count` places above another.
#[inline(always)]
pub fn above(slot: Slot, count: usize) -> Slot {
    slot + count as Slot * STRIDE
}

impl Cpu {
    #[inline(always)]
    pub fn new(pc: *const Uop, registers: *mut Value) -> Self {
        Self { pc, registers }
    }

    /// Where the innermost frame last called out from.
    #[inline(always)]
    pub unsafe fn saved() -> Self {
        let frame = frame::current();
        Self { pc: frame.pc(), registers: frame.registers() }
    }

    /// Goes back to the loop, which executes from here on.
    #[inline(always)]
    pub fn pause(self) -> Flow {
        Flow(self.pc)
    }

    #[inline(always)]
    pub fn pc(self) -> *const Uop {
        self.pc
    }

    #[inline(always)]
    pub fn address(self, slot: Slot) -> *mut Value {
        self.registers.wrapping_byte_add(slot as usize)
    }

    /// The state at the following micro-operation.
    #[inline(always)]
    pub fn advance(self) -> Self {
        Self { pc: self.pc.wrapping_add(1), ..self }
    }

    #[inline(always)]
    pub fn moved_to(self, pc: *const Uop) -> Self {
        Self { pc, ..self }
    }

    #[inline(always)]
    pub unsafe fn uop<'a>(self) -> &'a Uop {
        &*self.pc
    }

    /// Records the program counter, as a handler must before it runs anything that may fail or look at the frame.
    #[inline(always)]
    pub unsafe fn save<'a>(self) -> &'a Frame {
        let frame = frame::current();
        frame.set_pc(self.pc);
        frame
    }

    /// The name that the micro-operation's argument stands for.
    #[inline(always)]
    pub unsafe fn name<'a>(self) -> &'a Str {
        &frame::current().code().names[self.argument() as usize]
    }

    #[inline(always)]
    pub unsafe fn argument(self) -> u32 {
        self.uop().argument.get()
    }

    #[inline(always)]
    pub unsafe fn get<'a>(self, slot: Slot) -> &'a Value {
        &*self.address(slot)
    }

    #[inline(always)]
    pub unsafe fn window<'a>(self, first: Slot, count: usize) -> &'a mut [Value] {
        std::slice::from_raw_parts_mut(self.address(first), count)
    }

    /// The registers of a micro-operation that takes a row of them: `right` of them, from `left` on.
    #[inline(always)]
    pub unsafe fn row<'a>(self) -> &'a mut [Value] {
        self.window(self.uop().left, self.uop().right as usize)
    }

    #[inline(always)]
    pub unsafe fn left<'a>(self) -> &'a Value {
        self.get(self.uop().left)
    }

    #[inline(always)]
    pub unsafe fn right<'a>(self) -> &'a Value {
        self.get(self.uop().right)
    }

    #[inline(always)]
    pub unsafe fn operands<'a, const FORM: u8>(self) -> (&'a Value, &'a Value) {
        match FORM {
            form::LEFT_CONSTANT => (self.uop().constant(), self.right()),
            form::RIGHT_CONSTANT => (self.left(), self.uop().constant()),
            _ => (self.left(), self.right()),
        }
    }

    /// Like [`operands`](Self::operands), for a handler that serves all forms.
    #[inline(always)]
    pub unsafe fn any_operands<'a>(self) -> (&'a Value, &'a Value) {
        let uop = self.uop();
        let left = if uop.has(flag::LEFT_CONSTANT) { uop.constant() } else { self.left() };
        (left, if uop.has(flag::RIGHT_CONSTANT) { uop.constant() } else { self.right() })
    }

    #[inline(always)]
    pub unsafe fn replace(self, slot: Slot, value: Value) -> Value {
        (*self.address(slot)).exchange(value)
    }

    /// Writes a register above the top of the stack.
    #[inline(always)]
    pub unsafe fn fill(self, slot: Slot, value: Value) {
        std::mem::forget(self.replace(slot, value));
    }

    #[inline(always)]
    pub unsafe fn take(self, slot: Slot) -> Value {
        (*self.address(slot)).vacate()
    }

    /// An operand as a value of its own: moved if the micro-operation `owns` it, and cloned otherwise.
    #[inline(always)]
    pub unsafe fn claim(self, slot: Slot, owns: u8) -> Value {
        if self.uop().has(owns) { self.take(slot) } else { self.get(slot).clone() }
    }

    #[inline(always)]
    pub unsafe fn claim_left(self) -> Value {
        self.claim(self.uop().left, flag::OWNS_LEFT)
    }

    #[inline(always)]
    pub unsafe fn claim_right(self) -> Value {
        self.claim(self.uop().right, flag::OWNS_RIGHT)
    }

    #[inline(always)]
    pub unsafe fn clear(self, first: Slot, count: usize) {
        self.window(first, count).iter_mut().filter(|value| value.is_object()).for_each(|value| drop(value.vacate()));
    }

    /// Calls the handler.
    #[inline(always)]
    pub unsafe fn execute(self) -> Flow {
        self.uop().handler.get()(self)
    }

    /// Executes from here on.
    #[inline(always)]
    pub unsafe fn dispatch(self) -> Flow {
        if cfg!(chained_handlers) { self.execute() } else { self.pause() }
    }

    #[inline(always)]
    pub unsafe fn next(self) -> Flow {
        self.advance().dispatch()
    }

    /// Drops a value, then executes from here on.
    #[inline(always)]
    pub unsafe fn dispatch_dropping(self, value: Value) -> Flow {
        match value.release_if_shared() {
            Ok(()) => self.dispatch(),
            Err(last) => {
                std::hint::cold_path();
                self.free(last)
            }
        }
    }

    #[inline(never)]
    unsafe fn free(self, last: Value) -> Flow {
        drop(last);
        self.poll_and_dispatch()
    }

    /// Ends a fast path whose operands need no release.
    #[inline(always)]
    pub unsafe fn give(self, result: Value) -> Flow {
        self.advance().dispatch_dropping(self.replace(self.uop().result, result))
    }

    /// Releases those of `operands` that it owns, unless that would free one.
    #[inline(always)]
    pub unsafe fn release_if_shared(self, operands: u8) -> bool {
        let uop = self.uop();
        let release = |owns, slot| uop.flags & operands & owns == 0 || (*self.address(slot)).vacate_if_shared();
        release(flag::OWNS_LEFT, uop.left) && release(flag::OWNS_RIGHT, uop.right)
    }

    /// Ends a fast path. Only `operands` can hold objects.
    #[inline(always)]
    pub unsafe fn finish(self, operands: u8, result: Value) -> Flow {
        if self.release_if_shared(operands) { self.give(result) } else { self.finish_slowly(result) }
    }

    #[inline(never)]
    unsafe fn finish_slowly(self, result: Value) -> Flow {
        self.complete(Ok(result))
    }

    #[inline(always)]
    pub unsafe fn release_operands(self) {
        let uop = self.uop();
        if uop.has(flag::OWNS_LEFT) {
            drop(self.take(uop.left));
        }
        if uop.has(flag::OWNS_RIGHT) {
            drop(self.take(uop.right));
        }
    }

    /// Ends a slow path that has a result.
    #[inline(always)]
    pub unsafe fn complete(self, outcome: Result<Value>) -> Flow {
        match outcome {
            Ok(result) => {
                self.release_operands();
                drop(self.replace(self.uop().result, result));
                self.advance().poll()
            }
            Err(error) => self.raise(error),
        }
    }

    /// Ends a slow path that has none.
    #[inline(always)]
    pub unsafe fn conclude(self, outcome: Result<()>) -> Flow {
        match outcome {
            Ok(()) => {
                self.release_operands();
                self.advance().poll()
            }
            Err(error) => self.raise(error),
        }
    }

    /// Stores the result of a call or a `yield`, and gives what is to be dropped.
    #[inline(always)]
    pub unsafe fn deliver(self, result: Value) -> Value {
        if self.uop().has(flag::DISCARDS) { result } else { self.replace(self.uop().result, result) }
    }

    /// Pays for the instructions up to this one, and says whether a safepoint is due.
    #[inline(always)]
    pub unsafe fn pay(self) -> bool {
        safepoint::count(self.uop().cost.get().into())
    }

    /// Pays, then executes from `destination` on.
    #[inline(always)]
    pub unsafe fn jump_to(self, destination: *const Uop) -> Flow {
        let arrived = self.moved_to(destination);
        if self.pay() { arrived.safepoint() } else { arrived.dispatch() }
    }

    /// Ends the fast path of a branch whose operands need no release.
    #[inline(always)]
    pub unsafe fn branch(self, is_taken: bool) -> Flow {
        if is_taken { self.jump_to(self.branch_destination()) } else { self.next() }
    }

    #[inline(always)]
    unsafe fn branch_destination(self) -> *const Uop {
        // It may lie in another chunk, which is another allocation.
        let address = self.pc.addr().wrapping_add_signed(self.argument() as i32 as isize);
        ptr::with_exposed_provenance(address)
    }

    /// Ends the fast path of a branch.
    #[inline(always)]
    pub unsafe fn release_and_branch(self, is_taken: bool) -> Flow {
        if self.release_if_shared(flag::OWNS_LEFT | flag::OWNS_RIGHT) {
            self.branch(is_taken)
        } else {
            self.branch_slowly(is_taken)
        }
    }

    #[inline(never)]
    pub unsafe fn branch_slowly(self, is_taken: bool) -> Flow {
        self.release_operands();
        if !is_taken {
            return self.advance().poll();
        }
        let arrived = self.moved_to(self.branch_destination());
        if self.pay() { arrived.safepoint() } else { arrived.pause() }
    }

    /// Ends the slow path of a branch.
    #[inline(always)]
    pub unsafe fn decide(self, is_taken: Result<bool>) -> Flow {
        match is_taken {
            Ok(is_taken) => self.branch_slowly(is_taken),
            Err(error) => self.raise(error),
        }
    }

    /// Runs any finalizers that the last micro-operation has caused.
    #[inline(always)]
    pub unsafe fn poll(self) -> Flow {
        if safepoint::is_requested() { self.safepoint() } else { self.pause() }
    }

    #[inline(always)]
    pub unsafe fn poll_and_dispatch(self) -> Flow {
        if safepoint::is_requested() { self.safepoint() } else { self.dispatch() }
    }

    /// Does what has to wait for a moment between two instructions, before this micro-operation.
    #[cold]
    #[inline(never)]
    pub unsafe fn safepoint(mut self) -> Flow {
        if safepoint::instructions_left() < 0 {
            vm().tiering.sample(frame::current().code());
            self = jump::change_over_to_probes(self);
        }
        self.save();
        match budget::reach_safepoint() {
            Ok(()) => self.pause(),
            Err(error) => self.raise(error),
        }
    }

    #[inline(always)]
    pub unsafe fn raise(self, error: Error) -> Flow {
        unwind::raise(self, error)
    }

    /// For a generator that is resumed with an exception. Its `yield` has been paid for.
    pub unsafe fn raise_at_yield(self, error: Error) -> Flow {
        safepoint::count(-i64::from(self.uop().cost.get()));
        self.raise(error)
    }
}
