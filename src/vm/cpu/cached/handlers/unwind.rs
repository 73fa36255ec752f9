//! Exceptions, and the other ways out of a block that a `finally` clause has to see.
//!
//! The row of these micro-operations is the whole value stack.

use super::{Cpu, Flow, above, exit, flag, iterate, jump};
use crate::cpu::blocks::{Departure, Landing};
use crate::cpu::cached::micro_op::{Origin, Place};
use crate::cpu::faults::Fault;
use crate::cpu::frame::{self, Exit, Sequel};
use crate::cpu::operations::exceptions::{self, ExitCall, Thrown};
use crate::memory::safepoint;
use crate::object::Packed;
use crate::prelude::*;

/// Saves the program counter, and pays for the instructions up to this one.
unsafe fn settle_up(cpu: Cpu) -> Origin {
    let origin = cpu.save().code().cache.origin_of(cpu.uop());
    safepoint::count(origin.executed.into());
    origin
}

/// How many registers may hold a value during an instruction.
unsafe fn live_registers(origin: Origin) -> usize {
    (frame::current().code().cache.variable_count + origin.ceiling) as usize
}

#[inline(always)]
unsafe fn land(cpu: Cpu, origin: Origin, Landing { closed, level, mut pushed, offset }: Landing) -> Flow {
    let frame = frame::current();
    let cache = &frame.code().cache;
    let stack = cpu.window(above(0, cache.variable_count as usize), origin.ceiling.max(level + 3) as usize);
    let (kept, above_level) = stack.split_at_mut(level as usize);
    above_level.iter_mut().rev().filter(|value| value.is_object()).for_each(|value| drop(value.vacate()));
    // The handler can see all that is kept, and no program may see an unbound value.
    kept.iter_mut().filter(|value| value.is_unbound()).for_each(|value| *value = Value::NONE);
    let depth = level + pushed.len() as u32;
    above_level.iter_mut().zip(&mut pushed).for_each(|(register, value)| register.overwrite(value.vacate()));
    let blocks = cache.lowered().decoded.blocks.close(origin.blocks, closed);
    let arrived = jump::arrive_at(frame, Place { offset, depth, blocks });
    // A loop may be made of nothing but these jumps.
    if safepoint::count(0) { arrived.safepoint() } else { arrived.pause() }
}

#[inline(never)]
pub unsafe fn raise(cpu: Cpu, error: Error) -> Flow {
    throw(cpu, Thrown::New(error))
}

/// Looks for a handler, in this frame and then in those that the same loop runs below it.
unsafe fn throw(mut cpu: Cpu, mut exception: Thrown) -> Flow {
    loop {
        let (origin, frame) = (settle_up(cpu), frame::current());
        let error = exception.with_traceback(frame);
        let handler = exceptions::find_handler(frame.code().cache.lowered().decoded.blocks.walk(origin.blocks));
        if let Some(handler) = handler {
            let cache = &frame.code().cache;
            cache.catches.update(|catches| catches.saturating_add(cache.is_profiled().into()));
            return land(cpu, origin, exceptions::catch(frame, handler, origin.floor, error));
        }
        let left_to = frame::dismantle(live_registers(origin));
        if let Exit::Special(sequel) = left_to {
            sequel.ascend();
        }
        match left_to {
            Exit::Native | Exit::Resumer(_) => return exit::halt(Packed::error(error)),
            Exit::Loop(_) | Exit::Special(Sequel::NextItem)
                if error.is(&STOP_ITERATION) && Cpu::saved().uop().has(flag::LOOP_HEAD) =>
            {
                drop(error);
                return iterate::leave_loop(Cpu::saved());
            }
            _ => (cpu, exception) = (Cpu::saved(), Thrown::New(error)),
        }
    }
}

unsafe fn depart(cpu: Cpu, departure: Departure, depth: u32) -> Flow {
    let frame = cpu.save();
    let blocks = frame.code().cache.origin_of(cpu.uop()).blocks;
    let landing = departure.land(frame.code().cache.lowered().decoded.blocks.walk(blocks), depth);
    match landing {
        Ok(landing) => land(cpu, settle_up(cpu), landing),
        Err(Departure::Return(result)) => exit::leave(cpu, live_registers(settle_up(cpu)), result),
        Err(_) => cpu.raise(frame.fault(Fault::NoLoop)),
    }
}

/// The argument is an index into the code's faults.
pub unsafe fn trap(cpu: Cpu) -> Flow {
    let frame = cpu.save();
    let fault = frame.code().cache.lowered().faults[cpu.argument() as usize];
    cpu.raise(frame.fault(fault))
}

pub unsafe fn break_loop(cpu: Cpu) -> Flow {
    depart(cpu, Departure::Break, cpu.uop().right)
}

pub unsafe fn continue_loop(cpu: Cpu) -> Flow {
    depart(cpu, Departure::Continue(cpu.argument()), cpu.uop().right)
}

pub unsafe fn return_through_finally(cpu: Cpu) -> Flow {
    let depth = cpu.uop().right - 1;
    depart(cpu, Departure::Return(cpu.row()[depth as usize].vacate()), depth)
}

pub unsafe fn end_finally(cpu: Cpu) -> Flow {
    if cpu.row().last().is_some_and(Value::is_none) { cpu.next() } else { resume_departure(cpu) }
}

#[inline(never)]
unsafe fn resume_departure(cpu: Cpu) -> Flow {
    match exceptions::end_finally(cpu.save(), cpu.row()) {
        Ok(Some((departure, taken))) => depart(cpu, departure, cpu.uop().right - taken),
        Ok(None) => cpu.next(),
        Err(exception) => throw(cpu, exception),
    }
}

pub unsafe fn enter_with(cpu: Cpu) -> Flow {
    cpu.save();
    let entered = exceptions::context_methods(cpu.left()).and_then(|[exit, enter]| {
        drop(cpu.replace(cpu.uop().left, exit));
        enter.call(&[])
    });
    cpu.complete(entered)
}

/// The argument is the offset of the next instruction.
pub unsafe fn with_cleanup(cpu: Cpu) -> Flow {
    match ExitCall::take(cpu.save(), cpu.row()).and_then(ExitCall::make) {
        Ok(false) => cpu.advance().poll(),
        Ok(true) => {
            let level = cpu.uop().right - 4;
            let pushed = [Value::NONE].into_iter().collect();
            land(cpu, settle_up(cpu), Landing { closed: 0, level, pushed, offset: cpu.argument() })
        }
        Err(error) => cpu.raise(error),
    }
}

pub unsafe fn raise_statement(cpu: Cpu) -> Flow {
    cpu.save();
    throw(cpu, exceptions::raise(cpu.row()))
}
