//! What is known of a class for as long as it keeps its version.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::{Shape, Traits};
use crate::invalidation::{Assumptions, Dependent, fresh_version};
use crate::machine::vm;
use crate::prelude::*;

#[derive(Default)]
pub struct ClassCache {
    /// 0 unless a cache rests on it.
    version: Cell<u64>,
    pub(super) traits: Cell<Option<Traits>>,
    /// Those of its shapes that have versions, which last no longer than its own.
    shapes: RefCell<Vec<Rc<Shape>>>,
    /// The machine code that assumes it, and the classes that have one of its instances as an attribute.
    dependents: RefCell<Vec<Dependent>>,
    pub(super) is_builtin: Cell<bool>,
}

impl ClassCache {
    /// The version, or 0 if no cache rests on it.
    #[inline(always)]
    pub fn current_version(&self) -> u64 {
        self.version.get()
    }

    pub(crate) fn invalidate(&self) {
        // A worklist, since a program can chain any number of classes.
        let mut waiting = self.forget();
        while let Some(dependent) = waiting.pop() {
            match &dependent {
                Dependent::Class(class, _) if dependent.is_current() => {
                    waiting.extend(class.upgrade().iter().flat_map(|class| class.forget()));
                }
                _ => dependent.invalidate(),
            }
        }
    }

    /// Gives up the version, and gives those that rested on it.
    fn forget(&self) -> Vec<Dependent> {
        if self.version.take() != 0 && self.is_builtin.get() {
            vm().versions.of_builtin_types.set(fresh_version());
        }
        self.traits.set(None);
        self.shapes.borrow_mut().drain(..).for_each(|shape| shape.version.set(0));
        self.dependents.take()
    }

    /// Invalidates the classes that may hold the instance which is leaving this class as an attribute.
    pub(super) fn lose_instance(&self) {
        let is_class = |dependent: &mut Dependent| matches!(dependent, Dependent::Class(..));
        let classes: Vec<_> = self.dependents.borrow_mut().extract_if(.., is_class).collect();
        classes.iter().for_each(Dependent::invalidate);
    }

    fn as_dependent(self: &Rc<Self>) -> Dependent {
        Dependent::Class(Rc::downgrade(self), self.version.get())
    }

    /// Whether its caches hold when an attribute gets another value. They read plain data in place, so a counter on a
    /// class costs nothing.
    pub(crate) fn survives_replacement(self: &Rc<Self>, old: &Value, new: &Value) -> bool {
        let is_plain_data = |value: &Value| {
            // The traits of a class say which functions it inherits.
            let may_be_data = !matches!(value.tag(), Tag::Native | Tag::Function);
            value.is_core_data() || may_be_data && !value.class().traits().is_descriptor()
        };
        let survives = is_plain_data(old) && is_plain_data(new);
        if survives {
            self.rely_on_class_of(new);
        }
        survives
    }

    /// Notes that a cache rests on whether an attribute is a descriptor, which its own class decides.
    pub(crate) fn rely_on_class_of(self: &Rc<Self>, attribute: &Value) {
        if !attribute.is_core_data() {
            let class = attribute.class();
            class.version();
            self.as_dependent().add_to(&mut class.cache.dependents.borrow_mut());
        }
    }
}

impl Drop for ClassCache {
    fn drop(&mut self) {
        self.invalidate();
    }
}

impl Type {
    /// A number that stands for the present attributes of the class and its ancestors.
    #[inline(always)]
    pub fn version(&self) -> u64 {
        if self.cache.version.get() == 0 {
            self.assign_version();
        }
        self.cache.version.get()
    }

    #[cold]
    fn assign_version(&self) {
        for ancestor in self.mro.borrow().iter() {
            ancestor.dict_so_far().table.serve_as_class();
        }
        self.cache.version.set(fresh_version());
        for ancestor in self.mro.borrow().iter() {
            ancestor.dict_so_far().add_dependent(self.cache.as_dependent());
        }
    }

    /// A number that stands for one of its shapes together with its own [`version`](Self::version).
    #[inline(always)]
    pub(crate) fn version_of(&self, shape: &Shape) -> u64 {
        if shape.version.get() == 0 {
            self.assign_version_to(shape);
        }
        shape.version.get()
    }

    #[cold]
    fn assign_version_to(&self, shape: &Shape) {
        self.version();
        shape.version.set(fresh_version());
        self.cache.shapes.borrow_mut().push(shape.to_rc());
    }

    /// Notes that a cache for this class rests on the class of `value` too.
    pub(crate) fn rely_on_class_of(&self, value: &Value) {
        self.version();
        self.cache.rely_on_class_of(value);
    }

    /// Has the assumptions fail once the class changes or dies.
    pub fn assume_unchanged(&self, assumptions: &Rc<Assumptions>) {
        self.version();
        Dependent::Code(Rc::downgrade(assumptions)).add_to(&mut self.cache.dependents.borrow_mut());
    }

    /// Drops what is cached about it and about its subclasses.
    pub(crate) fn invalidate(&self) {
        self.cache.invalidate();
        self.dict_so_far().table.invalidate_dependents();
    }
}
