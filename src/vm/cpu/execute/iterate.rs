//! `for` loops.

use crate::vm::cpu::frame::Exit;
use crate::vm::cpu::machine::{Cpu, Flow};
use crate::vm::cpu::objects::Generator;
use crate::vm::memory::Packed;
use crate::vm::object::sequence::{PositionIterator, RangeIterator};
use crate::vm::prelude::*;

pub fn get_iter(cpu: Cpu) -> Flow {
    cpu.save();
    cpu.complete(cpu.left().iterator())
}

/// With an item, control skips the next micro-operation, which leaves the loop.
#[inline(always)]
pub fn for_iter(cpu: Cpu) -> Flow {
    let iterator = cpu.left();
    let item = match iterator.exact::<RangeIterator>() {
        Some(range) => range.next_number().map(Value::int),
        None => iterator.exact::<PositionIterator>().and_then(PositionIterator::next_stored),
    };
    match item {
        Some(item) => enter_body(cpu, item),
        None => for_any_iter(cpu),
    }
}

#[inline(always)]
pub fn enter_body(cpu: Cpu, item: Value) -> Flow {
    cpu.advance().advance().dispatch_dropping(cpu.replace(cpu.uop().target.get(), item))
}

pub fn leave_loop(cpu: Cpu) -> Flow {
    drop(cpu.take(cpu.uop().left));
    cpu.advance().poll()
}

#[inline(never)]
fn for_any_iter(cpu: Cpu) -> Flow {
    cpu.save();
    let iterator = cpu.left();
    if let Some(generator) = iterator.exact::<Generator>() {
        return match generator.resume(Value::NONE, Exit::Loop(generator)) {
            Ok(Some(resumed)) => resumed.pause(),
            Ok(None) => leave_loop(cpu),
            Err(error) => cpu.raise(error),
        };
    }
    match iterator.advance_builtin().unwrap_or_else(|| call_next(cpu, iterator)).unpack() {
        Ok(Some(item)) => {
            drop(cpu.replace(cpu.uop().target.get(), item));
            cpu.advance().advance().poll()
        }
        Ok(None) => leave_loop(cpu),
        Err(error) => fail(cpu, error),
    }
}

#[inline(never)]
fn call_next(cpu: Cpu, iterator: &Value) -> Packed {
    let fault = || cpu.fault(format_args!("FOR_ITER needs an iterator, not '{}'", iterator.type_name()));
    if iterator.is_iterator() { Packed::of_optional(iterator.next()) } else { Packed::error(fault()) }
}

/// An exception from the iterator, which may only be its way to end.
#[inline(never)]
fn fail(cpu: Cpu, error: Error) -> Flow {
    Err::<(), _>(error).catch(&STOP_ITERATION).map_or_else(|error| cpu.raise(error), |_| leave_loop(cpu))
}
