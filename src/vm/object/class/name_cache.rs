//! A cache of what a name means under a version, with room for two entries at each index.
#![allow(unsafe_code, reason = "lives in a thread-local with no destructor, and holds its counts by hand")]

use std::cell::Cell;
use std::mem::MaybeUninit;
use std::ptr;

use crate::vm::prelude::*;

const SIZE: usize = 1024;

#[derive(Clone, Copy)]
struct Entry<T: Copy> {
    version: u64,
    /// Null while the entry is empty. It holds a count, so that no other name can take its address.
    name: *const Str,
    meaning: MaybeUninit<T>,
}

/// The room for one cache's entries. It is not in the thread-local itself, which every new thread would have to clear.
struct Entries<T: Copy>(Box<[Cell<Entry<T>>]>);

impl<T: Copy> Default for Entries<T> {
    fn default() -> Self {
        // SAFETY: zero bytes are an empty entry.
        Self(unsafe { Box::new_zeroed_slice(SIZE).assume_init() })
    }
}

pub struct NameCache<T: Copy + 'static>(Cell<Option<&'static [Cell<Entry<T>>; SIZE]>>);

#[inline(always)]
fn index(version: u64, name: &Str) -> usize {
    ((version.rotate_left(2) as usize).wrapping_mul(61) ^ (ptr::from_ref(name).addr() >> 4)) % (SIZE / 2)
}

impl<T: Copy> NameCache<T> {
    pub const fn new() -> Self {
        Self(Cell::new(None))
    }

    #[inline(always)]
    pub fn get(&self, version: u64, name: &Str) -> Option<T> {
        let pair = &self.0.get()?.as_chunks::<2>().0[index(version, name)];
        let entry = pair.iter().map(Cell::get).find(|entry| entry.version == version && ptr::eq(entry.name, name))?;
        // SAFETY: an entry with a name has a meaning.
        Some(unsafe { entry.meaning.assume_init() })
    }

    pub fn set(&self, version: u64, name: &Str, meaning: T) {
        self.0.set(self.0.get().or_else(|| state::<Entries<T>>().0.as_array()));
        let Some(entries) = self.0.get() else { return };
        std::mem::forget(name.to_ref());
        let [newer, older] = &entries.as_chunks().0[index(version, name)];
        let evicted = older.replace(newer.replace(Entry { version, name, meaning: MaybeUninit::new(meaning) }));
        // SAFETY: the entry held a count of its name.
        unsafe { evicted.name.as_ref().map(|name| Ref::<Str>::from_raw(name.header().into())) };
    }
}
