//! Interned strings: one object for each name, so that names compare by address.
#![allow(unsafe_code, reason = "the table holds no counts; a string leaves it as it dies")]

use std::cell::{Cell, RefCell};
use std::hash::BuildHasher;
use std::mem::ManuallyDrop;
use std::thread::LocalKey;

use hashbrown::HashTable;

use crate::memory::heap::flag;
use crate::prelude::*;

thread_local! {
    static INTERNED: ManuallyDrop<RefCell<HashTable<*const Str>>> =
        const { ManuallyDrop::new(RefCell::new(HashTable::new())) };
}

fn hash(bytes: &[u8]) -> u64 {
    foldhash::fast::FixedState::default().hash_one(bytes)
}

fn find_or_add(bytes: &[u8], make: impl FnOnce() -> Ref<Str>) -> Ref<Str> {
    INTERNED.with(|table| {
        let (mut table, wanted) = (table.borrow_mut(), hash(bytes));
        // SAFETY: each string in the table is alive.
        let entry = |text: &*const Str| unsafe { &**text };
        if let Some(known) = table.find(wanted, |text| **entry(text) == *bytes) {
            return entry(known).to_ref();
        }
        let text = make();
        text.header().set(flag::INTERNED, true);
        table.insert_unique(wanted, &raw const *text, |text| hash(entry(text)));
        text
    })
}

impl Str {
    pub fn intern(bytes: &[u8]) -> Ref<Str> {
        find_or_add(bytes, || Str::new(bytes))
    }

    /// The interned string equal to this one, which is this one if there was none.
    #[inline]
    pub fn interned(&self) -> Ref<Str> {
        if self.is_interned() { self.to_ref() } else { find_or_add(self, || self.to_ref()) }
    }

    #[inline(always)]
    pub fn is_interned(&self) -> bool {
        self.header().has(flag::INTERNED)
    }
}

pub(crate) fn forget(text: &Str) {
    INTERNED.with(|table| {
        if let Ok(entry) = table.borrow_mut().find_entry(hash(text), |known| std::ptr::eq(*known, text)) {
            entry.remove();
        }
    });
}

#[cold]
pub fn intern_for_good(text: &str, cache: &'static LocalKey<Cell<Option<&'static Str>>>) -> &'static Str {
    let name = Ref::leak(Str::intern(text.as_bytes()));
    cache.set(Some(name));
    name
}

/// An interned `&Str` for a literal, at the cost of one load: `name!("__len__")`.
#[macro_export]
macro_rules! name {
    ($text:expr) => {{
        thread_local! {
            static NAME: std::cell::Cell<Option<&'static $crate::object::Str>> = const { std::cell::Cell::new(None) };
        }
        match NAME.get() {
            Some(name) => name,
            None => $crate::object::text::intern::intern_for_good($text, &NAME),
        }
    }};
}
pub use name;
