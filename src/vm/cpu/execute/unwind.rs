//! Exceptions, and the other ways out of a block that a `finally` clause has to see.
//!
//! The handlers here get the top of a settled stack as their target, and its depth as their left operand.

use super::{exit, iterate, jump};
use crate::cpu::Handled;
use crate::cpu::blocks::{Block, BlockKind};
use crate::cpu::cache::Place;
use crate::cpu::frame::{self, Exit, Frame};
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::objects::Traceback;
use crate::cpu::step;
use crate::cpu::uop::STRIDE;
use crate::error::{Raised, is_exception_class};
use crate::object::Packed;
use crate::prelude::*;
use crate::protocol::class_of;

/// The numbers by which CPython tells a `finally` clause why it runs.
const WHY_RETURN: i64 = 0x08;
const WHY_BREAK: i64 = 0x10;
const WHY_CONTINUE: i64 = 0x20;

/// A way out of a block other than an exception.
enum Departure {
    Return(Value),
    Break,
    Continue(u32),
}

/// Cuts the stack to a block's level, pushes `values` and goes to its target.
fn enter_handler<const N: usize>(cpu: Cpu, frame: &Frame, block: Block, values: [Value; N]) -> Flow {
    let first = cut_stack(cpu, frame, block.level);
    cpu.window(first, N).iter_mut().zip(values).for_each(|(register, value)| *register = value);
    go_on(frame, Place { offset: block.target, depth: block.level + N as u32, blocks: block.outer })
}

fn cut_stack(cpu: Cpu, frame: &Frame, level: u32) -> u32 {
    let (kept, cache) = (frame.code.cache.variable_count + level, &frame.code.cache);
    let count = cache.register_count.get().saturating_sub(kept);
    crate::memory::safepoint::count((count / 64).into());
    cpu.clear(kept * STRIDE, count as usize);
    kept * STRIDE
}

fn go_on(frame: &Frame, place: Place) -> Flow {
    let arrived = jump::arrive_at(frame, place);
    // A loop may be made of nothing but these jumps.
    if crate::memory::safepoint::count(0) || crate::memory::safepoint::is_requested() {
        arrived.attend()
    } else {
        arrived.pause()
    }
}

fn pay(cpu: Cpu) {
    crate::memory::safepoint::count(cpu.uop().cost.get().max(1).into());
}

fn find_block(cpu: Cpu, frame: &Frame, stops_at: impl Fn(&Block) -> bool) -> Option<Block> {
    frame.code.cache.decoded().blocks.walk(cpu.uop().blocks).find(stops_at)
}

fn every_register(frame: &Frame) -> usize {
    frame.code.cache.register_count.get() as usize
}

/// Adds the current frame to the error's traceback, and looks for a handler.
#[inline(never)]
pub fn raise(cpu: Cpu, mut error: Error) -> Flow {
    add_to_traceback(cpu, &mut error);
    propagate(cpu, error)
}

fn add_to_traceback(cpu: Cpu, error: &mut Error) {
    let frame = cpu.save();
    let traceback = &mut error.raised_mut().traceback;
    *traceback = Traceback::prepend(std::mem::take(traceback), frame.object(), cpu.uop().offset);
    if error.stop().is_none() {
        step::report_exception(error);
    }
}

fn propagate(mut cpu: Cpu, mut error: Error) -> Flow {
    loop {
        let frame = cpu.save();
        pay(cpu);
        if let Some(block) =
            find_block(cpu, frame, |block| block.kind != BlockKind::Loop).filter(|_| !budget::is_exhausted())
        {
            if block.kind != BlockKind::Finally {
                error.instance();
                let outer = state::<Handled>().0.replace(error.raised().clone());
                frame.extras().outer_exception.borrow_mut().get_or_insert(outer);
            }
            let Raised { class, value, traceback } = error.into_raised();
            return enter_handler(cpu, frame, block, [traceback, value, class]);
        }
        match exit::dismantle(cpu, every_register(frame)) {
            Exit::Native | Exit::Resumer(_) => return exit::halt(Packed::error(error)),
            Exit::Loop(_) if error.is(&STOP_ITERATION) => {
                drop(error);
                return iterate::leave_loop(Cpu::saved_in(frame::current()));
            }
            _ => cpu = Cpu::saved_in(frame::current()),
        }
        add_to_traceback(cpu, &mut error);
    }
}

