//! A Python value in 16 bytes: a tag, and either the value itself or one counted pointer.
#![allow(unsafe_code, reason = "the tag says how to read the other eight bytes")]

use std::any::TypeId;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr::{self, NonNull};

use super::heap::{self, Header};
use super::{Contents, Ref, contents_of, identity};

/// What a value is. From `Str` on it points to an object; the payloads that the CPU tests for have tags of their own.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tag {
    /// An empty register, slot or argument. Programs never see it.
    Unbound,
    None,
    NotImplemented,
    Ellipsis,
    Bool,
    Int,
    Float,
    Str,
    Unicode,
    Long,
    Tuple,
    List,
    Dict,
    Instance,
    Type,
    Function,
    Method,
    Native,
    Cell,
    Generator,
    PositionIterator,
    RangeIterator,
    Other,
}

impl Tag {
    /// In the order of their numbers.
    #[rustfmt::skip]
    pub const ALL: [Self; Self::Other as usize + 1] = {
        use Tag::*;
        [
            Unbound, None, NotImplemented, Ellipsis, Bool, Int, Float, Str, Unicode, Long, Tuple, List, Dict, Instance,
            Type, Function, Method, Native, Cell, Generator, PositionIterator, RangeIterator, Other,
        ]
    };
}

#[repr(C)]
pub struct Value {
    tag: Tag,
    bits: u64,
    one_thread: PhantomData<*const ()>,
}

impl Value {
    pub(crate) const TAG_OFFSET: usize = std::mem::offset_of!(Self, tag);
    pub(crate) const BITS_OFFSET: usize = std::mem::offset_of!(Self, bits);

    pub const UNBOUND: Value = Value::immediate(Tag::Unbound, 0);
    pub const NONE: Value = Value::immediate(Tag::None, 0);
    pub const NOT_IMPLEMENTED: Value = Value::immediate(Tag::NotImplemented, 0);
    pub const ELLIPSIS: Value = Value::immediate(Tag::Ellipsis, 0);

    #[inline(always)]
    const fn immediate(tag: Tag, bits: u64) -> Self {
        Self { tag, bits, one_thread: PhantomData }
    }

    /// # Safety
    /// Under an object's tag, `bits` is the address of such an object, and the caller hands over one count.
    #[inline(always)]
    pub const unsafe fn from_parts(tag: Tag, bits: u64) -> Self {
        Self::immediate(tag, bits)
    }

    /// A new reference to an object.
    ///
    /// # Safety
    /// The object is alive.
    pub(crate) unsafe fn from_object(object: NonNull<Header>) -> Self {
        unsafe {
            let header = object.as_ref();
            header.count.update(|count| count + 1);
            let tag = std::mem::transmute::<u32, Tag>(header.tag.into());
            Self::from_parts(tag, object.as_ptr().expose_provenance() as u64)
        }
    }

    #[inline(always)]
    pub const fn int(number: i64) -> Self {
        Self::immediate(Tag::Int, number as u64)
    }

    #[inline(always)]
    pub const fn float(number: f64) -> Self {
        Self::immediate(Tag::Float, number.to_bits())
    }

    #[inline(always)]
    pub const fn bool(truth: bool) -> Self {
        Self::immediate(Tag::Bool, truth as u64)
    }

    #[inline(always)]
    pub fn tag(&self) -> Tag {
        self.tag
    }

    #[inline(always)]
    pub(crate) fn bits(&self) -> u64 {
        self.bits
    }

    #[inline(always)]
    pub fn is_object(&self) -> bool {
        self.tag >= Tag::Str
    }

    #[inline(always)]
    pub fn is_none(&self) -> bool {
        self.tag == Tag::None
    }

    #[inline(always)]
    pub fn is_unbound(&self) -> bool {
        self.tag == Tag::Unbound
    }

    #[inline(always)]
    pub fn is_not_implemented(&self) -> bool {
        self.tag == Tag::NotImplemented
    }

    /// The value, unless it is `None`.
    #[inline]
    pub fn unless_none(&self) -> Option<&Value> {
        (!self.is_none()).then_some(self)
    }

    /// The value, unless it is `NotImplemented`.
    #[inline]
    pub fn implemented(self) -> Option<Value> {
        (!self.is_not_implemented()).then_some(self)
    }

    /// The value, unless it is unbound.
    #[inline]
    pub fn bound(self) -> Option<Value> {
        (!self.is_unbound()).then_some(self)
    }

    /// Python's `is`. Ints and floats have no identity apart from their value.
    #[inline(always)]
    pub fn is(&self, other: &Value) -> bool {
        self.tag == other.tag && self.bits == other.bits
    }

    /// Python's `id`: an object's address, or an odd number, which no address is, made from an immediate value.
    pub fn id(&self) -> i64 {
        match self.header() {
            Some(object) => identity::of(object),
            None => (self.bits.rotate_left(4) ^ ((self.tag as u64) << 1) | 1) as i64,
        }
    }

    /// How many references the object has; 1 for an immediate value.
    #[inline]
    pub fn reference_count(&self) -> usize {
        self.header().map_or(1, |header| header.count.get() as usize)
    }

