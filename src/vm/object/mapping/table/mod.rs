//! The hash table behind dicts and sets, which Python code may change even in the middle of a search.
#![allow(unsafe_code, reason = "a borrow flag would cost every lookup; no borrow here outlasts a call to Python code")]

mod algebra;
mod slots;
mod storage;
mod walk;
mod watch;

use std::cell::{Cell, UnsafeCell};
use std::mem::offset_of;

pub use self::algebra::Keep;
use self::slots::{Content, FEWEST_SLOTS, Probe, Scratch};
use self::storage::{Growth, Place, Storage, slots_for};
use super::entry::{Entry, Stored};
use crate::invalidation;
use crate::prelude::*;

pub struct Table<V> {
    storage: UnsafeCell<Storage<V>>,
    /// 0 until someone asks, and again after each change to the set of keys.
    version: Cell<u64>,
    /// What it has been used for that makes it announce its changes.
    roles: Cell<u8>,
}

impl<V> Default for Table<V> {
    #[inline]
    fn default() -> Self {
        Self { storage: UnsafeCell::default(), version: Cell::new(0), roles: Cell::new(0) }
    }
}

impl<V: Stored> Table<V> {
    #[inline(always)]
    fn storage(&self) -> &Storage<V> {
        // SAFETY: no caller changes the table, or runs code that might, while it uses this borrow.
        unsafe { &*self.storage.get() }
    }

    /// Changes the keys, or moves the values. In a dict, `change` drops no value: freeing an instance looks into the
    /// dict of its class.
    #[inline(always)]
    fn restructure<T>(&self, change: impl FnOnce(&mut Storage<V>) -> T) -> T {
        self.invalidate_dependents();
        self.rehash(change)
    }

    /// Like [`restructure`](Self::restructure), for a change that has been announced or that moves no value.
    #[inline(always)]
    fn rehash<T>(&self, change: impl FnOnce(&mut Storage<V>) -> T) -> T {
        self.version.set(0);
        // SAFETY: no other borrow is in use.
        change(unsafe { &mut *self.storage.get() })
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.storage().entries.len()
    }

    /// A number that no other table has, and that this one keeps until its set of keys changes.
    pub fn version(&self) -> u64 {
        if self.version.get() == 0 {
            self.version.set(invalidation::fresh_version());
        }
        self.version.get()
    }

    #[inline(always)]
    pub fn has_version(&self, version: u64) -> bool {
        self.version.get() == version
    }

    pub fn forget_version(&self) {
        self.version.set(0);
    }

    #[inline(always)]
    fn locate(&self, hash: i64, key: &Value) -> Result<Place> {
        match self.storage().find(hash, key) {
            Some(place) => Ok(place),
            None => self.locate_by_calling(hash, key),
        }
    }

