//! One key of a dict or a set, with what belongs to it.

use crate::prelude::*;

#[derive(Clone)]
pub struct Entry<V> {
    pub hash: i64,
    pub key: Value,
    pub value: V,
}

/// The module is private, so no other type can join these two and run its own code while a table is borrowed.
pub trait Sealed {}
impl Sealed for Value {}
impl Sealed for () {}

/// What a table keeps beside each key: a value in a dict, and nothing in a set.
pub trait Stored: Sealed + Clone + Trace {
    fn to_value(&self) -> Value;
}

impl Stored for Value {
    #[inline(always)]
    fn to_value(&self) -> Value {
        self.clone()
    }
}

impl Stored for () {
    #[inline(always)]
    fn to_value(&self) -> Value {
        Value::NONE
    }
}

/// What a list, an iterator or a view shows of each entry.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Keys,
    Values,
    Items,
}

impl Part {
    #[inline(always)]
    pub fn of<V: Stored>(self, entry: &Entry<V>) -> Value {
        match self {
            Self::Keys => entry.key.clone(),
            Self::Values => entry.value.to_value(),
            Self::Items => (&entry.key, entry.value.to_value()).into(),
        }
    }
}
