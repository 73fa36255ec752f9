//! A list's storage.
#![allow(unsafe_code, reason = "reads an item without writing the borrow flag")]

use std::cell::{self, Cell, RefCell, RefMut};

use super::position;
use crate::cpu::layout::VectorLayout;
use crate::prelude::*;

pub static LIST: TypeDef = TypeDef::new("list", super::list_methods::define).subclassable().sequence();

pub struct List {
    storage: RefCell<Vec<Value>>,
    /// How many places at the front `pop(0)` has vacated. Leaving them there lets it take constant time.
    gap: Cell<usize>,
    /// The places that CPython would have allocated when that was last worked out. Only `__sizeof__` shows them.
    places: Cell<usize>,
}

payload!(impl List: LIST);

// SAFETY: the tag is its own, and it visits only what it owns.
unsafe impl Contents for List {
    const TAG: Tag = Tag::List;
    const TRACED: bool = true;

    fn trace(&self, visitor: &mut Visitor) {
        self.storage.trace(visitor);
    }

    fn clear(&self) {
        self.replace(Vec::new());
    }
}

// SAFETY: the fields are private, and the constructor returns a `Ref`.
unsafe impl HeapOnly for List {}

impl List {
    #[inline]
    pub fn new(items: Vec<Value>) -> Ref<Self> {
        Ref::new(Self { places: Cell::new(items.len()), storage: RefCell::new(items), gap: Cell::new(0) })
    }

    /// # Safety
    /// The list is not changed while the borrow lasts.
    #[inline(always)]
    pub(crate) unsafe fn peek(&self) -> &[Value] {
        // SAFETY: the gap is no longer than the storage.
        unsafe { self.storage.try_borrow_unguarded().map_or(&[], |storage| storage.get_unchecked(self.gap.get()..)) }
    }

    /// Run no Python code while this borrow lasts: it could change the list.
    #[inline]
    pub fn items(&self) -> cell::Ref<'_, [Value]> {
        cell::Ref::map(self.storage.borrow(), |storage| &storage[self.gap.get()..])
    }

    /// Run no Python code while this borrow lasts: it could look at the list.
    #[inline]
    pub fn items_mut(&self) -> RefMut<'_, Vec<Value>> {
        let mut storage = self.storage.borrow_mut();
        if self.gap.get() != 0 {
            storage.drain(..self.gap.take());
        }
        storage
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        // SAFETY: the borrow ends here.
        unsafe { self.peek() }.len()
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> Option<Value> {
        // SAFETY: cloning changes no list.
        unsafe { self.peek() }.get(position).cloned()
    }

    /// The item at a Python index.
    #[inline(always)]
    pub fn at(&self, index: i64) -> Option<Value> {
        // SAFETY: cloning changes no list.
        let items = unsafe { self.peek() };
        position(index, items.len()).map(|position| items[position].clone())
    }

    /// The place of the item at a Python index.
    #[inline(always)]
    pub fn place_at(&self, index: i64) -> Option<RefMut<'_, Value>> {
        let place = RefMut::filter_map(self.storage.try_borrow_mut().ok()?, |storage| {
            let items = storage.get_mut(self.gap.get()..)?;
            position(index, items.len()).map(|position| &mut items[position])
        });
        place.ok()
    }

    /// Swaps `item` with the one at a Python index, or gives it back as the error if there is none.
    #[inline(always)]
    pub fn swap_at(&self, index: i64, item: Value) -> Result<Value, Value> {
        match self.place_at(index) {
            Some(mut place) => Ok(place.exchange(item)),
            None => Err(item),
        }
    }

    #[inline(always)]
    pub fn push(&self, item: Value) {
        self.storage.borrow_mut().push(item);
    }

    pub fn append(&self, mut items: Vec<Value>) {
        let mut storage = self.storage.borrow_mut();
        if storage.capacity() == 0 { *storage = items } else { storage.append(&mut items) }
    }

    /// `items` are not the list's own.
    pub fn extend_from_slice(&self, items: &[Value]) {
        self.storage.borrow_mut().extend_from_slice(items);
    }

    pub fn reserve(&self, more: usize) {
        self.storage.borrow_mut().reserve(more);
    }

    #[inline(always)]
    pub fn pop(&self) -> Option<Value> {
        let mut storage = self.storage.borrow_mut();
        if storage.len() > self.gap.get() { storage.pop() } else { None }
    }

    pub fn pop_front(&self) -> Option<Value> {
        let first = std::mem::take(self.storage.borrow_mut().get_mut(self.gap.get())?);
        self.gap.update(|gap| gap + 1);
        if self.gap.get() > self.len() {
            drop(self.items_mut());
        }
        Some(first)
    }

    /// Gives the old items.
    pub fn replace(&self, items: Vec<Value>) -> Vec<Value> {
        std::mem::replace(&mut self.items_mut(), items)
    }

    /// The places that CPython would have allocated, had the length changed an item at a time since the last call.
    pub(crate) fn places_in_cpython(&self) -> usize {
        while self.places.get() < self.len() {
            self.note_length(self.places.get() + 1);
        }
        let mut shortest = self.places.get() / 2;
        while self.len() < shortest {
            self.note_length(shortest - 1);
            shortest = (shortest - 1).min(self.places.get() / 2);
        }
        self.places.get()
    }

    /// Call it before the length changes at one stroke.
    pub(super) fn prepare_for_length(&self, len: usize) {
        self.places_in_cpython();
        self.note_length(len);
    }

    /// Call it when fewer items may have come than were prepared for.
    pub(super) fn trim_places(&self) {
        if self.len() < self.places.get() {
            self.note_length(self.len());
        }
    }

    fn note_length(&self, len: usize) {
        if !(self.places.get() / 2..=self.places.get()).contains(&len) {
            self.places.set(match len {
                0 => 0,
                1..9 => len + len / 8 + 3,
                _ => len + len / 8 + 6,
            });
        }
    }

    pub fn to_vec(&self) -> Vec<Value> {
        self.items().to_vec()
    }

    /// Goes by position, so the list may change meanwhile.
    pub fn iter(&self) -> impl Iterator<Item = Value> {
        (0..).map_while(|position| self.get(position))
    }
}

/// Where machine code finds the fields of a list, from the start of its payload.
#[derive(Clone, Copy)]
pub struct ListLayout {
    pub items: usize,
    pub len: usize,
    pub capacity: usize,
    pub gap: usize,
}

impl ListLayout {
    pub fn measure() -> Option<Self> {
        let fields = VectorLayout::measure_in_cell(Value::NONE)?;
        let [items, len, capacity] =
            [fields.items, fields.len, fields.capacity].map(|field| std::mem::offset_of!(List, storage) + field);
        Some(Self { items, len, capacity, gap: std::mem::offset_of!(List, gap) })
    }
}
