//! `STORE_ATTR`.

use super::cache::{self, Location};
use super::{entry_in_dict, expected_instance, learn, own_attribute, position_in_dict, settled_name, slot, stored};
use crate::cpu::execute::call;
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::uop::{Handler, consumes};
use crate::object::class::descriptor::Property;
use crate::prelude::*;

#[inline(never)]
pub fn learn_store(cpu: Cpu) -> Flow {
    let name = &cpu.save().code.names[cpu.uop().target.get() as usize];
    let instance = cpu.left().exact::<Instance>().filter(|_| cpu.uop().left != cpu.uop().right);
    let special = instance.and_then(|instance| {
        let (handler, finding): (Handler, usize) = match cache::for_store(instance, name) {
            Location::Own(position) => (store_own, position),
            Location::Slot(slot) => (store_slot, slot),
            Location::New(shape) => (store_new, shape.expose_provenance()),
            Location::InDict(_) => (store_in_dict, position_in_dict(cpu.left(), name)?),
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

fn store_in_dict(cpu: Cpu) -> Flow {
    store_in(cpu, entry_in_dict(cpu, cpu.uop().target.get()))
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
