//! A micro-operation: what the decoder makes of one or more instructions.
#![allow(unsafe_code, reason = "sixteen bytes of a micro-operation hold either a constant or a cache")]

use std::cell::Cell;

use super::blocks::Blocks;
use super::machine::{Cpu, Flow};
use crate::prelude::*;

/// Executes the micro-operation at the program counter, and perhaps those after it.
pub type Handler = fn(Cpu) -> Flow;

/// A variable or a place on the value stack, as its distance in bytes from the frame's first.
pub type Register = u32;

/// The distance from one register to the next.
pub const STRIDE: Register = size_of::<Value>() as Register;

/// Which operand, if any, is the micro-operation's constant and not a register.
pub mod form {
    pub const REGISTERS: u8 = 0;
    pub const LEFT_CONSTANT: u8 = 1;
    pub const RIGHT_CONSTANT: u8 = 2;
}

/// Which registers are temporaries that the micro-operation uses up.
pub mod consumes {
    pub const LEFT: u8 = 1;
    pub const RIGHT: u8 = 2;
    /// A store's third operand, or the result of a call that nothing uses.
    pub const TARGET: u8 = 4;
    /// The iterator of a `FOR_ITER`, once it ends.
    pub const ITERATOR: u8 = 8;
}

#[repr(C)]
pub struct Uop {
    /// A handler may replace itself with one that suits the values it has seen.
    pub handler: Cell<Handler>,
    /// The register for the result, or a branch's distance in bytes.
    pub target: Cell<u32>,
    /// The operands: registers, or else a count or an index.
    pub left: u32,
    pub right: u32,
    /// The instructions executed since fuel was last paid, less those that the destination will count again.
    pub cost: Cell<i16>,
    pub consumes: u8,
    /// Up to the handler.
    pub variant: Cell<u8>,
    /// Where the instruction lies in `co_code`, and the blocks that are open there.
    pub offset: u32,
    pub blocks: Blocks,
    pub cache: [Cell<u64>; 2],
}

impl Uop {
    /// A cached version that no shape or dict has.
    pub const STALE: u64 = u64::MAX;

    /// The constant stays alive in the code object.
    pub fn set_constant(&mut self, constant: &Value) {
        // SAFETY: the cache has the size and alignment of a value, and the copy is never dropped.
        unsafe { self.cache.as_mut_ptr().cast::<Value>().write(constant.uncounted_copy()) };
    }

    /// Only for handlers that the decoder pairs with [`set_constant`](Self::set_constant).
    #[inline(always)]
    pub fn constant(&self) -> &Value {
        // SAFETY: see above.
        unsafe { &*self.cache.as_ptr().cast() }
    }

    #[inline(always)]
    pub fn guard(&self) -> u64 {
        self.cache[0].get()
    }

    #[inline(always)]
    pub fn cached_number(&self) -> usize {
        self.cache[1].get() as usize
    }

    #[inline(always)]
    pub fn cached_address<T>(&self) -> *mut T {
        std::ptr::with_exposed_provenance_mut(self.cached_number())
    }

    /// Keeps four registers in the place of a cache.
    pub fn list_registers(&mut self, registers: [Register; 4]) {
        let pair = |low: usize| u64::from(registers[low]) | u64::from(registers[low + 1]) << 32;
        self.cache = [pair(0), pair(2)].map(Cell::new);
    }

    #[inline(always)]
    pub fn listed_register(&self, index: usize) -> Register {
        (self.cache[index / 2].get() >> (index % 2 * 32)) as Register
    }

    /// Switches to a handler that relies on `finding` for as long as `guard` matches.
    pub fn specialize(&self, handler: Handler, guard: u64, finding: usize) {
        self.handler.set(handler);
        self.cache[0].set(guard);
        self.cache[1].set(finding as u64);
    }
}
