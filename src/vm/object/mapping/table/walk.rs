//! The ways to go through all entries of a table.

use super::{Place, Table};
use crate::object::mapping::entry::{Entry, Part, Stored};
use crate::prelude::*;

impl<V: Stored> Table<V> {
    /// That part of each entry, in Python's order.
    #[inline]
    pub(in crate::object::mapping) fn to_list(&self, part: Part) -> Result<Vec<Value>> {
        budget::reserve::<Entry<V>>(self.len())?;
        let entries = &self.storage().entries[..];
        Ok(self.ordered_positions().iter().map(|&entry| part.of(&entries[entry as usize])).collect())
    }

    pub fn keys(&self) -> Result<Vec<Value>> {
        self.to_list(Part::Keys)
    }

    /// The position of the first entry from slot `cursor` on, which moves past it.
    #[inline(always)]
    fn next_position(&self, cursor: &mut usize) -> Option<usize> {
        let slots = &self.storage().slots;
        let slot = slots.next_taken(*cursor)?;
        *cursor = slot + 1;
        slots.position_at(slot)
    }

    /// The first entry from slot `cursor` on, which moves past it. The table may change between calls.
    #[inline(always)]
    pub fn next_entry(&self, cursor: &mut usize) -> Option<Entry<V>> {
        Some(self.storage().entries[self.next_position(cursor)?].clone())
    }

    /// Like [`next_entry`](Self::next_entry), for a part of it.
    #[inline(always)]
    pub(in crate::object::mapping) fn next_part(&self, cursor: &mut usize, part: Part) -> Option<Value> {
        Some(part.of(&self.storage().entries[self.next_position(cursor)?]))
    }

    /// Whether `other` has each key, with an equal value, as far as that shows without running Python
    /// code. The order then cannot matter, so the entries are taken as they lie.
    #[inline(always)]
    pub(in crate::object::mapping) fn is_plainly_inside(&self, other: &Self) -> Result<bool> {
        let agree = |one: &V, other: &V| one.to_value().equals_plainly(&other.to_value()) == Some(true);
        let is_missing = |entry: &Entry<V>| {
            let found = other.search(entry.hash, |key| key.equals_plainly(&entry.key)).and_then(Place::entry);
            !found.is_some_and(|position| agree(&entry.value, &other.storage().entries[position].value))
        };
        let missing = self.storage().entries.iter().position(is_missing);
        budget::charge(missing.unwrap_or(self.len())).map(|()| missing.is_none())
    }

    /// The entries in Python's order. The table may change meanwhile.
    pub fn entries(&self) -> impl Iterator<Item = Entry<V>> {
        let mut cursor = 0;
        std::iter::from_fn(move || self.next_entry(&mut cursor))
    }

    /// Like [`entries`](Self::entries), and faster.
    #[inline(always)]
    pub fn try_for_each(&self, mut visit: impl FnMut(i64, &Value, V) -> Result<()>) -> Result<()> {
        let mut cursor = 0;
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
