//! A code object's micro-operations, and the places at which they can be entered.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use bytecode::{Flags, Opcodes, Version};
use hashbrown::HashMap;

use super::decode::{self, Decoded, Mode, Outline};
use super::lower;
use super::micro_op::{Bound, Fault, MicroOp, Origin, Place, Step, Target};
use super::profile::{Link, Site, SiteId};
use super::uop::Uop;
use crate::cpu::heat::Heat;
use crate::cpu::operations::definitions;
use crate::cpu::reentry;
use crate::cpu::tiering::NativeCode;
use crate::inspect::CodeView;
use crate::machine::vm;
use crate::memory::allocator;
use crate::object::function::CodeParts;
use crate::prelude::*;
use crate::run::settings;

/// Room for what lies on the stack beyond its counted depth: an exception's values, and the receivers of methods.
const SPARE_REGISTERS: u32 = 64;

/// How many arrivals a code object remembers.
const ARRIVALS: usize = 8;

/// Where a label has been lowered to.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub uop: *const Uop,
    pub site: Option<SiteId>,
}

/// Micro-operations that were decoded in one go. They never move, and last as long as their code object.
pub(super) struct Chunk {
    pub _uops: Vec<Uop>,
    /// Only profiled code has them.
    pub sites: Option<Rc<[Site]>>,
}

/// Where control has gone on for a target that was known only as the program ran, and what it has skipped there.
#[derive(Clone, Copy)]
struct Arrival {
    target: Target,
    mode: Mode,
    uop: *const Uop,
    skipped: i16,
}

#[derive(Default)]
pub(super) struct Lowered {
    pub decoded: Decoded,
    pub chunks: Vec<Chunk>,
    /// By the number of the entry.
    pub entries: Vec<Address>,
    pub origins: Vec<Origin>,
    /// What its traps raise.
    pub faults: Vec<Fault>,
    /// The built-in functions and types whose addresses serve as guards.
    callables: Vec<Value>,
    /// The latest, since the same few handlers catch again and again.
    arrivals: Vec<Arrival>,
}

impl Lowered {
    pub fn keep_alive(&mut self, callable: &Value) {
        if !self.callables.iter().any(|kept| kept.is(callable)) {
            self.callables.push(callable.clone());
        }
    }
}

pub struct CodeCache {
    /// How many arguments a call can pass with no more to do than jump to `start`. No count matches before the first.
    fast_arity: Cell<u32>,
    pub(in crate::cpu) local_count: u32,
    /// The locals and then the cells. The value stack follows them.
    pub(in crate::cpu) variable_count: u32,
    /// How many registers the micro-operations use so far, and how many they ever may.
    register_count: Cell<u32>,
    pub(in crate::cpu) register_limit: u32,
    pub(in crate::cpu) max_depth: u32,
    start: Cell<*const Uop>,
    /// What machine code calls once it has pushed a frame for this code.
    native_start: Cell<NativeCode>,
    pub heat: Heat,
    start_site: Cell<Option<SiteId>>,
    is_profiled: Cell<bool>,
    /// How often its handlers have caught an exception while it was profiled.
    pub catches: Cell<u32>,
    /// For each cell variable, the parameter that it starts as.
    pub(in crate::cpu) cell_parameters: Box<[Option<usize>]>,
    pub(in crate::cpu) opcodes: Rc<Opcodes>,
    lowered: OnceCell<Box<RefCell<Lowered>>>,
    pub(in crate::cpu) view: OnceCell<Arc<CodeView>>,
    /// The code object's [`CodeView::path`]. Only an observed run notes it.
    pub(crate) path: OnceCell<Box<[bytecode::Name]>>,
}

/// The opcode numbers of each version in the run, for its code objects to share.
#[derive(Default)]
struct SharedOpcodes(RefCell<BTreeMap<Version, Rc<Opcodes>>>);

impl SharedOpcodes {
    fn of(&self, version: Version) -> Rc<Opcodes> {
        self.0.borrow_mut().entry(version).or_insert_with(|| Rc::new(settings().opcodes_of(version).clone())).clone()
    }
}

