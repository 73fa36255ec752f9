//! A value of the program, read as it is stored. No method, property or hash function of the program is called.

use std::cmp::Ordering;
use std::marker::PhantomData;
use std::sync::Arc;

use dashu_int::IBig;

use super::show::{self, Detail};
use crate::limits::{MAX_COMPARED_ITEMS, MAX_SHOWN_NESTING};
use crate::object::class::descriptor::{Accessor, Member, Property};
use crate::object::exception::ARGS_SLOT;
use crate::object::mapping::Set;
use crate::prelude::*;
use bytecode::Object as Data;

/// A value that can be looked at until the observer returns.
#[derive(Clone)]
pub struct Object<'a>(Value, PhantomData<&'a ()>);

/// Why an attribute or an item cannot be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unreadable {
    /// Nothing of the kind is stored.
    Missing,
    /// Only running code could tell.
    Computed,
}

impl<'a> Object<'a> {
    pub(super) fn new(value: Value) -> Self {
        Self(value, PhantomData)
    }

    /// As text that is safe on a terminal.
    pub fn show(&self, detail: Detail) -> String {
        show::show(&self.0, detail)
    }

    /// The same for two slots that hold one object. An `int`, a `float`, a `bool` and `None` lie in the slot itself.
    pub fn address(&self) -> Option<usize> {
        self.0.object().map(|object| object.addr().get())
    }

    /// What Python's `is` says.
    pub fn is(&self, other: &Self) -> bool {
        self.0.is(&other.0)
    }

    /// The value as a constant, if it is `None`, a real number, a string, or a tuple or list of those.
    pub fn data(&self) -> Option<Data> {
        data_of(&self.0, 0, &mut { MAX_COMPARED_ITEMS })
    }

    /// How many items a built-in container holds.
    pub fn length(&self) -> Option<usize> {
        let value = self.0.unwrapped();
        match value.tag() {
            Tag::Str => value.exact::<Str>().map(|text| text.len()),
            Tag::Unicode => value.exact::<Unicode>().map(|text| text.len()),
            Tag::Tuple => value.exact::<Tuple>().map(|tuple| tuple.len()),
            Tag::List => value.exact::<List>().map(List::len),
            Tag::Dict => value.exact::<Dict>().map(Dict::len),
            _ => value.exact::<Set>().map(Set::len).or_else(|| Some(native_items(value)?.len())),
        }
    }

    /// Whether `if` would take it as true, unless its class has a say in that.
    pub fn truth(&self) -> Option<bool> {
        let class = self.0.exact::<Instance>().map_or(self.0.class(), Instance::own_class);
        let has_a_say = class.has(name!("__nonzero__")) || class.has(name!("__len__"));
        let stored = self.length().map(|length| length > 0).or_else(|| Some(self.data()?.is_true()));
        stored.filter(|_| class.is_builtin()).or((!has_a_say).then_some(true))
    }

    /// An attribute of an instance, a module or a class. A method is given as the function that the class holds.
    pub fn attribute(&self, name: &str) -> Result<Self, Unreadable> {
        let name = Str::new(name.as_bytes());
        let found = match (self.0.exact::<Instance>(), self.0.exact::<Type>()) {
            (Some(instance), _) => instance_attribute(instance, &name),
            (_, Some(class)) => class.lookup(&name.interned()).ok_or_else(|| why_absent(self.0.class(), &name)),
            _ => Err(why_absent(self.0.class(), &name)),
        };
        found.map(Self::new)
    }

    /// An item of a sequence, or the value under a key of a dict.
    pub fn item(&self, key: &Data) -> Result<Self, Unreadable> {
        let value = self.0.unwrapped();
        if let Some(dict) = value.exact::<Dict>() {
            let is_key = |own: &Value| Self::new(own.clone()).data().is_some_and(|own| are_equal(&own, key));
            let found = match key {
                Data::Bytes(name) => dict.get_name(&Str::new(name)),
                _ => dict.items().find(|(own, _)| is_key(own)).map(|(_, value)| value),
            };
            return found.map(Self::new).ok_or(Unreadable::Missing);
        }
        let length = self.length().ok_or_else(|| why_absent(value.class(), name!("__getitem__")))?;
        let index = integer(key).and_then(|index| i64::try_from(index).ok()).ok_or(Unreadable::Missing)?;
        let index = usize::try_from(if index < 0 { index + length as i64 } else { index }).ok();
        index
            .filter(|&index| index < length)
            .and_then(|index| nth(value, index))
            .map(Self::new)
            .ok_or(Unreadable::Missing)
    }
}

