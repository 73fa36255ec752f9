//! The values that marshal can hold.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::mem::discriminant;
use std::sync::Arc;

use dashu_int::IBig;

use super::Code;
use crate::literal;

/// A constant. Two are equal only if they are the same in type and in every bit: `1`, `1L` and `1.0` all differ, as do
/// `0.0` and `-0.0`. Clones share their content.
#[derive(Debug, Clone)]
pub enum Object {
    /// `None`.
    None,
    /// `Ellipsis`.
    Ellipsis,
    /// The class `StopIteration`.
    StopIteration,
    /// `True` or `False`.
    Bool(bool),
    /// An `int`.
    Int(i64),
    /// A 2.x `long`, or a 3.x `int` past 64 bits.
    Long(Arc<IBig>),
    /// A `float`.
    Float(f64),
    /// A `complex`: the real and the imaginary part.
    Complex(f64, f64),
    /// A 2.x `str`, or 3.x `bytes`.
    Bytes(Arc<[u8]>),
    /// A 2.x `unicode`, or a 3.x `str`.
    Unicode(Unicode),
    /// A `tuple`.
    Tuple(Arc<[Object]>),
    /// A `list`.
    List(Arc<[Object]>),
    /// A `set`, in the order of the file.
    Set(Arc<[Object]>),
    /// A `frozenset`, in the order of the file.
    FrozenSet(Arc<[Object]>),
    /// A `dict` as keys with values, in the order of the file.
    Dict(Arc<[(Object, Object)]>),
    /// A `slice`, from 3.14: its start, stop and step.
    Slice(Arc<[Object]>),
    /// A code object.
    Code(Arc<Code>),
}

/// Text that may hold lone surrogates, kept as the UTF-8 that marshal writes.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Unicode(pub(super) Arc<[u8]>);

impl Unicode {
    /// The text that these bytes encode, if they are UTF-8.
    pub fn from_utf8(bytes: &[u8]) -> Option<Self> {
        literal::is_utf8(bytes).then(|| Self(bytes.into()))
    }

    /// The text of bytes that are known to be UTF-8.
    pub fn from_valid(bytes: Arc<[u8]>) -> Self {
        Self(bytes)
    }

    /// The text as UTF-8.
    pub fn utf8(&self) -> &Arc<[u8]> {
        &self.0
    }

    /// The text as code points.
    pub fn code_points(&self) -> impl Iterator<Item = u32> + Clone {
        literal::code_points(&self.0)
    }
}

impl FromIterator<u32> for Unicode {
    fn from_iter<Points: IntoIterator<Item = u32>>(points: Points) -> Self {
        let mut bytes = Vec::new();
        points.into_iter().for_each(|point| literal::push_utf8(&mut bytes, point));
        Self(bytes.into())
    }
}

impl Object {
    /// The items of a tuple, list or set, or the parts of a slice.
    pub fn items(&self) -> Option<&Arc<[Object]>> {
        match self {
            Self::Tuple(items) | Self::List(items) | Self::Set(items) | Self::FrozenSet(items) => Some(items),
            Self::Slice(parts) => Some(parts),
            _ => None,
        }
    }

    /// What a tuple, list, set or dict holds, keys and values in turn.
    pub fn children(&self) -> impl Iterator<Item = &Object> {
        let pairs = if let Self::Dict(pairs) = self { &pairs[..] } else { &[] };
        let items = self.items().map_or(&[][..], |items| items);
        items.iter().chain(pairs.iter().flat_map(|(key, value)| [key, value]))
    }

    /// Whether the value can hold others.
    pub fn is_container(&self) -> bool {
        self.items().is_some() || matches!(self, Self::Dict(_) | Self::Code(_))
    }

    /// What `bool()` gives for the value.
    pub fn is_true(&self) -> bool {
        match self {
            Self::None => false,
            Self::Ellipsis | Self::StopIteration | Self::Code(_) => true,
            Self::Bool(value) => *value,
            Self::Int(value) => *value != 0,
            Self::Long(value) => **value != IBig::ZERO,
            Self::Float(value) => *value != 0.0,
            Self::Complex(real, imaginary) => *real != 0.0 || *imaginary != 0.0,
            Self::Bytes(bytes) | Self::Unicode(Unicode(bytes)) => !bytes.is_empty(),
            _ => self.children().next().is_some(),
        }
    }
}

impl PartialEq for Object {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bool(left), Self::Bool(right)) => left == right,
            (Self::Int(left), Self::Int(right)) => left == right,
            (Self::Long(left), Self::Long(right)) => left == right,
            (Self::Float(left), Self::Float(right)) => left.to_bits() == right.to_bits(),
            (Self::Complex(a, b), Self::Complex(c, d)) => (a.to_bits(), b.to_bits()) == (c.to_bits(), d.to_bits()),
            (Self::Bytes(left), Self::Bytes(right)) => left == right,
            (Self::Unicode(left), Self::Unicode(right)) => left == right,
            (Self::Dict(left), Self::Dict(right)) => left == right,
            (Self::Code(left), Self::Code(right)) => left == right,
            _ => discriminant(self) == discriminant(other) && self.items() == other.items(),
        }
    }
}

impl Eq for Object {}

impl Hash for Object {
    fn hash<State: Hasher>(&self, state: &mut State) {
        discriminant(self).hash(state);
        match self {
            Self::Bool(value) => value.hash(state),
            Self::Int(value) => value.hash(state),
            Self::Long(value) => value.hash(state),
            Self::Float(value) => value.to_bits().hash(state),
            Self::Complex(real, imaginary) => (real.to_bits(), imaginary.to_bits()).hash(state),
            Self::Bytes(bytes) | Self::Unicode(Unicode(bytes)) => bytes.hash(state),
            Self::Code(code) => code.hash(state),
            Self::Dict(pairs) => pairs.hash(state),
            _ => self.items().hash(state),
        }
    }
}

/// An entry of a table of constants. Two lambdas may be equal in every field and still have an entry each, so here a
/// code object equals only itself.
#[derive(Debug, Clone)]
pub struct Constant<Holder = Object>(pub Holder);

impl<Holder: Borrow<Object>> PartialEq for Constant<Holder> {
    fn eq(&self, other: &Self) -> bool {
        match (self.0.borrow(), other.0.borrow()) {
            (Object::Code(left), Object::Code(right)) => Arc::ptr_eq(left, right),
            (left, right) => left == right,
        }
    }
}

impl<Holder: Borrow<Object>> Eq for Constant<Holder> {}

impl<Holder: Borrow<Object>> Hash for Constant<Holder> {
    fn hash<State: Hasher>(&self, state: &mut State) {
        match self.0.borrow() {
            Object::Code(code) => Arc::as_ptr(code).hash(state),
            object => object.hash(state),
        }
    }
}
