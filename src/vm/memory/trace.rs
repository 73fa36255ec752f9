//! How the collector finds the references inside a payload's fields.
#![allow(unsafe_code, reason = "the collector runs this code while the counts are lowered")]

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ptr::NonNull;

use super::heap::{Header, flag};
use super::{Ref, Value};

/// What the collector does to each object that a payload refers to.
pub struct Visitor {
    /// Is added to its count.
    change: i32,
    gathers: Gather,
    pub(super) found: Vec<NonNull<Header>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Gather {
    None,
    /// Those that are marked as unreached, which they then are no more.
    Unreached,
    All,
}

impl Visitor {
    /// # Safety
    /// The caller undoes the change to each count before any reference is made or dropped.
    pub(super) unsafe fn new(change: i32, gathers: Gather) -> Self {
        Self { change, gathers, found: Vec::new() }
    }

    #[inline(always)]
    fn visit(&mut self, object: NonNull<Header>, header: &Header) {
        header.count.update(|count| count.wrapping_add_signed(self.change));
        if self.gathers == Gather::All {
            self.gather(object);
        } else if self.gathers == Gather::Unreached && header.has(flag::UNREACHED) {
            header.set(flag::UNREACHED, false);
            self.gather(object);
        }
    }

    #[inline(never)]
    fn gather(&mut self, object: NonNull<Header>) {
        self.found.push(object);
    }
}

/// The `traced!` macro implements it for a struct.
///
/// # Safety
/// `trace` visits only references that `self` owns, the same ones each time, and makes or drops none.
pub unsafe trait Trace {
    /// Visits each reference that `self` owns, once. One that is left out only keeps a cycle alive.
    fn trace(&self, visitor: &mut Visitor);

    /// Drops those references, if they can change.
    fn unlink(&self) {}
}

// SAFETY, of all below: each visits its own reference, or leaves that to its parts.
unsafe impl Trace for Value {
    #[inline]
    fn trace(&self, visitor: &mut Visitor) {
        if let (Some(object), Some(header)) = (self.object(), self.header()) {
            visitor.visit(object, header);
        }
    }
}

unsafe impl Trace for () {
    fn trace(&self, _: &mut Visitor) {}
}

unsafe impl<T> Trace for Ref<T> {
    #[inline]
    fn trace(&self, visitor: &mut Visitor) {
        visitor.visit(Ref::as_raw(self), Ref::header(self));
    }
}

unsafe impl<T: Trace + Default> Trace for RefCell<T> {
    fn trace(&self, visitor: &mut Visitor) {
        if let Ok(contents) = self.try_borrow() {
            contents.trace(visitor);
        }
    }

    fn unlink(&self) {
        drop(self.try_borrow_mut().map(|mut contents| std::mem::take(&mut *contents)));
    }
}

unsafe impl<A: Trace, B: Trace> Trace for (A, B) {
    fn trace(&self, visitor: &mut Visitor) {
        self.0.trace(visitor);
        self.1.trace(visitor);
    }
}

macro_rules! trace_each_item {
    ($($container:ty),*) => {$(
        unsafe impl<T: Trace> Trace for $container {
            fn trace(&self, visitor: &mut Visitor) {
                self.iter().for_each(|item| item.trace(visitor));
            }

            fn unlink(&self) {
                self.iter().for_each(Trace::unlink);
            }
        }
    )*};
}
trace_each_item!(Option<T>, [T], Box<[T]>, Vec<T>, VecDeque<T>);

/// Implements [`Trace`] for a struct by its fields that hold objects: `traced!(Window: base)`.
#[macro_export]
macro_rules! traced {
    ($holder:ty: $($field:tt),+) => {
        // SAFETY: it visits what its own fields visit.
        #[allow(unsafe_code)]
        unsafe impl $crate::memory::Trace for $holder {
            fn trace(&self, visitor: &mut $crate::memory::Visitor) {
                $($crate::memory::Trace::trace(&self.$field, visitor);)+
            }

            fn unlink(&self) {
                $($crate::memory::Trace::unlink(&self.$field);)+
            }
        }
    };
}
pub use traced;
