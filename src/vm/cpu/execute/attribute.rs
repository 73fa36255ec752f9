//! Attributes. A micro-operation learns where the attribute of the first object it sees lies, and takes a handler that
//! goes straight there. One that keeps seeing other shapes settles for the shared cache.
#![allow(unsafe_code, reason = "a matching guard vouches for a cached position or address")]

use std::ptr::{self, NonNull};

use super::attribute_cache::{self as cache, Location};
use super::call;
use crate::vm::cpu::frame;
use crate::vm::cpu::machine::{Cpu, Flow};
use crate::vm::cpu::uop::{Handler, STRIDE, consumes};
use crate::vm::native::Role;
use crate::vm::object::class::descriptor::{ClassMethod, Property, StaticMethod};
use crate::vm::object::class::{Super, version};
use crate::vm::prelude::*;

/// How often a micro-operation learns anew before it settles.
const MOST_LESSONS: u8 = 6;

/// The left operand, if it is an instance of the shape that the micro-operation has learnt.
#[inline(always)]
fn expected_instance<'a>(cpu: Cpu) -> Option<&'a Instance> {
    cpu.left().exact::<Instance>().filter(|instance| instance.shape().current_version() == cpu.uop().guard())
}

#[inline(always)]
fn own_attribute<'a>(cpu: Cpu) -> Option<&'a Field> {
    // SAFETY: the position is the shape's.
    expected_instance(cpu).map(|instance| unsafe { instance.attribute(cpu.uop().cached_number()) })
}

#[inline(always)]
fn slot<'a>(cpu: Cpu) -> Option<&'a Field> {
    expected_instance(cpu)?.slot(cpu.uop().cached_number())
}

#[inline(always)]
fn stored<'a>(address: NonNull<Value>) -> &'a Value {
    // SAFETY: the guard that led to the address matched, and no Python code has run since.
    unsafe { address.as_ref() }
}

/// The name, for the handlers that have settled.
#[inline(always)]
fn settled_name<'a>(cpu: Cpu) -> &'a Str {
    // SAFETY: the code object keeps its names alive.
    unsafe { &*cpu.uop().cached_address() }
}

/// Takes `special` with its guard and finding, or else `general`, which is told the name.
fn learn(cpu: Cpu, name: &Str, special: Option<(Handler, u64, usize)>, general: Handler) {
    let lessons = if version::is_outdated(cpu.uop().guard()) { 0 } else { cpu.uop().variant.get() };
    cpu.uop().variant.set(lessons + 1);
    let special = special.filter(|_| lessons < MOST_LESSONS);
    let (handler, guard, finding) = special.unwrap_or((general, 0, ptr::from_ref(name).expose_provenance()));
    cpu.uop().specialize(handler, guard, finding);
}

#[inline(never)]
pub fn learn_load(cpu: Cpu) -> Flow {
    let (object, name) = (cpu.left(), &cpu.save().code.names[cpu.uop().right as usize]);
    let location = cache::for_load(object, name);
    let special: Option<(Handler, usize)> = match location {
        Location::Own(position) => Some((load_own, position)),
        Location::Slot(slot) => Some((load_slot, slot)),
        Location::InDict(_) => position_in_dict(object, name).map(|position| (load_from_dict as Handler, position)),
        _ => None,
    };
    learn(cpu, name, special.map(|(handler, finding)| (handler, cache::guard(object), finding)), load_any);
    load_at(cpu, name, location)
}

fn load_own(cpu: Cpu) -> Flow {
    match own_attribute(cpu) {
        Some(attribute) => cpu.finish(consumes::LEFT, attribute.get()),
        None => learn_load(cpu),
    }
}

fn load_slot(cpu: Cpu) -> Flow {
    match slot(cpu).and_then(|slot| slot.get().bound()) {
        Some(value) => cpu.finish(consumes::LEFT, value),
        None => learn_load(cpu),
    }
}

