//! The description of a built-in type. Each run makes the type object on first use, and its methods on first lookup.

use std::cell::{Cell, RefCell};
use std::sync::atomic::{AtomicU16, Ordering};

use crate::machine::vm;
use crate::prelude::*;

const MOST_TYPES: usize = 512;

static NEXT_INDEX: AtomicU16 = AtomicU16::new(1);

/// The type objects of the built-in types, by the index of their definitions.
pub(crate) struct BuiltinTypes {
    /// Those that this run has used. The entry at 0, for definitions that have no index yet, stays empty.
    in_use: [Cell<Option<&'static Type>>; MOST_TYPES],
    /// Those that earlier runs on this thread have left. They are never freed, since `get` lends them out for good.
    retired: RefCell<Vec<&'static Type>>,
}

impl BuiltinTypes {
    pub const fn new() -> Self {
        Self { in_use: [const { Cell::new(None) }; MOST_TYPES], retired: RefCell::new(Vec::new()) }
    }

    pub fn is_empty(&self) -> bool {
        self.in_use.iter().all(|class| class.get().is_none())
    }

    /// Takes from each type all that the run has done to it.
    pub fn retire(&self) {
        for class in self.in_use.iter().filter_map(Cell::take) {
            self.retired.borrow_mut().push(class);
            class.retire();
        }
    }

    fn take_retired(&self, definition: &'static TypeDef) -> Option<&'static Type> {
        let mut retired = self.retired.borrow_mut();
        let position = retired.iter().position(|class| class.is_exactly(definition))?;
        Some(retired.swap_remove(position))
    }
}

pub struct TypeDef {
    /// With its module, unless that is `__builtin__`: `collections.deque`.
    pub name: &'static str,
    pub define: fn(&mut Members),
    /// `None` stands for `object`.
    pub base: Option<&'static TypeDef>,
    /// The names of the [`Instance`] slots that it adds to those of its base.
    pub members: &'static [&'static str],
    /// Whether its objects are an [`Instance`] and nothing more, with no payload inside.
    pub is_plain: bool,
    pub has_dict: bool,
    pub is_weak: bool,
    pub is_subclassable: bool,
    pub is_sequence: bool,
    pub takes_only_positions: bool,
    /// Whether CPython makes it at run time, and so shows it as a class.
    pub passes_for_class: bool,
    pub first_items: Option<FirstItems>,
    index: AtomicU16,
}

/// Gives up to so many of a container's items for the debugger to show, without running Python code.
pub type FirstItems = fn(&Value, usize) -> Option<Vec<Value>>;

macro_rules! options {
    ($($(#[$doc:meta])* $method:ident $field:ident,)*) => {$(
        $(#[$doc])*
        pub const fn $method(mut self) -> Self {
            self.$field = true;
            self
        }
    )*};
}

impl TypeDef {
    pub const fn new(name: &'static str, define: fn(&mut Members)) -> Self {
        Self {
            name,
            define,
            base: None,
            members: &[],
            is_plain: false,
            has_dict: false,
            is_weak: false,
            is_subclassable: false,
            is_sequence: false,
            takes_only_positions: false,
            passes_for_class: false,
            first_items: None,
            index: AtomicU16::new(0),
        }
    }

    /// Its `__doc__`. Programs expect `None.__doc__` to be `None`.
    pub fn documentation(&self) -> Option<String> {
        (self.name != "NoneType").then(|| ["The built-in type ", self.name, "."].concat())
    }

    pub const fn base(mut self, base: &'static TypeDef) -> Self {
        self.base = Some(base);
        self
    }

    pub const fn shown_by(mut self, first_items: FirstItems) -> Self {
        self.first_items = Some(first_items);
        self
    }

    /// Its objects are an [`Instance`] with these slots, which show as attributes that start as `None`.
    pub const fn plain(mut self, members: &'static [&'static str]) -> Self {
        self.is_plain = true;
        self.members = members;
        self
    }

    options! {
        /// Its objects take any attribute. For that, its constructor wraps each payload in an [`Instance`].
        dict has_dict,
        /// Its objects can be referred to weakly.
        weak is_weak,
        subclassable is_subclassable,
        /// Its `+` and `*` join and repeat, so the other operand's reflected method goes first.
        sequence is_sequence,
        /// Its `__getitem__` takes no keys and no slices, so that it never passes for a mapping.
        positional takes_only_positions,
    }

    pub fn short_name(&self) -> &'static str {
        self.name.rsplit('.').next().unwrap_or(self.name)
    }

    /// This run's type object.
    #[inline(always)]
    pub fn get(&'static self) -> &'static Type {
        let index = usize::from(self.index.load(Ordering::Relaxed)) % MOST_TYPES;
        vm().types.in_use[index].get().unwrap_or_else(|| self.create())
    }

    #[inline]
    pub fn value(&'static self) -> Value {
        self.get().to_value()
    }

    #[cold]
    fn create(&'static self) -> &'static Type {
        let next = |index| (index == 0).then(|| NEXT_INDEX.fetch_add(1, Ordering::Relaxed));
        let _ = self.index.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next);
        let types = &vm().types;
        let class = types.take_retired(self).unwrap_or_else(|| Ref::leak(Type::from_definition(self)));
        class.join_hierarchy();
        types.in_use[usize::from(self.index.load(Ordering::Relaxed))].set(Some(class));
        class
    }
}

impl PartialEq for TypeDef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}
