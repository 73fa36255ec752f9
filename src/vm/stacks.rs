//! Counts a thread's stacks as memory in use.
//!
//! They are reserved whole, but the system backs only the pages that have been touched, and keeps those until the
//! thread ends. So what counts is the greatest depth that each stack has had.

use crate::budget::too_deep;
use crate::cpu::frame;
use crate::error::Result;
use crate::machine::vm;
use crate::memory::allocator;

/// The native stack is counted in steps of this size.
const STEP: usize = 32 << 10;

/// How much of its stacks a thread has used.
#[derive(Clone, Copy)]
pub(crate) struct StackUse {
    /// The address below which the native stack is full.
    end: usize,
    /// The bytes of frames and registers that need no more counting.
    call_bytes: usize,
    /// All that has been counted for the thread.
    pub counted: usize,
}

impl StackUse {
    /// `free` bytes of frames and registers are not counted.
    pub const fn new(end: usize, free: usize) -> Self {
        Self { end, call_bytes: free, counted: 0 }
    }

    fn count(&mut self, bytes: usize) {
        self.counted += bytes;
        // It is overhead, since each CPU needs another amount.
        allocator::count_overhead(bytes);
    }
}

#[inline(always)]
pub(crate) fn position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

/// Lowers the floor of the native stack to below the present position, unless that stack is full.
#[cold]
#[inline(never)]
pub(crate) fn deepen() -> Result<()> {
    measure();
    if position() < vm().budget.stack_use.get().end { Err(too_deep("")) } else { Ok(()) }
}

/// Counts what the running thread's stacks have grown by. Calls do not ask for their frames, so those are sampled.
pub(crate) fn measure() {
    let budget = &vm().budget;
    let mut used = budget.stack_use.get();
    if position() < budget.stack_floor.get() {
        let floor = position().saturating_sub(STEP).max(used.end);
        used.count(budget.stack_floor.replace(floor) - floor);
    }
    let grown = frame::bytes_in_use().saturating_sub(used.call_bytes);
    used.call_bytes += grown;
    used.count(grown);
    budget.stack_use.set(used);
}
