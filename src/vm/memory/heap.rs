//! Where objects live: chunks of equal cells for small ones, single blocks for the rest.
//!
//! The collector finds objects by walking the chunks, so making or freeing one links it into no list.
#![allow(unsafe_code, reason = "cells are raw memory")]

use std::alloc::{self, Layout};
use std::cell::{Cell, RefCell};
use std::ptr::{self, NonNull};

use super::{Kind, Tag, allocator, memory};

const GRAIN: usize = 16;
/// With `--cfg pyasm_single_blocks` each object is a block of its own, which lets a sanitizer watch it.
const LARGEST_CELL: usize = if cfg!(pyasm_single_blocks) { 0 } else { 512 };
const CHUNK: Layout = Layout::new::<[u128; 255]>();
/// Objects freed inside one another beyond this depth wait in a list, which keeps the native stack short.
const DEEPEST_RELEASE: u32 = 100;

/// The first bytes of every object. Its payload follows.
#[repr(C, align(16))]
pub struct Header {
    /// Cannot overflow: that many references would fill 32 GB.
    pub(crate) count: Cell<u32>,
    pub(crate) flags: Cell<u16>,
    /// The cell's size in grains, or 0 for a single block.
    grains: u8,
    pub(crate) tag: u8,
    pub(crate) kind: NonNull<Kind>,
}

pub mod flag {
    pub const WEAKLY_HELD: u16 = 1;
    pub const INTERNED: u16 = 2;
    pub const FINALIZED: u16 = 4;
    pub const TRACED: u16 = 8;
    /// Set by the collector until it has found a way to the object.
    pub const UNREACHED: u16 = 16;
    /// It has a serial number that stands in for its address.
    pub const NUMBERED: u16 = 1 << 15;
    /// It keeps alive the classes that it used to have.
    pub const HAS_FORMER_CLASS: u16 = 32;
}

impl Header {
    #[inline(always)]
    pub(crate) fn kind(&self) -> &'static Kind {
        // SAFETY: `allocate` was given a static table.
        unsafe { self.kind.as_ref() }
    }

    #[inline]
    pub fn has(&self, flag: u16) -> bool {
        self.flags.get() & flag != 0
    }

    #[inline]
    pub(crate) fn set(&self, flag: u16, on: bool) {
        self.flags.set(if on { self.flags.get() | flag } else { self.flags.get() & !flag });
    }
}

/// A cell that holds no object. Its count, where a header has one, is 0.
#[repr(C)]
struct FreeCell {
    count: u64,
    next: *mut FreeCell,
}

/// Precedes the header of an object too large for a cell.
#[repr(C, align(16))]
struct BlockPrefix {
    bytes: usize,
    position: usize,
    /// How many blocks were made before it.
    serial: u64,
}

pub(super) struct Heap {
    free: [Cell<*mut FreeCell>; LARGEST_CELL / GRAIN + 1],
    chunks: RefCell<Vec<Chunk>>,
    blocks: RefCell<Vec<*mut BlockPrefix>>,
    blocks_made: Cell<u64>,
    is_ordered: Cell<bool>,
    release_depth: Cell<u32>,
    any_postponed: Cell<bool>,
    postponed: RefCell<Vec<NonNull<Header>>>,
}

impl Heap {
    pub const fn new() -> Self {
        Self {
            free: [const { Cell::new(ptr::null_mut()) }; LARGEST_CELL / GRAIN + 1],
            chunks: RefCell::new(Vec::new()),
            blocks: RefCell::new(Vec::new()),
            blocks_made: Cell::new(0),
            is_ordered: Cell::new(false),
            release_depth: Cell::new(0),
            any_postponed: Cell::new(false),
            postponed: RefCell::new(Vec::new()),
        }
    }
}

#[inline(always)]
fn heap() -> &'static Heap {
    &memory().heap
}

#[derive(Clone, Copy)]
struct Chunk {
    start: *mut u8,
    grains: usize,
}

impl Chunk {
    fn cells(self) -> impl DoubleEndedIterator<Item = *mut FreeCell> {
        let size = self.grains * GRAIN;
        (0..CHUNK.size() / size).map(move |index| self.start.wrapping_add(index * size).cast())
    }
}

/// # Safety
/// `cell` is a cell of a chunk.
unsafe fn is_occupied(cell: *mut FreeCell) -> bool {
    unsafe { cell.cast::<u32>().read() != 0 }
}

