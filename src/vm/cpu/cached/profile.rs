//! Type feedback: what the micro-operations of hot code have seen, for the compiler to machine code to build on.
//!
//! Code that has become hot is decoded once more, with a probe before each micro-operation. So cold code pays nothing,
//! and a path that has no micro-operations has not been taken since.

use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::rc::Rc;

use smallvec::SmallVec;

use super::micro_op::{MicroOp, Register, Step};
use super::uop::Uop;
use crate::cpu::Generator;
use crate::cpu::tiering::EntryPoint;
use crate::memory::Weak;
use crate::object::array::Array;
use crate::object::class::Shape;
use crate::prelude::*;

/// A site that has seen more kinds of object than this is megamorphic.
const MOST_SAMPLES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SiteId {
    pub chunk: u32,
    pub index: u32,
}

/// Where a jump has been found to lead, and the fuel that it pays.
#[derive(Clone, Copy)]
pub struct Link {
    pub destination: SiteId,
    pub cost: i16,
}

/// A micro-operation of profiled code.
pub struct Site {
    pub id: SiteId,
    pub step: Step,
    /// Where the cached CPU takes it up.
    pub(super) uop: Cell<*const Uop>,
    /// How often it has run.
    pub count: Cell<u32>,
    /// For a call these are the callable and the first two arguments. For a loop's head, the iterator and its sequence.
    pub operands: [Seen; 3],
    pub result: Cell<Tags>,
    /// Of a call after `LoadMethod`: what the first of the two registers has held.
    pub pair_head: Cell<Tags>,
    /// Set once its jump has been taken, or once a `yield` has gone straight on.
    pub link: Cell<Option<Link>>,
    /// How often machine code had to be discarded because a guard here kept failing.
    pub failures: Cell<u8>,
    /// Only of a label.
    pub entry: EntryPoint,
    /// The registers of its operands.
    pub(super) registers: [Option<Register>; 3],
    is_resumption: bool,
}

impl Site {
    pub(super) fn new(id: SiteId, step: Step) -> Self {
        Self {
            id,
            step,
            uop: Cell::new(std::ptr::null()),
            count: Cell::new(0),
            operands: Default::default(),
            result: Cell::default(),
            pair_head: Cell::default(),
            link: Cell::new(None),
            failures: Cell::new(0),
            entry: EntryPoint::default(),
            registers: step.op.operands().map(|operand| operand?.register()),
            is_resumption: false,
        }
    }

    pub(super) fn resumption(id: SiteId, step: Step) -> Self {
        let site = Self { is_resumption: true, ..Self::new(id, step) };
        site.entry.activate();
        site
    }

    pub fn uop(&self) -> *const Uop {
        self.uop.get()
    }

    /// The micro-operation itself, past its probe.
    pub fn uop_past_probe(&self) -> *const Uop {
        self.uop().wrapping_add(self.is_probed().into())
    }

    /// A number that changes whenever it sees something new.
    pub fn fingerprint(&self) -> usize {
        let tags = self.result.get().bits().count_ones() + self.pair_head.get().bits().count_ones();
        let has_run = usize::from(self.count.get() != 0) + usize::from(self.link.get().is_some());
        self.operands.iter().map(Seen::fingerprint).sum::<usize>() + tags as usize + has_run
    }

    pub fn is_resumption(&self) -> bool {
        self.is_resumption
    }

    /// Whether it is a label that jumps can lead to, unlike the one after a `yield`.
    pub fn is_decoded_label(&self) -> bool {
        matches!(self.step.op, MicroOp::Label { .. }) && !self.is_resumption
    }

    /// Whether it is counted. The others run whenever the site before them has.
    pub fn is_probed(&self) -> bool {
        use MicroOp::*;
        !matches!(self.step.op, Move { .. } | Swap { .. } | Clear { .. } | CheckBound { .. } | Jump { .. })
    }

    pub(super) fn has_result_probe(&self) -> bool {
        use MicroOp::*;
        let op = self.step.op;
        let varies = matches!(op, LoadCell { .. } | LoadGlobal { .. } | LoadAttribute { .. } | LoadItem { .. });
        varies || matches!(op, Binary { .. } | NextItem { .. })
    }
}

/// A set of tags.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
pub struct Tags(u32);

impl Tags {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self((2 << Tag::Other as u32) - 1);
    pub const IMMEDIATE: Self = Self((1 << Tag::Str as u32) - 1);

    pub const fn of(tag: Tag) -> Self {
        Self(1 << tag as u32)
    }

    pub const fn with(self, tag: Tag) -> Self {
        self.union(Self::of(tag))
    }

