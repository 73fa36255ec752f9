//! What a set does with all keys of another table.
//!
//! While keys can be compared without Python code, neither table can change unseen, so the work is done straight on
//! their storage. From the first key that cannot, it goes a key at a time and holds no borrow.

use super::Table;
use super::slots::{FEWEST_SLOTS, Scratch};
use super::storage::{Growth, Place, Storage};
use crate::object::mapping::entry::{Entry, Stored};
use crate::prelude::*;

/// Which members of a set to select, by whether another table has them too.
#[derive(Clone, Copy, PartialEq)]
pub enum Keep {
    Shared,
    Unshared,
}

impl Keep {
    #[inline(always)]
    fn keeps(self, is_shared: bool) -> bool {
        is_shared == (self == Self::Shared)
    }
}

impl Table<()> {
    /// Adds the members of another set.
    pub fn add_all(&self, other: &Self) -> Result<()> {
        if !self.start_merge(other)? {
            return Ok(());
        }
        let rest = self.change_without_calls(other, |own, place, entry| {
            if let Place::Free { slot } = place {
                own.add(slot, entry.hash, &entry.key, (), Growth::OnlyIfFull);
            }
        });
        other.try_for_each_from(rest, |hash, key, ()| self.insert_presized(hash, key, ()).map(drop))
    }

    /// Removes the members of another set.
    pub fn remove_all(&self, other: &Self) -> Result<()> {
        budget::charge(other.len())?;
        let rest = self.change_without_calls(other, |own, place, _| {
            if let Place::Taken { slot, position } = place {
                own.remove(slot, position);
            }
        });
        other.try_for_each_from(rest, |hash, key, ()| self.discard(hash, key).map(drop))
    }

    /// Removes those of the keys that it has, and adds the others.
    pub fn toggle_all<V: Stored>(&self, keys: &Table<V>) -> Result<()> {
        budget::charge(keys.len())?;
        let rest = self.change_without_calls(keys, |own, place, entry| match place {
            Place::Taken { slot, position } => drop(own.remove(slot, position)),
            Place::Free { slot } => own.add(slot, entry.hash, &entry.key, (), Growth::AtTwoThirds),
        });
        keys.try_for_each_from(rest, |hash, key, _| {
            if !self.discard(hash, key)? {
                self.insert(hash, key, ())?;
            }
            Ok(())
        })
    }

    /// Calls `change` with each entry of `keys` and its place here, and gives the slot of the first that it had to leave.
    #[inline(always)]
    fn change_without_calls<V: Stored>(
        &self,
        keys: &Table<V>,
        change: impl Fn(&mut Storage<()>, Place, &Entry<V>),
    ) -> usize {
        if std::ptr::addr_eq(self, keys) {
            return 0;
        }
        self.restructure(|own| own.change_each(keys.storage(), change))
    }

    /// Fills this empty table with some members of `set`.
    pub fn select<V: Stored>(&self, set: &Self, keep: Keep, other: &Table<V>) -> Result<()> {
        budget::charge(set.len())?;
        assert!(!std::ptr::eq(self, set) && !std::ptr::addr_eq(self, other), "it is written while they are read");
        if self.restructure(|own| own.select(set.storage(), keep, other.storage())).is_some() {
            return Ok(());
        }
        self.clear();
        set.try_for_each(|hash, key, ()| {
            if keep.keeps(other.contains(hash, key)?) {
                self.insert(hash, key, ())?;
            }
            Ok(())
        })
    }

    pub fn is_subset(&self, other: &Self) -> Result<bool> {
        if self.len() > other.len() {
            return Ok(false);
        }
        // For a few members, a miss would cost more to find twice than the quicker walk saves.
        if self.len() > FEWEST_SLOTS && self.is_inside_without_calls(other)? {
            return Ok(true);
        }
        let mut cursor = 0;
        while let Some(position) = self.next_position(&mut cursor) {
            budget::charge(1)?;
            let Entry { hash, key, .. } = &self.storage().entries[position];
            let is_member = match other.storage().find(*hash, key) {
                Some(place) => place.position().is_some(),
                // Python code may remove the entry, so the search gets a key of its own.
                None => other.contains(*hash, &key.clone())?,
            };
            if !is_member {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Storage<()> {
    #[inline(never)]
    fn change_each<V>(&mut self, keys: &Storage<V>, change: impl Fn(&mut Self, Place, &Entry<V>)) -> usize {
        for &position in &*keys.ordered_positions(&mut Scratch::new()) {
            let entry = &keys.entries[position as usize];
            match self.find_among_many(entry.hash, &entry.key) {
                Some(place) => change(self, place, entry),
                None => return keys.slots.slot_of(entry.hash, position as usize),
            }
        }
        keys.slots.len()
    }

    /// `None` if that takes Python code.
    #[inline(never)]
    fn select<V>(&mut self, set: &Self, keep: Keep, other: &Storage<V>) -> Option<()> {
        let mut scratch = Scratch::new();
        let positions = set.ordered_positions(&mut scratch);
        let mut count = 0;
        for index in 0..positions.len() {
            let entry = &set.entries[positions[index] as usize];
            let is_shared = other.find_among_many(entry.hash, &entry.key)?.position().is_some();
            positions[count] = positions[index];
            count += usize::from(keep.keeps(is_shared));
        }
        self.entries.reserve_exact(count);
        for &position in &positions[..count] {
            let entry = &set.entries[position as usize];
            if let Place::Free { slot } = self.find_among_many(entry.hash, &entry.key)? {
                self.add(slot, entry.hash, &entry.key, (), Growth::AtTwoThirds);
            }
        }
        Some(())
    }
}
