//! Attributes. A micro-operation learns where the attribute of the first object it sees lies, and takes a handler that
//! goes straight there. One that keeps seeing other shapes settles for the shared cache.
#![allow(unsafe_code, reason = "a matching guard vouches for a cached position or address")]

mod cache;
mod load;
mod method;
mod store;

use std::ptr::{self, NonNull};

pub use load::learn_load;
pub use method::learn_method;
pub use store::learn_store;

use crate::cpu::frame;
use crate::cpu::machine::Cpu;
use crate::cpu::uop::Handler;
use crate::object::class::version;
use crate::prelude::*;
use cache::Location;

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

/// The value in the instance's dict, if it is in the entry where it was last found. `name` is an index into the names.
#[inline(always)]
fn entry_in_dict<'a>(cpu: Cpu, name: u32) -> Option<&'a Field> {
    let (table, name) =
        (&expected_instance(cpu)?.existing_dict()?.table, frame::current().code.names.get(name as usize)?);
    let address = table.address_if_named(cpu.uop().cached_number(), &raw const **name)?;
    // SAFETY: the caller uses it at once, and a field is laid out as its value.
    Some(unsafe { &*address.cast() })
}

/// What the micro-operation has found in a class. The caller has checked the guard.
#[inline(always)]
fn found_in_class<'a>(cpu: Cpu) -> &'a Value {
    // SAFETY: see above.
    unsafe { &*cpu.uop().cached_address() }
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
        Location::ItsClass => Some(instance.own_class().to_value()),
        Location::InDict(_) => instance.existing_dict()?.get_name(name),
        _ => None,
    }
}

fn read_from_class(object: &Value, name: &Str, location: Location) -> Result<Value> {
    let (found, instance, class) = match (location, object.exact::<Type>()) {
        (Location::ItsName, Some(class)) => return Ok(class.name.get().into()),
        (Location::OfClass(address), Some(class)) => (stored(address).clone(), None, class.to_ref()),
        (Location::Inherited(address) | Location::Property(address) | Location::InDict(Some(address)), _) => {
            (stored(address).clone(), Some(object), crate::protocol::class_of(object))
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