fn load_any(cpu: Cpu) -> Flow {
    let Some(instance) = cpu.left().exact::<Instance>() else { return load_slowly(cpu) };
    match cache::known(instance, settled_name(cpu)) {
        // SAFETY: the position is the shape's.
        Some(Location::Own(position)) => cpu.finish(consumes::LEFT, unsafe { instance.attribute(position) }.get()),
        Some(Location::Inherited(address)) if stored(address).tag() <= Tag::Dict => {
            cpu.finish(consumes::LEFT, stored(address).clone())
        }
        _ => load_slowly(cpu),
    }
}

#[inline(never)]
fn load_slowly(cpu: Cpu) -> Flow {
    cpu.save();
    let name = settled_name(cpu);
    load_at(cpu, name, cache::for_load(cpu.left(), name))
}

#[inline(always)]
fn load_at(cpu: Cpu, name: &Str, location: Location) -> Flow {
    if let Some(value) = read_own(cpu.left(), name, location) {
        return cpu.finish(consumes::LEFT, value);
    }
    if let Location::Property(address) = location
        && let Some(property) = stored(address).exact::<Property>()
        && let Some(entered) = call::in_place_of(cpu, &property.get.get(), [cpu.left()])
    {
        return entered;
    }
    cpu.complete(read_from_class(cpu.left(), name, location))
}

/// The dict's entry at which an attribute was last found, if it is still there.
fn load_from_dict(cpu: Cpu) -> Flow {
    match entry_in_dict(cpu) {
        Some(value) => cpu.finish(consumes::LEFT, value),
        None => learn_load(cpu),
    }
}

#[inline(always)]
fn entry_in_dict(cpu: Cpu) -> Option<Value> {
    let name = &frame::current().code.names[cpu.uop().right as usize];
    let address = expected_instance(cpu)?
        .existing_dict()?
        .table
        .address_if_named(cpu.uop().cached_number(), &raw const **name)?;
    // SAFETY: the address was valid a moment ago.
    Some(unsafe { &*address }.clone())
}

fn position_in_dict(object: &Value, name: &Str) -> Option<usize> {
    object.exact::<Instance>()?.existing_dict()?.table.position_of_name(name)
}

/// The attribute, if the instance itself holds it.
#[inline(always)]
fn read_own(object: &Value, name: &Str, location: Location) -> Option<Value> {
    let instance = object.exact::<Instance>()?;
    match location {
        // SAFETY: the position is the shape's.
        Location::Own(position) => Some(unsafe { instance.attribute(position) }.get()),
        Location::Slot(slot) => instance.slot(slot)?.get().bound(),
        Location::InDict(_) => instance.existing_dict()?.get_name(name),
        _ => None,
    }
}

fn read_from_class(object: &Value, name: &Str, location: Location) -> Result<Value> {
    let (found, instance, class) = match (location, object.exact::<Type>()) {
        (Location::OfClass(address), Some(class)) => (stored(address).clone(), None, class.to_ref()),
        (Location::Inherited(address) | Location::Property(address) | Location::InDict(Some(address)), _) => {
            (stored(address).clone(), Some(object), crate::vm::protocol::class_of(object))
        }
        _ => return object.attribute(name),
    };
    if found.tag() <= Tag::Dict {
        return Ok(found);
    }
    // A descriptor's `AttributeError` may have to go to `__getattr__`.
    let has_fallback = if instance.is_some() { &class } else { object.class() }.traits().fallback_get;
    if has_fallback { object.attribute(name) } else { found.bind(instance, &class) }
}

/// A function that takes the object as its first argument, with no bound method between them.
#[inline(always)]
fn as_method(found: &Value) -> Option<Value> {
    (found.tag() == Tag::Function || found.exact::<Native>().is_some_and(|native| native.role == Role::Method))
        .then(|| found.clone())
}

/// Leaves a function and its receiver in two registers. For any other callable the first is unbound.
#[inline(always)]
fn give_method(cpu: Cpu, function: Value) -> Flow {
    let (uop, receiver) = (cpu.uop(), cpu.claim(cpu.uop().left, consumes::LEFT));
    cpu.fill(uop.target.get(), function);
    cpu.fill(uop.target.get() + STRIDE, receiver);
    cpu.next()
}

