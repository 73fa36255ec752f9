//! The CPU's state, which fits two machine registers, and the steps that handlers are made of.
//!
//! The decoder guarantees what these steps take for granted:
//! - Every register that a micro-operation names lies inside the frame, and every path ends in a jump or an exit.
//! - A register above the top of the stack holds no object, though it may hold a stale number.
//! - Only a frame's own handlers write its registers, so an operand stays put while Python code runs.
//!
//! A quick handler ends by calling the next one, which an optimized build turns into a jump. A slow one returns to the
//! loop in [`Flow::run`]. So does every handler when a slice of fuel ends, which bounds the native stack in any build.
#![allow(unsafe_code, reason = "registers and micro-operations are reached without bounds checks")]

use std::ptr;

use super::execute::unwind;
use super::frame::{self, Frame};
use super::uop::{Register, STRIDE, Uop, consumes, form};
use crate::prelude::*;

#[derive(Clone, Copy)]
pub struct Cpu {
    pc: *const Uop,
    registers: *mut Value,
}

/// The micro-operation of the current frame at which the loop is to go on.
///
/// It is one word because the compiler turns a call into a jump only where the result is.
#[must_use]
pub struct Flow(*const Uop);

impl Flow {
    /// Ends the loop.
    pub const HALT: Self = Self(ptr::null());

    #[inline(always)]
    pub fn run(mut self) {
        while !self.0.is_null() {
            let cpu = Cpu::new(self.0, frame::current().registers);
            self = cpu.uop().handler.get()(cpu);
        }
    }
}

impl Cpu {
    #[inline(always)]
    pub fn new(pc: *const Uop, registers: *mut Value) -> Self {
        Self { pc, registers }
    }

    /// Where a frame last called out from.
    #[inline(always)]
    pub fn saved_in(frame: &Frame) -> Self {
        Self { pc: frame.pc.get(), registers: frame.registers }
    }

    /// Goes back to the loop, which executes from here on.
    #[inline(always)]
    pub fn pause(self) -> Flow {
        Flow(self.pc)
    }

    #[inline(always)]
    pub fn uop<'a>(self) -> &'a Uop {
        // SAFETY: the frame keeps its code's micro-operations alive.
        unsafe { &*self.pc }
    }

    /// Records the program counter, as a handler must before it runs anything that may fail or look at the frame.
    #[inline(always)]
    pub fn save<'a>(self) -> &'a Frame {
        let frame = frame::current();
        frame.pc.set(self.pc);
        frame
    }

    #[inline(always)]
    pub fn address(self, register: Register) -> *mut Value {
        self.registers.wrapping_byte_add(register as usize)
    }

    #[inline(always)]
    pub fn get<'a>(self, register: Register) -> &'a Value {
        // SAFETY: see the module's guarantees.
        unsafe { &*self.address(register) }
    }

    #[inline(always)]
    pub fn window<'a>(self, first: Register, count: usize) -> &'a mut [Value] {
        // SAFETY: see the module's guarantees.
        unsafe { std::slice::from_raw_parts_mut(self.address(first), count) }
    }

    #[inline(always)]
    pub fn left<'a>(self) -> &'a Value {
        self.get(self.uop().left)
    }

    #[inline(always)]
    pub fn right<'a>(self) -> &'a Value {
        self.get(self.uop().right)
    }

