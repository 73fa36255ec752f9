//! Where an attribute is found, remembered by shape and name for all CPUs and instructions together.
#![allow(unsafe_code, reason = "a matching version vouches for a cached position or address")]

use std::ptr::NonNull;

use crate::machine::vm;
use crate::native::Role;
use crate::object::class::Shape;
use crate::object::class::descriptor::{Accessor, Member, Property};
use crate::object::function::FUNCTION;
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
    /// It is the `__dict__` of an instance, and nothing stands in the way.
    ItsDict,
    /// It is the `__name__` of a class, and nothing stands in the way.
    ItsName,
    /// In the object, which is a class, or in one of its bases.
    OfClass(NonNull<Value>),
    /// A store adds it, and gives the instance this shape.
    New(*const Shape),
}

/// A number that stands for the object's shape and class as they are now.
#[inline(always)]
pub fn guard(object: &Value) -> u64 {
    match (object.exact::<Instance>(), object.exact::<Type>()) {
        (Some(instance), _) => instance.shape_version(),
        (_, Some(class)) => class.version() | OF_CLASS,
        _ => object.class().version(),
    }
}

/// The [`guard`] of a class, or a number that matches none if it has not been given one.
#[inline(always)]
pub fn known_guard(class: &Type) -> u64 {
    class.cache.current_version() | OF_CLASS
}

#[inline(always)]
fn remembered(guard: u64, name: &Str) -> Option<Location> {
    vm().attributes.get(guard, name)
}

fn remember(guard: u64, name: &Str, location: Location) -> Location {
    vm().attributes.set(guard, name, location);
    location
}

/// What [`for_load`] gives, if that is in the cache.
#[inline(always)]
pub fn known(instance: &Instance, name: &Str) -> Option<Location> {
    remembered(instance.shape().current_version(), name)
}

#[inline(always)]
pub fn for_load(object: &Value, name: &Str) -> Location {
    remembered(guard(object), name).unwrap_or_else(|| search_for_load(object, name))
}

/// Where an instance's attribute lies until Python code next runs, if that is a function of its class, or else if it is
/// plain data. A slot may be unbound.
#[inline(always)]
pub fn address_of(instance: &Instance, name: &Str, wants_function: bool) -> Option<*const Value> {
    // SAFETY: the location has just been looked up for this instance.
    match known(instance, name).unwrap_or_else(|| for_load(&instance.to_value(), name)) {
        Location::Inherited(address) => {
            let found = unsafe { address.as_ref() };
            let is_wanted = if wants_function { found.tag() == Tag::Function } else { found.is_core_data() };
            is_wanted.then_some(address.as_ptr())
        }
        _ if wants_function => None,
        Location::Own(position) => Some(std::ptr::from_ref(unsafe { instance.attribute(position) }).cast()),
        Location::Slot(slot) => instance.slot(slot).map(|slot| std::ptr::from_ref(slot).cast()),
        Location::InDict(_) => {
            let table = &unsafe { instance.peek_dict() }?.table;
            Some(table.address(table.position_of_name(name)?))
        }
        _ => None,
    }
}

#[inline(always)]
pub fn for_store(instance: &Instance, name: &Str) -> Location {
    remembered(instance.shape_version() | FOR_STORE, name).unwrap_or_else(|| search_for_store(instance, name))
}

#[inline(never)]
fn search_for_load(object: &Value, name: &Str) -> Location {
    let location = match (object.exact::<Instance>(), object.exact::<Type>()) {
        (Some(instance), _) => locate_in_instance(instance.own_class(), instance.shape(), name),
        (_, Some(class)) => locate_in_class(class, name),
        _ => locate_in_builtin(object.class(), name),
    };
    remember(guard(object), name, location.unwrap_or(Location::Elsewhere))
}

#[inline(never)]
fn search_for_store(instance: &Instance, name: &Str) -> Location {
    let location = locate_for_store(instance.own_class(), instance.shape(), name).unwrap_or(Location::Elsewhere);
    remember(instance.shape_version() | FOR_STORE, name, location)
}

fn is_classic_special(class: &Type, name: &Str) -> bool {
    class.is_classic() && matches!(&**name, b"__dict__" | b"__class__" | b"__bases__" | b"__name__")
}

/// The attribute of a class, with a note that the class's version rests on whether that is a descriptor.
fn inherited(class: &Type, name: &Str) -> Option<Value> {
    let found = class.lookup(name)?;
    found.class().traits();
    class.rely_on_class_of(&found);
    Some(found)
}

fn behind(descriptor: &Value, class: &Type, name: &Str) -> Option<Location> {
    if descriptor.exact::<Property>().is_some() && !class.traits().fallback_get {
        return class.address_of(name).map(Location::Property);
    }
    let member = descriptor.exact::<Member>().filter(|member| class.is_subtype_of(&member.owner))?;
    let slots = usize::from(class.layout.payload.is_some())..class.layout.slots.into();
    slots.contains(&member.slot).then_some(Location::Slot(member.slot))
}

/// Whether it is a built-in method that does not apply to instances of the class.
fn is_foreign_method(found: &Value, class: &Type) -> bool {
    let owner = found.exact::<Native>().filter(|native| native.role == Role::Method).and_then(|native| native.owner);
    owner.is_some_and(|owner| class.is_classic() || !class.is_subtype_of(owner.get()))
}