    pub const fn without(self, tag: Tag) -> Self {
        Self(self.0 & !Self::of(tag).0)
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn intersection(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn contains(self, tag: Tag) -> bool {
        self.0 & Self::of(tag).0 != 0
    }

    pub const fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    pub const fn bits(self) -> u32 {
        self.0
    }

    pub fn iter(self) -> impl Iterator<Item = Tag> {
        Tag::ALL.into_iter().filter(move |&tag| self.contains(tag))
    }

    /// The tag, if there is just one.
    pub fn only(self) -> Option<Tag> {
        self.0.is_power_of_two().then(|| Tag::ALL[self.0.trailing_zeros() as usize])
    }
}

/// A kind of object. It keeps none alive, so profiling changes no lifetime.
#[derive(Clone)]
pub enum Sample {
    /// `example` is the first such instance, if it keeps its attributes in a dict as a module does.
    Instance { class: Weak, shape: Rc<Shape>, example: Option<Weak> },
    /// A class or a built-in function, by its identity.
    Object(Weak),
    /// A Python function or its generator, by the code. `is_bound` says that it came inside a method.
    Function { code: Weak, globals: Weak, example: Weak, is_bound: bool },
    /// A built-in method that was bound to its receiver.
    BoundNative(Weak),
    /// A payload without a tag of its own. An array has a `typecode`.
    Other { payload: TypeId, definition: Option<&'static TypeDef>, typecode: Option<u8> },
}

/// What one operand has been.
#[derive(Default)]
pub struct Seen {
    pub tags: Cell<Tags>,
    /// Each with a number that tells it from the others, and how often it has come.
    samples: RefCell<SmallVec<[(usize, u32, Sample); 1]>>,
    pub is_megamorphic: Cell<bool>,
}

impl Seen {
    /// The commonest first.
    pub fn samples(&self) -> Vec<Sample> {
        let mut samples = self.samples.borrow().to_vec();
        samples.sort_by_key(|&(_, count, _)| std::cmp::Reverse(count));
        samples.into_iter().map(|(.., sample)| sample).collect()
    }

    fn fingerprint(&self) -> usize {
        self.tags.get().bits().count_ones() as usize
            + self.samples.borrow().len()
            + usize::from(self.is_megamorphic.get())
    }

    #[inline]
    pub(super) fn record_tag(&self, tag: Tag) {
        self.tags.update(|tags| tags.with(tag));
    }

    #[inline(always)]
    pub(super) fn record(&self, value: &Value) {
        self.record_tag(value.tag());
        if !value.is_core_data() && !self.is_megamorphic.get() {
            self.record_object(value);
        }
    }

    fn record_object(&self, value: &Value) {
        if let Some(key) = key_of(value) {
            let mut samples = self.samples.borrow_mut();
            if let Some((_, count, _)) = samples.iter_mut().find(|(known, ..)| *known == key) {
                *count = count.saturating_add(1);
            } else if samples.len() == MOST_SAMPLES {
                self.is_megamorphic.set(true);
            } else {
                samples.extend(sample_of(value).map(|sample| (key, 1, sample)));
            }
        }
    }
}

fn typecode_of(value: &Value) -> Option<u8> {
    value.exact().map(Array::typecode)
}

fn key_of(value: &Value) -> Option<usize> {
    Some(match value.tag() {
        Tag::Instance => std::ptr::from_ref(value.exact::<Instance>()?.shape()).addr(),
        Tag::Type | Tag::Native => value.bits() as usize,
        Tag::Function => Ref::as_raw(&value.exact::<Function>()?.code()).addr().get(),
        Tag::Method => {
            let function = &value.exact::<Method>()?.function;
            if function.tag() == Tag::Method { 1 } else { key_of(function)? + 1 }
        }
        Tag::Generator => Ref::as_raw(value.exact::<Generator>()?.code()).addr().get() + 2,
        Tag::Other => {
            std::ptr::from_ref(value.class()).addr() + 3 + (usize::from(typecode_of(value).unwrap_or(0)) << 24)
        }
        _ => return None,
    })
}

#[cold]
fn sample_of(value: &Value) -> Option<Sample> {
    let of_function = |function: &Function, is_bound| {
        let code = Weak::new(&function.code().into())?;
        let globals = Weak::new(&function.globals.to_value())?;
        Some(Sample::Function { code, globals, example: Weak::new(&function.to_value())?, is_bound })
    };
    if let Some(instance) = value.exact::<Instance>() {
        let class = Weak::new(&instance.own_class().to_value())?;
        let example = instance.existing_dict().and_then(|_| Weak::new(value));
        Some(Sample::Instance { class, shape: instance.shape().to_rc(), example })
    } else if let Some(function) = value.exact::<Function>() {
        of_function(function, false)
    } else if let Some(generator) = value.exact::<Generator>() {
        of_function(&*generator.function().filter(|function| function.code().is(generator.code()))?, false)
    } else if let Some(method) = value.exact::<Method>() {
        match method.native() {
            Some(_) => Weak::new(&method.function).map(Sample::BoundNative),
            None => of_function(method.function.exact()?, true).filter(|_| !method.receiver.is_unbound()),
        }
    } else if value.tag() == Tag::Other {
        let payload = value.header()?.kind().id;
        Some(Sample::Other { payload, definition: value.class().definition, typecode: typecode_of(value) })
    } else {
        Weak::new(value).map(Sample::Object)
    }
}
