//! Globals, builtins and the names of module and class bodies.
//!
//! A micro-operation remembers where its value is stored, for as long as the globals keep their set of names.
#![allow(unsafe_code, reason = "reads and writes a dict's value in place")]

use crate::cpu::frame::{self, Frame};
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::namespace::{builtins_of, look_up};
use crate::cpu::uop::{Handler, consumes};
use crate::object::class::version;
use crate::prelude::*;

/// The left operand of a [`load`] that stands for a `LOAD_NAME`, whose error is worded differently.
pub const AS_NAME: u32 = 1;

#[inline(always)]
fn cached<'a>(cpu: Cpu) -> Option<&'a Field> {
    // SAFETY: the version changes before the value can move, also if it lies among the builtins.
    frame::current().globals().table.has_version(cpu.uop().guard()).then(|| unsafe { &*cpu.uop().cached_address() })
}

fn name_in(cpu: Cpu, frame: &Frame) -> &Str {
    &frame.code.names[cpu.uop().right as usize]
}

#[cold]
pub fn undefined(name: &Str, is_global: bool) -> Error {
    NAME_ERROR.error(format!("{}name '{name}' is not defined", if is_global { "global " } else { "" }))
}

pub fn load(cpu: Cpu) -> Flow {
    match cached(cpu) {
        Some(value) => cpu.give(value.get()),
        None => find_and_load(cpu),
    }
}

#[inline(never)]
fn find_and_load(cpu: Cpu) -> Flow {
    let frame = cpu.save();
    let (globals, name) = (frame.globals(), name_in(cpu, frame));
    let remember = |holder: &Dict| {
        let position = holder.table.position_of_name(name)?;
        cpu.uop().specialize(load, globals.table.version(), holder.table.address(position).expose_provenance());
        Some(holder.table.value_at(position))
    };
    let found = remember(globals).or_else(|| {
        let builtins = builtins_of(globals);
        version::depend_on_builtins(globals, &builtins);
        remember(&builtins)
    });
    cpu.complete(found.ok_or_else(|| undefined(name, cpu.uop().left != AS_NAME)))
}

pub fn store(cpu: Cpu) -> Flow {
    match cached(cpu) {
        Some(variable) => cpu.advance().dispatch_dropping(variable.replace(cpu.claim(cpu.uop().left, consumes::LEFT))),
        None => find_and_store(cpu),
    }
}

#[inline(never)]
fn find_and_store(cpu: Cpu) -> Flow {
    let frame = cpu.save();
    let (table, name) = (&frame.globals().table, name_in(cpu, frame));
    // A name that is new is most often set only once.
    if let Some(position) = table.position_of_name(name) {
        cpu.uop().specialize(store, table.version(), table.address(position).expose_provenance());
    }
    table.insert_name(name, cpu.claim(cpu.uop().left, consumes::LEFT));
    cpu.advance().poll()
}

/// The global that a micro-operation is about to overwrite, if it is a [`store`] that knows where.
pub fn destination<'a>(cpu: Cpu) -> Option<&'a Field> {
    std::ptr::fn_addr_eq(cpu.uop().handler.get(), store as Handler).then(|| cached(cpu)).flatten()
}

pub fn load_name(cpu: Cpu) -> Flow {
    let frame = cpu.save();
    let (globals, name) = (frame.globals(), name_in(cpu, frame));
    let outer = || globals.get_name(name).or_else(|| builtins_of(globals).get_name(name));
    cpu.complete(
        look_up(&frame.namespace(), name).and_then(|own| own.or_else(outer).ok_or_else(|| undefined(name, false))),
    )
}

pub fn store_name(cpu: Cpu) -> Flow {
    let frame = cpu.save();
    let value = cpu.claim(cpu.uop().left, consumes::LEFT);
    let outcome = frame.namespace().set_item(&name_in(cpu, frame).to_value(), value);
    cpu.conclude(outcome)
}
