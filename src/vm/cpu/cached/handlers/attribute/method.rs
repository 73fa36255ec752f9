//! A `LOAD_ATTR` whose value is only called. It leaves two registers, so that no bound method has to be made.

use super::{
    Cpu, Flow, Handler, STRIDE, Specialization, cached_name, entry_in_dict, expected_instance, found_in_class,
    own_attribute, position_in_dict, specialize, stored,
};
use crate::machine::vm;
use crate::native::Role;
use crate::object::class::Super;
use crate::object::class::descriptor::{ClassMethod, StaticMethod};
use crate::prelude::*;
use crate::protocol::location::{self, Location};

/// A function that takes the object as its first argument, with no bound method between them.
#[inline(always)]
fn as_method(found: &Value) -> Option<Value> {
    (found.tag() == Tag::Function || found.exact::<Native>().is_some_and(|native| native.role == Role::Method))
        .then(|| found.clone())
}

/// Leaves a function and its receiver in two registers.
#[inline(always)]
unsafe fn give_method(cpu: Cpu, function: Value) -> Flow {
    let (result, receiver) = (cpu.uop().result, cpu.claim_left());
    cpu.fill(result, function);
    cpu.fill(result + STRIDE, receiver);
    cpu.next()
}

/// Like [`give_method`], for a callable that does not take the object. The first register is then unbound.
#[inline(always)]
unsafe fn give_callable(cpu: Cpu, callable: Value) -> Flow {
    cpu.fill(cpu.uop().result + STRIDE, callable);
    cpu.give(Value::UNBOUND)
}

#[inline(never)]
pub unsafe fn specialize_method(cpu: Cpu) -> Flow {
    cpu.save();
    let (object, name) = (cpu.left(), cpu.name());
    let location = location::for_load(object, name);
    let guard = location::guard(object);
    let special: Option<Specialization> = match location {
        Location::Own(position) => Some((callable_from_own, guard, position)),
        Location::InDict(_) => position_in_dict(object, name).map(|at| (callable_from_dict as Handler, guard, at)),
        Location::Inherited(address) if as_method(stored(address)).is_some() => {
            let address = address.expose_provenance().get();
            match object.tag() {
                Tag::Instance => Some((method_of_instance, guard, address)),
                _ if object.is_core_data() => Some((method_of_builtin, builtin_guard(object), address)),
                _ => None,
            }
        }
        _ => None,
    };
    specialize(cpu, special, method_of_any);
    method_at(cpu, location)
}

unsafe fn method_of_instance(cpu: Cpu) -> Flow {
    match expected_instance(cpu).and_then(|_| as_method(found_in_class(cpu))) {
        Some(function) => give_method(cpu, function),
        None => specialize_method(cpu),
    }
}

/// The tag of core data stands for one type. A program can reach that type's dict, so the guard has a version too.
#[inline(always)]
fn builtin_guard(object: &Value) -> u64 {
    vm().versions.of_builtin_types.get() | (object.tag() as u64 + 1) << 56
}

unsafe fn method_of_builtin(cpu: Cpu) -> Flow {
    match (builtin_guard(cpu.left()) == cpu.uop().guard()).then(|| as_method(found_in_class(cpu))).flatten() {
        Some(function) => give_method(cpu, function),
        None => specialize_method(cpu),
    }
}

/// As for a module's function.
unsafe fn callable_from_dict(cpu: Cpu) -> Flow {
    match entry_in_dict(cpu) {
        Some((dict, position)) => give_callable(cpu, dict.table.value_at(position)),
        None => specialize_method(cpu),
    }
}

unsafe fn callable_from_own(cpu: Cpu) -> Flow {
    match own_attribute(cpu) {
        Some(callable) => give_callable(cpu, callable.get()),
        None => specialize_method(cpu),
    }
}

unsafe fn method_of_any(cpu: Cpu) -> Flow {
    let (Some(instance), name) = (cpu.left().exact::<Instance>(), cached_name(cpu)) else { return method_slowly(cpu) };
    let is_not_in_dict = || instance.peek_dict().is_some_and(|dict| dict.table.name_if_fast(name) == Some(None));
    let found = match location::known(instance, name) {
        Some(Location::Inherited(address)) => stored(address),
        Some(Location::InDict(Some(address))) if is_not_in_dict() => stored(address),
        _ => return method_slowly(cpu),
    };
    if found.tag() == Tag::Function { give_method(cpu, found.clone()) } else { method_slowly(cpu) }
}

#[inline(never)]
unsafe fn method_slowly(cpu: Cpu) -> Flow {
    method_at(cpu, location::for_load(cpu.left(), cached_name(cpu)))
}

#[inline(always)]
unsafe fn method_at(cpu: Cpu, location: Location) -> Flow {
    let object = cpu.left();
    let name = cpu.name();
    let result = cpu.uop().result;
    let own = location::read_own(object, name, location);
    if let (None, Location::Inherited(address) | Location::InDict(Some(address))) = (&own, location)
        && let Some(function) = as_method(stored(address))
    {
        return give_method(cpu, function);
    }
    cpu.save();
    let pair = match own.map(|callable| (Value::UNBOUND, callable)).or_else(|| unbound_pair(object, name, location)) {
        Some(pair) => Ok(pair),
        None => location::read_from_class(object, name, location).map(|callable| (Value::UNBOUND, callable)),
    };
    match pair {
        Ok((first, second)) => {
            cpu.fill(result + STRIDE, second);
            drop(cpu.replace(result, first));
            cpu.advance().poll()
        }
        Err(error) => cpu.raise(error),
    }
}

/// The two registers for an unbound, static or class method, or one reached through `super`.
#[inline(always)]
unsafe fn unbound_pair(object: &Value, name: &Str, location: Location) -> Option<(Value, Value)> {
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
            let function = found.exact::<ClassMethod>()?.0.get();
            (function.tag() == Tag::Function).then(|| (function, class.to_value()))
        }
    }
}