    #[inline(always)]
    pub fn operands<'a, const FORM: u8>(self) -> (&'a Value, &'a Value) {
        match FORM {
            form::LEFT_CONSTANT => (self.uop().constant(), self.right()),
            form::RIGHT_CONSTANT => (self.left(), self.uop().constant()),
            _ => (self.left(), self.right()),
        }
    }

    #[inline(always)]
    pub fn replace(self, register: Register, value: Value) -> Value {
        self.window(register, 1)[0].exchange(value)
    }

    /// Writes a register above the top of the stack.
    #[inline(always)]
    pub fn fill(self, register: Register, value: Value) {
        std::mem::forget(self.replace(register, value));
    }

    #[inline(always)]
    pub fn take(self, register: Register) -> Value {
        self.window(register, 1)[0].vacate()
    }

    /// An operand as a value of its own: moved if the micro-operation uses it up, and cloned otherwise.
    #[inline(always)]
    pub fn claim(self, register: Register, operand: u8) -> Value {
        if self.uop().consumes & operand != 0 { self.take(register) } else { self.get(register).clone() }
    }

    #[inline(always)]
    pub fn clear(self, first: Register, count: usize) {
        self.window(first, count).iter_mut().filter(|value| value.is_object()).for_each(|value| drop(value.vacate()));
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

    /// Executes from here on.
    #[inline(always)]
    pub fn dispatch(self) -> Flow {
        if cfg!(debug_assertions) { self.pause() } else { self.uop().handler.get()(self) }
    }

    #[inline(always)]
    pub fn next(self) -> Flow {
        self.advance().dispatch()
    }

    /// Drops a value, then executes from here on.
    #[inline(always)]
    pub fn dispatch_dropping(self, value: Value) -> Flow {
        match value.release_if_shared() {
            Ok(()) => self.dispatch(),
            Err(last) => {
                std::hint::cold_path();
                self.free(last)
            }
        }
    }

    #[inline(never)]
    fn free(self, last: Value) -> Flow {
        drop(last);
        self.poll_and_dispatch()
    }

    /// Ends a quick handler whose operands need no release.
    #[inline(always)]
    pub fn give(self, result: Value) -> Flow {
        self.advance().dispatch_dropping(self.replace(self.uop().target.get(), result))
    }

    /// Releases those of `operands` that are used up, unless that would free one.
    #[inline(always)]
    pub fn release_quickly(self, operands: u8) -> bool {
        let uop = self.uop();
        let release = |operand, register| {
            uop.consumes & operands & operand == 0 || self.window(register, 1)[0].vacate_if_shared()
        };
        release(consumes::LEFT, uop.left) && release(consumes::RIGHT, uop.right)
    }

    /// Ends a quick handler. Only `operands` can hold objects.
    #[inline(always)]
    pub fn finish(self, operands: u8, result: Value) -> Flow {
        if self.release_quickly(operands) { self.give(result) } else { self.finish_slowly(result) }
    }

    #[inline(never)]
    fn finish_slowly(self, result: Value) -> Flow {
        self.complete(Ok(result))
    }

    #[inline(always)]
    pub fn release_operands(self) {
        let uop = self.uop();
        if uop.consumes & consumes::LEFT != 0 {
            drop(self.take(uop.left));
        }
        if uop.consumes & consumes::RIGHT != 0 {
            drop(self.take(uop.right));
        }
    }

    /// Ends a slow handler that has a result.
    #[inline(always)]
    pub fn complete(self, outcome: Result<Value>) -> Flow {
        match outcome {
            Ok(result) => {
                self.release_operands();
                drop(self.replace(self.uop().target.get(), result));
                self.advance().poll()
            }
            Err(error) => self.raise(error),
        }
    }

    /// Ends a slow handler that has none.
    #[inline(always)]
    pub fn conclude(self, outcome: Result<()>) -> Flow {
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
    pub fn deliver(self, result: Value) -> Value {
        if self.uop().consumes & consumes::TARGET != 0 { result } else { self.replace(self.uop().target.get(), result) }
    }

    /// Pays for the instructions up to this one, then executes from `destination` on.
    #[inline(always)]
    pub fn jump_to(self, destination: *const Uop) -> Flow {
        let arrived = self.moved_to(destination);
        if crate::memory::safepoint::count(self.uop().cost.get().into()) {
            arrived.attend()
        } else {
            arrived.dispatch()
        }
    }

    /// Ends a quick branch whose operands need no release.
    #[inline(always)]
    pub fn branch(self, is_taken: bool) -> Flow {
        if is_taken { self.jump_to(self.branch_destination()) } else { self.next() }
    }

    #[inline(always)]
    fn branch_destination(self) -> *const Uop {
        self.pc.wrapping_byte_offset(self.uop().target.get() as i32 as isize)
    }

    /// Ends a quick branch.
    #[inline(always)]
    pub fn release_and_branch(self, is_taken: bool) -> Flow {
        if self.release_quickly(consumes::LEFT | consumes::RIGHT) {
            self.branch(is_taken)
        } else {
            self.branch_slowly(is_taken)
        }
    }

    #[inline(never)]
    pub fn branch_slowly(self, is_taken: bool) -> Flow {
        self.release_operands();
        if !is_taken {
            return self.advance().poll();
        }
        let arrived = self.moved_to(self.branch_destination());
        if crate::memory::safepoint::count(self.uop().cost.get().into()) { arrived.attend() } else { arrived.poll() }
    }

    /// Ends a slow branch.
    #[inline(always)]
    pub fn decide(self, is_taken: Result<bool>) -> Flow {
        match is_taken {
            Ok(is_taken) => self.branch_slowly(is_taken),
            Err(error) => self.raise(error),
        }
    }

    /// Runs any finalizers that the last micro-operation has caused.
    #[inline(always)]
    pub fn poll(self) -> Flow {
        if crate::memory::safepoint::is_requested() { self.attend() } else { self.pause() }
    }

    #[inline(always)]
    pub fn poll_and_dispatch(self) -> Flow {
        if crate::memory::safepoint::is_requested() { self.attend() } else { self.dispatch() }
    }

    #[cold]
    #[inline(never)]
    pub fn attend(self) -> Flow {
        self.save();
        budget::reach_safepoint(budget::SLICE).map_or_else(|error| self.raise(error), |()| self.pause())
    }

    #[inline(always)]
    pub fn raise(self, error: Error) -> Flow {
        unwind::raise(self, error)
    }

    /// The error for bytecode that would crash CPython.
    #[cold]
    pub fn fault(self, cause: impl std::fmt::Display) -> Error {
        SYSTEM_ERROR.error(super::decode::describe_fault(&frame::current().code, self.uop().offset as usize, cause))
    }

    /// The register `count` places above another.
    #[inline(always)]
    pub fn above(register: Register, count: usize) -> Register {
        register + count as Register * STRIDE
    }
}
