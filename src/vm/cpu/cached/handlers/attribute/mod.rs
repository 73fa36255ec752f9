//! Attributes. A micro-operation specializes for where the attribute of the first object it sees lies, and caches that
//! behind the version of the object's shape. One that keeps missing is megamorphic, and uses the shared cache.

mod load;
mod method;
mod store;

use std::ptr::{self, NonNull};

pub use load::specialize_load;
pub use method::specialize_method;
pub use store::specialize_store;

use super::{Cpu, Flow, Handler, STRIDE, call, flag};
use crate::invalidation;
use crate::prelude::*;

/// How often an inline cache misses before it gives way to the shared one.
const MOST_MISSES: u8 = 6;

/// A handler with its guard, and what it relies on while that matches.
type Specialization = (Handler, u64, usize);

/// The left operand, if it is an instance of the cached shape.
#[inline(always)]
unsafe fn expected_instance<'a>(cpu: Cpu) -> Option<&'a Instance> {
    cpu.left().exact::<Instance>().filter(|instance| instance.shape().current_version() == cpu.uop().guard())
}

#[inline(always)]
unsafe fn own_attribute<'a>(cpu: Cpu) -> Option<&'a Field> {
    expected_instance(cpu).map(|instance| instance.attribute(cpu.uop().cached_number()))
}

#[inline(always)]
unsafe fn slot<'a>(cpu: Cpu) -> Option<&'a Field> {
    expected_instance(cpu)?.slot(cpu.uop().cached_number())
}

/// A value in a class. The guard that led to its address has matched, and no Python code has run since.
#[inline(always)]
unsafe fn stored<'a>(address: NonNull<Value>) -> &'a Value {
    address.as_ref()
}

/// The value in a class whose address the micro-operation has cached. Its guard has matched.
#[inline(always)]
unsafe fn found_in_class<'a>(cpu: Cpu) -> &'a Value {
    &*cpu.uop().cached_address()
}

/// The name, which a megamorphic micro-operation has in the place of a cache.
#[inline(always)]
unsafe fn cached_name<'a>(cpu: Cpu) -> &'a Str {
    &*cpu.uop().cached_address()
}

/// Takes the specialization, unless there is none or the cache has missed too often.
unsafe fn specialize(cpu: Cpu, special: Option<Specialization>, megamorphic: Handler) {
    let uop = cpu.uop();
    let name = ptr::from_ref(cpu.name()).expose_provenance();
    // To find the same again under a new version means that the class has changed, not that the site sees many.
    let is_same = special.is_some_and(|(handler, _, finding)| {
        ptr::fn_addr_eq(handler, uop.handler.get()) && finding == uop.cached_number() && uop.guard() != 0
    });
    // A site that goes to and fro between two shapes also goes back to the older version.
    let is_newer = |guard: u64| guard > uop.guard() && invalidation::is_recent(guard);
    let is_new_version = is_same && special.is_some_and(|(_, guard, _)| is_newer(guard));
    let misses = uop.variant.get() + u8::from(!is_new_version);
    uop.variant.set(misses);
    let (handler, guard, finding) = special.filter(|_| misses <= MOST_MISSES).unwrap_or((megamorphic, 0, name));
    uop.specialize(handler, guard, finding);
}

/// The instance's dict and the position of the attribute there, if that is where it was last found.
#[inline(always)]
unsafe fn entry_in_dict<'a>(cpu: Cpu) -> Option<(&'a Dict, usize)> {
    let dict = expected_instance(cpu)?.peek_dict()?;
    let position = cpu.uop().cached_number();
    dict.table.is_named(position, cpu.name()).then_some((dict, position))
}

fn position_in_dict(object: &Value, name: &Str) -> Option<usize> {
    object.exact::<Instance>()?.existing_dict()?.table.position_of_name(name)
}