/// Where a load finds the attribute of an instance with one of the class's shapes.
pub fn locate_in_instance(class: &Type, shape: &Shape, name: &Str) -> Option<Location> {
    let (traits, found) = (class.traits(), inherited(class, name));
    if **name == *b"__class__" && (class.is_classic() || traits.plain_class) {
        return Some(Location::ItsClass);
    }
    let is_foreign = found.as_ref().is_some_and(|found| is_foreign_method(found, class));
    if traits.custom_get || is_classic_special(class, name) || is_foreign {
        return None;
    }
    let is_data_descriptor = |found: &Value| !class.is_classic() && found.is_data_descriptor();
    let own = match found.filter(is_data_descriptor) {
        Some(found) if found.exact::<Accessor>().is_some_and(|it| it.gives_dict_for(class)) => Some(Location::ItsDict),
        Some(descriptor) => behind(&descriptor, class, name),
        None if class.is_dict_shape(shape) => Some(Location::InDict(class.address_of(name))),
        None => shape.position(name).map(Location::Own),
    };
    own.or(class.address_of(name).map(Location::Inherited))
}

/// Where a load finds the attribute of the class itself.
pub fn locate_in_class(class: &Type, name: &Str) -> Option<Location> {
    let metaclass = Payload::class(class);
    let is_intercepted = inherited(metaclass, name).is_some_and(|found| found.is_data_descriptor());
    let has_custom_get = !class.is_classic() && metaclass.traits().custom_get;
    inherited(class, name);
    class.rely_on_class_of(&class.to_value());
    if **name == *b"__name__" && !class.is_builtin() && class.metaclass().is_none() {
        return Some(Location::ItsName);
    } else if is_intercepted || has_custom_get || is_classic_special(class, name) {
        return None;
    }
    class.address_of(name).map(Location::OfClass)
}

/// Where a load finds the attribute of a value of a built-in type, which has none of its own.
pub fn locate_in_builtin(class: &Type, name: &Str) -> Option<Location> {
    let found = inherited(class, name)?;
    if class.traits().custom_get || class.is_exactly(&FUNCTION) || is_foreign_method(&found, class) {
        return None;
    }
    class.address_of(name).map(Location::Inherited)
}

/// Where a store puts the attribute of an instance with one of the class's shapes.
pub fn locate_for_store(class: &Type, shape: &Shape, name: &Str) -> Option<Location> {
    if class.traits().custom_set || is_classic_special(class, name) {
        return None;
    }
    if let Some(descriptor) = inherited(class, name).filter(|found| !class.is_classic() && found.intercepts_writes()) {
        return behind(&descriptor, class, name);
    } else if class.is_dict_shape(shape) {
        return Some(Location::InDict(None));
    } else if !class.layout.has_dict {
        return None;
    }
    shape.position(name).map(Location::Own).or_else(|| shape.with(name).map(Location::New))
}

impl Value {
    /// Like [`attribute`](Self::attribute), through the cache. `name` is interned.
    #[inline]
    pub fn cached_attribute(&self, name: &Str) -> Result<Value> {
        // SAFETY: the location has just been looked up for this object.
        unsafe { read(self, name, for_load(self, name)) }
    }

    /// Like [`set_attribute`](Self::set_attribute), through the cache. `name` is interned.
    #[inline]
    pub fn set_cached_attribute(&self, name: &Str, value: Value) -> Result<()> {
        let Some(instance) = self.exact::<Instance>() else { return self.set_attribute(name, value) };
        // SAFETY: the position and the successor are those of the instance's shape.
        match for_store(instance, name) {
            Location::Own(position) => unsafe { instance.attribute(position) }.set(value),
            Location::New(shape) => unsafe { instance.push_attribute(shape, value) },
            Location::Slot(slot) if let Some(slot) = instance.slot(slot) => slot.set(value),
            Location::InDict(_) => instance.dict().set_name(name, value),
            _ => return self.set_attribute(name, value),
        }
        Ok(())
    }
}

/// # Safety
/// The object's [`guard`] is still the one that the location was found for.
#[inline(always)]
pub(crate) unsafe fn read(object: &Value, name: &Str, location: Location) -> Result<Value> {
    match unsafe { read_own(object, name, location) } {
        Some(value) => Ok(value),
        None => unsafe { read_from_class(object, name, location) },
    }
}

/// The attribute, if the instance itself holds it.
///
/// # Safety
/// As for [`read`].
#[inline(always)]
pub(crate) unsafe fn read_own(object: &Value, name: &Str, location: Location) -> Option<Value> {
    let instance = object.exact::<Instance>()?;
    match location {
        Location::Own(position) => Some(unsafe { instance.attribute(position) }.get()),
        Location::Slot(slot) => instance.slot(slot)?.get().bound(),
        Location::ItsClass => Some(instance.own_class().to_value()),
        Location::InDict(_) => unsafe { instance.peek_dict() }?.get_name(name),
        _ => None,
    }
}

/// # Safety
/// As for [`read`].
pub(crate) unsafe fn read_from_class(object: &Value, name: &Str, location: Location) -> Result<Value> {
    let (address, instance, class) = match (location, object.exact::<Type>()) {
        (Location::ItsName, Some(class)) => return Ok(class.name.get().into()),
        (Location::ItsDict, _) if let Some(instance) = object.exact::<Instance>() => return Ok(instance.dict_value()),
        (Location::OfClass(address), Some(class)) => (address, None, class.to_ref()),
        (Location::Inherited(address) | Location::Property(address) | Location::InDict(Some(address)), _) => {
            (address, Some(object), super::class_of(object))
        }
        _ => return object.attribute(name),
    };
    let found = unsafe { address.as_ref() }.clone();
    if found.is_core_data() {
        return Ok(found);
    }
    // A descriptor's `AttributeError` may have to go to `__getattr__`.
    let has_fallback = if instance.is_some() { &class } else { object.class() }.traits().fallback_get;
    if has_fallback { object.attribute(name) } else { found.bind(instance, &class) }
}
