//! `for` loops. The head of a loop takes the handler for the kind of iterator that it last saw.

use super::{Cpu, Flow, Handler, flag};
use crate::cpu::frame::Exit;
use crate::cpu::objects::Generator;
use crate::cpu::operations::containers;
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

pub unsafe fn get_iterator(cpu: Cpu) -> Flow {
    match cpu.left().tag() {
        Tag::List | Tag::Tuple | Tag::Str | Tag::Unicode => cpu.give(PositionIterator::over(cpu.claim_left())),
        Tag::RangeIterator | Tag::Generator => cpu.give(cpu.claim_left()),
        _ => get_any_iterator(cpu),
    }
}

#[inline(never)]
unsafe fn get_any_iterator(cpu: Cpu) -> Flow {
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
pub unsafe fn handlers(head: Cpu) -> [Handler; 2] {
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
pub unsafe fn specialize(cpu: Cpu) -> Flow {
    cpu.uop().handler.set(handlers(cpu)[0]);
    cpu.pause()
}

#[inline(never)]
unsafe fn specialize_and_step_any(cpu: Cpu) -> Flow {
    cpu.uop().handler.set(handlers(cpu)[0]);
    step_any(cpu)
}

#[inline(always)]
unsafe fn step<const KIND: u8>(cpu: Cpu) -> Flow {
    let iterator = cpu.left();
    let item = match KIND {
        OTHER if iterator.tag() != Tag::Other => return specialize_and_step_any(cpu),
        OTHER => return step_any(cpu),
        _ if !is_of_kind::<KIND>(iterator) => return specialize(cpu),
        GENERATOR => return step_generator(cpu),
        RANGE => iterator.exact::<RangeIterator>().and_then(RangeIterator::next_number).map(Value::int),
        _ => match iterator.exact::<PositionIterator>() {
            Some(iterator) => iterator.next_stored(),
            None => None,
        },
    };
    match item {
        Some(item) => cpu.advance().advance().dispatch_dropping(cpu.replace(cpu.uop().result, item)),
        // An iterator that nothing else can see need not note that it has ended.
        None if !matches!(KIND, STR | UNICODE) && iterator.reference_count() == 1 => leave_loop(cpu),
        None => step_any(cpu),
    }
}

unsafe fn jump_and_step<const KIND: u8>(cpu: Cpu) -> Flow {
    let head = cpu.moved_to(cpu.uop().cached_address());
    if cpu.pay() {
        head.safepoint()
    } else if KIND == OTHER || !is_of_kind::<KIND>(head.left()) {
        head.dispatch()
    } else {
        step::<KIND>(head)
    }
}

#[inline(never)]
pub unsafe fn leave_loop(cpu: Cpu) -> Flow {
    drop(cpu.take(cpu.uop().left));
    cpu.advance().poll_and_dispatch()
}

/// Goes on with the loop, or the call of `next` or `send`, that has resumed a generator.
pub unsafe fn generator_ended(cpu: Cpu) -> Flow {
    if cpu.uop().has(flag::LOOP_HEAD) { leave_loop(cpu) } else { cpu.raise(STOP_ITERATION.bare_error()) }
}

#[inline(never)]
unsafe fn step_generator(cpu: Cpu) -> Flow {
    cpu.save();
    let generator = cpu.left().exact::<Generator>().filter(|generator| !generator.needs_plain_cpu());
    let Some(generator) = generator else { return step_any(cpu) };
    match generator.resume(Value::NONE, Exit::Loop(generator)) {
        Ok(Some(resumed)) => resumed.pause(),
        Ok(None) => leave_loop(cpu),
        Err(error) => cpu.raise(error),
    }
}

#[inline(never)]
unsafe fn step_any(cpu: Cpu) -> Flow {
    match containers::next_item(cpu.save(), cpu.left()) {
        Ok(Some(item)) => {
            drop(cpu.replace(cpu.uop().result, item));
            cpu.advance().advance().poll()
        }
        Ok(None) => leave_loop(cpu),
        Err(error) => cpu.raise(error),
    }
}