impl CodeCache {
    pub(crate) fn new(code: &CodeParts, version: Version) -> Self {
        let local_count =
            Outline::local_count(code.local_count as usize, code.locals.len(), code.parameter_count(), &code.bytecode);
        let count = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        let variable_count = count(local_count + code.cell_vars.len() + code.free_vars.len());
        let max_depth = Outline::max_depth(&code.bytecode);
        Self {
            fast_arity: Cell::new(u32::MAX),
            local_count: count(local_count),
            variable_count,
            register_count: Cell::new(variable_count),
            register_limit: variable_count.saturating_add(max_depth).saturating_add(SPARE_REGISTERS),
            max_depth,
            start: Cell::new(std::ptr::null()),
            native_start: Cell::new(reentry::start_interpreting),
            heat: Heat::default(),
            start_site: Cell::new(None),
            is_profiled: Cell::new(vm().tiering.profiles_all()),
            catches: Cell::new(0),
            cell_parameters: cell_parameters(code),
            opcodes: state::<SharedOpcodes>().of(version),
            lowered: OnceCell::new(),
            view: OnceCell::new(),
            path: OnceCell::new(),
        }
    }

    pub(super) fn lowered(&self) -> RefMut<'_, Lowered> {
        self.lowered.get_or_init(Box::default).borrow_mut()
    }

    pub fn origin_of(&self, uop: &Uop) -> Origin {
        self.lowered().origins[uop.origin as usize]
    }

    #[inline(always)]
    pub fn fast_arity(&self) -> u32 {
        self.fast_arity.get()
    }

    #[inline]
    pub fn version(&self) -> Version {
        self.opcodes.version()
    }

    pub fn local_count(&self) -> u32 {
        self.local_count
    }

    pub fn variable_count(&self) -> u32 {
        self.variable_count
    }

    pub fn register_limit(&self) -> u32 {
        self.register_limit
    }

    pub fn cell_parameters(&self) -> &[Option<usize>] {
        &self.cell_parameters
    }

    #[inline(always)]
    pub fn register_count(&self) -> u32 {
        self.register_count.get()
    }

    /// Counts that many registers as the frame's own, if they are within its limit.
    #[inline]
    pub(super) fn claim_registers(&self, count: usize) -> bool {
        let fits = count <= self.register_limit as usize;
        if fits {
            self.register_count.update(|known| known.max(count as u32));
        }
        fits
    }

    /// Null until a call has asked for the start. With a [`fast_arity`](Self::fast_arity) one has.
    #[inline(always)]
    pub(in crate::cpu) fn known_start(&self) -> *const Uop {
        self.start.get()
    }

    /// Writing there is sound only for code that does what this code object does.
    pub fn native_start(&self) -> *mut NativeCode {
        self.native_start.as_ptr()
    }

    /// Whether code that is decoded from now on gets probes.
    pub fn is_profiled(&self) -> bool {
        self.is_profiled.get()
    }

    /// Later calls get the other kind of micro-operations. Those in progress change over at the head of a loop.
    pub fn set_profiled(&self, is_profiled: bool) {
        if self.is_profiled.replace(is_profiled) != is_profiled {
            self.fast_arity.set(u32::MAX);
            self.start.set(std::ptr::null());
        }
    }

    /// The sites of one chunk of profiled code.
    pub fn sites(&self, chunk: u32) -> Rc<[Site]> {
        self.lowered().chunks[chunk as usize].sites.clone().expect("the chunk is profiled")
    }

    /// The place that a micro-operation without probes is the entry for.
    pub(in crate::cpu) fn place_of_unprofiled(&self, uop: *const Uop) -> Option<(Place, i16)> {
        let lowered = self.lowered();
        let is_it = |address: Address| address.uop == uop && address.site.is_none();
        let found = lowered.decoded.entries().find(|(_, entry)| is_it(lowered.entries[entry.number as usize]));
        found.map(|(place, entry)| (place, entry.skipped))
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
    /// The code for a target, decoded now if need be, and how many instructions of its run lie before it.
    pub(super) fn enter_at(&self, target: Target, mode: Mode) -> (Address, i16) {
        let lowered = &mut *self.cache.lowered();
        match lowered.decoded.entry(target, mode) {
            Some(entry) => (lowered.entries[entry.number as usize], entry.skipped),
            None => (self.decode_at(lowered, target, mode), 0),
        }
    }

    /// The same for a handler or a like place, which becomes one at which machine code may take over.
    #[inline]
    pub(super) fn arrive_at(&self, target: Target, mode: Mode) -> (*const Uop, i16) {
        let is_same = |arrival: &&Arrival| arrival.target == target && arrival.mode == mode;
        let known = self.cache.lowered().arrivals.iter().find(is_same).copied();
        let Arrival { uop, skipped, .. } = known.unwrap_or_else(|| self.note_arrival(target, mode));
        (uop, skipped)
    }

    #[inline(never)]
    fn note_arrival(&self, target: Target, mode: Mode) -> Arrival {
        let (address, skipped) = self.enter_at(target, mode);
        if let Some(site) = address.site {
            self.cache.sites(site.chunk)[site.index as usize].entry.activate();
        }
        let arrival = Arrival { target, mode, uop: address.uop, skipped };
        let arrivals = &mut self.cache.lowered().arrivals;
        arrivals.truncate(ARRIVALS - 1);
        allocator::as_overhead(|| arrivals.insert(0, arrival));
        arrival
    }

    fn decode_at(&self, lowered: &mut Lowered, target: Target, mode: Mode) -> Address {
        let outline = Outline {
            bytecode: &self.bytecode,
            opcodes: &self.cache.opcodes,
            constants: self.consts.len() as u32,
            cell_count: &|index| self.consts.get(index as usize).map_or(0, definitions::cell_count),
            names: self.names.len() as u32,
            locals: self.cache.local_count,
            variables: self.cache.variable_count,
        };
        allocator::as_overhead(|| {
            let steps = decode::decode(&outline, &mut lowered.decoded, target, mode);
            self.cache.claim_registers((self.cache.variable_count + lowered.decoded.deepest) as usize);
            lower::add_chunk(self, lowered, &steps, mode)
        })
    }

    fn start_address(&self) -> Address {
        if let Some(site) = self.cache.start_site.get().filter(|_| self.cache.is_profiled()) {
            return Address { uop: self.cache.sites(site.chunk)[site.index as usize].uop(), site: Some(site) };
        }

        let target = Target { place: Place::START, bound: !Bound::MAX.unbounded_shl(self.parameter_count() as u32) };
        let mode = Mode { names_are_globals: false, is_profiled: self.cache.is_profiled() };
        match self.enter_at(target, mode) {
            (address, 0) => address,
            // A call pays nothing, so it has to go by way of a jump that makes up for what is skipped.
            _ => self.decode_at(&mut self.cache.lowered(), target, mode),
        }
    }

    /// The first micro-operation of a function with locals of its own.
    #[inline]
    pub fn function_start(&self) -> *const Uop {
        if self.cache.start.get().is_null() {
            self.find_start();
        }
        self.cache.start.get()
    }

    #[cold]
    fn find_start(&self) {
        let start = self.start_address();
        self.cache.start.set(start.uop);
        if let Some(site) = start.site {
            self.cache.start_site.set(Some(site));
            self.cache.sites(site.chunk)[site.index as usize].entry.mark_as_start();
        }
        let needs_more = self.has(Flags::VARARGS | Flags::VARKEYWORDS | Flags::GENERATOR);
        if !needs_more && self.cache.variable_count == self.cache.local_count {
            self.cache.fast_arity.set(self.arg_count);
        }
    }

    /// Where the jump of a profiled step leads, whether or not it has been taken.
    pub fn link_of(&self, step: &Step, names_are_globals: bool) -> Option<Link> {
        let target = step.op.target().filter(|target| (target.place.offset as usize) < self.bytecode.len())?;
        let (address, skipped) = self.enter_at(target, Mode { names_are_globals, is_profiled: true });
        let cost = if let MicroOp::NextItem { .. } = step.op { step.origin.executed } else { step.cost };
        Some(Link { destination: address.site?, cost: cost - skipped })
    }

    /// The sites just after its `yield`s, as far as those have been profiled.
    pub fn resumption_sites(&self) -> Vec<SiteId> {
        let lowered = self.cache.lowered();
        let sites = lowered.chunks.iter().filter_map(|chunk| chunk.sites.as_deref()).flatten();
        sites.filter(|site| site.is_resumption()).map(|site| site.id).collect()
    }

    /// The first site of a function that has been called while it was profiled.
    pub fn start_site(&self) -> Option<SiteId> {
        self.cache.start_site.get()
    }
}