fn depart(cpu: Cpu, departure: Departure, depth: u32) -> Flow {
    let frame = cpu.save();
    let is_return = matches!(departure, Departure::Return(_));
    pay(cpu);
    let block = find_block(cpu, frame, |block| block.always_runs() || block.kind == BlockKind::Loop && !is_return);
    let block = block.map(|block| Block { level: block.level.min(depth), ..block });
    match (block, departure) {
        (None, Departure::Return(result)) => exit::leave(cpu, every_register(frame), result),
        (None, _) => cpu.raise(cpu.fault("no loop block is open")),
        (Some(block), Departure::Return(result)) => enter_handler(cpu, frame, block, [result, WHY_RETURN.into()]),
        (Some(block), Departure::Break) if block.always_runs() => enter_handler(cpu, frame, block, [WHY_BREAK.into()]),
        (Some(block), Departure::Break) => enter_handler(cpu, frame, block, []),
        (Some(block), Departure::Continue(offset)) if block.always_runs() => {
            enter_handler(cpu, frame, block, [offset.into(), WHY_CONTINUE.into()])
        }
        (Some(_), Departure::Continue(offset)) => {
            let (blocks, inner_level) = frame.code.cache.decoded().blocks.innermost_loop(cpu.uop().blocks);
            let depth = inner_level.map_or(depth, |level| level.min(depth));
            cut_stack(cpu, frame, depth);
            go_on(frame, Place { offset, depth, blocks })
        }
    }
}

/// The top `N` values, if the stack has that many.
fn top<'a, const N: usize>(cpu: Cpu) -> Result<&'a mut [Value; N]> {
    let first = (cpu.uop().left as usize >= N).then(|| cpu.uop().target.get() - N as u32 * STRIDE);
    let values = first.and_then(|first| cpu.window(first, N).as_mut_array());
    values.ok_or_else(|| cpu.fault(format_args!("stack underflow: it needs {N} values")))
}

fn or_raise(cpu: Cpu, outcome: impl FnOnce() -> Result<Flow>) -> Flow {
    cpu.save();
    outcome().unwrap_or_else(|error| cpu.raise(error))
}

pub fn trap(cpu: Cpu) -> Flow {
    cpu.raise(SYSTEM_ERROR.error(cpu.uop().constant()))
}

pub fn break_loop(cpu: Cpu) -> Flow {
    depart(cpu, Departure::Break, cpu.uop().left)
}

pub fn continue_loop(cpu: Cpu) -> Flow {
    depart(cpu, Departure::Continue(cpu.uop().right), cpu.uop().left)
}

pub fn return_through_finally(cpu: Cpu) -> Flow {
    depart(cpu, Departure::Return(cpu.take(cpu.uop().target.get() - STRIDE)), cpu.uop().left - 1)
}

pub fn end_finally(cpu: Cpu) -> Flow {
    let (reason, depth) = (cpu.get(cpu.uop().target.get() - STRIDE), cpu.uop().left);
    if reason.is_none() {
        return cpu.next();
    }
    or_raise(cpu, || match reason.exact_int() {
        Some(WHY_RETURN) => Ok(depart(cpu, Departure::Return(top::<2>(cpu)?[0].vacate()), depth - 2)),
        Some(WHY_BREAK) => Ok(depart(cpu, Departure::Break, depth - 1)),
        Some(WHY_CONTINUE) => {
            let offset = top::<2>(cpu)?[0].exact_int().and_then(|offset| offset.try_into().ok());
            Ok(depart(
                cpu,
                Departure::Continue(offset.ok_or_else(|| cpu.fault("there is no offset to continue at"))?),
                depth - 2,
            ))
        }
        None if is_exception_class(reason) => {
            // A block that was opened above them shows their registers to its handler, so none may be left unbound.
            let [traceback, value, class] = top::<3>(cpu)?.each_mut().map(std::mem::take);
            let traceback = if traceback.holds::<Traceback>() { traceback } else { Value::NONE };
            Ok(propagate(cpu, Raised { class, value, traceback }.into()))
        }
        _ => Err(cpu.fault(format_args!(
            "END_FINALLY finds '{}', which is no reason to run a finally clause",
            reason.type_name()
        ))),
    })
}

