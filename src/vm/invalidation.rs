//! How a cache learns that what it rests on has changed.
//!
//! A class, a shape or a dict gets a version number when a cache first needs one, and loses it at the next change. What
//! rests on a dict or on another class is listed with that as a dependent, so a change reaches only those it concerns.

use std::cell::{Cell, RefCell};
use std::rc::{self, Rc};

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use crate::machine::vm;
use crate::memory::Weak;
use crate::memory::weak::push_pruning;
use crate::object::class::ClassCache;
use crate::prelude::*;

/// What a piece of machine code takes for granted.
pub struct Assumptions {
    /// Machine code reads this after anything that may have run Python code.
    pub hold: Cell<bool>,
    /// The builtins that it uses, which no global may come to hide.
    pub builtin_names: RefCell<Vec<Ref<Str>>>,
}

#[derive(Clone)]
pub(crate) enum Dependent {
    /// The lookups in a class, while it has this version.
    Class(rc::Weak<ClassCache>, u64),
    /// The builtins that were found from these globals, while they have this version.
    Globals(Weak, u64),
    Code(rc::Weak<Assumptions>),
}

/// What is about to happen to a dict.
#[derive(Clone, Copy)]
pub(crate) enum Change<'a> {
    /// A key is added, and all values stay where they are.
    Add(&'a Value),
    Replace {
        old: &'a Value,
        new: &'a Value,
    },
    /// Values move or go.
    Restructure,
}

pub(crate) struct Versions {
    latest: Cell<u64>,
    /// Changes whenever any built-in type loses its version.
    pub of_builtin_types: Cell<u64>,
    /// By the address of a dict's table.
    dependents: RefCell<HashMap<usize, Vec<Dependent>, FixedState>>,
}

impl Versions {
    pub const fn new() -> Self {
        Self {
            latest: Cell::new(0),
            of_builtin_types: Cell::new(0),
            dependents: RefCell::new(HashMap::with_hasher(FixedState::with_seed(0))),
        }
    }
}

/// A number that this thread has not used before, and is not 0.
pub(crate) fn fresh_version() -> u64 {
    let latest = &vm().versions.latest;
    latest.set(latest.get() + 1);
    latest.get()
}

/// Whether a guard holds one of the last few versions that were given out.
pub(crate) fn is_recent(guard: u64) -> bool {
    const NUMBER: u64 = (1 << 56) - 1;
    vm().versions.latest.get().saturating_sub(guard & NUMBER) < 16
}

impl Dependent {
    /// Whether it has yet to be invalidated.
    pub fn is_current(&self) -> bool {
        match self {
            Self::Class(class, version) => class.upgrade().is_some_and(|class| class.current_version() == *version),
            Self::Globals(dict, version) => as_dict(dict).is_some_and(|dict| dict.table.has_version(*version)),
            Self::Code(code) => code.upgrade().is_some_and(|code| code.hold.get()),
        }
    }

    pub fn invalidate(&self) {
        if !self.is_current() {
            return;
        }
        match self {
            Self::Class(class, _) if let Some(class) = class.upgrade() => class.invalidate(),
            Self::Globals(dict, _) if let Some(dict) = as_dict(dict) => dict.table.forget_version(),
            Self::Code(code) if let Some(code) = code.upgrade() => code.hold.set(false),
            _ => {}
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Class(_, one), Self::Class(_, other)) | (Self::Globals(_, one), Self::Globals(_, other)) => {
                one == other
            }
            (Self::Code(one), Self::Code(other)) => one.ptr_eq(other),
            _ => false,
        }
    }

    pub fn add_to(self, list: &mut Vec<Dependent>) {
        if !list.iter().rev().take(4).any(|known| known.is_same(&self)) {
            push_pruning(list, self, Self::is_current);
        }
    }

    fn survives(&self, change: Change) -> bool {
        match (self, change) {
            (Self::Code(code), Change::Add(key)) => code
                .upgrade()
                .is_some_and(|code| !code.builtin_names.borrow().iter().any(|name| key.is_same_name(&name.to_value()))),
            // These read the value in place.
            (Self::Code(_) | Self::Globals(..), Change::Replace { .. }) => true,
            (Self::Class(class, _), Change::Replace { old, new }) => {
                class.upgrade().is_some_and(|class| class.survives_replacement(old, new))
            }
            _ => false,
        }
    }
}

fn as_dict(dict: &Weak) -> Option<Ref<Dict>> {
    dict.upgrade()?.into_exact().ok()
}

impl Dict {
    pub(crate) fn add_dependent(&self, dependent: Dependent) {
        dependent.add_to(vm().versions.dependents.borrow_mut().entry(self.table.watch()).or_default());
    }

    /// Has the assumptions fail once a value of this dict moves, or a key hides one of their builtins.
    pub fn assume_layout(&self, assumptions: &Rc<Assumptions>) {
        self.add_dependent(Dependent::Code(Rc::downgrade(assumptions)));
    }
}

/// Invalidates what cannot survive a change to the table at that address. Runs no Python code.
#[cold]
pub(crate) fn announce(table: usize, change: Change) {
    let Some(mut dependents) = vm().versions.dependents.borrow_mut().remove(&table) else { return };
    dependents.retain(|dependent| {
        let survives = dependent.is_current() && dependent.survives(change);
        if !survives {
            dependent.invalidate();
        }
        survives
    });
    if !dependents.is_empty() {
        // Judging a value may have listed others meanwhile.
        let mut all = vm().versions.dependents.borrow_mut();
        let listed = all.entry(table).or_default();
        dependents.append(listed);
        *listed = dependents;
    }
}