#[inline(never)]
pub fn learn_method(cpu: Cpu) -> Flow {
    let (object, name) = (cpu.left(), &cpu.save().code.names[cpu.uop().right as usize]);
    let location = cache::for_load(object, name);
    let special: Option<(Handler, u64, usize)> = match (location, object.tag()) {
        (Location::Inherited(address), Tag::Instance) => {
            Some((method_of_instance, cache::guard(object), address.expose_provenance().get()))
        }
        (Location::InDict(_), _) => position_in_dict(object, name)
            .map(|position| (callable_from_dict as Handler, cache::guard(object), position)),
        // Each of these tags stands for one type, which cannot be changed.
        (Location::Inherited(address), tag) if tag <= Tag::Dict && as_method(stored(address)).is_some() => {
            Some((method_of_builtin, tag_guard(object), address.expose_provenance().get()))
        }
        _ => None,
    };
    learn(cpu, name, special, method_of_any);
    method_at(cpu, name, location)
}

#[inline(always)]
fn cached_method(cpu: Cpu) -> Option<Value> {
    // SAFETY: the caller has checked the guard.
    as_method(unsafe { &*cpu.uop().cached_address() })
}

fn method_of_instance(cpu: Cpu) -> Flow {
    match expected_instance(cpu).and_then(|_| cached_method(cpu)) {
        Some(function) => give_method(cpu, function),
        None => learn_method(cpu),
    }
}

/// A guard that is never outdated.
#[inline(always)]
fn tag_guard(object: &Value) -> u64 {
    !(object.tag() as u64)
}

fn method_of_builtin(cpu: Cpu) -> Flow {
    match (tag_guard(cpu.left()) == cpu.uop().guard()).then(|| cached_method(cpu)).flatten() {
        Some(function) => give_method(cpu, function),
        None => learn_method(cpu),
    }
}

/// As for a module's function.
fn callable_from_dict(cpu: Cpu) -> Flow {
    match entry_in_dict(cpu) {
        Some(callable) => give_pair(cpu, Value::UNBOUND, callable),
        None => learn_method(cpu),
    }
}

/// Like [`give_method`], where the object is not one of the two.
#[inline(always)]
fn give_pair(cpu: Cpu, first: Value, second: Value) -> Flow {
    cpu.fill(cpu.uop().target.get() + STRIDE, second);
    cpu.give(first)
}

fn method_of_any(cpu: Cpu) -> Flow {
    match cpu.left().exact::<Instance>().and_then(|instance| cache::known(instance, settled_name(cpu))) {
        Some(Location::Inherited(address)) if stored(address).tag() == Tag::Function => {
            give_method(cpu, stored(address).clone())
        }
        _ => method_slowly(cpu),
    }
}

#[inline(never)]
fn method_slowly(cpu: Cpu) -> Flow {
    let name = settled_name(cpu);
    method_at(cpu, name, cache::for_load(cpu.left(), name))
}

#[inline(always)]
fn method_at(cpu: Cpu, name: &Str, location: Location) -> Flow {
    let (object, target) = (cpu.left(), cpu.uop().target.get());
    let own = read_own(object, name, location);
    if let (None, Location::Inherited(address) | Location::InDict(Some(address))) = (&own, location)
        && let Some(function) = as_method(stored(address))
    {
        cpu.fill(target + STRIDE, cpu.claim(cpu.uop().left, consumes::LEFT));
        cpu.fill(target, function);
        return cpu.advance().pause();
    }
    let pair = own.map(|callable| (Value::UNBOUND, callable)).or_else(|| unbound_pair(object, name, location));
    cpu.save();
    match pair.map_or_else(|| read_from_class(object, name, location).map(|callable| (Value::UNBOUND, callable)), Ok) {
        Ok((first, second)) => {
            cpu.fill(target + STRIDE, second);
            drop(cpu.replace(target, first));
            cpu.advance().poll()
        }
        Err(error) => cpu.raise(error),
    }
}

