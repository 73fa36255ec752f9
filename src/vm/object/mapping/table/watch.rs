//! The changes that a dict announces once it serves as a namespace.

use super::{Stored, Table};
use crate::cpu;
use crate::invalidation::{self, Change};
use crate::prelude::*;

/// Something is listed as its dependent.
const WATCHED: u8 = 1;
/// It has been the globals of a function.
const GLOBALS: u8 = 2;
/// Its `__builtins__` has changed under a running frame.
const REBOUND: u8 = 4;
/// A class with a version has it among its attributes.
const CLASS: u8 = 8;
/// It holds the members of one of the core types, which no program is meant to change.
const CORE_TYPE: u8 = 16;

impl<V> Table<V> {
    fn address_of_self(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    fn has_role(&self, role: u8) -> bool {
        self.roles.get() & role != 0
    }

    fn add_role(&self, role: u8) {
        self.roles.update(|roles| roles | role);
    }

    /// Makes it announce its changes, and gives the address that it announces them under.
    pub(crate) fn watch(&self) -> usize {
        self.add_role(WATCHED);
        self.address_of_self()
    }

    #[inline(always)]
    pub(crate) fn serve_as_globals(&self) {
        self.add_role(GLOBALS);
    }

    /// From now on each store has to be announced, so those that write in place lose their caches.
    pub(crate) fn serve_as_class(&self) {
        if !self.has_role(CLASS) {
            self.add_role(CLASS);
            self.version.set(0);
            self.invalidate_dependents();
        }
    }

    pub(crate) fn serve_as_core_type(&self) {
        self.add_role(CORE_TYPE);
    }

    /// Whether it is nothing but a dict, so that no change to it has to be announced.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.roles.get() == 0
    }

    /// Whether frames with these globals may differ in their builtins.
    pub fn has_rebound_builtins(&self) -> bool {
        self.has_role(REBOUND)
    }

    /// Whether a cache may write the value of that name in place, with no announcement.
    pub fn allows_silent_store(&self, name: &Str) -> bool {
        !self.has_role(CLASS | CORE_TYPE) && **name != *b"__builtins__"
    }

    #[inline(always)]
    pub(crate) fn invalidate_dependents(&self) {
        if self.has_role(WATCHED) {
            self.roles.update(|roles| roles & !WATCHED);
            invalidation::announce(self.address_of_self(), Change::Restructure);
        }
    }

    /// For a change that may touch any key.
    #[inline(always)]
    pub(super) fn announce_all_keys(&self) {
        if self.has_role(CORE_TYPE) {
            cpu::tiering::note_altered_type();
        }
        if self.has_role(GLOBALS) {
            self.announce_new_builtins();
        }
    }

    /// For a change to that key or to its value.
    pub(super) fn announce_key(&self, key: &Value) {
        if self.has_role(CORE_TYPE) {
            cpu::tiering::note_altered_type();
        }
        if self.has_role(GLOBALS) && key.spells("__builtins__") {
            self.announce_new_builtins();
        }
    }

    #[cold]
    fn announce_new_builtins(&self) {
        if cpu::keep_builtins(self.address_of_self()) {
            self.add_role(REBOUND);
        }
        self.version.set(0);
        self.invalidate_dependents();
    }
}

impl<V: Stored> Table<V> {
    #[inline(never)]
    pub(super) fn announce_addition(&self, key: &Value) {
        self.announce_key(key);
        let entries = &self.storage().entries;
        if entries.len() == entries.capacity() {
            self.invalidate_dependents();
        } else if self.has_role(WATCHED) {
            invalidation::announce(self.address_of_self(), Change::Add(key));
        }
    }

    #[inline(never)]
    pub(super) fn announce_replacement(&self, position: usize, new: &V) {
        self.announce_key(&self.key_at(position));
        if self.has_role(CLASS) && self.has_role(WATCHED) {
            let old = self.value_at(position).to_value();
            let new = new.to_value();
            let is_unremarkable = old.is(&new) || old.is_core_data() && new.is_core_data();
            if !is_unremarkable {
                // Judging the values looks into their classes, which may give others versions that rest on this dict.
                old.class().traits();
                new.class().traits();
                invalidation::announce(self.address_of_self(), Change::Replace { old: &old, new: &new });
            }
        }
    }
}
