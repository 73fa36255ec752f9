//! One table of a code object while it is being filled.

use std::collections::BTreeMap;
use std::hash::Hash;

use hashbrown::HashMap;

/// Entries that the text places come first. The others take the free slots, in the order in which they are used.
pub struct Table<'s, T> {
    /// With the text that placed each.
    placed: BTreeMap<u32, (T, &'s str)>,
    added: Vec<T>,
    /// The lowest index of each value.
    indexes: HashMap<T, u32>,
    next_free: u32,
}

impl<'s, T: Clone + Eq + Hash> Table<'s, T> {
    pub fn new() -> Self {
        Self { placed: BTreeMap::new(), added: Vec::new(), indexes: HashMap::new(), next_free: 0 }
    }

    /// Puts a value at an index. If another is there, gives the text that placed it.
    pub fn place(&mut self, index: u32, value: T, at: &'s str) -> Result<(), &'s str> {
        match self.placed.get(&index) {
            Some((present, _)) if *present == value => {}
            Some(&(_, first)) => return Err(first),
            None => {
                let lowest = self.indexes.entry(value.clone()).or_insert(index);
                *lowest = index.min(*lowest);
                self.placed.insert(index, (value, at));
            }
        }
        Ok(())
    }

    /// The text that placed an entry at this index, if any did.
    pub fn placed_at(&self, index: u32) -> Option<&'s str> {
        self.placed.get(&index).map(|&(_, at)| at)
    }

    pub fn find(&self, value: &T) -> Option<u32> {
        self.indexes.get(value).copied()
    }

    /// The index of a value, which is added if it is new. Nothing may be placed after this.
    pub fn find_or_add(&mut self, value: &T) -> u32 {
        self.find(value).unwrap_or_else(|| {
            while self.placed.contains_key(&self.next_free) {
                self.next_free += 1;
            }
            self.indexes.insert(value.clone(), self.next_free);
            self.added.push(value.clone());
            self.next_free += 1;
            self.next_free - 1
        })
    }

    /// How many slots are left empty, and the text that placed the entry beyond them.
    pub fn gaps(&self) -> Option<(usize, &'s str)> {
        let (&last, &(_, at)) = self.placed.last_key_value()?;
        Some(((last as usize + 1).saturating_sub(self.placed.len() + self.added.len()), at))
    }

    /// The entries in order. `filler` gives one for an index that nothing took.
    pub fn finish(self, filler: impl Fn(usize) -> T) -> Vec<T> {
        let mut entries = Vec::with_capacity(self.placed.len() + self.added.len());
        let mut added = self.added.into_iter();
        for (index, (value, _)) in self.placed {
            while entries.len() < index as usize {
                entries.push(added.next().unwrap_or_else(|| filler(entries.len())));
            }
            entries.push(value);
        }
        entries.extend(added);
        entries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn added_values_take_the_free_slots_and_the_rest_are_filled() {
        let mut table = Table::new();
        assert_eq!([table.place(1, 'b', "one"), table.place(5, 'f', "five")], [Ok(()), Ok(())]);
        assert_eq!(['x', 'f', 'y', 'x'].map(|value| table.find_or_add(&value)), [0, 5, 2, 0]);
        assert_eq!(table.gaps(), Some((2, "five")));
        assert_eq!(table.finish(|_| '-'), ['x', 'b', 'y', '-', '-', 'f']);
    }

    #[test]
    fn a_slot_holds_one_value_and_a_value_is_found_at_its_lowest_index() {
        let mut table = Table::new();
        assert_eq!([table.place(3, 'a', "first"), table.place(3, 'a', "again")], [Ok(()), Ok(())]);
        assert_eq!([table.place(3, 'b', "other"), table.place(1, 'a', "lower")], [Err("first"), Ok(())]);
        assert_eq!(table.find(&'a'), Some(1));
    }
}
