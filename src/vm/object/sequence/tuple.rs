//! A tuple, whose items are stored inside its object.
#![allow(unsafe_code, reason = "the items lie after the payload")]

use std::alloc::Layout;
use std::cell::Cell;
use std::ops::Deref;

use crate::prelude::*;

pub static TUPLE: TypeDef = TypeDef::new("tuple", super::tuple_methods::define).subclassable().sequence();

pub struct Tuple {
    len: Cell<usize>,
}

payload!(impl Tuple: TUPLE);

// SAFETY: the tag is its own, and it visits only what it owns.
unsafe impl Contents for Tuple {
    const TAG: Tag = Tag::Tuple;
    const TRACED: bool = true;

    fn trace(&self, visitor: &mut Visitor) {
        self.iter().for_each(|item| item.trace(visitor));
    }

    fn placeholder() -> Option<Ref<Self>> {
        Some(Self::empty())
    }
}

// SAFETY: the field is private, and each constructor returns a `Ref`.
unsafe impl HeapOnly for Tuple {}

thread_local! {
    static EMPTY: Cell<Option<&'static Tuple>> = const { Cell::new(None) };
}

impl Tuple {
    /// From an array, a `Vec` or any iterator that knows its length.
    #[inline(always)]
    pub fn new(items: impl IntoIterator<Item = Value, IntoIter: ExactSizeIterator>) -> Ref<Self> {
        let items = items.into_iter();
        Self::with_room(items.len(), items)
    }

    #[inline(always)]
    fn with_room(room: usize, items: impl Iterator<Item = Value>) -> Ref<Self> {
        if room == 0 {
            return Self::empty();
        }
        let tail = Layout::array::<Value>(room).expect("sizes are checked against the budget");
        let tuple = Ref::with_tail(Self { len: Cell::new(0) }, tail.size());
        let mut len = 0;
        for item in items.take(room) {
            // SAFETY: the tuple is new and has room. Until its length is set, the collector sees no items in it.
            unsafe { tuple.tail::<Value>().add(len).write(item) };
            len += 1;
        }
        tuple.len.set(len);
        tuple
    }

    /// Stops at the first item that fails.
    #[inline(always)]
    pub fn try_new(items: impl ExactSizeIterator<Item = Result<Value>>) -> Result<Value> {
        let mut failure = None;
        let tuple =
            Self::with_room(items.len(), items.map_while(|item| item.map_err(|error| failure = Some(error)).ok()));
        match failure {
            None => Ok(tuple.into()),
            Some(error) => Err(error),
        }
    }

    pub fn from_slice(items: &[Value]) -> Ref<Self> {
        Self::new(items.iter().cloned())
    }

    /// The first `room` items of the parts, one after another.
    #[inline(always)]
    pub fn joined<'a>(room: usize, parts: impl Iterator<Item = &'a [Value]>) -> Ref<Self> {
        let tuple = Self::with_room(room, std::iter::empty());
        for part in parts {
            let len = tuple.len();
            let part = &part[..part.len().min(room - len)];
            for (place, item) in (len..).zip(part) {
                // SAFETY: the tuple is new and has room.
                unsafe { tuple.tail::<Value>().add(place).write(item.clone()) };
            }
            tuple.len.set(len + part.len());
        }
        tuple
    }

    #[inline]
    pub fn empty() -> Ref<Self> {
        let empty = EMPTY.get().unwrap_or_else(|| Ref::leak(Ref::new(Self { len: Cell::new(0) })));
        EMPTY.set(Some(empty));
        empty.to_ref()
    }
}

impl Deref for Tuple {
    type Target = [Value];

    #[inline(always)]
    fn deref(&self) -> &[Value] {
        // SAFETY: that many items have been written.
        unsafe { std::slice::from_raw_parts(self.tail(), self.len.get()) }
    }
}

impl Drop for Tuple {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the tuple owns its items.
        unsafe { std::ptr::slice_from_raw_parts_mut(self.tail::<Value>(), self.len.get()).drop_in_place() };
    }
}
