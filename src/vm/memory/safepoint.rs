//! The countdown to the CPU's next safepoint: a moment between two instructions at which finalizers and the collector
//! may run.
//!
//! The CPU subtracts the instructions that it has executed, and stops below zero. A request pushes the count far below
//! zero, so that one test serves for both.

use std::cell::Cell;

use super::memory;

const REQUEST: i64 = 1 << 62;

pub(super) struct Countdown {
    left: Cell<i64>,
    is_requested: Cell<bool>,
}

impl Countdown {
    pub const fn new() -> Self {
        Self { left: Cell::new(0), is_requested: Cell::new(false) }
    }
}

/// Counts instructions, and says whether a safepoint is due.
#[inline(always)]
pub fn count(instructions: i64) -> bool {
    let left = &memory().safepoint.left;
    left.set(left.get().wrapping_sub(instructions));
    left.get() < 0
}

/// Has the CPU stop before its next instruction.
#[inline]
pub fn request() {
    if !memory().safepoint.is_requested.replace(true) {
        count(REQUEST);
    }
}

#[inline(always)]
pub fn is_requested() -> bool {
    memory().safepoint.is_requested.get()
}

/// Withdraws the request, and says whether there was one.
pub(crate) fn take_request() -> bool {
    let was_requested = memory().safepoint.is_requested.replace(false);
    if was_requested {
        count(-REQUEST);
    }
    was_requested
}

/// The instructions until the next safepoint, if none were requested.
#[inline]
pub(crate) fn instructions_left() -> i64 {
    memory().safepoint.left.get().wrapping_add(if is_requested() { REQUEST } else { 0 })
}

/// Where machine code finds the count and the request.
pub(crate) fn addresses() -> (*mut i64, *mut bool) {
    (memory().safepoint.left.as_ptr(), memory().safepoint.is_requested.as_ptr())
}