    /// The search for keys whose `__eq__` may do anything, even change this table.
    #[inline(never)]
    fn locate_by_calling(&self, hash: i64, key: &Value) -> Result<Place> {
        'restart: loop {
            budget::charge(1)?;
            let version = self.version();
            let mut probe = Probe::new(hash);
            let mut vacated = None;
            loop {
                let Storage { slots, entries, .. } = self.storage();
                let found = probe.look(slots);
                probe.advance();
                let other = match found {
                    (_, Content::Taken(position)) if entries[position].hash == hash => entries[position].key.clone(),
                    (slot, Content::Empty) => return Ok(Place::Free { slot: vacated.unwrap_or(slot) }),
                    (slot, Content::Vacated) => {
                        vacated = vacated.or(Some(slot));
                        continue;
                    }
                    _ => continue,
                };
                // The comparison may have moved the key, or removed it.
                if other.equals(key)?
                    && let Some(place @ Place::Taken { .. }) = self.storage().search(hash, |it| Some(it.is(&other)))
                {
                    return Ok(place);
                } else if !self.has_version(version) {
                    continue 'restart;
                }
            }
        }
    }

    #[inline(always)]
    fn locate_name(&self, name: &Str) -> Place {
        let is_name = |key: &Value| match key.get::<Str>() {
            Some(text) => std::ptr::eq(text, name) || **text == **name,
            None => {
                key.get::<Unicode>().is_some_and(|text| text.iter().copied().eq(name.iter().map(|&b| u32::from(b))))
            }
        };
        self.storage().search(name.hash(), |key| Some(is_name(key))).expect("the search never gives up")
    }

    /// The position of a key's entry, which holds until the set of keys changes.
    #[inline(always)]
    pub fn position(&self, hash: i64, key: &Value) -> Result<Option<usize>> {
        Ok(self.locate(hash, key)?.position())
    }

    #[inline(always)]
    pub fn contains(&self, hash: i64, key: &Value) -> Result<bool> {
        Ok(self.position(hash, key)?.is_some())
    }

    /// Like [`position`](Self::position), where a few slots and the identity of keys settle it. It makes no call.
    #[inline(always)]
    pub fn position_if_fast(&self, key: &Value) -> Option<Option<usize>> {
        self.storage().search_by_identity(key.known_hash()?, |other| other.is(key))
    }

    /// Like [`position_if_fast`](Self::position_if_fast) for a string.
    #[inline(always)]
    pub fn name_if_fast(&self, name: &Str) -> Option<Option<usize>> {
        self.storage().search_by_identity(name.known_hash()?, |other| {
            other.exact().is_some_and(|other| std::ptr::eq(other, name))
        })
    }

    /// Like [`position`](Self::position), unless hashing or comparing the key might run Python code.
    #[inline(always)]
    pub fn position_without_calls(&self, key: &Value) -> Option<Option<usize>> {
        let hash = key.known_hash().or_else(|| key.hash_without_calls())?;
        self.storage().find(hash, key).map(Place::position)
    }

    /// Like [`position`](Self::position) for a string. It runs no Python code.
    #[inline]
    pub fn position_of_name(&self, name: &Str) -> Option<usize> {
        self.locate_name(name).position()
    }

    /// Whether the key at `position` is this very string.
    #[inline(always)]
    pub fn is_named(&self, position: usize, name: &Str) -> bool {
        let key = self.storage().entries.get(position).and_then(|entry| entry.key.exact::<Str>());
        key.is_some_and(|key| std::ptr::eq(key, name))
    }

    /// Where the value at `position` is stored, until the set of keys changes.
    #[inline(always)]
    pub fn address(&self, position: usize) -> *mut V {
        // SAFETY: no other borrow is in use.
        unsafe { &raw mut (&mut (*self.storage.get()).entries)[position].value }
    }

    #[inline(always)]
    fn key_at(&self, position: usize) -> Value {
        self.storage().entries[position].key.clone()
    }

    #[inline(always)]
    pub fn value_at(&self, position: usize) -> V {
        self.storage().entries[position].value.clone()
    }

    #[inline(always)]
    pub fn replace_at(&self, position: usize, value: V) -> V {
        if self.roles.get() != 0 {
            self.announce_replacement(position, &value);
        }
        // SAFETY: no other borrow is in use.
        unsafe { self.address(position).replace(value) }
    }

    /// Sets a key's value, and gives the one it had.
    #[inline]
    pub fn insert(&self, hash: i64, key: &Value, value: V) -> Result<Option<V>> {
        Ok(self.put(self.locate(hash, key)?, hash, key, value, Growth::AtTwoThirds))
    }

    /// Like [`insert`](Self::insert), unless hashing or comparing the key might run Python code.
    #[inline(always)]
    pub fn insert_without_calls(&self, key: &Value, value: V) -> Option<Option<V>> {
        let hash = key.known_hash().or_else(|| key.hash_without_calls())?;
        let place = self.storage().find(hash, key)?;
        Some(self.put(place, hash, key, value, Growth::AtTwoThirds))
    }

    /// Gives a key's value, which is `default` from now on if it had none.
    pub fn get_or_insert(&self, hash: i64, key: &Value, default: V) -> Result<V> {
        let place = self.locate(hash, key)?;
        if let Some(position) = place.position() {
            return Ok(self.value_at(position));
        }
        self.put(place, hash, key, default.clone(), Growth::AtTwoThirds);
        Ok(default)
    }

    /// Makes room for `more` entries. It leaves the slots, and so the order, as they are.
    pub fn reserve(&self, more: usize) -> Result<()> {
        budget::reserve::<Entry<V>>(more)?;
        self.restructure(|storage| storage.entries.reserve(more));
        Ok(())
    }

    /// Grows once before `more` entries are added, if CPython would.
    pub fn prepare_for(&self, more: usize) -> Result<()> {
        self.reserve(more)?;
        if let Some(slots) = self.storage().slots_before_adding(more) {
            self.rehash(|storage| storage.resize(slots));
        }
        budget::charge(more)
    }

    /// Adds all of `other`.
    pub fn merge(&self, other: &Self) -> Result<()> {
        if self.start_merge(other)? {
            other.try_for_each(|hash, key, value| self.insert_presized(hash, key, value).map(drop))?;
        }
        Ok(())
    }

    /// Does the part of a merge that compares no keys, and says whether the entries have yet to be inserted.
    fn start_merge(&self, other: &Self) -> Result<bool> {
        if std::ptr::eq(self, other) || other.len() == 0 {
            Ok(false)
        } else if self.filled_slots() == 0 {
            self.fill_from(other).map(|()| false)
        } else {
            self.prepare_for(other.len()).map(|()| true)
        }
    }

    /// Merges into a table that is unused, for which no keys need comparing.
    fn fill_from(&self, other: &Self) -> Result<()> {
        budget::reserve::<Entry<V>>(other.len())?;
        let slots = self.storage().slots_before_adding(other.len()).unwrap_or(self.slot_count());
        self.announce_all_keys();
        let mut scratch = Scratch::new();
        let entries = other.storage().entries.iter().cloned();
        let order = other.storage().ordered_positions(&mut scratch);
        self.restructure(|storage| {
            storage.entries.extend(entries);
            storage.place(order, slots);
        });
        budget::charge(other.len())
    }

    /// Like [`insert`](Self::insert), but never grows the table unless it must. For use after [`resize`](Self::resize).
    #[inline(always)]
    pub fn insert_presized(&self, hash: i64, key: &Value, value: V) -> Result<Option<V>> {
        Ok(self.put(self.locate(hash, key)?, hash, key, value, Growth::OnlyIfFull))
    }

    /// Like [`insert`](Self::insert) for a string. It runs no Python code.
    pub fn insert_name(&self, name: &Str, value: V) -> Option<V> {
        self.put(self.locate_name(name), name.hash(), &name.to_value(), value, Growth::AtTwoThirds)
    }

    /// Like [`insert`](Self::insert) for a `str` or `unicode` among other such keys. It runs no Python code.
    #[inline(always)]
    pub fn insert_keyword(&self, entry: Entry<V>) -> Option<V> {
        let Entry { hash, key, value } = entry;
        let place = self.storage().search(hash, |other| Some(other.is(&key) || other.is_same_name(&key)))?;
        self.put(place, hash, &key, value, Growth::AtTwoThirds)
    }

    #[inline(always)]
    fn put(&self, place: Place, hash: i64, key: &Value, value: V, growth: Growth) -> Option<V> {
        let slot = match place {
            Place::Taken { position, .. } => return Some(self.replace_at(position, value)),
            Place::Free { slot } => slot,
        };
        if self.roles.get() != 0 {
            self.announce_addition(key);
        }
        self.rehash(|storage| storage.add(slot, hash, key, value, growth));
        None
    }

    #[inline]
    pub fn remove(&self, hash: i64, key: &Value) -> Result<Option<Entry<V>>> {
        Ok(self.take(self.locate(hash, key)?))
    }

    /// Like [`remove`](Self::remove), but only says whether the key was there.
    #[inline]
    pub fn discard(&self, hash: i64, key: &Value) -> Result<bool> {
        Ok(self.take(self.locate(hash, key)?).is_some())
    }

    #[inline]
    pub fn remove_name(&self, name: &Str) -> Option<Entry<V>> {
        self.take(self.locate_name(name))
    }

    #[inline(always)]
    fn take(&self, place: Place) -> Option<Entry<V>> {
        let Place::Taken { slot, position } = place else { return None };
        if self.roles.get() != 0 {
            self.announce_key(&self.key_at(position));
        }
        // Out of line, the entry would be returned through memory and copied while it is still being written.
        Some(self.restructure(
            #[inline(always)]
            |storage| storage.remove(slot, position),
        ))
    }

    /// Removes the entry that `dict.popitem` and `set.pop` would.
    pub fn pop(&self) -> Option<Entry<V>> {
        if self.len() == 0 {
            return None;
        }
        self.take(self.rehash(Storage::next_to_pop)?)
    }

    pub fn slot_count(&self) -> usize {
        self.storage().slots.len()
    }

    /// The slots that hold an entry or once did, from which CPython decides when to resize.
    pub fn filled_slots(&self) -> usize {
        self.storage().filled()
    }

    /// Rebuilds the table with room to spare.
    pub fn grow(&self) {
        self.rehash(Storage::grow);
    }

    /// Rebuilds the table with the fewest slots that are more than `least`.
    pub fn resize(&self, least: usize) {
        let slots = slots_for(least.max(self.len()));
        self.rehash(|storage| storage.resize(slots));
    }

    pub fn clear(&self) {
        if self.filled_slots() != 0 || self.slot_count() != FEWEST_SLOTS {
            self.announce_all_keys();
            drop(self.restructure(std::mem::take));
        }
    }

    pub fn swap(&self, other: &Self) {
        self.announce_all_keys();
        other.announce_all_keys();
        let theirs = other.restructure(std::mem::take);
        let ours = self.restructure(|storage| std::mem::replace(storage, theirs));
        drop(other.restructure(|storage| std::mem::replace(storage, ours)));
    }
}

impl<V> Drop for Table<V> {
    #[inline]
    fn drop(&mut self) {
        self.invalidate_dependents();
    }
}

// SAFETY: it visits the keys and values that it owns.
unsafe impl<V: Stored> Trace for Table<V> {
    fn trace(&self, visitor: &mut Visitor) {
        for entry in &self.storage().entries {
            entry.key.trace(visitor);
            entry.value.trace(visitor);
        }
    }

    fn unlink(&self) {
        self.clear();
    }
}

/// Where machine code finds the fields of a dict's table.
pub struct TableLayout;

impl TableLayout {
    pub const ENTRIES: usize = offset_of!(Table<Value>, storage) + Storage::<Value>::ENTRIES_OFFSET;
    pub const ROLES: usize = offset_of!(Table<Value>, roles);
}