/// Takes `__exit__` out from under the values that say why the block was left, and calls it.
pub fn with_cleanup(cpu: Cpu) -> Flow {
    or_raise(cpu, || {
        let reason = cpu.get(cpu.uop().target.get() - STRIDE);
        let is_exception = !reason.is_none() && reason.exact_int().is_none();
        let values: &mut [Value] = match reason.exact_int() {
            Some(WHY_RETURN | WHY_CONTINUE) => top::<3>(cpu)?,
            _ if is_exception => top::<4>(cpu)?,
            _ => top::<2>(cpu)?,
        };
        let method = values[0].vacate();
        values.rotate_left(1);
        let arguments =
            if is_exception { [2, 1, 0].map(|index| values[index].clone()) } else { [const { Value::NONE }; 3] };
        let answer = method.call(&arguments)?;
        let is_silenced = is_exception && answer.is_true()?;
        drop((method, arguments, answer));
        if !is_silenced {
            return Ok(cpu.advance().poll());
        }
        values.fill(Value::NONE);
        pay(cpu);
        Ok(go_on(
            frame::current(),
            Place { offset: cpu.uop().right, depth: cpu.uop().left - 3, blocks: cpu.uop().blocks },
        ))
    })
}

pub fn raise_statement(cpu: Cpu) -> Flow {
    cpu.save();
    let count = cpu.uop().right;
    let mut operands =
        cpu.window(cpu.uop().target.get() - count * STRIDE, count as usize).iter_mut().map(Value::vacate);
    let [class, value, traceback] = std::array::from_fn(|_| operands.next().unwrap_or_default());
    let raised = if count == 0 { state::<Handled>().0.borrow().clone() } else { Raised { class, value, traceback } };
    match exception_from(raised) {
        Ok(error) if !error.raised().traceback.is_none() => propagate(cpu, error),
        Ok(error) | Err(error) => cpu.raise(error),
    }
}

/// The exception that the operands of `raise` stand for.
fn exception_from(Raised { mut class, value, traceback }: Raised) -> Result<Error> {
    if !traceback.is_none() && !traceback.holds::<Traceback>() {
        return Err(type_error!("raise: arg 3 must be a traceback or None"));
    }
    while let Some(first) = class.get::<Tuple>().and_then(|classes| classes.first()) {
        class = first.clone();
    }
    let is_exception = |value: &Value| is_exception_class(&class_of(value).into());
    if is_exception_class(&class) {
        let mut error = Error::from(Raised { class, value, traceback });
        let instance = error.instance();
        if is_exception(&instance) || error.stop().is_some() {
            return Ok(error);
        }
        let (class, made) = (error.raised().class.exact::<Type>().map(Type::short_name), instance.type_name());
        Err(type_error!(
            "calling {}() should have returned an instance of BaseException, not {made}",
            class.unwrap_or(made.clone())
        ))
    } else if !is_exception(&class) {
        Err(type_error!(
            "exceptions must be old-style classes or derived from BaseException, not {}",
            class.type_name()
        ))
    } else if value.is_none() {
        Ok(Raised { class: class_of(&class).into(), value: class, traceback }.into())
    } else {
        Err(type_error!("instance exception may not have a separate value"))
    }
}
