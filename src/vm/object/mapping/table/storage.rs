//! The hash table as a data structure, which runs no Python code and announces nothing.
//!
//! The entries lie close together in a vector, in no order. The [`Slots`] find them, and give them Python's order.

use std::mem::offset_of;

use super::slots::{Content, FEW_SLOTS, FEWEST_SLOTS, Probe, Scratch, Slots};
use crate::object::mapping::Entry;
use crate::prelude::*;

/// A table with more entries grows by a smaller factor.
const LARGE: usize = 50_000;

pub struct Storage<V> {
    pub slots: Slots,
    pub entries: Vec<Entry<V>>,
    /// The slots that are not empty.
    filled: u32,
    /// Where `pop` searches next. CPython keeps this in the first slot, so filling that slot overwrites it.
    finger: u32,
}

/// Where a search for a key has ended.
#[derive(Clone, Copy)]
pub enum Place {
    Taken { slot: usize, position: usize },
    Free { slot: usize },
}

/// When adding an entry resizes the table.
#[derive(Clone, Copy, PartialEq)]
pub enum Growth {
    AtTwoThirds,
    /// For a table that was resized beforehand.
    OnlyIfFull,
}

impl Place {
    #[inline(always)]
    pub fn position(self) -> Option<usize> {
        if let Place::Taken { position, .. } = self { Some(position) } else { None }
    }
}

impl<V> Default for Storage<V> {
    #[inline]
    fn default() -> Self {
        Self { slots: Slots::default(), entries: Vec::new(), filled: 0, finger: 0 }
    }
}

impl<V> Storage<V> {
    pub const ENTRIES_OFFSET: usize = offset_of!(Self, entries);

    #[inline(always)]
    pub fn filled(&self) -> usize {
        self.filled as usize
    }

    /// `decide` gets the keys of equal hash, and gives `None` to give up.
    #[inline(always)]
    pub fn search(&self, hash: i64, mut decide: impl FnMut(&Value) -> Option<bool>) -> Option<Place> {
        let (mut probe, mut vacated) = (Probe::new(hash), None);
        loop {
            match probe.look(&self.slots) {
                (slot, Content::Taken(position)) => {
                    let entry = &self.entries[position];
                    if entry.hash == hash && decide(&entry.key)? {
                        return Some(Place::Taken { slot, position });
                    }
                }
                (slot, Content::Empty) => return Some(Place::Free { slot: vacated.unwrap_or(slot) }),
                (slot, Content::Vacated) => vacated = vacated.or(Some(slot)),
            }
            probe.advance();
        }
    }

    /// `None` if it meets a key that only Python code can compare with this one.
    #[inline(always)]
    pub fn find(&self, hash: i64, key: &Value) -> Option<Place> {
        self.search(hash, |other| other.equals_without_calls(key))
    }

    /// Like [`find`](Self::find), for a loop over many keys. Most are settled by their first slot, and keeping the rest
    /// out of line leaves the loop its registers.
    #[inline(always)]
    pub fn find_among_many(&self, hash: i64, key: &Value) -> Option<Place> {
        match Probe::new(hash).look(&self.slots) {
            (slot, Content::Empty) => Some(Place::Free { slot }),
            (slot, Content::Taken(position)) if self.entries[position].key.is(key) => {
                Some(Place::Taken { slot, position })
            }
            _ => self.find_out_of_line(hash, key),
        }
    }

    #[cold]
    #[inline(never)]
    fn find_out_of_line(&self, hash: i64, key: &Value) -> Option<Place> {
        self.find(hash, key)
    }

    /// The position of a key, where a few slots and the identity of keys settle it.
    #[inline(always)]
    pub fn search_by_identity(&self, hash: i64, is_key: impl Fn(&Value) -> bool) -> Option<Option<usize>> {
        const MOST_STEPS: usize = 8;
        let mut probe = Probe::new(hash);
        loop {
            match probe.look(&self.slots).1 {
                Content::Taken(position) if self.entries.get(position)?.hash == hash => {
                    return is_key(&self.entries.get(position)?.key).then_some(Some(position));
                }
                Content::Empty => return Some(None),
                _ if probe.step() == MOST_STEPS => return None,
                _ => {}
            }
        }
    }