/// # Safety
/// `cell` is an unused cell of that size, and in no free list.
#[inline(always)]
unsafe fn push_free(cell: *mut FreeCell, grains: usize) {
    unsafe {
        let list = heap().free.get_unchecked(grains);
        cell.write(FreeCell { count: 0, next: list.replace(cell) });
    }
}

fn allocate_raw(layout: Layout) -> *mut u8 {
    // SAFETY: no layout here is empty.
    let block = allocator::count_once(layout.size() as isize, || unsafe { alloc::alloc(layout) });
    if block.is_null() { alloc::handle_alloc_error(layout) } else { block }
}

/// # Safety
/// The block came from `allocate_raw` with that layout, and is unused.
unsafe fn free_raw(block: *mut u8, layout: Layout) {
    allocator::count_once(-(layout.size() as isize), || unsafe { alloc::dealloc(block, layout) });
}

fn block_layout(bytes: usize) -> Layout {
    Layout::from_size_align(bytes + size_of::<BlockPrefix>(), GRAIN).expect("sizes are checked against the budget")
}

/// Gives one of its cells, and lists the others as free.
fn add_chunk(grains: usize) -> *mut FreeCell {
    let chunk = Chunk { start: allocate_raw(CHUNK), grains };
    heap().chunks.borrow_mut().push(chunk);
    let first = chunk.start.cast();
    // SAFETY: the chunk is new.
    chunk.cells().rev().filter(|&cell| cell != first).for_each(|cell| unsafe { push_free(cell, grains) });
    first
}

fn add_block(bytes: usize) -> *mut Header {
    let prefix = allocate_raw(block_layout(bytes)).cast::<BlockPrefix>();
    let mut blocks = heap().blocks.borrow_mut();
    // SAFETY: the layout has room for the prefix.
    unsafe { prefix.write(BlockPrefix { bytes, position: blocks.len(), serial: heap().blocks_made.get() }) };
    heap().blocks_made.update(|count| count + 1);
    blocks.push(prefix);
    prefix.wrapping_add(1).cast()
}

/// Room for a header and `payload_bytes`, with the header filled in and a count of 1.
///
/// # Safety
/// `kind` is static. The caller writes contents of that kind before anything else looks at the heap.
#[inline(always)]
pub unsafe fn allocate(payload_bytes: usize, tag: Tag, kind: NonNull<Kind>, flags: u16) -> NonNull<Header> {
    let bytes = size_of::<Header>() + payload_bytes;
    let grains = grains_for(bytes);
    let list = &heap().free[grains];
    // A free list holds unused cells of its size. That for single blocks is always empty.
    unsafe {
        let (place, grains) = match NonNull::new(list.get()) {
            Some(cell) => {
                list.set(cell.as_ref().next);
                (cell.cast(), grains)
            }
            None => find_room(bytes, grains),
        };
        let (count, flags) = (Cell::new(1), Cell::new(flags));
        place.write(Header { count, flags, grains: grains as u8, tag: tag as u8, kind });
        place
    }
}

#[inline(always)]
fn grains_for(bytes: usize) -> usize {
    if bytes <= LARGEST_CELL { bytes.div_ceil(GRAIN) } else { 0 }
}

/// What machine code needs for the fast path of [`allocate`]: the free list, and the header as two words.
pub fn recipe(payload_bytes: usize, tag: Tag, kind: NonNull<Kind>, flags: u16) -> (*mut *mut u8, [u64; 2]) {
    let grains = grains_for(size_of::<Header>() + payload_bytes);
    let mut first = [0; 8];
    first[..4].copy_from_slice(&1u32.to_ne_bytes());
    first[4..6].copy_from_slice(&flags.to_ne_bytes());
    first[6..].copy_from_slice(&[grains as u8, tag as u8]);
    (heap().free[grains].as_ptr().cast(), [u64::from_ne_bytes(first), kind.expose_provenance().get() as u64])
}

/// A cell of a new chunk or else a single block, and its size in grains.
#[cold]
#[inline(never)]
fn find_room(bytes: usize, grains: usize) -> (NonNull<Header>, usize) {
    let (place, grains) = match grains {
        1.. if !heap().is_ordered.get() => (add_chunk(grains).cast(), grains),
        _ => (add_block(bytes), 0),
    };
    (NonNull::new(place).expect("a failed allocation has ended the process"), grains)
}

/// Says whether [`objects`] has to give the same order whenever the same objects are made, whatever the heap held
/// before. Each new object is then a single block, with a serial number.
pub fn set_ordered(is_ordered: bool) {
    heap().is_ordered.set(is_ordered);
    tidy();
}

