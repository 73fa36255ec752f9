//! The hash table behind dicts and sets.
//!
//! The entries lie close together in a vector, in no order. The [`Slots`] find them, and give them Python's order.
#![allow(unsafe_code, reason = "a borrow flag would cost every lookup; no borrow here outlasts a call to Python code")]

mod walk;
mod watch;

use std::cell::{Cell, UnsafeCell};
use std::mem::offset_of;

use super::entry::{Entry, Stored};
use super::slots::{Content, FEW_SLOTS, FEWEST_SLOTS, Positions, Probe, Slots};
use crate::invalidation;
use crate::prelude::*;

/// A table with more entries grows by a smaller factor.
const LARGE: usize = 50_000;

struct Storage<V> {
    slots: Slots,
    entries: Vec<Entry<V>>,
    /// The slots that are not empty.
    filled: u32,
    /// Where `pop` searches next. CPython keeps this in the first slot, so filling that slot overwrites it.
    finger: u32,
}

pub struct Table<V> {
    storage: UnsafeCell<Storage<V>>,
    /// 0 until someone asks, and again after each change to the set of keys.
    version: Cell<u64>,
    /// What it has been used for that makes it announce its changes.
    roles: Cell<u8>,
}

#[derive(Clone, Copy)]
enum Place {
    Taken { slot: usize, entry: usize },
    Free { slot: usize },
}

impl<V> Default for Storage<V> {
    #[inline]
    fn default() -> Self {
        Self { slots: Slots::default(), entries: Vec::new(), filled: 0, finger: 0 }
    }
}

impl<V> Storage<V> {
    /// A small table gets room for all the entries that its slots can take, so that they move once for each resize.
    #[inline(never)]
    fn make_room(&mut self) {
        let (len, most) = (self.entries.len(), self.slots.len().min(FEW_SLOTS) * 2 / 3 + 1);
        if len < most { self.entries.reserve_exact(most - len) } else { self.entries.reserve(1) }
    }

    /// Makes `count` new slots, and gives one to each entry in that order.
    fn place(&mut self, order: &[u32], count: usize) {
        let hash_at = |position: usize| self.entries[position].hash;
        self.slots.refill(count, order.iter().map(|&position| (position as usize, hash_at(position as usize))));
        self.finger = self.slots.position_at(0).and_then(|first| hash_at(first).try_into().ok()).unwrap_or(0);
        self.filled = order.len() as u32;
    }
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

    /// Changes the keys, or moves the values. `change` drops no value, since freeing an instance looks into its class.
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

    /// Searches without running Python code. `decide` gets the keys of equal hash, and gives `None` to give up.
    #[inline(always)]
    fn search(&self, hash: i64, mut decide: impl FnMut(&Value) -> Option<bool>) -> Option<Place> {
        let Storage { slots, entries, .. } = self.storage();
        let (mut probe, mut vacated) = (Probe::new(hash), None);
        loop {
            match probe.look(slots) {
                (slot, Content::Taken(entry)) if entries[entry].hash == hash && decide(&entries[entry].key)? => {
                    return Some(Place::Taken { slot, entry });
                }
                (slot, Content::Empty) => return Some(Place::Free { slot: vacated.unwrap_or(slot) }),
                (slot, Content::Vacated) => vacated = vacated.or(Some(slot)),
                _ => {}
            }
            probe.advance();
        }
    }

    #[inline(always)]
    fn locate(&self, hash: i64, key: &Value) -> Result<Place> {
        match self.search(hash, |other| other.equals_plainly(key)) {
            Some(place) => Ok(place),
            None => self.locate_by_calling(hash, key),
        }
    }

