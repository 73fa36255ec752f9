//! A cache of what a name means under a version, with room for two entries at each index. It grows while it misses.
#![allow(unsafe_code, reason = "a thread-local with no destructor points at entries that the run's state owns")]

use std::cell::{Cell, RefCell};
use std::mem::MaybeUninit;
use std::ptr;

use crate::prelude::*;

const FEWEST_PAIRS: usize = 64;
const MOST_PAIRS: usize = 4096;

struct Entry<T> {
    version: u64,
    /// It holds a count, so that no other name can take its address. `None` while the entry is empty.
    name: Option<Ref<Str>>,
    meaning: MaybeUninit<T>,
}

impl<T> Default for Entry<T> {
    fn default() -> Self {
        Self { version: 0, name: None, meaning: MaybeUninit::uninit() }
    }
}

struct Pairs<T>(RefCell<Vec<[Entry<T>; 2]>>);

impl<T> Default for Pairs<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

/// There is one for each `T`.
pub struct NameCache<T> {
    /// The contents of its [`Pairs`], to read without a search. Their number is a power of two, or 0.
    pairs: Cell<*const [[Entry<T>; 2]]>,
    misses: Cell<usize>,
}

#[inline(always)]
fn index(version: u64, name: &Str, pairs: usize) -> usize {
    ((version.rotate_left(2) as usize).wrapping_mul(61) ^ (ptr::from_ref(name).addr() >> 4)) & pairs.wrapping_sub(1)
}

impl<T: Copy + 'static> NameCache<T> {
    pub(crate) const fn new() -> Self {
        Self { pairs: Cell::new(ptr::slice_from_raw_parts(ptr::dangling(), 0)), misses: Cell::new(0) }
    }

    #[inline(always)]
    pub fn get(&self, version: u64, name: &Str) -> Option<T> {
        // SAFETY: `set` renews the pointer whenever it writes.
        let pairs = unsafe { &*self.pairs.get() };
        let is_wanted =
            |entry: &&Entry<T>| entry.version == version && entry.name.as_ref().is_some_and(|own| own.is(name));
        let entry = pairs.get(index(version, name, pairs.len()))?.iter().find(is_wanted)?;
        // SAFETY: an entry with a name has a meaning.
        Some(unsafe { entry.meaning.assume_init() })
    }

    pub fn set(&self, version: u64, name: &Str, meaning: T) {
        let pairs = state::<Pairs<T>>();
        let mut pairs = pairs.0.borrow_mut();
        if self.misses.replace(self.misses.get() + 1) >= 4 * pairs.len() && pairs.len() < MOST_PAIRS {
            *pairs = (0..(4 * pairs.len()).max(FEWEST_PAIRS)).map(|_| Default::default()).collect();
        }
        let index = index(version, name, pairs.len());
        pairs[index].swap(0, 1);
        pairs[index][0] = Entry { version, name: Some(name.to_ref()), meaning: MaybeUninit::new(meaning) };
        self.pairs.set(pairs.as_slice());
    }
}
