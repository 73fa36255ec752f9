//! The slots of a hash table, probed and filled exactly as in CPython 2.7, since programs show that order.
//! A slot holds only the position of an entry.

use smallvec::SmallVec;

use crate::budget;

pub const FEWEST_SLOTS: usize = 8;
/// The size after the first resize, which most tables never outgrow.
pub const FEW_SLOTS: usize = 32;
const EMPTY: u32 = u32::MAX;
/// The slot of a removed entry, which searches must pass over.
const VACATED: u32 = u32::MAX - 1;
/// A walk over this many slots costs fuel. Only keys that were made to collide, or an emptied table, cause one.
const LONG_WALK: usize = 256;
/// Passing this many slots in a row costs as much fuel as one instruction.
const SLOTS_PER_FUEL: usize = 16;

/// Room for a list of positions. The caller lends it, since returning it would copy it.
pub struct Scratch {
    few: [u32; FEW_SLOTS],
    many: Vec<u32>,
}

impl Scratch {
    #[inline(always)]
    pub fn new() -> Self {
        Self { few: [0; FEW_SLOTS], many: Vec::new() }
    }

    #[inline(always)]
    fn room_for(&mut self, len: usize) -> &mut [u32] {
        if len <= FEW_SLOTS {
            return &mut self.few;
        }
        self.many = vec![0; len];
        &mut self.many
    }
}

pub struct Slots {
    /// Their number is a power of two.
    contents: SmallVec<[u32; FEWEST_SLOTS]>,
}

/// What a search finds in a slot.
pub enum Content {
    Taken(usize),
    Vacated,
    Empty,
}

/// The slots to try for a hash, in order.
pub struct Probe {
    next: usize,
    perturbation: u64,
    steps: usize,
}

impl Probe {
    #[inline(always)]
    pub fn new(hash: i64) -> Self {
        Self { next: hash as usize, perturbation: hash as u64, steps: 0 }
    }

    #[inline(always)]
    pub fn look(&self, slots: &Slots) -> (usize, Content) {
        let slot = self.next & (slots.len() - 1);
        let content = match slots.contents[slot] {
            EMPTY => Content::Empty,
            VACATED => Content::Vacated,
            position => Content::Taken(position as usize),
        };
        (slot, content)
    }

    /// Moves on to the next slot, and says how many that makes.
    #[inline(always)]
    pub fn step(&mut self) -> usize {
        self.next = self.next.wrapping_mul(5).wrapping_add(self.perturbation as usize).wrapping_add(1);
        self.perturbation >>= 5;
        self.steps += 1;
        self.steps
    }

    /// Like [`step`](Self::step), but a long search takes fuel. The CPU, or the native loop around, then finds it gone.
    #[inline(always)]
    pub fn advance(&mut self) {
        if self.step().is_multiple_of(LONG_WALK) {
            std::hint::cold_path();
            budget::charge_later(LONG_WALK);
        }
    }
}

impl Default for Slots {
    #[inline]
    fn default() -> Self {
        Self { contents: SmallVec::from_buf([EMPTY; FEWEST_SLOTS]) }
    }
}

impl Slots {
    /// Starts again with that many slots. Each entry, given as its position and hash, takes the first empty one.
    #[inline]
    pub fn refill(&mut self, count: usize, entries: impl Iterator<Item = (usize, i64)>) {
        // The old ones go first, which lowers the peak.
        *self = Self::default();
        if count == FEW_SLOTS {
            // A known length takes no call to fill.
            self.contents = SmallVec::from_vec(vec![EMPTY; FEW_SLOTS]);
        } else if count != FEWEST_SLOTS {
            self.contents = SmallVec::from_vec(vec![EMPTY; count]);
        }
        let contents = self.contents.as_mut_slice();
        for (position, hash) in entries {
            contents[find(contents, hash, EMPTY)] = position as u32;
        }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.contents.len()
    }

    /// Says whether the slot was empty.
    #[inline(always)]
    pub fn occupy(&mut self, slot: usize, position: usize) -> bool {
        std::mem::replace(&mut self.contents[slot], position as u32) == EMPTY
    }

    #[inline(always)]
    pub fn vacate(&mut self, slot: usize) {
        self.contents[slot] = VACATED;
    }

    /// Follows an entry that has moved.
    pub fn redirect(&mut self, hash: i64, from: usize, to: usize) {
        self.occupy(self.slot_of(hash, from), to);
    }

    /// The slot of the entry with that hash and position.
    #[inline(always)]
    pub fn slot_of(&self, hash: i64, position: usize) -> usize {
        find(&self.contents, hash, position as u32)
    }

    /// The position of a slot's entry, if it has one.
    #[inline(always)]
    pub fn position_at(&self, slot: usize) -> Option<usize> {
        self.contents.get(slot).filter(|&&content| content < VACATED).map(|&content| content as usize)
    }

    /// The first taken slot from `start` on.
    #[inline(always)]
    pub fn next_taken(&self, start: usize) -> Option<usize> {
        let rest = self.contents.get(start..)?;
        let skipped = rest.iter().position(|&content| content < VACATED);
        let walked = skipped.unwrap_or(rest.len());
        if walked >= LONG_WALK {
            budget::charge_later(walked / SLOTS_PER_FUEL);
        }
        Some(start + skipped?)
    }

    /// The positions of all `taken` entries, in the order of their slots.
    #[inline(always)]
    pub fn positions<'a>(&self, taken: usize, scratch: &'a mut Scratch) -> &'a mut [u32] {
        if self.len() >= LONG_WALK.max(taken * SLOTS_PER_FUEL) {
            budget::charge_later(self.len() / SLOTS_PER_FUEL);
        }
        let (room, mut len) = (scratch.room_for(taken + 1), 0);
        // Whether a slot is taken cannot be predicted, so each is copied and only the taken ones are counted.
        for &content in &self.contents {
            room[len] = content;
            len += usize::from(content < VACATED);
        }
        &mut room[..len]
    }
}

/// The first slot for a hash that holds `wanted`.
#[inline(always)]
fn find(contents: &[u32], hash: i64, wanted: u32) -> usize {
    let mut probe = Probe::new(hash);
    while contents[probe.next & (contents.len() - 1)] != wanted {
        probe.advance();
    }
    probe.next & (contents.len() - 1)
}