    #[inline(always)]
    pub fn exact_int(&self) -> Option<i64> {
        (self.tag == Tag::Int).then_some(self.bits as i64)
    }

    #[inline(always)]
    pub fn exact_float(&self) -> Option<f64> {
        (self.tag == Tag::Float).then_some(f64::from_bits(self.bits))
    }

    #[inline(always)]
    pub fn as_bool(&self) -> Option<bool> {
        (self.tag == Tag::Bool).then_some(self.bits != 0)
    }

    #[inline(always)]
    pub(crate) fn object(&self) -> Option<NonNull<Header>> {
        if !self.is_object() {
            return None;
        }
        let address = ptr::with_exposed_provenance_mut::<Header>(self.bits as usize);
        // SAFETY: an object's address is not 0. Without the hint the compiler tests that at every use.
        unsafe {
            std::hint::assert_unchecked(self.bits != 0);
            Some(NonNull::new_unchecked(address))
        }
    }

    #[inline(always)]
    pub(crate) fn header(&self) -> Option<&Header> {
        // SAFETY: this value keeps the object alive.
        self.object().map(|object| unsafe { object.as_ref() })
    }

    #[inline(always)]
    fn object_of<T: Contents>(&self) -> Option<NonNull<Header>> {
        let matches = self.tag == T::TAG && (T::TAG != Tag::Other || self.header()?.kind().id == TypeId::of::<T>());
        if matches { self.object() } else { None }
    }

    /// The payload, if the value is of the built-in type itself.
    #[inline(always)]
    pub fn exact<T: Contents>(&self) -> Option<&T> {
        // SAFETY: the object holds a `T`, and this value keeps it alive.
        self.object_of::<T>().map(|object| unsafe { contents_of(object) })
    }

    #[inline(always)]
    pub fn exact_ref<T: Contents>(&self) -> Option<Ref<T>> {
        // SAFETY: the object holds a `T`; the clone takes a count of its own.
        self.object_of::<T>().map(|object| Ref::clone(&ManuallyDrop::new(unsafe { Ref::from_raw(object) })))
    }

    /// Like [`exact_ref`](Self::exact_ref), giving up this value.
    #[inline(always)]
    pub fn into_exact<T: Contents>(self) -> Result<Ref<T>, Value> {
        let Some(object) = self.object_of::<T>() else { return Err(self) };
        std::mem::forget(self);
        // SAFETY: the object holds a `T`, and the count moves over.
        Ok(unsafe { Ref::from_raw(object) })
    }

    /// A copy that holds no count.
    ///
    /// # Safety
    /// Only one of the two is ever dropped, and the other is not used after that.
    #[inline(always)]
    pub(crate) unsafe fn uncounted_copy(&self) -> Self {
        Self::immediate(self.tag, self.bits)
    }

    /// Swaps in another value. Field by field, because a wide load of what was just stored in two parts would stall.
    #[inline(always)]
    pub fn exchange(&mut self, new: Value) -> Value {
        let new = ManuallyDrop::new(new);
        Self::immediate(std::mem::replace(&mut self.tag, new.tag), std::mem::replace(&mut self.bits, new.bits))
    }

    /// Moves the value out, and leaves this place unbound.
    #[inline(always)]
    pub fn vacate(&mut self) -> Value {
        Self::immediate(std::mem::replace(&mut self.tag, Tag::Unbound), self.bits)
    }

    /// Writes over a value that is no object, or that has been moved out.
    #[inline(always)]
    pub fn overwrite(&mut self, new: Value) {
        keep_loop_short();
        std::mem::forget(self.exchange(new));
    }

    /// Releases the object here, if there is one. Says no and does nothing if that would free it.
    #[inline(always)]
    pub(crate) fn vacate_if_shared(&mut self) -> bool {
        let Some(header) = self.header() else { return true };
        let is_shared = header.count.get() != 1;
        if is_shared {
            header.count.update(|count| count - 1);
            self.tag = Tag::Unbound;
        }
        is_shared
    }

    /// Drops the value, or gives it back if that would free an object.
    #[inline(always)]
    pub(crate) fn release_if_shared(mut self) -> Result<(), Value> {
        if !self.vacate_if_shared() {
            return Err(self);
        }
        std::mem::forget(self);
        Ok(())
    }
}

/// Loops that fill registers or tuples seldom repeat more than a few times. With this in its body the compiler does not
/// unroll one, which would cost more to set up than the loop itself.
#[inline(always)]
fn keep_loop_short() {
    // SAFETY: there is no instruction.
    #[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
    unsafe {
        std::arch::asm!("", options(nomem, nostack, preserves_flags));
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        let (tag, bits) = (self.tag, self.bits);
        if let Some(header) = self.header() {
            header.count.update(|count| count + 1);
        }
        Self::immediate(tag, bits)
    }
}

impl Drop for Value {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(object) = self.object() {
            // SAFETY: this value owns one count.
            unsafe { heap::release(object) };
        }
    }
}

impl Default for Value {
    #[inline(always)]
    fn default() -> Self {
        Self::NONE
    }
}
