//! A shape lists the attributes of an instance in order. Instances of a class that got the same attributes share one.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::prelude::*;

/// Past these, an instance keeps its attributes in a dict.
const MOST_ATTRIBUTES: usize = 64;
const MOST_SUCCESSORS: usize = 16;

pub struct Shape {
    /// 0 unless a cache rests on it. Its class gives it one, and takes it away.
    pub(super) version: Cell<u64>,
    /// Interned.
    names: Box<[Ref<Str>]>,
    successors: RefCell<Vec<Rc<Shape>>>,
    this: std::rc::Weak<Shape>,
}

impl Shape {
    pub(super) fn new(names: Box<[Ref<Str>]>) -> Rc<Self> {
        Rc::new_cyclic(|this| Self { version: Cell::new(0), names, successors: RefCell::default(), this: this.clone() })
    }

    /// The version, or 0 if no cache depends on it.
    #[inline(always)]
    pub fn current_version(&self) -> u64 {
        self.version.get()
    }

    pub fn to_rc(&self) -> Rc<Self> {
        self.this.upgrade().expect("a shape in use is alive")
    }

    pub fn names(&self) -> &[Ref<Str>] {
        &self.names
    }

    /// `name` is interned.
    #[inline]
    pub fn position(&self, name: &Str) -> Option<usize> {
        self.names.iter().position(|known| known.is(name))
    }

    /// The shape with one more attribute, which lives as long as this one. `name` is interned.
    pub fn with(&self, name: &Str) -> Option<*const Shape> {
        let mut successors = self.successors.borrow_mut();
        if let Some(known) = successors.iter().find(|next| next.names[self.names.len()].is(name)) {
            return Some(Rc::as_ptr(known));
        }
        if self.names.len() >= MOST_ATTRIBUTES || successors.len() >= MOST_SUCCESSORS {
            return None;
        }
        successors.push(Self::new(self.names.iter().cloned().chain([name.to_ref()]).collect()));
        successors.last().map(Rc::as_ptr)
    }
}
