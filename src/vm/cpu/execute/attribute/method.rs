//! A `LOAD_ATTR` whose value is only called. It leaves two registers, so that no bound method has to be made.

use super::cache::{self, Location};
use super::{
    entry_in_dict, expected_instance, found_in_class, learn, own_attribute, position_in_dict, read_from_class,
    read_own, settled_name, stored,
};
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::uop::{Handler, STRIDE, consumes};
use crate::native::Role;
use crate::object::class::Super;
use crate::object::class::descriptor::{ClassMethod, StaticMethod};
use crate::prelude::*;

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
        (Location::Own(position), _) => Some((callable_from_own, cache::guard(object), position)),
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

fn method_of_instance(cpu: Cpu) -> Flow {
    match expected_instance(cpu).and_then(|_| as_method(found_in_class(cpu))) {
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
    match (tag_guard(cpu.left()) == cpu.uop().guard()).then(|| as_method(found_in_class(cpu))).flatten() {
        Some(function) => give_method(cpu, function),
        None => learn_method(cpu),
    }
}

/// As for a module's function.
fn callable_from_dict(cpu: Cpu) -> Flow {
    match entry_in_dict(cpu, cpu.uop().right) {
        Some(callable) => give_callable(cpu, callable.get()),
        None => learn_method(cpu),
    }
}

fn callable_from_own(cpu: Cpu) -> Flow {
    match own_attribute(cpu) {
        Some(callable) => give_callable(cpu, callable.get()),
        None => learn_method(cpu),
    }
}

/// Like [`give_method`], for a callable that does not take the object.
#[inline(always)]
fn give_callable(cpu: Cpu, callable: Value) -> Flow {
    cpu.fill(cpu.uop().target.get() + STRIDE, callable);
    cpu.give(Value::UNBOUND)
}

fn method_of_any(cpu: Cpu) -> Flow {
    let (Some(instance), name) = (cpu.left().exact::<Instance>(), settled_name(cpu)) else { return method_slowly(cpu) };
    let is_not_in_dict = || instance.existing_dict().is_some_and(|dict| dict.table.name_if_fast(name) == Some(None));
    let found = match cache::known(instance, name) {
        Some(Location::Inherited(address)) => stored(address),
        Some(Location::InDict(Some(address))) if is_not_in_dict() => stored(address),
        _ => return method_slowly(cpu),
    };
    if found.tag() == Tag::Function { give_method(cpu, found.clone()) } else { method_slowly(cpu) }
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
