//! A changeable field of an object, which cannot be borrowed and so cannot be borrowed twice.
#![allow(unsafe_code, reason = "reads in place where a `Cell` would swap twice")]

use std::cell::Cell;

use super::{Contents, Ref, Trace, Value, Visitor};

/// What a field may hold: cloning and tracing these never reaches back into the field. The module is private, so no
/// other type can join them.
pub trait Plain: Clone + Trace {
    /// What is left when the collector breaks a cycle, if the field can be emptied.
    fn empty() -> Option<Self>;
}

impl Plain for Value {
    fn empty() -> Option<Self> {
        Some(Value::NONE)
    }
}

impl<T: Contents> Plain for Ref<T> {
    fn empty() -> Option<Self> {
        T::placeholder()
    }
}

impl<T: Plain> Plain for Option<T> {
    fn empty() -> Option<Self> {
        Some(None)
    }
}

#[derive(Default)]
#[repr(transparent)]
pub struct Field<T = Value>(Cell<T>);

impl<T: Plain> Field<T> {
    pub const fn new(value: T) -> Self {
        Self(Cell::new(value))
    }

    #[inline(always)]
    pub fn get(&self) -> T {
        // SAFETY: cloning a plain value does not write to the field.
        unsafe { self.peek() }.clone()
    }

    /// # Safety
    /// The field is not written while the borrow lasts.
    #[inline(always)]
    pub(crate) unsafe fn peek(&self) -> &T {
        unsafe { &*self.0.as_ptr() }
    }

    #[inline(always)]
    pub fn set(&self, value: T) {
        self.0.set(value);
    }

    #[inline(always)]
    pub fn replace(&self, value: T) -> T {
        self.0.replace(value)
    }

    #[inline(always)]
    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.0.take()
    }
}

impl<T: Plain> From<T> for Field<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

// SAFETY: it visits what its contents visit.
unsafe impl<T: Plain> Trace for Field<T> {
    fn trace(&self, visitor: &mut Visitor) {
        // SAFETY: a visitor does not write to fields.
        unsafe { self.peek() }.trace(visitor);
    }

    fn unlink(&self) {
        if let Some(empty) = T::empty() {
            self.set(empty);
        }
    }
}
