//! Where an attribute is found, remembered by shape and name for all micro-operations together.

use std::ptr::NonNull;

use crate::native::Role;
use crate::object::class::descriptor::{Member, Property};
use crate::object::class::{NameCache, Shape};
use crate::prelude::*;

/// Set in a guard, these keep a class's own attributes, and stores, apart from the loads from its instances.
const OF_CLASS: u64 = 1 << 63;
const FOR_STORE: u64 = 1 << 62;

/// It holds for every object with the same [`guard`].
#[derive(Clone, Copy)]
pub enum Location {
    /// Only the full lookup knows.
    Elsewhere,
    /// At this position of the instance's shape.
    Own(usize),
    Slot(usize),
    /// In the instance's dict, and failing that perhaps in its class.
    InDict(Option<NonNull<Value>>),
    /// In the object's class.
    Inherited(NonNull<Value>),
    /// Behind a property of the object's class, which has no `__getattr__` to fall back on.
    Property(NonNull<Value>),
    /// It is `__class__`, and nothing stands in the way.
    ItsClass,
    /// It is the `__name__` of a class, and nothing stands in the way.
    ItsName,
    /// In the object, which is a class, or in one of its bases.
    OfClass(NonNull<Value>),
    /// A store adds it, and gives the instance this shape.
    New(*const Shape),
}

thread_local! {
    static CACHE: NameCache<Location> = const { NameCache::new() };
}

/// A number that stands for the object's shape and class as they are now.
#[inline(always)]
pub fn guard(object: &Value) -> u64 {
    match (object.exact::<Instance>(), object.exact::<Type>()) {
        (Some(instance), _) => instance.shape().version(),
        (_, Some(class)) => class.empty_shape.version() | OF_CLASS,
        _ => object.class().empty_shape.version(),
    }
}

/// The [`guard`] of a class, or a number that matches none if it has not been given one.
#[inline(always)]
pub fn known_guard(class: &Type) -> u64 {
    class.empty_shape.current_version() | OF_CLASS
}

#[inline(always)]
fn remembered(guard: u64, name: &Str) -> Option<Location> {
    CACHE.with(|cache| cache.get(guard, name))
}

fn remember(guard: u64, name: &Str, location: Location) -> Location {
    CACHE.with(|cache| cache.set(guard, name, location));
    location
}

/// What [`for_load`] gives, if that is in the cache.
#[inline(always)]
pub fn known(instance: &Instance, name: &Str) -> Option<Location> {
    remembered(instance.shape().current_version(), name)
}

#[inline(always)]
pub fn for_load(object: &Value, name: &Str) -> Location {
    remembered(guard(object), name).unwrap_or_else(|| learn_load(object, name))
}

#[inline(always)]
pub fn for_store(instance: &Instance, name: &Str) -> Location {
    remembered(instance.shape().version() | FOR_STORE, name).unwrap_or_else(|| learn_store(instance, name))
}

#[inline(never)]
fn learn_load(object: &Value, name: &Str) -> Location {
    let location = locate_for_load(object, name).unwrap_or(Location::Elsewhere);
    remember(guard(object), name, location)
}

#[inline(never)]
fn learn_store(instance: &Instance, name: &Str) -> Location {
    let location = locate_for_store(instance, name).unwrap_or(Location::Elsewhere);
    remember(instance.shape().version() | FOR_STORE, name, location)
}

fn is_classic_special(class: &Type, name: &Str) -> bool {
    class.is_classic() && matches!(&**name, b"__dict__" | b"__class__" | b"__bases__" | b"__name__")
}

fn behind(descriptor: &Value, instance: &Instance, name: &Str) -> Option<Location> {
    if descriptor.exact::<Property>().is_some() && !instance.own_class().traits().fallback_get {
        return instance.own_class().address_of(name).map(Location::Property);
    }
    let member = descriptor.exact::<Member>().filter(|member| instance.own_class().is_subtype_of(&member.owner))?;
    instance.slot(member.slot).map(|_| Location::Slot(member.slot))
}

fn locate_for_load(object: &Value, name: &Str) -> Option<Location> {
    let (class, instance) = (crate::protocol::class_of(object), object.exact::<Instance>());
    let (traits, inherited) = (class.traits(), class.lookup(name));
    if instance.is_some() && **name == *b"__class__" && (class.is_classic() || traits.plain_class) {
        return Some(Location::ItsClass);
    }
    let is_data = !class.is_classic() && inherited.as_ref().is_some_and(Value::is_data_descriptor);
    if let Some(this) = object.exact::<Type>() {
        if **name == *b"__name__" && !this.is_builtin() && this.metaclass().is_none() {
            return Some(Location::ItsName);
        }
        let is_plain = !is_data && !is_classic_special(this, name) && (this.is_classic() || !traits.custom_get);
        return this.address_of(name).filter(|_| is_plain).map(Location::OfClass);
    }
    let method = inherited.as_ref().and_then(Value::exact::<Native>).filter(|native| native.role == Role::Method);
    if traits.custom_get
        || is_classic_special(&class, name)
        || object.tag() == Tag::Function
        || method.is_some_and(|method| method.check_binding(object).is_err())
    {
        return None;
    }
    let address = class.address_of(name);
    let own = match instance {
        Some(instance) if is_data => behind(&inherited?, instance, name),
        Some(instance) if instance.existing_dict().is_some() => Some(Location::InDict(address)),
        Some(instance) => instance.shape().position(name).map(Location::Own),
        None => None,
    };
    own.or(address.map(Location::Inherited))
}

fn locate_for_store(instance: &Instance, name: &Str) -> Option<Location> {
    let class = instance.own_class();
    if class.traits().custom_set || is_classic_special(class, name) {
        return None;
    }
    if let Some(descriptor) = class.lookup(name).filter(|found| !class.is_classic() && found.intercepts_writes()) {
        return behind(&descriptor, instance, name);
    }
    if instance.existing_dict().is_some() {
        return Some(Location::InDict(None));
    }
    let shape = class.layout.has_dict.then(|| instance.shape())?;
    shape.position(name).map(Location::Own).or_else(|| shape.with(name).map(Location::New))
}
