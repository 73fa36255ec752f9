//! The values that are known without running anything.

use std::cmp::Ordering;
use std::rc::Rc;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::BitTest;

use crate::limits::{MAX_KNOWN_SIZE, MAX_KNOWN_VALUES};
use bytecode::Object;

#[derive(Debug, Clone, PartialEq)]
pub enum Known {
    None,
    Bool(bool),
    Int(IBig),
    /// Always finite.
    Float(f64),
    Bytes(Arc<[u8]>),
    /// As UTF-8.
    Text(Arc<[u8]>),
    /// Its items are all [simple](Self::is_simple).
    Collection(Collection, Rc<[Known]>),
    /// A builtin function or class, by name.
    Builtin(&'static str),
    /// An instance of a builtin exception class, or any of the values that a handler gets for one.
    Exception(&'static str),
    /// What a call has in place of `self`.
    Null,
    /// A constant of which only the truth matters.
    Other(bool),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Collection {
    Tuple,
    List,
    Set,
    FrozenSet,
}

impl Collection {
    pub fn is_set(self) -> bool {
        matches!(self, Self::Set | Self::FrozenSet)
    }

    /// A collection of these items, if they are few and simple. A set keeps one of those that are equal.
    pub fn of(self, items: impl IntoIterator<Item = Known>) -> Option<Known> {
        let mut kept: Vec<Known> = Vec::new();
        for item in items {
            if !item.is_simple() || kept.len() == MAX_KNOWN_VALUES {
                return None;
            }
            if !self.is_set() || !contains(&kept, &item)? {
                kept.push(item);
            }
        }
        Some(Known::Collection(self, kept.into()))
    }
}

impl Known {
    /// A constant of a code object. A list, set or dict there may have been changed by an earlier call.
    pub fn of_constant(constant: &Object) -> Option<Self> {
        let collection = |kind: Collection, items: &[Object]| {
            kind.of(items.iter().map(|item| Self::of_scalar(item).unwrap_or(Self::Other(true))))
        };
        let exact = match constant {
            Object::List(_) | Object::Set(_) | Object::Dict(_) => return None,
            Object::Tuple(items) => collection(Collection::Tuple, items),
            Object::FrozenSet(items) => collection(Collection::FrozenSet, items),
            scalar => Self::of_scalar(scalar),
        };
        Some(exact.unwrap_or(Self::Other(constant.is_true())))
    }

    fn of_scalar(constant: &Object) -> Option<Self> {
        let known = match constant {
            Object::None => Self::None,
            Object::Bool(value) => Self::Bool(*value),
            Object::Int(value) => Self::Int((*value).into()),
            Object::Long(value) if value.bit_len() / 8 <= MAX_KNOWN_SIZE => Self::Int((**value).clone()),
            Object::Float(value) => Self::Float(*value),
            Object::Bytes(bytes) => Self::Bytes(bytes.clone()),
            Object::Unicode(text) => Self::Text(text.utf8().clone()),
            _ => return None,
        };
        known.is_simple().then_some(known)
    }

    /// Whether it holds no other value, is small, and can be compared.
    pub fn is_simple(&self) -> bool {
        match self {
            Self::None | Self::Bool(_) | Self::Builtin(_) => true,
            Self::Int(value) => value.bit_len() / 8 <= MAX_KNOWN_SIZE,
            Self::Float(value) => value.is_finite(),
            Self::Bytes(bytes) | Self::Text(bytes) => bytes.len() <= MAX_KNOWN_SIZE,
            Self::Collection(..) | Self::Exception(_) | Self::Null | Self::Other(_) => false,
        }
    }

    pub fn is_mutable(&self) -> bool {
        matches!(self, Self::Collection(Collection::List | Collection::Set, _))
    }

    pub fn truth(&self) -> Option<bool> {
        Some(match self {
            Self::None => false,
            Self::Bool(truth) | Self::Other(truth) => *truth,
            Self::Int(value) => !value.is_zero(),
            Self::Float(value) => *value != 0.0,
            Self::Bytes(bytes) | Self::Text(bytes) => !bytes.is_empty(),
            Self::Collection(_, items) => !items.is_empty(),
            Self::Builtin(_) => true,
            Self::Exception(_) | Self::Null => return None,
        })
    }

    pub fn integer(&self) -> Option<IBig> {
        match self {
            Self::Bool(value) => Some(u8::from(*value).into()),
            Self::Int(value) => Some(value.clone()),
            _ => None,
        }
    }

    /// The number as a float, if nothing is lost by that.
    pub fn float(&self) -> Option<f64> {
        match self {
            Self::Float(value) => Some(*value),
            _ => self
                .integer()
                .filter(|value| value.bit_len() < f64::MANTISSA_DIGITS as usize)
                .map(|value| value.to_f64().value()),
        }
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Int(_) | Self::Float(_))
    }

    /// How two numbers or two strings of one kind are ordered.
    pub fn compare(&self, other: &Self) -> Option<Ordering> {
        match (self, other) {
            (Self::Bytes(left), Self::Bytes(right)) => Some(left.cmp(right)),
            // Beyond ASCII the order depends on how wide the interpreter's characters are.
            (Self::Text(left), Self::Text(right)) if left.is_ascii() && right.is_ascii() => Some(left.cmp(right)),
            (Self::Float(_), _) | (_, Self::Float(_)) => self.float()?.partial_cmp(&other.float()?),
            _ => Some(self.integer()?.cmp(&other.integer()?)),
        }
    }

    /// What `==` gives.
    pub fn equals(&self, other: &Self) -> Option<bool> {
        use Known::*;
        match (self, other) {
            (Collection(left_kind, left), Collection(right_kind, right)) => {
                if left.len() != right.len() || left_kind != right_kind && !(left_kind.is_set() && right_kind.is_set())
                {
                    Some(false)
                } else if left_kind.is_set() {
                    is_subset(left, right)
                } else {
                    left.iter().zip(&**right).try_fold(true, |all, (left, right)| Some(all && left.equals(right)?))
                }
            }
            (None, None) => Some(true),
            (Bytes(_) | Text(_), Bytes(_) | Text(_)) => self.compare(other).map(Ordering::is_eq),
            _ if self.is_number() && other.is_number() => self.compare(other).map(Ordering::is_eq),
            (Other(_) | Null | Exception(_) | Builtin(_), _) | (_, Other(_) | Null | Exception(_) | Builtin(_)) => {
                Option::None
            }
            _ => Some(false),
        }
    }
}

pub fn contains(items: &[Known], wanted: &Known) -> Option<bool> {
    items.iter().try_fold(false, |is_found, item| Some(is_found || item == wanted || item.equals(wanted)?))
}

pub fn is_subset(items: &[Known], others: &[Known]) -> Option<bool> {
    items.iter().try_fold(true, |all, item| Some(all && contains(others, item)?))
}
