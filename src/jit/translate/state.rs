//! What is known, at one point of the machine code, about each register and each object that has not been made.

use std::ops::Range;

use cranelift_codegen::ir;
use vm::cpu::cached::profile::Tags;
use vm::prelude::Tag;

use crate::limits::INLINING_DEPTH;

/// An index into [`State::slots`]. Only those from [`FIRST_REGISTER`] on have a place in memory.
pub type SlotId = usize;

/// These serve within one step.
pub const RESULT: SlotId = 0;
pub const TEMPORARIES: Range<SlotId> = 0..7;
pub const CONSTANT_OPERANDS: SlotId = 1;
pub const CALLEE: SlotId = 4;
pub const RECEIVER: SlotId = 5;
pub const SPARE: SlotId = 6;

const FIRST_OF_CALLS: SlotId = TEMPORARIES.end;
const FIRST_FIELD: SlotId = FIRST_OF_CALLS + 2 * (INLINING_DEPTH + 1);
pub const MOST_VIRTUALS: usize = 8;
pub const MOST_FIELDS: usize = 8;
pub const FIRST_REGISTER: SlotId = FIRST_FIELD + MOST_VIRTUALS * MOST_FIELDS;

/// The function of the inlined call at a depth from 1 on, until its frame is pushed.
pub fn function_slot(depth: usize) -> SlotId {
    FIRST_OF_CALLS + 2 * (depth - 1)
}

/// The same for the instance that the call initializes.
pub fn constructed_slot(depth: usize) -> SlotId {
    function_slot(depth) + 1
}

pub fn field_slot(object: usize, index: usize) -> SlotId {
    FIRST_FIELD + object * MOST_FIELDS + index
}

pub const BOUND: Tags = Tags::ALL.without(Tag::Unbound);
pub const INTEGERS: Tags = Tags::of(Tag::Int).with(Tag::Bool);
pub const INTS_AND_FLOATS: Tags = Tags::of(Tag::Int).with(Tag::Float);
pub const MACHINE_NUMBERS: Tags = INTEGERS.with(Tag::Float);
pub const NUMBERS: Tags = MACHINE_NUMBERS.with(Tag::Long);
pub const STRINGS: Tags = Tags::of(Tag::Str).with(Tag::Unicode);
pub const SEQUENCES: Tags = STRINGS.with(Tag::List).with(Tag::Tuple);

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Bits {
    Constant(u64),
    Word(ir::Value),
    Float(ir::Value),
}

/// What keeps an object alive.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Hold {
    /// The slot has a count.
    Owned,
    /// That slot has one.
    Lent(SlotId),
    /// It was read from the heap, and needs a count before anything is released.
    Fleeting,
    /// It cannot die before Python code runs.
    Pinned,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Loaded {
    /// Not needed if the slot has only one possible tag.
    pub tag: Option<ir::Value>,
    pub bits: Bits,
    pub hold: Hold,
    /// Whether its register has the value too. If not, that holds no object.
    pub is_stored: bool,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Form {
    Dead,
    InMemory,
    Loaded(Loaded),
    /// An index into [`State::virtuals`].
    Virtual(usize),
}

/// The least and the most that an int can be.
pub type Bounds = (i64, i64);
pub const UNBOUNDED: Bounds = (i64::MIN, i64::MAX);

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Slot {
    pub form: Form,
    /// Slots with the same identity hold the same value, so what is learnt about one holds for all.
    pub identity: u32,
    pub tags: Tags,
    /// An index into the translator's shapes.
    pub shape: Option<usize>,
    pub bounds: Bounds,
}

impl Slot {
    pub const DEAD: Self = Self { form: Form::Dead, identity: 0, tags: Tags::NONE, shape: None, bounds: UNBOUNDED };

    pub fn may_be_object(&self) -> bool {
        !self.tags.is_within(Tags::IMMEDIATE)
    }

    pub fn is_stored(&self) -> bool {
        matches!(self.form, Form::InMemory | Form::Loaded(Loaded { is_stored: true, .. }))
    }

    pub fn hold(&self) -> Option<Hold> {
        match self.form {
            Form::InMemory if self.may_be_object() => Some(Hold::Owned),
            Form::Loaded(loaded) if self.may_be_object() => Some(loaded.hold),
            _ => None,
        }
    }

    pub fn is_lent_by(&self, lender: SlotId) -> bool {
        matches!(self.form, Form::Loaded(Loaded { hold: Hold::Lent(slot), .. }) if slot == lender)
            && self.may_be_object()
    }

    pub fn constant_bits(&self) -> Option<u64> {
        if let Form::Loaded(Loaded { bits: Bits::Constant(bits), .. }) = self.form { Some(bits) } else { None }
    }
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Kind {
    Tuple,
    /// Its fields are its `__slots__`, then the attributes of that shape.
    Instance(usize),
    /// Its fields are two floats.
    Complex,
    /// Its fields are the function, the receiver and the class.
    Method,
    /// Its fields are the class and the instance.
    Super,
    /// The dict for `**kwargs`. Each name is followed by its value.
    Keywords,
}

/// An object that is made only if it escapes. No cycle leads through one.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Virtual {
    pub kind: Kind,
    pub len: usize,
}

#[derive(Clone, Default)]
pub struct State {
    pub slots: Vec<Slot>,
    pub virtuals: [Option<Virtual>; MOST_VIRTUALS],
    /// How many of the inlined calls have a frame.
    pub pushed: usize,
    pub unpaid_fuel: i64,
    /// Whether an object may have been freed, or Python code may have run, since the last look at the consequences.
    pub may_have_freed: bool,
    pub may_have_run: bool,
    /// The loops whose heads lie on every path to here.
    pub loops: Vec<usize>,
    /// The cases that other paths through this step have taken: an identity, and what it was compared with.
    pub excluded: Vec<(u32, u64)>,
}

/// A block of machine code that has yet to be ended.
#[derive(Clone)]
pub struct Path {
    pub block: ir::Block,
    pub state: State,
}

impl State {
    pub fn slot(&self, slot: SlotId) -> Slot {
        self.slots.get(slot).copied().unwrap_or(Slot::DEAD)
    }

    pub fn all(&self) -> Range<SlotId> {
        0..self.slots.len()
    }

    pub fn references_to(&self, object: usize) -> Vec<SlotId> {
        self.all().filter(|&slot| self.slots[slot].form == Form::Virtual(object)).collect()
    }

    pub fn fields_of(&self, object: usize) -> Range<SlotId> {
        field_slot(object, 0)..field_slot(object, self.virtuals[object].map_or(0, |object| object.len))
    }

    /// Whether the slot leads to that virtual object, through any others.
    pub fn reaches(&self, slot: SlotId, target: usize) -> bool {
        let Form::Virtual(object) = self.slot(slot).form else { return false };
        object == target || self.fields_of(object).any(|field| self.reaches(field, target))
    }
}
