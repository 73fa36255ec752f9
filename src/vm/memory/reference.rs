//! A counted reference to an object of a known payload type.
#![allow(unsafe_code, reason = "counts references by hand")]

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr::NonNull;

use super::heap::{self, Header};
use super::{Contents, Value, contents_of};

#[repr(transparent)]
pub struct Ref<T> {
    object: NonNull<Header>,
    payload: PhantomData<T>,
}

impl<T: Contents> Ref<T> {
    pub fn to_value(&self) -> Value {
        self.clone().into()
    }
}

impl<T> Ref<T> {
    /// # Safety
    /// The object holds a `T`, and the caller hands over one count.
    #[inline(always)]
    pub(crate) unsafe fn from_raw(object: NonNull<Header>) -> Self {
        Self { object, payload: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn as_raw(this: &Self) -> NonNull<Header> {
        this.object
    }

    #[inline(always)]
    pub(crate) fn header(this: &Self) -> &Header {
        // SAFETY: this reference keeps the object alive.
        unsafe { this.object.as_ref() }
    }

    /// Keeps the object for good. Later runs on this thread should use it again, or they make it a leak.
    pub(crate) fn leak(this: Self) -> &'static T {
        // SAFETY: the count is never given up.
        unsafe { contents_of(ManuallyDrop::new(this).object) }
    }

    /// Python's `is`.
    #[inline]
    pub fn is(&self, other: &T) -> bool {
        std::ptr::eq::<T>(&**self, other)
    }

    /// Whether nothing else refers to the object.
    #[inline]
    pub fn is_unique(this: &Self) -> bool {
        Self::header(this).count.get() == 1
    }
}

impl<T> Deref for Ref<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: this reference keeps the object alive.
        unsafe { contents_of(self.object) }
    }
}

impl<T: std::fmt::Display> std::fmt::Display for Ref<T> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        T::fmt(self, out)
    }
}

impl<T> Clone for Ref<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Self::header(self).count.update(|count| count + 1);
        Self { object: self.object, payload: PhantomData }
    }
}

impl<T> Drop for Ref<T> {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this reference owns one count.
        unsafe { heap::release(self.object) };
    }
}

impl<T: Contents> From<Ref<T>> for Value {
    #[inline(always)]
    fn from(object: Ref<T>) -> Self {
        // SAFETY: the count moves to the value, under the payload's own tag.
        unsafe { Value::from_parts(T::TAG, ManuallyDrop::new(object).object.as_ptr().expose_provenance() as u64) }
    }
}

/// A payload that exists only inside an object, so that a plain borrow leads back to that object.
///
/// # Safety
/// No code can hold one outside the heap: its fields are private and its constructors return a [`Ref`].
/// Its destructor and its `needs_finalizer`, which run at a count of 0, make no reference to it.
pub unsafe trait HeapOnly: Contents {
    #[inline(always)]
    fn header(&self) -> &Header {
        let address = std::ptr::from_ref(self).addr() - size_of::<Header>();
        // SAFETY: a header precedes every payload in the heap.
        unsafe { &*std::ptr::with_exposed_provenance(address) }
    }

    /// The room that [`Ref::with_tail`] left after the payload.
    #[inline(always)]
    fn tail<Item>(&self) -> *mut Item {
        std::ptr::with_exposed_provenance_mut(std::ptr::from_ref(self).addr() + size_of::<Self>())
    }

    #[inline(always)]
    fn to_ref(&self) -> Ref<Self> {
        self.header().count.update(|count| count + 1);
        // SAFETY: the count was just taken.
        unsafe { Ref::from_raw(NonNull::from(self.header())) }
    }

    #[inline(always)]
    fn to_value(&self) -> Value {
        self.to_ref().into()
    }
}
