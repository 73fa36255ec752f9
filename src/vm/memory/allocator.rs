//! The global allocator. It counts each thread's bytes for the memory limit and the cycle collector, and lets a busy
//! thread keep small blocks that it has freed for its next requests.
#![allow(unsafe_code, reason = "an allocator is an unsafe interface")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

use crate::vm::budget;

const SIZE_CLASSES: usize = 32;
const GRAIN: usize = 16;
/// The bytes of spare blocks that a thread keeps of each size.
const SPARE_BYTES: usize = if cfg!(pyasm_single_blocks) { 0 } else { 32 << 10 };

/// Freed blocks of one size, each holding the address of the next.
struct Spares {
    first: Cell<*mut u8>,
    room: Cell<usize>,
}

thread_local! {
    static IN_USE: Cell<isize> = const { Cell::new(0) };
    static WATERMARK: Cell<isize> = const { Cell::new(isize::MAX) };
    static SPARES: [Spares; SIZE_CLASSES] =
        const { [const { Spares { first: Cell::new(ptr::null_mut()), room: Cell::new(0) } }; _] };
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

/// Runs `work`, during which this thread keeps spare blocks.
pub fn with_spares<T>(work: impl FnOnce() -> T) -> T {
    SPARES.with(|all| {
        (0..).zip(all).for_each(|(class, spares)| spares.room.set(SPARE_BYTES / block_layout(class).size()))
    });
    // glibc gives freed memory back to the system at once, to fault it in again, until it has seen a large block freed.
    uncounted(|| drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20))));
    let outcome = work();
    for class in 0..SIZE_CLASSES {
        // SAFETY: a spare block came from the system with its class's layout.
        std::iter::from_fn(|| take_spare(class))
            .for_each(|block| unsafe { System.dealloc(block, block_layout(class)) });
        SPARES.with(|all| all[class].room.set(0));
    }
    outcome
}

#[inline(always)]
fn grow(bytes: isize) {
    IN_USE.set(IN_USE.get().wrapping_add(bytes));
    if is_above_watermark() {
        budget::request_attention();
    }
}

/// The sizes are 24, 40, 56 and so on, which is what the usual `malloc` rounds up to anyway.
#[inline(always)]
fn size_class(layout: Layout) -> Option<usize> {
    Some(layout.size().saturating_sub(9) / GRAIN).filter(|&class| class < SIZE_CLASSES && layout.align() <= GRAIN)
}

#[inline(always)]
fn block_layout(class: usize) -> Layout {
    // SAFETY: the size is small, and the alignment a power of two.
    unsafe { Layout::from_size_align_unchecked(class * GRAIN + 24, GRAIN) }
}

#[inline(always)]
fn system_layout(layout: Layout) -> Layout {
    size_class(layout).map_or(layout, block_layout)
}

#[inline(always)]
fn take_spare(class: usize) -> Option<*mut u8> {
    SPARES.with(|all| {
        let (spares, block) = (&all[class], ptr::NonNull::new(all[class].first.get())?);
        // SAFETY: a spare block starts with the address of the next.
        spares.first.set(unsafe { block.cast().read() });
        spares.room.update(|room| room + 1);
        Some(block.as_ptr())
    })
}

/// # Safety
/// The block is unused, and of that class.
#[inline(always)]
unsafe fn keep_spare(class: usize, block: *mut u8) -> bool {
    SPARES.with(|all| {
        let Some(room) = all[class].room.get().checked_sub(1) else { return false };
        all[class].room.set(room);
        unsafe { block.cast::<*mut u8>().write(all[class].first.replace(block)) };
        true
    })
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each block comes from the system with `system_layout`, and goes back with the same. Counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        grow(layout.size() as isize);
        size_class(layout).and_then(take_spare).unwrap_or_else(|| unsafe { System.alloc(system_layout(layout)) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        grow(layout.size() as isize);
        unsafe { System.alloc_zeroed(system_layout(layout)) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        IN_USE.set(IN_USE.get().wrapping_sub(layout.size() as isize));
        if !size_class(layout).is_some_and(|class| unsafe { keep_spare(class, block) }) {
            unsafe { System.dealloc(block, system_layout(layout)) };
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            let new_layout = Layout::from_size_align_unchecked(size, layout.align());
            if size_class(layout).is_none() && size_class(new_layout).is_none() {
                grow(size as isize - layout.size() as isize);
                return System.realloc(block, layout, size);
            }
            let moved = self.alloc(new_layout);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}
