//! A cache of what a name means under a version, with room for two entries at each index. It grows while it misses.
#![allow(unsafe_code, reason = "a borrow flag would cost each lookup two writes")]

use std::cell::{Cell, RefCell};
use std::ptr;

use crate::prelude::*;

const FEWEST_PAIRS: usize = 64;
const MOST_PAIRS: usize = 4096;

struct Entry<T> {
    version: u64,
    /// It holds a count, so that no other name can take its address.
    name: Ref<Str>,
    meaning: T,
}

pub struct NameCache<T> {
    /// Their number is a power of two, or 0.
    pairs: RefCell<Vec<[Option<Entry<T>>; 2]>>,
    misses: Cell<usize>,
}

#[inline(always)]
fn index(version: u64, name: &Str, pairs: usize) -> usize {
    ((version.rotate_left(2) as usize).wrapping_mul(61) ^ (ptr::from_ref(name).addr() >> 4)) & pairs.wrapping_sub(1)
}

impl<T: Copy> NameCache<T> {
    pub const fn new() -> Self {
        Self { pairs: RefCell::new(Vec::new()), misses: Cell::new(0) }
    }

    #[inline(always)]
    pub fn get(&self, version: u64, name: &Str) -> Option<T> {
        // SAFETY: the borrow ends here, and `set` calls nothing that could lead here.
        let pairs = unsafe { &*self.pairs.as_ptr() };
        let mut entries = pairs.get(index(version, name, pairs.len()))?.iter().flatten();
        entries.find(|entry| entry.version == version && entry.name.is(name)).map(|entry| entry.meaning)
    }

    pub fn set(&self, version: u64, name: &Str, meaning: T) {
        let mut pairs = self.pairs.borrow_mut();
        self.misses.update(|misses| misses + 1);
        if self.misses.get() > 4 * pairs.len() && pairs.len() < MOST_PAIRS {
            *pairs = (0..(4 * pairs.len()).max(FEWEST_PAIRS)).map(|_| [None, None]).collect();
        }
        let index = index(version, name, pairs.len());
        pairs[index].swap(0, 1);
        pairs[index][0] = Some(Entry { version, name: name.to_ref(), meaning });
    }

    pub fn clear(&self) {
        self.pairs.take();
        self.misses.set(0);
    }
}
