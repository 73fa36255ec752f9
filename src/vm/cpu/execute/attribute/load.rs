//! `LOAD_ATTR`.

use super::cache::{self, Location};
use super::{
    entry_in_dict, expected_instance, found_in_class, learn, own_attribute, position_in_dict, read_from_class,
    read_own, settled_name, slot, stored,
};
use crate::cpu::execute::call;
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::uop::{Handler, consumes};
use crate::object::class::descriptor::Property;
use crate::prelude::*;

#[inline(never)]
pub fn learn_load(cpu: Cpu) -> Flow {
    let (object, name) = (cpu.left(), &cpu.save().code.names[cpu.uop().right as usize]);
    let location = cache::for_load(object, name);
    let special: Option<(Handler, usize)> = match location {
        Location::Own(position) => Some((load_own, position)),
        Location::Slot(slot) => Some((load_slot, slot)),
        Location::InDict(_) => position_in_dict(object, name).map(|position| (load_from_dict as Handler, position)),
        Location::Inherited(address) if object.tag() == Tag::Instance && is_data(stored(address)) => {
            Some((load_inherited, address.expose_provenance().get()))
        }
        Location::OfClass(address) if is_data(stored(address)) => {
            Some((load_of_class, address.expose_provenance().get()))
        }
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

/// Whether it is sure to be no descriptor.
#[inline(always)]
fn is_data(found: &Value) -> bool {
    found.tag() <= Tag::Dict
}

#[inline(always)]
fn load_from_class(cpu: Cpu, is_expected: bool) -> Flow {
    if is_expected && is_data(found_in_class(cpu)) {
        cpu.finish(consumes::LEFT, found_in_class(cpu).clone())
    } else {
        learn_load(cpu)
    }
}

fn load_inherited(cpu: Cpu) -> Flow {
    load_from_class(cpu, expected_instance(cpu).is_some())
}

fn load_of_class(cpu: Cpu) -> Flow {
    load_from_class(cpu, cpu.left().exact::<Type>().is_some_and(|class| cache::known_guard(class) == cpu.uop().guard()))
}

fn load_any(cpu: Cpu) -> Flow {
    let Some(instance) = cpu.left().exact::<Instance>() else { return load_slowly(cpu) };
    match cache::known(instance, settled_name(cpu)) {
        // SAFETY: the position is the shape's.
        Some(Location::Own(position)) => cpu.finish(consumes::LEFT, unsafe { instance.attribute(position) }.get()),
        Some(Location::Inherited(address)) if is_data(stored(address)) => {
            cpu.finish(consumes::LEFT, stored(address).clone())
        }
        Some(Location::InDict(_)) => {
            if let Some(Dict { table, .. }) = instance.existing_dict().as_deref()
                && let Some(Some(position)) = table.name_if_fast(settled_name(cpu))
            {
                return cpu.finish(consumes::LEFT, table.value_at(position));
            }
            load_slowly(cpu)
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
    match entry_in_dict(cpu, cpu.uop().right) {
        Some(value) => cpu.finish(consumes::LEFT, value.get()),
        None => learn_load(cpu),
    }
}
