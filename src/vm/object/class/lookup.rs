//! Finds a name in a class and its ancestors, through one cache for all classes.
#![allow(unsafe_code, reason = "the cache points at values inside the classes' dicts")]

use std::ptr::NonNull;

use super::descriptor::Accessor;
use super::{CLASSIC_INSTANCE, OBJECT, TYPE};
use crate::machine::vm;
use crate::prelude::*;

/// What a class overrides, for the operations that would otherwise have to look it up each time.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    /// `__getattribute__` is neither that of `object` nor that of `type`.
    pub custom_get: bool,
    /// There is a `__getattr__`.
    pub fallback_get: bool,
    /// `__setattr__` or `__delattr__` is not that of `object`.
    pub custom_set: bool,
    /// There is a `__get__`.
    pub binds: bool,
    /// There is a `__set__` or a `__delete__`.
    pub intercepts: bool,
    /// `__new__` is that of `object`.
    pub plain_new: bool,
    /// `__init__` is that of `object`.
    pub plain_init: bool,
    /// `__instancecheck__` is that of `type`.
    pub plain_instance_check: bool,
    /// `__hash__` is that of `object`.
    pub plain_hash: bool,
    /// `__class__` can give nothing but the type.
    pub plain_class: bool,
    /// There is neither `__nonzero__` nor `__len__`.
    pub always_true: bool,
    pub has_finalizer: bool,
    /// No method has a say in `==` and `!=`, so between two such classes they go by identity.
    pub plain_equality: bool,
    /// `__new__` and `__init__` do no more than those of `BaseException`.
    pub plain_exception: bool,
}

impl Traits {
    /// Whether an instance, found in a class, has a say in getting or setting the attribute.
    pub fn is_descriptor(self) -> bool {
        self.binds || self.intercepts
    }
}

impl Type {
    /// The attribute as it is stored, with no descriptor applied. It runs no Python code.
    #[inline]
    pub fn lookup(&self, name: &Str) -> Option<Value> {
        // SAFETY: the address was valid a moment ago.
        self.address_of(name).map(|value| unsafe { value.as_ref() }.clone())
    }

    #[inline]
    pub fn has(&self, name: &Str) -> bool {
        self.address_of(name).is_some()
    }

    /// Whether the name leads to the method that a built-in type defines.
    pub fn inherits(&self, name: &Str, owner: &'static TypeDef) -> bool {
        self.lookup(name).is_some_and(|found| found.exact::<Native>().is_some_and(|own| own.owner == Some(owner)))
    }

    /// Where the attribute is stored, for as long as the class keeps its version.
    #[inline]
    pub(crate) fn address_of(&self, name: &Str) -> Option<NonNull<Value>> {
        vm().class_attributes.get(self.cache.current_version(), name).unwrap_or_else(|| self.search(name))
    }

    #[inline(never)]
    fn search(&self, name: &Str) -> Option<NonNull<Value>> {
        let in_class = |class: &Ref<Type>| {
            let dict = class.dict();
            NonNull::new(dict.table.address(dict.table.position_of_name(name)?))
        };
        let found = self.mro.borrow().iter().find_map(in_class);
        vm().class_attributes.set(self.version(), name, found);
        found
    }

    #[inline(always)]
    pub fn traits(&self) -> Traits {
        match self.cache.traits.get() {
            Some(traits) => traits,
            None => self.find_traits(),
        }
    }

    #[cold]
    #[inline(never)]
    fn find_traits(&self) -> Traits {
        let overrides = |name| self.has(name) && !self.inherits(name, &OBJECT);
        let get = name!("__getattribute__");
        let custom_get = !self.is_classic() && overrides(get) && !self.inherits(get, &TYPE);
        let is_of_object = |found: Value| found.exact::<Accessor>().is_some_and(|own| own.get.owner == Some(&OBJECT));
        let makes_exception = |new: Value| {
            let owner = new.exact::<Native>().and_then(|new| new.owner);
            owner.is_some_and(|owner| ALL_EXCEPTIONS.contains(&owner) && self.is_subtype_of(owner.get()))
        };
        let traits = Traits {
            custom_get,
            plain_class: !custom_get
                && !self.is_exactly(&CLASSIC_INSTANCE)
                && self.lookup(name!("__class__")).is_some_and(is_of_object),
            fallback_get: self.has(name!("__getattr__")),
            custom_set: overrides(name!("__setattr__")) || overrides(name!("__delattr__")),
            binds: self.has(name!("__get__")),
            intercepts: self.has(name!("__set__")) || self.has(name!("__delete__")),
            plain_new: self.is_classic() || self.inherits(name!("__new__"), &OBJECT) && self.layout.payload.is_none(),
            plain_init: self.inherits(name!("__init__"), &OBJECT),
            plain_instance_check: self.inherits(name!("__instancecheck__"), &TYPE),
            plain_hash: self.inherits(name!("__hash__"), &OBJECT),
            always_true: !self.has(name!("__nonzero__")) && !self.has(name!("__len__")),
            plain_equality: [name!("__eq__"), name!("__ne__"), name!("__cmp__"), name!("__coerce__")]
                .into_iter()
                .all(|name| !self.has(name) || self.inherits(name, &TYPE)),
            plain_exception: self.inherits(name!("__init__"), &BASE_EXCEPTION)
                && self.lookup(name!("__new__")).is_some_and(makes_exception),
            has_finalizer: self.has(name!("__del__")),
        };
        self.version();
        self.cache.traits.set(Some(traits));
        traits
    }
}
