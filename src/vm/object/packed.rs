//! An outcome that fits two machine registers.
//!
//! A `Result<Value>` is returned through memory, and copying one that was just written stalls the processor. So the
//! busiest indirect calls return this instead, and their callers unpack it at once.
#![allow(unsafe_code, reason = "keeps an error's address where an unbound value has nothing")]

use std::mem::ManuallyDrop;

use crate::error::{Error, Result};
use crate::memory::{Tag, Value};
use crate::object::exception::STOP_ITERATION;

#[must_use]
pub struct Packed(Value);

impl Packed {
    /// The end of an iterator.
    pub const NOTHING: Self = Self(Value::UNBOUND);

    #[inline(always)]
    pub fn value(value: Value) -> Self {
        if value.is_unbound() { Self::NOTHING } else { Self(value) }
    }

    #[inline(always)]
    pub fn error(error: Error) -> Self {
        // SAFETY: the tag is not an object's.
        Self(unsafe { Value::from_parts(Tag::Unbound, Box::into_raw(error.0).expose_provenance() as u64) })
    }

    #[inline(always)]
    pub fn of(outcome: Result<Value>) -> Self {
        match outcome {
            Ok(value) => Self::value(value),
            Err(error) => Self::error(error),
        }
    }

    #[inline(always)]
    pub fn of_optional(outcome: Result<Option<Value>>) -> Self {
        match outcome {
            Ok(Some(value)) => Self::value(value),
            Ok(None) => Self::NOTHING,
            Err(error) => Self::error(error),
        }
    }

    /// What an iterator gave. `StopIteration` from a function that it called, as `imap` does, ends it too.
    #[inline(always)]
    pub fn of_item(outcome: Result<Option<Value>>) -> Self {
        #[cold]
        fn failed(error: Error) -> Packed {
            if error.is(&STOP_ITERATION) { Packed::NOTHING } else { Packed::error(error) }
        }
        outcome.map_or_else(failed, |item| item.map_or(Self::NOTHING, Self::value))
    }

    #[inline(always)]
    pub fn unpack(self) -> Result<Option<Value>> {
        if !self.0.is_unbound() {
            return Ok(Some(self.0));
        }
        match ManuallyDrop::new(self.0).bits() as usize {
            0 => Ok(None),
            // SAFETY: only `error` puts an address beside that tag.
            address => Err(Error(unsafe { Box::from_raw(std::ptr::with_exposed_provenance_mut(address)) })),
        }
    }

    /// Like [`unpack`](Self::unpack), with `None` for nothing.
    #[inline(always)]
    pub fn result(self) -> Result<Value> {
        match self.unpack() {
            Ok(value) => Ok(value.unwrap_or(Value::NONE)),
            Err(error) => Err(error),
        }
    }
}