    /// Puts a new key into a free slot. It borrows the key, since moving one that has just been written makes the
    /// processor wait.
    #[inline(always)]
    pub fn add(&mut self, slot: usize, hash: i64, key: &Value, value: V, growth: Growth) {
        let was_empty = self.slots.occupy(slot, self.entries.len());
        self.filled += u32::from(was_empty);
        if slot == 0 {
            self.finger = u32::try_from(hash).unwrap_or(0);
        }
        let (filled, slots) = (self.filled(), self.slots.len());
        if self.entries.len() == self.entries.capacity() {
            self.make_room();
        }
        self.entries.push(Entry { hash, key: key.clone(), value });
        if filled * 3 >= slots * 2 && (growth == Growth::AtTwoThirds && self.has_room_to_grow() || filled + 1 >= slots)
        {
            self.grow();
        }
    }

    /// A small table gets room for all the entries that its slots can take, so that they move once for each resize.
    #[inline(never)]
    fn make_room(&mut self) {
        let len = self.entries.len();
        let most = self.slots.len().min(FEW_SLOTS) * 2 / 3 + 1;
        if len < most { self.entries.reserve_exact(most - len) } else { self.entries.reserve(1) }
    }

    /// The last entry moves into the gap.
    #[inline(always)]
    pub fn remove(&mut self, slot: usize, position: usize) -> Entry<V> {
        self.slots.vacate(slot);
        let last = self.entries.len() - 1;
        if position != last {
            self.slots.redirect(self.entries[last].hash, last, position);
        }
        self.entries.swap_remove(position)
    }

    /// The place of the entry that `dict.popitem` and `set.pop` take. It moves the finger past that.
    pub fn next_to_pop(&mut self) -> Option<Place> {
        let slot = match self.slots.position_at(0) {
            Some(_) => 0,
            None => self.slots.next_taken(self.finger as usize).or_else(|| self.slots.next_taken(1))?,
        };
        self.finger = slot as u32 + 1;
        Some(Place::Taken { slot, position: self.slots.position_at(slot)? })
    }

    /// The positions of all entries, in Python's order.
    #[inline(always)]
    pub fn ordered_positions<'a>(&self, scratch: &'a mut Scratch) -> &'a mut [u32] {
        self.slots.positions(self.entries.len(), scratch)
    }

    /// The slots that CPython would resize it to, before it adds `more` entries.
    #[inline]
    pub fn slots_before_adding(&self, more: usize) -> Option<usize> {
        let is_crowded = (self.filled() + more) * 3 >= self.slots.len() * 2;
        is_crowded.then(|| slots_for((self.entries.len() + more) * 2))
    }

    /// Whether the new slots of a large table, and the order in which to fill them, fit the memory limit.
    #[inline(never)]
    fn has_room_to_grow(&self) -> bool {
        let len = self.entries.len();
        len <= LARGE || budget::has_room_for((self.slots.len() + len) * size_of::<u32>())
    }

    /// Rebuilds the table with room to spare.
    pub fn grow(&mut self) {
        let len = self.entries.len();
        self.resize(slots_for(len * if len > LARGE { 2 } else { 4 }));
    }

    #[inline(never)]
    pub fn resize(&mut self, slots: usize) {
        self.place(self.ordered_positions(&mut Scratch::new()), slots);
    }

    /// Makes that many new slots, and gives one to each entry in that order.
    pub fn place(&mut self, order: &[u32], slots: usize) {
        let hash_at = |position: usize| self.entries[position].hash;
        self.slots.refill(slots, order.iter().map(|&position| (position as usize, hash_at(position as usize))));
        self.finger = self.slots.position_at(0).and_then(|first| hash_at(first).try_into().ok()).unwrap_or(0);
        self.filled = order.len() as u32;
    }
}

/// The fewest slots that are more than `least`.
#[inline]
pub fn slots_for(least: usize) -> usize {
    (least + 1).next_power_of_two().max(FEWEST_SLOTS)
}
