//! The global allocator, which the default feature `allocator` installs. A program that has its own leaves the feature
//! out, and wraps that allocator in `Counting`.
#![allow(unsafe_code, reason = "an allocator is an unsafe interface")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr;

#[cfg(feature = "vm")]
pub use ::vm::memory::allocator::Counting;

const SIZE_CLASSES: usize = 32;
const GRAIN: usize = 16;
/// The bytes of spare blocks that a thread keeps of each size: about what one run of the cycle collector frees.
const SPARE_BYTES: usize = if cfg!(pyasm_single_blocks) { 0 } else { 512 << 10 };

/// Freed blocks of one size, each holding the address of the next.
struct Spares {
    first: Cell<*mut u8>,
    room: Cell<usize>,
}

thread_local! {
    static SPARES: [Spares; SIZE_CLASSES] =
        const { [const { Spares { first: Cell::new(ptr::null_mut()), room: Cell::new(0) } }; _] };
}

/// Runs `work`, during which this thread keeps spare blocks.
pub fn with_spares<T>(work: impl FnOnce() -> T) -> T {
    SPARES.with(|all| {
        (0..).zip(all).for_each(|(class, spares)| spares.room.set(SPARE_BYTES / block_layout(class).size()))
    });
    // glibc gives freed memory back to the system at once, to fault it in again, until it has seen a large block freed.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 << 20)));
    let outcome = work();
    for class in 0..SIZE_CLASSES {
        while let Some(block) = take_spare(class) {
            // SAFETY: a spare block came from the system with its class's layout.
            unsafe { System.dealloc(block, block_layout(class)) };
        }
        SPARES.with(|all| all[class].room.set(0));
    }
    outcome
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
        let spares = &all[class];
        let block = ptr::NonNull::new(all[class].first.get())?;
        // SAFETY: a spare block starts with the address of the next.
        spares.first.set(unsafe { block.cast().read() });
        spares.room.update(|room| room + 1);
        Some(block.as_ptr())
    })
}

/// Keeps a freed block if there is room, and says whether there was.
///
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

/// The system's allocator, with the blocks that a thread keeps inside [`with_spares`] in front of it.
pub struct WithSpares;

#[cfg(all(feature = "allocator", feature = "vm"))]
#[global_allocator]
static ALLOCATOR: Counting<WithSpares> = Counting(WithSpares);

#[cfg(all(feature = "allocator", not(feature = "vm")))]
#[global_allocator]
static ALLOCATOR: WithSpares = WithSpares;

// SAFETY: each block comes from the system with `system_layout`, and goes back with the same.
unsafe impl GlobalAlloc for WithSpares {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        size_class(layout).and_then(take_spare).unwrap_or_else(|| unsafe { System.alloc(system_layout(layout)) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let Some(block) = size_class(layout).and_then(take_spare) else {
            return unsafe { System.alloc_zeroed(system_layout(layout)) };
        };
        unsafe { block.write_bytes(0, layout.size()) };
        block
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let is_kept = size_class(layout).is_some_and(|class| unsafe { keep_spare(class, block) });
        if !is_kept {
            unsafe { System.dealloc(block, system_layout(layout)) };
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        unsafe {
            let new_layout = Layout::from_size_align_unchecked(size, layout.align());
            match (size_class(layout), size_class(new_layout)) {
                (None, None) => return System.realloc(block, layout, size),
                (old, new) if old == new => return block,
                _ => {}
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
