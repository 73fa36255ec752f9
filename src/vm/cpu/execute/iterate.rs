//! `for` loops. The head of a loop takes the handler for the kind of iterator that it last saw.

use crate::cpu::frame::Exit;
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::objects::Generator;
use crate::cpu::uop::{Handler, consumes};
use crate::object::Packed;
use crate::object::sequence::{PositionIterator, RangeIterator};
use crate::prelude::*;

/// The kinds of iterator, each named by the tag of what it goes through.
const RANGE: u8 = Tag::RangeIterator as u8;
const LIST: u8 = Tag::List as u8;
const TUPLE: u8 = Tag::Tuple as u8;
const STR: u8 = Tag::Str as u8;
const UNICODE: u8 = Tag::Unicode as u8;
const GENERATOR: u8 = Tag::Generator as u8;
const OTHER: u8 = Tag::Other as u8;

pub fn get_iter(cpu: Cpu) -> Flow {
    match cpu.left().tag() {
        Tag::List | Tag::Tuple | Tag::Str | Tag::Unicode => {
            cpu.give(PositionIterator::over(cpu.claim(cpu.uop().left, consumes::LEFT)))
        }
        Tag::RangeIterator | Tag::Generator => cpu.give(cpu.claim(cpu.uop().left, consumes::LEFT)),
        _ => get_any_iter(cpu),
    }
}

#[inline(never)]
fn get_any_iter(cpu: Cpu) -> Flow {
    cpu.save();
    cpu.complete(cpu.left().iterator())
}

#[inline(always)]
fn is_of_kind<const KIND: u8>(iterator: &Value) -> bool {
    match KIND {
        RANGE | GENERATOR => iterator.tag() as u8 == KIND,
        _ => iterator.exact::<PositionIterator>().is_some_and(|iterator| iterator.sequence_tag() as u8 == KIND),
    }
}

/// For a loop's head, the handlers of the head itself and of a jump that has the head built in.
pub fn handlers(head: Cpu) -> [Handler; 2] {
    macro_rules! by_kind {
        ($($kind:ident)*) => {
            $(if is_of_kind::<$kind>(head.left()) {
                return [step::<$kind>, jump_and_step::<$kind>];
            })*
        };
    }
    by_kind!(RANGE LIST TUPLE STR UNICODE GENERATOR);
    [step::<OTHER>, jump_and_step::<OTHER>]
}

/// With an item, control skips the next micro-operation, which leaves the loop.
#[inline(never)]
pub fn for_iter(cpu: Cpu) -> Flow {
    cpu.uop().handler.set(handlers(cpu)[0]);
    cpu.pause()
}

#[inline(never)]
fn learn_and_step_any(cpu: Cpu) -> Flow {
    cpu.uop().handler.set(handlers(cpu)[0]);
    step_any(cpu)
}

#[inline(always)]
fn step<const KIND: u8>(cpu: Cpu) -> Flow {
    let iterator = cpu.left();
    let item = match KIND {
        OTHER if iterator.tag() != Tag::Other => return learn_and_step_any(cpu),
        OTHER => return step_any(cpu),
        _ if !is_of_kind::<KIND>(iterator) => return for_iter(cpu),
        GENERATOR => return step_generator(cpu),
        RANGE => iterator.exact::<RangeIterator>().and_then(RangeIterator::next_number).map(Value::int),
        _ => match iterator.exact::<PositionIterator>() {
            Some(iterator) => iterator.next_stored(),
            None => None,
        },
    };
    match item {
        Some(item) => cpu.advance().advance().dispatch_dropping(cpu.replace(cpu.uop().target.get(), item)),
        // An iterator that nothing else can see need not note that it has ended.
        None if !matches!(KIND, STR | UNICODE) && iterator.reference_count() == 1 => leave_loop(cpu),
        None => step_any(cpu),
    }
}

fn jump_and_step<const KIND: u8>(cpu: Cpu) -> Flow {
    let head = cpu.moved_to(cpu.uop().cached_address());
    if crate::memory::safepoint::count(cpu.uop().cost.get().into()) {
        head.attend()
    } else if KIND == OTHER || !is_of_kind::<KIND>(head.left()) {
        head.dispatch()
    } else {
        step::<KIND>(head)
    }
}

#[inline(never)]
pub fn leave_loop(cpu: Cpu) -> Flow {
    drop(cpu.take(cpu.uop().left));
    cpu.advance().poll_and_dispatch()
}

#[inline(never)]
fn step_generator(cpu: Cpu) -> Flow {
    cpu.save();
    let Some(generator) = cpu.left().exact::<Generator>() else { return step_any(cpu) };
    match generator.resume(Value::NONE, Exit::Loop(generator)) {
        Ok(Some(resumed)) => resumed.pause(),
        Ok(None) => leave_loop(cpu),
        Err(error) => cpu.raise(error),
    }
}

#[inline(never)]
fn step_any(cpu: Cpu) -> Flow {
    cpu.save();
    let iterator = cpu.left();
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
    if iterator.is_iterator() || iterator.tag() == Tag::Instance {
        Packed::of_optional(iterator.next())
    } else {
        Packed::error(fault())
    }
}

/// An exception from the iterator, which may only be its way to end.
#[inline(never)]
fn fail(cpu: Cpu, error: Error) -> Flow {
    Err::<(), _>(error).catch(&STOP_ITERATION).map_or_else(|error| cpu.raise(error), |_| leave_loop(cpu))
}
