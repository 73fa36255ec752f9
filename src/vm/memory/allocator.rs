//! Counts each thread's bytes, for the memory limit and the cycle collector.
#![allow(unsafe_code, reason = "an allocator is an unsafe interface")]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;

use super::{memory, safepoint};

pub(super) struct Usage {
    bytes: Cell<isize>,
    watermark: Cell<isize>,
}

impl Usage {
    pub const fn new() -> Self {
        Self { bytes: Cell::new(0), watermark: Cell::new(isize::MAX) }
    }
}

/// Counts from zero again, with no watermark.
pub(crate) fn restart() {
    memory().usage.bytes.set(0);
    memory().usage.watermark.set(isize::MAX);
}

/// Bytes that this thread has allocated and not yet freed.
pub fn bytes_in_use() -> usize {
    memory().usage.bytes.get().max(0) as usize
}

/// Requests a safepoint whenever more than `bytes` are in use.
pub fn set_watermark(bytes: usize) {
    memory().usage.watermark.set(bytes.min(isize::MAX as usize) as isize);
}

pub fn is_above_watermark() -> bool {
    memory().usage.bytes.get() > memory().usage.watermark.get()
}

/// Runs `work` without counting its allocations, as for data that is not the program's or that another thread frees.
pub fn uncounted<T>(work: impl FnOnce() -> T) -> T {
    let in_use = memory().usage.bytes.get();
    let watermark = memory().usage.watermark.replace(isize::MAX);
    let outcome = work();
    memory().usage.bytes.set(in_use);
    memory().usage.watermark.set(watermark);
    outcome
}

/// Counts a CPU's own memory, such as machine code. The watermark rises with it, so that the collector runs at the
/// same moments on each CPU.
pub fn count_overhead(bytes: usize) {
    let usage = &memory().usage;
    let bytes = bytes.min(isize::MAX as usize) as isize;
    usage.watermark.update(|watermark| watermark.saturating_add(bytes));
    grow(bytes);
}

/// Takes back what [`count_overhead`] has counted.
pub fn release_overhead(bytes: usize) {
    let usage = &memory().usage;
    let bytes = bytes.min(isize::MAX as usize) as isize;
    usage.watermark.update(|watermark| watermark.saturating_sub(bytes));
    grow(-bytes);
}

/// Runs `work`, and counts what it leaves allocated as [overhead](count_overhead).
pub fn as_overhead<T>(work: impl FnOnce() -> T) -> T {
    let before = memory().usage.bytes.get();
    let (outcome, after) = uncounted(|| (work(), memory().usage.bytes.get()));
    count_overhead((after - before).max(0) as usize);
    outcome
}

#[inline(always)]
fn grow(bytes: isize) {
    memory().usage.bytes.set(memory().usage.bytes.get().wrapping_add(bytes));
    if is_above_watermark() {
        safepoint::request();
    }
}

/// Makes a request to the global allocator for the heap, and counts `change` bytes unless that has.
pub(super) fn count_once<T>(change: isize, request: impl FnOnce() -> T) -> T {
    let before = memory().usage.bytes.get();
    let outcome = request();
    if memory().usage.bytes.get() == before {
        grow(change);
    }
    outcome
}

/// Wraps an allocator, and counts what goes through it.
///
/// Without one as the global allocator, a run's memory limit and its collector see the objects, strings and tuples
/// among them, but not the buffers of lists and dicts.
pub struct Counting<Inner>(pub Inner);

// SAFETY: each request goes to the inner allocator as it is. Counting allocates nothing.
unsafe impl<Inner: GlobalAlloc> GlobalAlloc for Counting<Inner> {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        grow(layout.size() as isize);
        unsafe { self.0.alloc(layout) }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        grow(layout.size() as isize);
        unsafe { self.0.alloc_zeroed(layout) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        memory().usage.bytes.set(memory().usage.bytes.get().wrapping_sub(layout.size() as isize));
        unsafe { self.0.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        grow(size as isize - layout.size() as isize);
        unsafe { self.0.realloc(block, layout, size) }
    }
}