    /// The search for keys whose `__eq__` may do anything, even change this table.
    #[inline(never)]
    fn locate_by_calling(&self, hash: i64, key: &Value) -> Result<Place> {
        'restart: loop {
            budget::charge(1)?;
            let (version, mut probe, mut vacated) = (self.version(), Probe::new(hash), None);
            loop {
                let (Storage { entries, .. }, found) = (self.storage(), probe.look(&self.storage().slots));
                probe.advance();
                let other = match found {
                    (_, Content::Taken(entry)) if entries[entry].hash == hash => entries[entry].key.clone(),
                    (slot, Content::Empty) => return Ok(Place::Free { slot: vacated.unwrap_or(slot) }),
                    (slot, Content::Vacated) => {
                        vacated = vacated.or(Some(slot));
                        continue;
                    }
                    _ => continue,
                };
                let is_equal = other.equals(key)?;
                if is_equal
                    && let Some(place) =
                        self.search(hash, |stored| Some(stored.is(&other))).filter(|place| place.entry().is_some())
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
        self.search(name.hash(), |key| Some(is_name(key))).expect("the search never gives up")
    }

    /// The position of a key's entry, which holds until the set of keys changes.
    #[inline(always)]
    pub fn position(&self, hash: i64, key: &Value) -> Result<Option<usize>> {
        Ok(self.locate(hash, key)?.entry())
    }

    #[inline(always)]
    pub fn contains(&self, hash: i64, key: &Value) -> Result<bool> {
        Ok(self.position(hash, key)?.is_some())
    }

    /// Like [`position`](Self::position), where a few slots and the identity of keys settle it. It makes no call.
    #[inline(always)]
    pub fn position_if_fast(&self, key: &Value) -> Option<Option<usize>> {
        self.search_by_identity(key.known_hash()?, |other| other.is(key))
    }

    /// Like [`position_if_fast`](Self::position_if_fast) for a string.
    #[inline(always)]
    pub fn name_if_fast(&self, name: &Str) -> Option<Option<usize>> {
        self.search_by_identity(name.known_hash()?, |other| {
            other.exact().is_some_and(|other| std::ptr::eq(other, name))
        })
    }

    /// Like [`position`](Self::position), unless hashing or comparing the key might run Python code.
    #[inline(always)]
    pub fn position_without_calls(&self, key: &Value) -> Option<Option<usize>> {
        let hash = key.known_hash().or_else(|| key.hash_without_calls())?;
        self.search(hash, |other| other.equals_plainly(key)).map(Place::entry)
    }

    #[inline(always)]
    fn search_by_identity(&self, hash: i64, is_key: impl Fn(&Value) -> bool) -> Option<Option<usize>> {
        const MOST_STEPS: usize = 8;
        let (Storage { slots, entries, .. }, mut probe) = (self.storage(), Probe::new(hash));
        loop {
            match probe.look(slots).1 {
                Content::Taken(position) if entries.get(position)?.hash == hash => {
                    return is_key(&entries.get(position)?.key).then_some(Some(position));
                }
                Content::Empty => return Some(None),
                _ if probe.step() == MOST_STEPS => return None,
                _ => {}
            }
        }
    }

    /// Like [`position`](Self::position) for a string. It runs no Python code.
    #[inline]
    pub fn position_of_name(&self, name: &Str) -> Option<usize> {
        self.locate_name(name).entry()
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
        Ok(self.put(self.locate(hash, key)?, hash, key, value, true))
    }

    /// Like [`insert`](Self::insert), unless hashing or comparing the key might run Python code.
    #[inline(always)]
    pub fn insert_without_calls(&self, key: &Value, value: V) -> Option<Option<V>> {
        let hash = key.known_hash().or_else(|| key.hash_without_calls())?;
        let place = self.search(hash, |other| other.equals_plainly(key))?;
        Some(self.put(place, hash, key, value, true))
    }

    /// Gives a key's value, which is `default` from now on if it had none.
    pub fn get_or_insert(&self, hash: i64, key: &Value, default: V) -> Result<V> {
        let place = self.locate(hash, key)?;
        if let Some(position) = place.entry() {
            return Ok(self.value_at(position));
        }
        self.put(place, hash, key, default.clone(), true);
        Ok(default)
    }

    /// Grows once before `more` entries are added, if CPython would.
    pub fn prepare_for(&self, more: usize) -> Result<()> {
        budget::reserve::<Entry<V>>(more)?;
        if let Some(least) = self.growth_for(more) {
            self.resize(least);
        }
        self.restructure(|storage| storage.entries.reserve(more));
        budget::charge(more)
    }

    /// What CPython would resize it for, before it adds `more` entries.
    #[inline]
    fn growth_for(&self, more: usize) -> Option<usize> {
        let (filled, slots) = self.load();
        ((filled + more) * 3 >= slots * 2).then(|| (self.len() + more) * 2)
    }

    /// Adds all of `other`.
    pub fn merge(&self, other: &Self) -> Result<()> {
        if std::ptr::eq(self, other) || other.len() == 0 {
            return Ok(());
        }
        if self.load().0 == 0 {
            return self.fill_from(other);
        }
        self.prepare_for(other.len())?;
        other.try_for_each(|hash, key, value| self.insert_presized(hash, key, value).map(drop))
    }

    /// Merges into a table that is unused, for which no keys need comparing.
    fn fill_from(&self, other: &Self) -> Result<()> {
        budget::reserve::<Entry<V>>(other.len())?;
        let count = self.growth_for(other.len()).map_or(self.load().1, slots_for);
        self.announce_all_keys();
        let (entries, order) = (other.storage().entries.iter().cloned(), other.ordered_positions());
        self.restructure(|storage| {
            storage.entries.extend(entries);
            storage.place(&order, count);
        });
        budget::charge(other.len())
    }

    /// Like [`insert`](Self::insert), but never grows the table unless it must. For use after [`resize`](Self::resize).
    #[inline(always)]
    pub fn insert_presized(&self, hash: i64, key: &Value, value: V) -> Result<Option<V>> {
        Ok(self.put(self.locate(hash, key)?, hash, key, value, false))
    }

    /// Like [`insert`](Self::insert) for a string. It runs no Python code.
    pub fn insert_name(&self, name: &Str, value: V) -> Option<V> {
        self.put(self.locate_name(name), name.hash(), &name.to_value(), value, true)
    }

    /// Like [`insert`](Self::insert) for a `str` or `unicode` among other such keys. It runs no Python code.
    #[inline(always)]
    pub fn insert_keyword(&self, entry: Entry<V>) -> Option<V> {
        let Entry { hash, key, value } = entry;
        self.put(self.search(hash, |other| Some(other.is(&key) || other.is_same_name(&key)))?, hash, &key, value, true)
    }

    /// It borrows the key, since moving one that has just been written makes the processor wait.
    #[inline(always)]
    fn put(&self, place: Place, hash: i64, key: &Value, value: V, may_grow: bool) -> Option<V> {
        let slot = match place {
            Place::Taken { entry, .. } => return Some(self.replace_at(entry, value)),
            Place::Free { slot } => slot,
        };
        if self.roles.get() != 0 {
            self.announce_addition(key);
        }
        let (filled, slots) = self.rehash(|storage| {
            storage.filled += u32::from(storage.slots.occupy(slot, storage.entries.len()));
            if slot == 0 {
                storage.finger = u32::try_from(hash).unwrap_or(0);
            }
            if storage.entries.len() == storage.entries.capacity() {
                storage.make_room();
            }
            storage.entries.push(Entry { hash, key: key.clone(), value });
            (storage.filled as usize, storage.slots.len())
        });
        if filled * 3 >= slots * 2 && (may_grow && self.has_room_to_grow() || filled + 1 >= slots) {
            self.grow();
        }
        None
    }

    /// Whether the new slots of a large table, and the order in which to fill them, fit the memory limit.
    #[inline(never)]
    fn has_room_to_grow(&self) -> bool {
        self.len() <= LARGE || budget::has_room_for((self.load().1 + self.len()) * size_of::<u32>())
    }

    /// Rebuilds the table with room to spare.
    pub fn grow(&self) {
        self.resize(self.len() * if self.len() > LARGE { 2 } else { 4 });
    }

    #[inline]
    pub fn remove(&self, hash: i64, key: &Value) -> Result<Option<Entry<V>>> {
        Ok(self.take(self.locate(hash, key)?))
    }

    pub fn remove_name(&self, name: &Str) -> Option<Entry<V>> {
        self.take(self.locate_name(name))
    }

    #[inline(always)]
    fn take(&self, place: Place) -> Option<Entry<V>> {
        let Place::Taken { slot, entry } = place else { return None };
        if self.roles.get() != 0 {
            self.announce_key(&self.key_at(entry));
        }
        self.restructure(|Storage { slots, entries, .. }| {
            slots.vacate(slot);
            let removed = entries.swap_remove(entry);
            if let Some(moved) = entries.get(entry) {
                slots.redirect(moved.hash, entries.len(), entry);
            }
            Some(removed)
        })
    }

    /// Removes the entry that `dict.popitem` and `set.pop` would.
    pub fn pop(&self) -> Option<Entry<V>> {
        let Storage { slots, entries, finger, .. } = self.storage();
        if entries.is_empty() {
            return None;
        }
        let first = slots.position_at(0).map(|_| 0);
        let slot = first.or_else(|| slots.next_taken(*finger as usize)).or_else(|| slots.next_taken(1))?;
        let place = Place::Taken { slot, entry: slots.position_at(slot)? };
        self.rehash(|storage| storage.finger = slot as u32 + 1);
        self.take(place)
    }

    /// The slots that are not empty and all slots, from which CPython decides when to resize.
    pub fn load(&self) -> (usize, usize) {
        (self.storage().filled as usize, self.storage().slots.len())
    }

    /// Rebuilds the table with the fewest slots that are more than `least`.
    #[inline(never)]
    pub fn resize(&self, least: usize) {
        let (order, count) = (self.ordered_positions(), slots_for(least.max(self.len())));
        self.rehash(|storage| storage.place(&order, count));
    }

    /// The positions of all entries, in Python's order.
    #[inline(always)]
    fn ordered_positions(&self) -> Positions {
        self.storage().slots.positions(self.len())
    }

    pub fn clear(&self) {
        if self.load() != (0, FEWEST_SLOTS) {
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

/// The fewest slots that are more than `least`.
#[inline]
fn slots_for(least: usize) -> usize {
    (least + 1).next_power_of_two().max(FEWEST_SLOTS)
}

impl Place {
    #[inline(always)]
    fn entry(self) -> Option<usize> {
        if let Place::Taken { entry, .. } = self { Some(entry) } else { None }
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
    pub const ENTRIES: usize = offset_of!(Table<Value>, storage) + offset_of!(Storage<Value>, entries);
    pub const ROLES: usize = offset_of!(Table<Value>, roles);
}
