//! `LOAD_ATTR`.

use super::{
    Cpu, Flow, Handler, cached_name, call, entry_in_dict, expected_instance, flag, found_in_class, own_attribute,
    position_in_dict, slot, specialize, stored,
};
use crate::object::class::descriptor::Property;
use crate::prelude::*;
use crate::protocol::location::{self, Location};

#[inline(never)]
pub unsafe fn specialize_load(cpu: Cpu) -> Flow {
    cpu.save();
    let (object, name) = (cpu.left(), cpu.name());
    let location = location::for_load(object, name);
    let special: Option<(Handler, usize)> = match location {
        Location::Own(position) => Some((load_own, position)),
        Location::Slot(slot) => Some((load_slot, slot)),
        Location::InDict(_) => position_in_dict(object, name).map(|position| (load_from_dict as Handler, position)),
        Location::Inherited(address) if object.tag() == Tag::Instance && stored(address).is_core_data() => {
            Some((load_inherited, address.expose_provenance().get()))
        }
        Location::OfClass(address) if stored(address).is_core_data() => {
            Some((load_of_class, address.expose_provenance().get()))
        }
        _ => None,
    };
    specialize(cpu, special.map(|(handler, finding)| (handler, location::guard(object), finding)), load_any);
    load_at(cpu, location)
}

unsafe fn load_own(cpu: Cpu) -> Flow {
    match own_attribute(cpu) {
        Some(attribute) => cpu.finish(flag::OWNS_LEFT, attribute.get()),
        None => specialize_load(cpu),
    }
}

unsafe fn load_slot(cpu: Cpu) -> Flow {
    match slot(cpu).and_then(|slot| slot.get().bound()) {
        Some(value) => cpu.finish(flag::OWNS_LEFT, value),
        None => specialize_load(cpu),
    }
}

unsafe fn load_from_dict(cpu: Cpu) -> Flow {
    match entry_in_dict(cpu) {
        Some((dict, position)) => cpu.finish(flag::OWNS_LEFT, dict.table.value_at(position)),
        None => specialize_load(cpu),
    }
}

#[inline(always)]
unsafe fn load_from_class(cpu: Cpu, is_expected: bool) -> Flow {
    if is_expected && found_in_class(cpu).is_core_data() {
        cpu.finish(flag::OWNS_LEFT, found_in_class(cpu).clone())
    } else {
        specialize_load(cpu)
    }
}

unsafe fn load_inherited(cpu: Cpu) -> Flow {
    load_from_class(cpu, expected_instance(cpu).is_some())
}

unsafe fn load_of_class(cpu: Cpu) -> Flow {
    let is_expected = |class: &Type| location::known_guard(class) == cpu.uop().guard();
    load_from_class(cpu, cpu.left().exact().is_some_and(is_expected))
}

unsafe fn load_any(cpu: Cpu) -> Flow {
    let Some(instance) = cpu.left().exact::<Instance>() else { return load_slowly(cpu) };
    match location::known(instance, cached_name(cpu)) {
        Some(Location::Own(position)) => cpu.finish(flag::OWNS_LEFT, instance.attribute(position).get()),
        Some(Location::Inherited(address)) if stored(address).is_core_data() => {
            cpu.finish(flag::OWNS_LEFT, stored(address).clone())
        }
        Some(Location::InDict(_))
            if let Some(dict) = instance.peek_dict()
                && let Some(Some(position)) = dict.table.name_if_fast(cached_name(cpu)) =>
        {
            cpu.finish(flag::OWNS_LEFT, dict.table.value_at(position))
        }
        _ => load_slowly(cpu),
    }
}

#[inline(never)]
unsafe fn load_slowly(cpu: Cpu) -> Flow {
    cpu.save();
    load_at(cpu, location::for_load(cpu.left(), cached_name(cpu)))
}

#[inline(always)]
unsafe fn load_at(cpu: Cpu, location: Location) -> Flow {
    if let Location::Property(address) = location
        && let Some(property) = stored(address).exact::<Property>()
        && let Some(entered) = call::enter_for_result(&property.get.get(), [cpu.left()])
    {
        cpu.release_operands();
        return entered.pause();
    }
    cpu.complete(location::read(cpu.left(), cpu.name(), location))
}