/// The two registers for an unbound, static or class method, or one reached through `super`.
#[inline(always)]
fn unbound_pair(object: &Value, name: &Str, location: Location) -> Option<(Value, Value)> {
    let (found, class) = match location {
        Location::Inherited(address) => (stored(address), object.exact::<Instance>()?.own_class()),
        Location::OfClass(address) if stored(address).tag() == Tag::Function => {
            return Some((object.clone(), stored(address).clone()));
        }
        Location::OfClass(address) => (stored(address), object.exact::<Type>()?),
        _ => return object.exact::<Super>()?.method(name),
    };
    match found.exact() {
        Some(StaticMethod(function)) => Some((Value::UNBOUND, function.get())),
        None => {
            Some((found.exact::<ClassMethod>()?.0.get(), class.to_value())).filter(|pair| pair.0.tag() == Tag::Function)
        }
    }
}

#[inline(never)]
pub fn learn_store(cpu: Cpu) -> Flow {
    let name = &cpu.save().code.names[cpu.uop().target.get() as usize];
    let instance = cpu.left().exact::<Instance>().filter(|_| cpu.uop().left != cpu.uop().right);
    let special = instance.and_then(|instance| {
        let (handler, finding): (Handler, usize) = match cache::for_store(instance, name) {
            Location::Own(position) => (store_own, position),
            Location::Slot(slot) => (store_slot, slot),
            Location::New(shape) => (store_new, shape.expose_provenance()),
            _ => return None,
        };
        Some((handler, instance.shape().version(), finding))
    });
    learn(cpu, name, special, store_any);
    write(cpu, name)
}

#[inline(always)]
fn store_in(cpu: Cpu, field: Option<&Field>) -> Flow {
    match field {
        Some(field) if cpu.release_quickly(consumes::LEFT) => {
            cpu.advance().dispatch_dropping(field.replace(cpu.claim(cpu.uop().right, consumes::RIGHT)))
        }
        _ => learn_store(cpu),
    }
}

fn store_own(cpu: Cpu) -> Flow {
    store_in(cpu, own_attribute(cpu))
}

fn store_slot(cpu: Cpu) -> Flow {
    store_in(cpu, slot(cpu))
}

fn store_new(cpu: Cpu) -> Flow {
    match expected_instance(cpu) {
        Some(instance) if instance.has_room() && cpu.release_quickly(consumes::LEFT) => {
            // SAFETY: the cached shape is the successor of the expected one.
            unsafe { instance.push_attribute(cpu.uop().cached_address(), cpu.claim(cpu.uop().right, consumes::RIGHT)) };
            cpu.next()
        }
        _ => learn_store(cpu),
    }
}

fn store_any(cpu: Cpu) -> Flow {
    write(cpu, settled_name(cpu))
}

#[inline(always)]
fn write(cpu: Cpu, name: &Str) -> Flow {
    cpu.save();
    let object = cpu.left();
    let location = object.exact::<Instance>().map(|instance| (instance, cache::for_store(instance, name)));
    if let Some((_, Location::Property(address))) = location
        && let Some(property) = stored(address).exact::<Property>()
        && let Some(entered) = call::in_place_of(cpu, &property.set.get(), [object, cpu.right()])
    {
        return entered;
    }
    let value = cpu.right().clone();
    let Some((instance, location)) = location else { return cpu.conclude(object.set_attribute(name, value)) };
    // SAFETY: the position and the successor are the shape's.
    match location {
        Location::Own(position) => unsafe { instance.attribute(position) }.set(value),
        Location::New(shape) => unsafe { instance.push_attribute(shape, value) },
        Location::Slot(slot) => _ = instance.slot(slot).map(|slot| slot.set(value)),
        Location::InDict(_) => instance.dict().set_name(name, value),
        _ => return cpu.conclude(object.set_attribute(name, value)),
    }
    cpu.conclude(Ok(()))
}
