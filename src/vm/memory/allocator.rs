//! Counts each thread's bytes, for the memory limit and the cycle collector.
#![allow(unsafe_code, reason = "an allocator is an unsafe interface")]

use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;

use crate::budget;

thread_local! {
    static IN_USE: Cell<isize> = const { Cell::new(0) };
    static WATERMARK: Cell<isize> = const { Cell::new(isize::MAX) };
}

/// Bytes that this thread has allocated and not yet freed.
pub fn bytes_in_use() -> usize {
    IN_USE.get().max(0) as usize
}

/// Asks for the CPU's attention whenever more than `bytes` are in use.
pub fn set_watermark(bytes: usize) {
    WATERMARK.set(bytes.min(isize::MAX as usize) as isize);
}

pub fn is_above_watermark() -> bool {
    IN_USE.get() > WATERMARK.get()
}

/// Runs `work` without counting its allocations, as for data that is not the program's or that another thread frees.
pub fn uncounted<T>(work: impl FnOnce() -> T) -> T {
    let (in_use, watermark) = (IN_USE.get(), WATERMARK.replace(isize::MAX));
    let outcome = work();
    IN_USE.set(in_use);
    WATERMARK.set(watermark);
    outcome
}

#[inline(always)]
fn grow(bytes: isize) {
    IN_USE.set(IN_USE.get().wrapping_add(bytes));
    if is_above_watermark() {
        budget::request_attention();
    }
}

/// Wraps an allocator, and counts what goes through it.
///
/// Without one as the global allocator, a run's memory limit and its collector see only the objects themselves.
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
        IN_USE.set(IN_USE.get().wrapping_sub(layout.size() as isize));
        unsafe { self.0.dealloc(block, layout) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        grow(size as isize - layout.size() as isize);
        unsafe { self.0.realloc(block, layout, size) }
    }
}
