//! An immutable string of bytes or of code points, stored inside its object.
#![allow(unsafe_code, reason = "the units lie after the payload")]

use std::cell::Cell;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Deref;

use crate::memory::heap::{self, flag};
use crate::prelude::*;

pub type Str = Text<u8>;
pub type Unicode = Text<u32>;

/// A byte or a code point.
pub trait Unit: sealed::Sealed + Copy + Default + Ord + From<u8> + Into<u32> + TryFrom<u32> + 'static {
    const IS_WIDE: bool = size_of::<Self>() > 1;
}

/// Each unit has a tag, so there can be no third.
mod sealed {
    pub trait Sealed {}
    impl Sealed for u8 {}
    impl Sealed for u32 {}
}

impl Unit for u8 {}
impl Unit for u32 {}

#[repr(C)]
pub struct Text<U> {
    len: Cell<usize>,
    /// -1, which no hash is, until it is first needed.
    hash: Cell<i64>,
    units: PhantomData<U>,
}

contents!(impl[U: Unit] for Text<U>, unsafe(if U::IS_WIDE { Tag::Unicode } else { Tag::Str }));

impl<U: Unit> Payload for Text<U> {
    #[inline]
    fn definition() -> &'static TypeDef {
        if U::IS_WIDE { &super::UNICODE } else { &super::STR }
    }
}

// SAFETY: the fields are private, and each constructor returns a `Ref`.
unsafe impl<U: Unit> HeapOnly for Text<U> {}

const EMPTY: usize = 256;

thread_local! {
    /// For each width, the strings of one unit below 256 and the empty one. They are never released.
    static SHORT: [[Cell<*const ()>; EMPTY + 1]; 2] =
        const { [const { [const { Cell::new(std::ptr::null()) }; EMPTY + 1] }; 2] };
}

impl<U: Unit> Text<U> {
    #[inline]
    pub fn new(units: &[U]) -> Ref<Self> {
        match *units {
            [] => Self::short(EMPTY, &[]),
            [unit] => Self::single(unit),
            _ => Self::concat(&[units]),
        }
    }

    #[inline(always)]
    pub fn single(unit: U) -> Ref<Self> {
        let point = unit.into() as usize;
        if point < EMPTY { Self::short(point, &[unit]) } else { Self::concat(&[&[unit]]) }
    }

    #[inline(always)]
    fn short(index: usize, units: &[U]) -> Ref<Self> {
        Self::known_short(index).unwrap_or_else(|| Self::add_short(index, units))
    }

    /// The string of this one unit, if it has been made before.
    #[inline(always)]
    pub fn known_short(index: usize) -> Option<Ref<Self>> {
        let known = SHORT.with(|short| short[usize::from(U::IS_WIDE)].get(index).map(Cell::get))?;
        // SAFETY: the table holds a count of each string in it.
        unsafe { known.cast::<Self>().as_ref() }.map(HeapOnly::to_ref)
    }

    /// The addresses of the payloads of all 256 strings of one unit below 256, for machine code.
    pub fn table_of_singles() -> *const *const () {
        (0..=u8::MAX).for_each(|unit| drop(Self::single(unit.into())));
        SHORT.with(|short| short[usize::from(U::IS_WIDE)].as_ptr().cast())
    }

    #[inline(always)]
    pub fn equals(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || **self == **other
    }

    /// Whether two strings are equal, if that shows without going through them.
    #[inline(always)]
    pub fn equals_if_fast(&self, other: &Self) -> Option<bool> {
        if std::ptr::eq(self, other) {
            Some(true)
        } else if self.len() != other.len() || self.first() != other.first() {
            Some(false)
        } else {
            None
        }
    }

    #[cold]
    fn add_short(index: usize, units: &[U]) -> Ref<Self> {
        let text = Self::concat(&[units]);
        SHORT.with(|short| short[usize::from(U::IS_WIDE)][index].set(std::ptr::from_ref::<Self>(&text).cast()));
        std::mem::forget(text.clone());
        text
    }

    #[inline(always)]
    fn with_capacity(capacity: usize) -> Ref<Self> {
        Ref::with_tail(Self { len: Cell::new(0), hash: Cell::new(-1), units: PhantomData }, capacity * size_of::<U>())
    }

    /// # Safety
    /// There is room, and nothing else refers to the string.
    #[inline(always)]
    unsafe fn push(&self, units: &[U]) {
        unsafe { self.tail::<U>().add(self.len.get()).copy_from_nonoverlapping(units.as_ptr(), units.len()) };
        self.len.update(|len| len + units.len());
    }

    #[inline]
    pub fn concat(parts: &[&[U]]) -> Ref<Self> {
        let text = Self::with_capacity(parts.iter().map(|part| part.len()).sum());
        // SAFETY: the string is new, and has room for all parts.
        parts.iter().for_each(|part| unsafe { text.push(part) });
        text
    }

    /// A string of `len` zeros that `fill` overwrites. Fails if that is past the memory limit.
    #[inline]
    pub fn build(len: usize, fill: impl FnOnce(&mut [U])) -> Result<Ref<Self>> {
        budget::reserve::<U>(len)?;
        let text = Self::with_capacity(len);
        // SAFETY: the string is new and has room, and zero bytes are a unit.
        unsafe {
            text.tail::<U>().write_bytes(0, len);
            fill(std::slice::from_raw_parts_mut(text.tail(), len));
        }
        text.len.set(len);
        Ok(text)
    }

    /// `text + more`, in place if nothing else refers to `text`, so that a loop of `+=` takes linear time.
    pub fn append(text: &mut Ref<Self>, more: &[U]) -> Result<()> {
        let len = text.len() + more.len();
        let is_private = Ref::is_unique(text) && !text.header().has(flag::INTERNED | flag::WEAKLY_HELD);
        // SAFETY: `more` cannot borrow from a string that only `text` refers to, and the room is checked.
        unsafe {
            if !is_private || heap::capacity(Ref::as_raw(text)) < size_of::<Self>() + len * size_of::<U>() {
                let capacity = if is_private { len + len / 4 } else { len };
                budget::reserve::<U>(capacity)?;
                let longer = Self::with_capacity(capacity);
                longer.push(text);
                *text = longer;
            }
            text.push(more);
        }
        text.hash.set(-1);
        Ok(())
    }

    #[inline(always)]
    pub fn known_hash(&self) -> Option<i64> {
        Some(self.hash.get()).filter(|&hash| hash != -1)
    }

    #[inline(always)]
    pub fn hash(&self) -> i64 {
        if self.hash.get() == -1 {
            self.hash.set(Self::hash_of(self));
        }
        self.hash.get()
    }

    /// The hash of 64-bit CPython 2.7, on which the order of dicts and sets depends.
    pub fn hash_of(units: &[U]) -> i64 {
        let Some(&first) = units.first() else { return 0 };
        let mix = |hash: i64, &unit: &U| hash.wrapping_mul(1_000_003) ^ i64::from(unit.into());
        crate::protocol::hash::valid(units.iter().fold(i64::from(first.into()) << 7, mix) ^ units.len() as i64)
    }
}

impl<U: Unit> Deref for Text<U> {
    type Target = [U];

    #[inline(always)]
    fn deref(&self) -> &[U] {
        // SAFETY: that many units have been written.
        unsafe { std::slice::from_raw_parts(self.tail(), self.len.get()) }
    }
}

/// For messages: what is not UTF-8 shows as a replacement character.
impl fmt::Display for Str {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&String::from_utf8_lossy(self))
    }
}
