//! A code object's decoded micro-operations, and the places at which they can be entered.

use std::cell::{Cell, OnceCell, RefCell, RefMut};

use hashbrown::HashMap;

use super::blocks::{BlockTable, Blocks};
use super::decode;
use super::step::Observed;
use super::uop::Uop;
use crate::limits::MAX_STACK_DEPTH;
use crate::object::function::CodeParts;
use crate::prelude::*;
use bytecode::Flags;

/// An offset, with all else that the meaning of the bytes there depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place {
    pub offset: u32,
    pub depth: u32,
    pub blocks: Blocks,
}

impl Place {
    pub const START: Self = Self { offset: 0, depth: 0, blocks: Blocks::NONE };
}

/// A bit for each of the first 64 variables that is known to have a value, and so needs no check.
pub type Bound = u64;

/// A place that some jump leads to.
pub struct Label {
    /// What is bound on every way here that has been seen.
    pub bound: Bound,
    pub entry: Option<Entry>,
}

#[derive(Clone, Copy)]
pub struct Entry {
    pub chunk: u32,
    pub index: u32,
    /// What the micro-operations take to be bound.
    pub assumes: Bound,
    /// The instructions before it in the chunk, which a jump here must not pay for.
    pub skipped: i16,
}

impl Label {
    pub fn entry_for(&self, bound: Bound) -> Option<Entry> {
        self.entry.filter(|entry| entry.assumes & !bound == 0)
    }
}

/// Micro-operations that were decoded in one go. They never move.
pub struct Chunk {
    pub uops: Box<[Uop]>,
    /// The messages of its traps.
    pub _faults: Vec<Value>,
}

#[derive(Default)]
pub struct Decoded {
    pub chunks: Vec<Chunk>,
    /// Module code, whose names are globals, is decoded apart from the same code run with locals of its own.
    pub labels: HashMap<(Place, bool), Label>,
    pub blocks: BlockTable,
}

pub struct CodeCache {
    /// How many arguments a call can pass with no more to do than jump to `start`. No count matches before the first.
    pub(super) plain_arity: Cell<u32>,
    pub(super) local_count: u32,
    /// The locals and then the cells. The value stack follows them.
    pub(super) variable_count: u32,
    /// How many registers the micro-operations use so far, and how many they ever may.
    pub(super) register_count: Cell<u32>,
    pub(super) register_limit: usize,
    pub(super) start: Cell<*const Uop>,
    /// For each cell variable, the parameter that it starts as.
    pub(super) cell_parameters: Box<[Option<usize>]>,
    decoded: OnceCell<Box<RefCell<Decoded>>>,
    pub(super) observed: OnceCell<Box<Observed>>,
}

impl CodeCache {
    pub fn new(code: &CodeParts) -> Self {
        // A damaged count must not make each call clear millions of registers.
        let plausible = code.locals.len().max(code.bytecode.len()).max(1 << 10);
        let local_count = (code.local_count as usize).min(plausible).max(code.parameter_count());
        let variable_count = local_count + code.cell_vars.len() + code.free_vars.len();
        Self {
            plain_arity: Cell::new(u32::MAX),
            local_count: local_count as u32,
            variable_count: variable_count as u32,
            register_count: Cell::new(variable_count as u32),
            register_limit: variable_count + MAX_STACK_DEPTH + code.bytecode.len(),
            start: Cell::new(std::ptr::null()),
            cell_parameters: cell_parameters(code),
            decoded: OnceCell::new(),
            observed: OnceCell::new(),
        }
    }

    pub(super) fn decoded(&self) -> RefMut<'_, Decoded> {
        self.decoded.get_or_init(Box::default).borrow_mut()
    }
}

fn cell_parameters(code: &CodeParts) -> Box<[Option<usize>]> {
    if code.cell_vars.is_empty() {
        return Box::default();
    }
    // In reverse, so that the first of two parameters with one name counts.
    let parameters = code.locals.iter().take(code.parameter_count()).enumerate().rev();
    let positions: HashMap<_, _> = parameters.map(|(position, name)| (Ref::as_raw(name), position)).collect();
    code.cell_vars.iter().map(|cell| positions.get(&Ref::as_raw(cell)).copied()).collect()
}

impl Code {
    /// The micro-operation for a place, decoded now if need be, and how many instructions of its chunk lie before it.
    pub(super) fn enter_at(&self, place: Place, names_are_globals: bool, bound: Bound) -> (*const Uop, i16) {
        let mut decoded = self.cache.decoded();
        let known = decoded.labels.get(&(place, names_are_globals)).and_then(|label| label.entry_for(bound));
        if let Some(entry) = known {
            return (&raw const decoded.chunks[entry.chunk as usize].uops[entry.index as usize], entry.skipped);
        }
        let chunk = decode::many(self, &mut decoded, place, names_are_globals, bound);
        decoded.chunks.push(chunk);
        (decoded.chunks[decoded.chunks.len() - 1].uops.as_ptr(), 0)
    }

    /// The first micro-operation of a function with locals of its own.
    #[inline]
    pub(super) fn function_start(&self) -> *const Uop {
        if self.cache.start.get().is_null() {
            let parameters = Bound::MAX.unbounded_shl(self.parameter_count() as u32);
            self.cache.start.set(self.enter_at(Place::START, false, !parameters).0);
            let needs_more = self.has(Flags::VARARGS | Flags::VARKEYWORDS | Flags::GENERATOR);
            if !needs_more && self.cache.variable_count == self.cache.local_count {
                self.cache.plain_arity.set(self.arg_count);
            }
        }
        self.cache.start.get()
    }
}
