//! `for` loops.

use crate::vm::cpu::frame::Exit;
use crate::vm::cpu::machine::Cpu;
use crate::vm::cpu::objects::Generator;
use crate::vm::object::sequence::{ListIterator, RangeIterator};
use crate::vm::prelude::*;

pub fn get_iter(cpu: Cpu) -> Cpu {
    cpu.save();
    cpu.complete(cpu.left().iterator())
}

/// With an item, control skips the next micro-operation, which leaves the loop.
#[inline(always)]
pub fn for_iter(cpu: Cpu) -> Cpu {
    let iterator = cpu.left();
    let item = match iterator.exact::<RangeIterator>() {
        Some(range) => range.next_number().map(Value::int),
        None => iterator.exact::<ListIterator>().and_then(ListIterator::next_if_any),
    };
    match item {
        Some(item) => enter_body(cpu, item),
        None => for_any_iter(cpu),
    }
}

#[inline(always)]
pub fn enter_body(cpu: Cpu, item: Value) -> Cpu {
    cpu.advance().advance().dispatch_dropping(cpu.replace(cpu.uop().target.get(), item))
}

pub fn leave_loop(cpu: Cpu) -> Cpu {
    drop(cpu.take(cpu.uop().left));
    cpu.advance().poll()
}

#[inline(never)]
fn for_any_iter(cpu: Cpu) -> Cpu {
    cpu.save();
    let iterator = cpu.left();
    let outcome = if let Some(generator) = iterator.exact::<Generator>() {
        match generator.resume(Value::NONE, Exit::Loop(generator)) {
            Ok(Some(resumed)) => return resumed,
            other => other.map(|_| None),
        }
    } else if let Some(outcome) = iterator.advance_builtin() {
        outcome
    } else if iterator.is_iterator() {
        iterator.next()
    } else {
        Err(cpu.fault(format_args!("FOR_ITER needs an iterator, not '{}'", iterator.type_name())))
    };
    match outcome.catch(&STOP_ITERATION) {
        Ok(Some(Some(item))) => {
            drop(cpu.replace(cpu.uop().target.get(), item));
            cpu.advance().advance().poll()
        }
        Ok(_) => leave_loop(cpu),
        Err(error) => cpu.raise(error),
    }
}
