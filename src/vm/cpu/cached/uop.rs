//! A micro-operation as the handlers see it: one size for all, with the address of the code that executes it.
#![allow(unsafe_code, reason = "sixteen bytes of it hold either a constant or an inline cache")]

use std::cell::Cell;

use super::machine::{Cpu, Flow};
use crate::prelude::*;

/// Executes the micro-operation at the program counter, and perhaps those after it.
///
/// # Safety
/// See [`machine`](super::machine).
pub type Handler = unsafe fn(Cpu) -> Flow;

/// A register, as its distance in bytes from the frame's first.
pub type Slot = u32;

/// The distance from one register to the next.
pub const STRIDE: Slot = size_of::<Value>() as Slot;

/// Which operand, if any, is the micro-operation's constant and not a register.
pub mod form {
    pub const REGISTERS: u8 = 0;
    pub const LEFT_CONSTANT: u8 = super::flag::LEFT_CONSTANT;
    pub const RIGHT_CONSTANT: u8 = super::flag::RIGHT_CONSTANT;
}

pub mod flag {
    /// That operand is a temporary, which it has to release.
    pub const OWNS_LEFT: u8 = 1;
    pub const OWNS_RIGHT: u8 = 2;
    pub const OWNS_THIRD: u8 = 4;
    pub const LEFT_CONSTANT: u8 = 8;
    pub const RIGHT_CONSTANT: u8 = 16;
    /// What a callee gives it is dropped.
    pub const DISCARDS: u8 = 32;
    /// It takes the next item of a loop.
    pub const LOOP_HEAD: u8 = 64;
    /// It yields inside a block with a handler.
    pub const HAS_HANDLERS: u8 = 128;
}

#[repr(C)]
pub struct Uop {
    /// A handler may replace itself with one that is specialized for the values it has seen.
    pub(super) handler: Cell<Handler>,
    /// A branch has none, and keeps here the truth on which it jumps.
    pub(super) result: Slot,
    pub(super) left: Slot,
    pub(super) right: Slot,
    /// The third operand, an index, a count, or a branch's distance in bytes.
    pub(super) argument: Cell<u32>,
    /// An index into the code's list of origins.
    pub(super) origin: u32,
    /// The instructions executed since fuel was last paid, less those that the destination will count again.
    pub(super) cost: Cell<i16>,
    pub(super) flags: u8,
    /// An operator, a count of keywords, or how often an inline cache has missed.
    pub(super) variant: Cell<u8>,
    /// A constant operand, four registers, or an inline cache: a guard, and what holds while that matches.
    pub(super) cache: [Cell<u64>; 2],
}

impl Uop {
    /// A cached version that no shape or dict has.
    pub(super) const STALE: u64 = u64::MAX;

    #[inline(always)]
    pub(super) fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// Of a `yield`: whether a handler would see an exception that is thrown in.
    pub fn has_handlers(&self) -> bool {
        self.has(flag::HAS_HANDLERS)
    }

    /// It takes no count: the constant has to outlive every use of [`constant`](Self::constant).
    pub(super) fn set_constant(&mut self, constant: &Value) {
        // SAFETY: the cache has the size and alignment of a value, and the copy is never dropped.
        unsafe { self.cache.as_mut_ptr().cast::<Value>().write(constant.uncounted_copy()) };
    }

    /// # Safety
    /// The cache holds a constant, and that is alive.
    #[inline(always)]
    pub(super) unsafe fn constant(&self) -> &Value {
        unsafe { &*self.cache.as_ptr().cast() }
    }

    #[inline(always)]
    pub(super) fn guard(&self) -> u64 {
        self.cache[0].get()
    }

    #[inline(always)]
    pub(super) fn cached_number(&self) -> usize {
        self.cache[1].get() as usize
    }

    #[inline(always)]
    pub(super) fn cached_address<T>(&self) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.cached_number())
    }

    pub(super) fn list_slots(&mut self, slots: [Slot; 4]) {
        let pair = |low: usize| u64::from(slots[low]) | u64::from(slots[low + 1]) << 32;
        self.cache = [pair(0), pair(2)].map(Cell::new);
    }

    #[inline(always)]
    pub(super) fn listed_slot(&self, index: usize) -> Slot {
        (self.cache[index / 2].get() >> (index % 2 * 32)) as Slot
    }

    /// Switches to another handler.
    ///
    /// # Safety
    /// It suits this micro-operation, and `finding` is what it expects for as long as `guard` matches.
    pub(super) unsafe fn specialize(&self, handler: Handler, guard: u64, finding: usize) {
        self.handler.set(handler);
        self.cache[0].set(guard);
        self.cache[1].set(finding as u64);
    }
}
