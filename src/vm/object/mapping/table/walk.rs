//! The ways to go through all entries of a table.

use super::Table;
use super::slots::Scratch;
use super::storage::{Place, Storage};
use crate::object::mapping::entry::{Entry, Part, Stored};
use crate::prelude::*;

impl<V: Stored> Table<V> {
    /// That part of each entry, in Python's order.
    #[inline]
    pub(in crate::object::mapping) fn to_list(&self, part: Part) -> Result<Vec<Value>> {
        budget::reserve::<Entry<V>>(self.len())?;
        let entries = &self.storage().entries[..];
        let mut scratch = Scratch::new();
        let order = self.storage().ordered_positions(&mut scratch);
        Ok(order.iter().map(|&position| part.of(&entries[position as usize])).collect())
    }

    pub fn keys(&self) -> Result<Vec<Value>> {
        self.to_list(Part::Keys)
    }

    /// The position of the first entry from slot `cursor` on, which moves past it.
    #[inline(always)]
    pub(super) fn next_position(&self, cursor: &mut usize) -> Option<usize> {
        let slots = &self.storage().slots;
        let slot = slots.next_taken(*cursor)?;
        *cursor = slot + 1;
        slots.position_at(slot)
    }

    /// The first entry from slot `cursor` on, which moves past it. The table may change between calls.
    #[inline(always)]
    fn next_entry(&self, cursor: &mut usize) -> Option<Entry<V>> {
        Some(self.storage().entries[self.next_position(cursor)?].clone())
    }

    /// Like [`next_entry`](Self::next_entry), for a part of it.
    #[inline(always)]
    pub(in crate::object::mapping) fn next_part(&self, cursor: &mut usize, part: Part) -> Option<Value> {
        Some(part.of(&self.storage().entries[self.next_position(cursor)?]))
    }

    /// Whether `other` has each key, with an equal value, as far as that shows without running Python code. The order
    /// then cannot matter, so the entries are taken as they lie.
    #[inline(always)]
    pub(in crate::object::mapping) fn is_inside_without_calls(&self, other: &Self) -> Result<bool> {
        let found = self.storage().count_leading_in(other.storage());
        budget::charge(found)?;
        Ok(found == self.len())
    }

    /// The entries in Python's order. The table may change meanwhile.
    pub fn entries(&self) -> impl Iterator<Item = Entry<V>> {
        let mut cursor = 0;
        std::iter::from_fn(move || self.next_entry(&mut cursor))
    }

    /// Like [`entries`](Self::entries), and faster.
    #[inline(always)]
    pub fn try_for_each(&self, visit: impl FnMut(i64, &Value, V) -> Result<()>) -> Result<()> {
        self.try_for_each_from(0, visit)
    }

    /// The same from slot `cursor` on.
    #[inline(always)]
    pub(super) fn try_for_each_from(
        &self,
        mut cursor: usize,
        mut visit: impl FnMut(i64, &Value, V) -> Result<()>,
    ) -> Result<()> {
        while let Some(position) = self.next_position(&mut cursor) {
            visit(self.storage().entries[position].hash, &self.key_at(position), self.value_at(position))?;
        }
        Ok(())
    }

    /// Like [`entries`](Self::entries), without the values.
    pub fn hashed_keys(&self) -> impl Iterator<Item = (i64, Value)> {
        self.entries().map(|entry| (entry.hash, entry.key))
    }
}

impl<V: Stored> Storage<V> {
    /// How many entries come before the first that `other` lacks, or that only Python code could find there.
    #[inline(never)]
    fn count_leading_in(&self, other: &Self) -> usize {
        let is_there = |entry: &&Entry<V>| {
            let Some(position) = other.find(entry.hash, &entry.key).and_then(Place::position) else { return false };
            entry.value.to_value().equals_without_calls(&other.entries[position].value.to_value()) == Some(true)
        };
        self.entries.iter().take_while(is_there).count()
    }
}