fn instance_attribute(instance: &Instance, name: &Str) -> Result<Value, Unreadable> {
    let class = instance.own_class();
    let inherited = class.lookup(&name.interned());
    let slot = |slot| instance.slot(slot).and_then(|field| field.get().bound()).ok_or(Unreadable::Missing);
    match inherited {
        _ if **name == *b"__class__" => Ok(class.to_ref().into()),
        _ if **name == *b"args" && class.is_subtype_of(BASE_EXCEPTION.get()) => slot(ARGS_SLOT),
        Some(ref descriptor) if let Some(member) = descriptor.exact::<Member>() => slot(member.slot),
        Some(ref descriptor) if is_computed(descriptor) => Err(Unreadable::Computed),
        _ => instance.get(name).or(inherited).ok_or_else(|| why_absent(class, name!("__getattr__"))),
    }
}

fn is_computed(descriptor: &Value) -> bool {
    let intercepts = descriptor.holds::<Instance>() && descriptor.class().has(name!("__get__"));
    intercepts || descriptor.holds::<Property>() || descriptor.holds::<Accessor>()
}

/// What is not stored is computed if the class has this member.
fn why_absent(class: &Type, member: &Str) -> Unreadable {
    if class.has(&member.interned()) { Unreadable::Computed } else { Unreadable::Missing }
}

fn native_items(value: &Value) -> Option<Vec<Value>> {
    value.class().definition?.first_items?(value, usize::MAX)
}

fn nth(sequence: &Value, index: usize) -> Option<Value> {
    match sequence.tag() {
        Tag::Str => Some(sequence.exact::<Str>()?[index..=index].into()),
        Tag::Unicode => Some(vec![sequence.exact::<Unicode>()?[index]].into()),
        Tag::Tuple => sequence.exact::<Tuple>()?.get(index).cloned(),
        Tag::List => sequence.exact::<List>()?.get(index),
        _ => native_items(sequence)?.get(index).cloned(),
    }
}

/// `room` counts down the items, since a few lists that hold each other stand for any number of them.
fn data_of(value: &Value, depth: usize, room: &mut usize) -> Option<Data> {
    *room = room.checked_sub(1).filter(|_| depth <= MAX_SHOWN_NESTING)?;
    let mut all = |items: &[Value]| items.iter().map(|item| data_of(item, depth + 1, room)).collect::<Option<_>>();
    Some(match value.tag() {
        Tag::None => Data::None,
        Tag::Bool => Data::Bool(value.as_bool()?),
        Tag::Int => Data::Int(value.exact_int()?),
        Tag::Long => Data::Long(Arc::new(value.exact::<Long>()?.0.clone())),
        Tag::Float => Data::Float(value.exact_float()?),
        Tag::Str => Data::Bytes(value.exact::<Str>()?[..].into()),
        Tag::Unicode => Data::Unicode(value.exact::<Unicode>()?.iter().copied().collect()),
        Tag::Tuple => Data::Tuple(all(value.exact::<Tuple>()?)?),
        Tag::List => Data::List(all(&value.exact::<List>()?.items())?),
        _ => return None,
    })
}

fn integer(data: &Data) -> Option<IBig> {
    match data {
        Data::Bool(truth) => Some(u8::from(*truth).into()),
        Data::Int(number) => Some((*number).into()),
        Data::Long(number) => Some((**number).clone()),
        _ => None,
    }
}

fn real(data: &Data) -> Option<f64> {
    if let Data::Float(number) = data { Some(*number) } else { Some(integer(data)?.to_f64().value()) }
}

fn characters(data: &Data) -> Option<&[u8]> {
    match data {
        Data::Bytes(bytes) => Some(bytes),
        Data::Unicode(text) => Some(text.utf8()),
        _ => None,
    }
}

fn are_equal(left: &Data, right: &Data) -> bool {
    order(left, right) == Some(Ordering::Equal)
}

/// The order of two values that [`Object::data`] gives. Values of different kinds have none.
pub fn order(left: &Data, right: &Data) -> Option<Ordering> {
    match (left, right) {
        (Data::None, Data::None) => Some(Ordering::Equal),
        (Data::Tuple(left), Data::Tuple(right)) | (Data::List(left), Data::List(right)) => {
            let mut orders = left.iter().zip(right.iter()).map(|(left, right)| order(left, right));
            orders.find(|order| *order != Some(Ordering::Equal)).unwrap_or(Some(left.len().cmp(&right.len())))
        }
        (Data::Float(_), _) | (_, Data::Float(_)) => real(left)?.partial_cmp(&real(right)?),
        (Data::Bytes(_) | Data::Unicode(_), _) => Some(characters(left)?.cmp(characters(right)?)),
        _ => Some(integer(left)?.cmp(&integer(right)?)),
    }
}
