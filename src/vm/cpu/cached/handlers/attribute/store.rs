//! `STORE_ATTR`.

use super::{
    Cpu, Flow, Handler, call, entry_in_dict, expected_instance, flag, own_attribute, position_in_dict, slot,
    specialize, stored,
};
use crate::object::class::descriptor::Property;
use crate::prelude::*;
use crate::protocol::location::{self, Location};

#[inline(never)]
pub unsafe fn specialize_store(cpu: Cpu) -> Flow {
    cpu.save();
    let instance = cpu
        .left()
        .exact::<Instance>()
        .filter(|_| cpu.uop().left != cpu.uop().right || !cpu.uop().has(flag::OWNS_LEFT | flag::OWNS_RIGHT));
    let special = instance.and_then(|instance| {
        let (handler, finding): (Handler, usize) = match location::for_store(instance, cpu.name()) {
            Location::Own(position) => (store_own, position),
            Location::Slot(slot) => (store_slot, slot),
            Location::New(shape) => (store_new, shape.expose_provenance()),
            Location::InDict(_) => (store_in_dict, position_in_dict(cpu.left(), cpu.name())?),
            _ => return None,
        };
        Some((handler, instance.shape_version(), finding))
    });
    specialize(cpu, special, store_any);
    store_any(cpu)
}

#[inline(always)]
unsafe fn store_in(cpu: Cpu, field: Option<*const Field>) -> Flow {
    match field {
        Some(field) if cpu.release_if_shared(flag::OWNS_LEFT) => {
            cpu.advance().dispatch_dropping((*field).replace(cpu.claim_right()))
        }
        Some(_) => store_any(cpu),
        None => specialize_store(cpu),
    }
}

unsafe fn store_own(cpu: Cpu) -> Flow {
    store_in(cpu, own_attribute(cpu).map(std::ptr::from_ref))
}

unsafe fn store_slot(cpu: Cpu) -> Flow {
    store_in(cpu, slot(cpu).map(std::ptr::from_ref))
}

unsafe fn store_in_dict(cpu: Cpu) -> Flow {
    match entry_in_dict(cpu) {
        Some((dict, position)) if cpu.release_if_shared(flag::OWNS_LEFT) => {
            cpu.advance().dispatch_dropping(dict.table.replace_at(position, cpu.claim_right()))
        }
        Some(_) => store_any(cpu),
        None => specialize_store(cpu),
    }
}

unsafe fn store_new(cpu: Cpu) -> Flow {
    match expected_instance(cpu) {
        Some(instance) if instance.has_room() && cpu.release_if_shared(flag::OWNS_LEFT) => {
            instance.push_attribute(cpu.uop().cached_address(), cpu.claim_right());
            cpu.next()
        }
        Some(_) => store_any(cpu),
        None => specialize_store(cpu),
    }
}

#[inline(never)]
unsafe fn store_any(cpu: Cpu) -> Flow {
    cpu.save();
    let (object, name) = (cpu.left(), cpu.name());
    if let Some(instance) = object.exact::<Instance>()
        && let Location::Property(address) = location::for_store(instance, name)
        && let Some(property) = stored(address).exact::<Property>()
        && let Some(entered) = call::enter_for_result(&property.set.get(), [object, cpu.right()])
    {
        cpu.release_operands();
        return entered.pause();
    }
    cpu.conclude(object.set_cached_attribute(name, cpu.right().clone()))
}
