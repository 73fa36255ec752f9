//! Numbers values so that equal ones get the same number.
//!
//! The writer asks about every level of a nest. Hashing and comparing each level in full would be quadratic, so a
//! container is known by the numbers of its parts, and the writer takes those from here as it goes down.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use indexmap::IndexSet;

use super::Field;
use super::value::{Content, Value};
use crate::{Object, Version, descend};

#[derive(PartialEq, Eq, Hash)]
enum Shape<'a> {
    Bytes(&'a [u8]),
    Text(&'a [u8]),
    Leaf(&'a Object),
    /// The kind, unless it is a tuple, and the parts. A number field of a code object stands for itself.
    Container(Option<Discriminant<Object>>, Box<[u32]>),
}

pub(super) struct Identities<'a> {
    version: Version,
    shapes: IndexSet<Shape<'a>, RandomState>,
    /// The containers that have several owners, and so may be met again.
    by_address: HashMap<(Discriminant<Object>, *const ()), u32>,
}

impl<'a> Identities<'a> {
    pub fn new(version: Version, expected_count: usize) -> Self {
        Self {
            version,
            shapes: IndexSet::with_capacity_and_hasher(expected_count, RandomState::default()),
            by_address: HashMap::new(),
        }
    }

    /// How many there are. They count up from 0.
    pub fn count(&self) -> usize {
        self.shapes.len()
    }

    /// The number of an item of a container, or of a field of a code object.
    #[inline]
    pub fn of_part(&self, container: u32, index: usize) -> Option<u32> {
        if let Shape::Container(_, parts) = &self.shapes[container as usize] { parts.get(index).copied() } else { None }
    }

    #[inline]
    pub fn of(&mut self, value: Value<'a>, depth: usize) -> u32 {
        let shape = match value {
            Value::Bytes(bytes) => Shape::Bytes(bytes),
            Value::Text(text) => Shape::Text(text),
            Value::Other(object) if !object.is_container() => Shape::Leaf(object),
            _ => descend(depth, || self.container(value, depth + 1)),
        };
        self.shapes.insert_full(shape).0 as u32
    }

    fn container(&mut self, value: Value<'a>, depth: usize) -> Shape<'a> {
        let version = self.version;
        let parts = match value {
            Value::Names(names) => names.iter().map(|name| self.of(Value::name(name, version), depth)).collect(),
            Value::Tuple(items) => items.iter().map(|item| self.of_object(item, depth)).collect(),
            Value::Other(Object::Code(code)) => {
                let part = |field: Field| match field.content(code, version) {
                    Content::Number(number) => number.cast_unsigned(),
                    Content::Value(value) => self.of(value, depth),
                };
                let mut parts = Vec::with_capacity(16);
                parts.extend(Field::all_in(version).map(part));
                parts.into()
            }
            Value::Other(object) => object.children().map(|child| self.of_object(child, depth)).collect(),
            Value::Bytes(_) | Value::Text(_) => Box::default(),
        };
        Shape::Container(if let Value::Other(object) = value { Some(discriminant(object)) } else { None }, parts)
    }

    fn of_object(&mut self, object: &'a Object, depth: usize) -> u32 {
        let address = match (object, object.items()) {
            (_, Some(items)) if Arc::strong_count(items) > 1 => Arc::as_ptr(items).cast(),
            (Object::Dict(pairs), _) if Arc::strong_count(pairs) > 1 => Arc::as_ptr(pairs).cast(),
            (Object::Code(code), _) if Arc::strong_count(code) > 1 => Arc::as_ptr(code).cast(),
            _ => return self.of(object.into(), depth),
        };
        let key = (discriminant(object), address);
        if let Some(&identity) = self.by_address.get(&key) {
            return identity;
        }
        let identity = self.of(object.into(), depth);
        self.by_address.insert(key, identity);
        identity
    }
}
