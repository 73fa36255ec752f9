//! What a value is to Python: its class, and the built-in value inside an instance of a subclass.
#![allow(unsafe_code, reason = "calls the operations of a payload whose type is known only at run time")]

use super::payload::operations;
use super::{Instance, Packed, Payload, Type};
use crate::memory::{Ref, Tag, Value};
use crate::protocol::Buffer;

impl Value {
    /// Whether it is an immediate or of one of the core built-in types, none of which is a descriptor.
    #[inline(always)]
    pub fn is_core_data(&self) -> bool {
        self.tag() <= Tag::Dict
    }

    /// Puts a payload on the heap.
    #[inline]
    pub fn new<T: Payload>(payload: T) -> Self {
        Ref::new(payload).into()
    }

    /// The number in an `int`, a `bool` or an instance of a subclass of `int`.
    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        let value = self.unwrapped();
        matches!(value.tag(), Tag::Int | Tag::Bool).then_some(value.bits() as i64)
    }

    /// The number in a `float` or an instance of a subclass.
    #[inline]
    pub fn as_float(&self) -> Option<f64> {
        self.unwrapped().exact_float()
    }

    /// The built-in value inside an instance of a subclass of a built-in type; any other value itself.
    #[inline(always)]
    pub fn unwrapped(&self) -> &Value {
        self.exact::<Instance>().and_then(Instance::wrapped).unwrap_or(self)
    }

    /// The payload, if the value is of the built-in type or of a subclass.
    #[inline(always)]
    pub fn get<T: Payload>(&self) -> Option<&T> {
        self.exact().or_else(|| self.unwrapped().exact())
    }

    #[inline]
    pub fn get_ref<T: Payload>(&self) -> Option<Ref<T>> {
        self.exact_ref().or_else(|| self.unwrapped().exact_ref())
    }

    /// Whether the value is of that built-in type or of a subclass.
    #[inline]
    pub fn holds<T: Payload>(&self) -> bool {
        self.get::<T>().is_some()
    }

    /// Python's `type`: `instance` for an instance of an old-style class. It stays alive if `__class__` is assigned.
    #[inline]
    pub fn class(&self) -> &Type {
        if let Some(instance) = self.exact::<Instance>() {
            return Payload::class(instance);
        }
        match self.object() {
            // SAFETY: the operations are the object's own, and it keeps its class alive.
            Some(object) => unsafe { &*(operations(object).class)(object) },
            None => super::immediate_type(self.tag()).get(),
        }
    }

    /// The bytes of a `bytearray` or the like.
    pub fn buffer(&self) -> Option<&dyn Buffer> {
        let object = self.object()?;
        // SAFETY: the operations are the object's own, and this value keeps it alive.
        unsafe { (operations(object).buffer)(object).map(|buffer| &*buffer) }
    }

    #[inline(always)]
    pub fn is_builtin_iterator(&self) -> bool {
        // SAFETY: this value keeps the object alive.
        self.object().is_some_and(|object| unsafe { operations(object) }.advance.is_some())
    }

    /// Steps a built-in iterator, or gives `None` for any other value.
    #[inline(always)]
    pub fn advance_builtin(&self) -> Option<Packed> {
        let object = self.object()?;
        // SAFETY: the operations are the object's own, and this value keeps it alive.
        unsafe { operations(object).advance.map(|advance| advance(object)) }
    }
}
