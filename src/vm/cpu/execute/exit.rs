//! Leaving a frame: by returning, yielding or failing.

use super::iterate;
use crate::cpu::frame::{self, Exit, Frame};
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::uop::{Handler, consumes, form};
use crate::cpu::{Handled, step};
use crate::object::Packed;
use crate::prelude::*;

/// Runs until the current frame, which exits to Rust code, is left.
#[inline(always)]
pub fn run_to_exit(flow: Flow) -> Packed {
    flow.run();
    frame::outcome().replace(Packed::NOTHING)
}

#[inline(always)]
pub fn halt(outcome: Packed) -> Flow {
    std::mem::forget(frame::outcome().replace(outcome));
    Flow::HALT
}

pub fn return_handler(form: u8) -> Handler {
    if form == form::REGISTERS { return_value::<false> } else { return_value::<true> }
}

/// The right operand counts the registers that may hold a value.
fn return_value<const IS_CONSTANT: bool>(cpu: Cpu) -> Flow {
    let (uop, frame) = (cpu.uop(), frame::current());
    let (live, is_due) = (uop.right as usize, crate::memory::safepoint::count(uop.cost.get().into()));
    if is_due || frame.extras.get().is_some() || !matches!(frame.exit, Exit::Caller | Exit::Native) {
        let result = if IS_CONSTANT { uop.constant() } else { cpu.left() };
        return leave(cpu, live, result.clone());
    }
    let result = if IS_CONSTANT { uop.constant().clone() } else { cpu.take(uop.left) };
    if !cpu.window(0, live).iter_mut().all(Value::vacate_if_shared) || Ref::is_unique(&frame.function) {
        return leave(cpu, live, result);
    }
    let is_last = matches!(frame.exit, Exit::Native);
    frame::pop().release_shared();
    if is_last {
        return halt(Packed::value(result));
    }
    let caller = Cpu::saved_in(frame::current());
    caller.advance().dispatch_dropping(caller.deliver(result))
}

/// Returns from the current frame, of which the first `live` registers may hold a value.
#[inline(never)]
pub fn leave(cpu: Cpu, live: usize, result: Value) -> Flow {
    let exit = dismantle(cpu, live);
    let caller = || Cpu::saved_in(frame::current());
    let result = match exit {
        Exit::Native => return halt(Packed::value(result)),
        Exit::Resumer(_) => return halt(Packed::NOTHING),
        Exit::Loop(_) => return iterate::leave_loop(caller()),
        Exit::Caller => result,
        Exit::Constructor(instance) if result.is_none() => instance.into(),
        Exit::Constructor(instance) => return caller().raise(instance.own_class().bad_init_result(&result)),
    };
    drop(caller().deliver(result));
    if crate::memory::safepoint::count(0) { caller().advance().attend() } else { caller().advance().poll() }
}

/// Releases the current frame's registers and pops it.
#[inline(always)]
pub fn dismantle(cpu: Cpu, live: usize) -> Exit {
    let frame = frame::current();
    if frame.extras.get().is_some() {
        cpu.save();
        step_aside(frame);
        frame.retire_object();
    }
    cpu.clear(0, live);
    frame.generator().inspect(|generator| generator.finish());
    frame::pop().exit
}

/// Does what is due whenever a frame with extras stops being the current one.
#[inline(never)]
fn step_aside(frame: &Frame) {
    if let Some(outer) = frame.extras().outer_exception.take() {
        state::<Handled>().0.replace(outer);
    }
    step::report_exit();
}

/// The right operand counts the registers to keep. The variant says whether a handler would see `GeneratorExit`.
pub fn yield_value(cpu: Cpu) -> Flow {
    let (uop, frame) = (cpu.uop(), cpu.save());
    let item = cpu.claim(uop.left, consumes::LEFT);
    let is_due = crate::memory::safepoint::count(uop.cost.get().into());
    // Outside a generator CPython returns the value.
    let Some(generator) = frame.generator() else { return leave(cpu, uop.right as usize, item) };
    if frame.extras.get().is_some() {
        step_aside(frame);
    }
    let is_in_loop = matches!(frame.exit, Exit::Loop(_));
    generator.suspend(frame::pop(), cpu.window(0, uop.right as usize));
    if !is_in_loop {
        return halt(Packed::value(item));
    }
    let caller = Cpu::saved_in(frame::current());
    drop(caller.replace(caller.uop().target.get(), item));
    let body = caller.advance().advance();
    if is_due { body.attend() } else { body.poll() }
}
