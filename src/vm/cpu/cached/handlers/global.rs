//! Globals, builtins and the names of module and class bodies.
//!
//! A micro-operation remembers where its value is stored, for as long as the globals keep their version. They lose it
//! with any change to their set of names, to that of their builtins, or to `__builtins__` itself.

use super::{Cpu, Flow};
use crate::cpu::frame;
use crate::cpu::operations::variables::{self, undefined};
use crate::invalidation::Dependent;
use crate::memory::Weak;
use crate::prelude::*;

#[inline(always)]
unsafe fn cached<'a>(cpu: Cpu) -> Option<&'a Field> {
    frame::current().globals().table.has_version(cpu.uop().guard()).then(|| &*cpu.uop().cached_address())
}

pub unsafe fn load(cpu: Cpu) -> Flow {
    match cached(cpu) {
        Some(value) => cpu.give(value.get()),
        None => find_and_load(cpu),
    }
}

/// The variant says whether the instruction is a `LOAD_NAME`.
#[inline(never)]
unsafe fn find_and_load(cpu: Cpu) -> Flow {
    let (frame, name) = (cpu.save(), cpu.name());
    let globals = frame.globals();
    let remember = |holder: &Dict| {
        let position = holder.table.position_of_name(name)?;
        cpu.uop().specialize(load, globals.table.version(), holder.table.address(position).expose_provenance());
        Some(holder.table.value_at(position))
    };
    let found = remember(globals).or_else(|| {
        let builtins = frame.builtins();
        if globals.table.has_rebound_builtins() || !globals.has_fixed_builtins() {
            return builtins.get_name(name);
        }
        builtins.add_dependent(Dependent::Globals(Weak::new(&globals.to_value())?, globals.table.version()));
        remember(&builtins)
    });
    cpu.complete(found.ok_or_else(|| undefined(name, cpu.uop().variant.get() == 0)))
}

pub unsafe fn store(cpu: Cpu) -> Flow {
    match cached(cpu) {
        Some(variable) => cpu.advance().dispatch_dropping(variable.replace(cpu.claim_left())),
        None => find_and_store(cpu),
    }
}

#[inline(never)]
unsafe fn find_and_store(cpu: Cpu) -> Flow {
    let (table, name) = (&cpu.save().globals().table, cpu.name());
    // A name that is new is most often set only once.
    if let Some(position) = table.position_of_name(name).filter(|_| table.allows_silent_store(name)) {
        cpu.uop().specialize(store, table.version(), table.address(position).expose_provenance());
    }
    table.insert_name(name, cpu.claim_left());
    cpu.advance().poll()
}

pub unsafe fn load_name(cpu: Cpu) -> Flow {
    cpu.complete(variables::load_name(cpu.save(), cpu.name()))
}

pub unsafe fn store_name(cpu: Cpu) -> Flow {
    cpu.conclude(variables::store_name(cpu.save(), cpu.name(), cpu.claim_left()))
}
