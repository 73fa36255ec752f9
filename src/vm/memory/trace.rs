//! How the collector finds the references inside a payload's fields.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ptr::NonNull;

use super::heap::Header;
use super::{Ref, Value};

/// Gathers the objects that a payload refers to.
#[derive(Default)]
pub struct Visitor {
    pub(super) found: Vec<NonNull<Header>>,
}

pub trait Trace {
    /// Visits each reference that `self` owns, once. One that is left out only keeps a cycle alive.
    fn trace(&self, visitor: &mut Visitor);

    /// Drops those references, if they can change.
    fn unlink(&self) {}
}

impl Trace for Value {
    #[inline]
    fn trace(&self, visitor: &mut Visitor) {
        if let Some(object) = self.object() {
            visitor.found.push(object);
        }
    }
}

impl Trace for () {
    fn trace(&self, _: &mut Visitor) {}
}

impl<T> Trace for Ref<T> {
    #[inline]
    fn trace(&self, visitor: &mut Visitor) {
        visitor.found.push(Ref::as_raw(self));
    }
}

impl<T: Trace + Default> Trace for RefCell<T> {
    fn trace(&self, visitor: &mut Visitor) {
        if let Ok(contents) = self.try_borrow() {
            contents.trace(visitor);
        }
    }

    fn unlink(&self) {
        drop(self.try_borrow_mut().map(|mut contents| std::mem::take(&mut *contents)));
    }
}

impl<A: Trace, B: Trace> Trace for (A, B) {
    fn trace(&self, visitor: &mut Visitor) {
        self.0.trace(visitor);
        self.1.trace(visitor);
    }
}

macro_rules! trace_each_item {
    ($($container:ty),*) => {$(
        impl<T: Trace> Trace for $container {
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