/// How many payload bytes the object has room for.
///
/// # Safety
/// The object is alive.
pub unsafe fn capacity(object: NonNull<Header>) -> usize {
    let bytes = match unsafe { object.as_ref().grains } {
        0 => unsafe { object.cast::<BlockPrefix>().sub(1).as_ref().bytes },
        grains => usize::from(grains) * GRAIN,
    };
    bytes - size_of::<Header>()
}

/// # Safety
/// The payload has been dropped, and nothing refers to the object.
#[inline(always)]
pub unsafe fn deallocate(object: NonNull<Header>) {
    unsafe {
        match object.as_ref().grains {
            0 => remove_block(object.cast::<BlockPrefix>().sub(1).as_ptr()),
            grains => push_free(object.as_ptr().cast(), grains.into()),
        }
    }
}

/// # Safety
/// The block is in the list, and its object is dead.
#[inline(never)]
unsafe fn remove_block(prefix: *mut BlockPrefix) {
    let mut blocks = heap().blocks.borrow_mut();
    unsafe {
        let BlockPrefix { bytes, position, .. } = prefix.read();
        blocks.swap_remove(position);
        if let Some(&moved) = blocks.get(position) {
            (*moved).position = position;
        }
        free_raw(prefix.cast(), block_layout(bytes));
    }
}

/// Gives up one reference, and says whether that was the last.
///
/// # Safety
/// The caller owns that reference.
#[inline(always)]
pub unsafe fn release(object: NonNull<Header>) -> bool {
    unsafe {
        let count = object.as_ref().count.get() - 1;
        object.as_ref().count.set(count);
        if count == 0 {
            (object.as_ref().kind().destroy)(object);
        }
        count == 0
    }
}

/// Runs `free`, which may release further objects, unless too many releases are already in progress.
///
/// # Safety
/// The object's count is 0, and `free` frees it.
#[inline(always)]
pub unsafe fn free_nested(object: NonNull<Header>, free: impl FnOnce()) {
    let heap = heap();
    let depth = heap.release_depth.get();
    if depth >= DEEPEST_RELEASE {
        return postpone(object);
    }
    heap.release_depth.set(depth + 1);
    free();
    if heap.any_postponed.get() && depth == 0 {
        free_postponed();
    }
    heap.release_depth.set(depth);
}

#[cold]
fn postpone(object: NonNull<Header>) {
    heap().any_postponed.set(true);
    heap().postponed.borrow_mut().push(object);
}

#[cold]
fn free_postponed() {
    let next = || heap().postponed.borrow_mut().pop();
    while let Some(object) = next() {
        // SAFETY: nothing has referred to the object since it was postponed.
        unsafe { (object.as_ref().kind().destroy)(object) };
    }
    heap().any_postponed.set(false);
}

/// Every object that has all of `flags`. None may be freed while the list is in use.
pub fn objects(flags: u16) -> Vec<NonNull<Header>> {
    let chunks = heap().chunks.borrow();
    let mut blocks = heap().blocks.borrow().clone();
    if heap().is_ordered.get() {
        // SAFETY: the blocks are alive.
        blocks.sort_unstable_by_key(|&prefix| unsafe { (*prefix).serial });
    }
    // SAFETY: an occupied cell starts with a header, and one follows each block's prefix.
    unsafe {
        let cells = chunks.iter().flat_map(|chunk| chunk.cells()).filter(|&cell| is_occupied(cell));
        let all = cells.map(|cell| cell.cast::<Header>()).chain(blocks.iter().map(|prefix| prefix.add(1).cast()));
        let mut found = Vec::new();
        all.for_each(|header| {
            if (*header).flags.get() & flags == flags {
                found.push(NonNull::new_unchecked(header));
            }
        });
        found
    }
}

/// Gives back empty chunks, and puts the free lists into address order so that new objects lie together.
pub fn tidy() {
    heap().free.iter().for_each(|list| list.set(ptr::null_mut()));
    // SAFETY: the free lists are empty, so each unoccupied cell enters one once, or goes with its chunk.
    heap().chunks.borrow_mut().retain(|chunk| unsafe {
        let in_use = chunk.cells().any(|cell| is_occupied(cell));
        if !in_use {
            free_raw(chunk.start, CHUNK);
        } else if !heap().is_ordered.get() {
            chunk.cells().rev().filter(|&cell| !is_occupied(cell)).for_each(|cell| push_free(cell, chunk.grains));
        }
        in_use
    });
}
