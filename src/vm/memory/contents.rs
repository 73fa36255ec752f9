//! What the heap has to know of the Rust value inside an object.
#![allow(unsafe_code, reason = "casts and the collector rely on these answers")]

use std::any::TypeId;
use std::ptr::NonNull;

use super::heap::Header;
use super::{Ref, Tag, Visitor};

/// The `payload!` macro implements it.
///
/// # Safety
/// No other type has the same `TAG`, unless that is `Other`. `trace` keeps the rules of [`Trace`](super::Trace).
pub unsafe trait Contents: Sized + 'static {
    const TAG: Tag = Tag::Other;
    /// Whether it can hold other objects.
    const TRACED: bool = false;

    /// Visits each reference that it owns.
    fn trace(&self, _visitor: &mut Visitor) {}

    /// Drops the references that can change, which breaks any cycle through the object.
    fn clear(&self) {}

    /// What the collector may put in the place of such an object, to break a cycle.
    fn placeholder() -> Option<Ref<Self>> {
        None
    }
}

/// The operations of one type of contents. Each takes a live object of that type.
#[repr(C)]
pub struct Kind {
    /// Frees an object whose count has reached 0.
    pub destroy: unsafe extern "C" fn(NonNull<Header>),
    pub id: TypeId,
    pub trace: unsafe fn(NonNull<Header>, &mut Visitor),
    pub clear: unsafe fn(NonNull<Header>),
    pub needs_finalizer: unsafe fn(NonNull<Header>) -> bool,
}

/// # Safety
/// The object holds a `T` and stays alive for `'a`.
#[inline(always)]
pub unsafe fn contents_of<'a, T>(object: NonNull<Header>) -> &'a T {
    unsafe { object.add(1).cast().as_ref() }
}
