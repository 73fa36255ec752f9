//! Numbers values so that equal ones get the same number.
//!
//! The writer asks about every level of a nest. Hashing and comparing each level in full would be quadratic, so a
//! container is known by the numbers of its items, and remembered by its address.

use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use hashbrown::HashMap;

use crate::{Code, Object, descend};

#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Leaf(Object),
    Container(Discriminant<Object>, Vec<usize>),
    /// The fields other than the constants, and those.
    Code(Box<Code>, Vec<usize>),
}

#[derive(Default)]
pub(super) struct Identities {
    by_shape: HashMap<Shape, usize>,
    /// Each holds on to its container, so that no other can come to have the address.
    by_address: HashMap<(Discriminant<Object>, *const ()), (usize, Object)>,
}

impl Identities {
    /// The value's number. They count up from 0.
    pub fn of(&mut self, object: &Object, depth: usize) -> usize {
        let address = match (object, object.items()) {
            (_, Some(items)) => Arc::as_ptr(items).cast(),
            (Object::Dict(pairs), _) => Arc::as_ptr(pairs).cast(),
            (Object::Code(code), _) => Arc::as_ptr(code).cast(),
            _ => return self.number(Shape::Leaf(object.clone())),
        };
        let key = (discriminant(object), address);
        if let Some(&(identity, _)) = self.by_address.get(&key) {
            return identity;
        }
        let inner = |child| descend(depth, || self.of(child, depth + 1));
        let shape = match object {
            Object::Code(code) => {
                let fields = Code { consts: Arc::default(), ..Code::clone(code) };
                Shape::Code(fields.into(), code.consts.iter().map(inner).collect())
            }
            _ => Shape::Container(key.0, object.children().map(inner).collect()),
        };
        let identity = self.number(shape);
        self.by_address.insert(key, (identity, object.clone()));
        identity
    }

    fn number(&mut self, shape: Shape) -> usize {
        let next = self.by_shape.len();
        *self.by_shape.entry(shape).or_insert(next)
    }
}
