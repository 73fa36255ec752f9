//! Leaving a frame by returning or yielding. The argument counts the registers that may hold a value.

use super::{Cpu, Flow, Handler, flag, form, iterate, sequel};
use crate::cpu::frame::{self, Exit};
use crate::machine::vm;
use crate::memory::safepoint;
use crate::object::Packed;
use crate::prelude::*;

/// Runs until the innermost frame, which exits to Rust code, is left.
#[inline(always)]
pub unsafe fn run_to_exit(flow: Flow) -> Packed {
    let issued_before = vm().budget.instructions_issued.get();
    flow.run();
    // A chain of handlers may lie on the native stack below this loop, and only the end of a slice unwinds it. So if
    // this loop has begun a new slice, the chain has to stop too.
    if vm().budget.instructions_issued.get() != issued_before {
        safepoint::request();
    }
    vm().calls.outcome.replace(Packed::NOTHING)
}

#[inline(always)]
pub fn halt(outcome: Packed) -> Flow {
    std::mem::forget(vm().calls.outcome.replace(outcome));
    Flow::HALT
}

pub fn return_handler(form: u8) -> Handler {
    if form == form::REGISTERS { return_value::<false> } else { return_value::<true> }
}

unsafe fn return_value<const IS_CONSTANT: bool>(cpu: Cpu) -> Flow {
    let (uop, frame) = (cpu.uop(), frame::current());
    let (live, is_due) = (cpu.argument() as usize, cpu.pay());
    if is_due || frame.has_extras() || !matches!(frame.exit(), Exit::Caller | Exit::Native) {
        let result = if IS_CONSTANT { uop.constant() } else { cpu.left() };
        return leave(cpu, live, result.clone());
    }
    // A variable is about to be dropped, so its value can be moved out.
    let result = if IS_CONSTANT { uop.constant().clone() } else { cpu.take(uop.left) };
    if !cpu.window(0, live).iter_mut().all(Value::vacate_if_shared) || Ref::is_unique(frame.function()) {
        return leave(cpu, live, result);
    }
    pop_and_deliver(result)
}

/// Ends a call whose frame holds nothing that has to be freed, and exits to its caller or to Rust code.
#[inline(always)]
unsafe fn pop_and_deliver(result: Value) -> Flow {
    let is_last = matches!(frame::current().exit(), Exit::Native);
    frame::pop().release_shared();
    if is_last {
        return halt(Packed::value(result));
    }
    let caller = Cpu::saved();
    caller.advance().dispatch_dropping(caller.deliver(result))
}

/// Ends a call that machine code has [returned](crate::cpu::tiering::RETURNED) from.
#[inline(always)]
pub unsafe fn finish_native_return(cpu: Cpu) -> Flow {
    let (frame, result) = (frame::current(), cpu.take(0));
    if safepoint::count(0) || !matches!(frame.exit(), Exit::Caller | Exit::Native) || Ref::is_unique(frame.function()) {
        return leave(cpu, 0, result);
    }
    pop_and_deliver(result)
}

/// Returns from the innermost frame, of which the first `live` registers may hold a value.
#[inline(never)]
pub unsafe fn leave(cpu: Cpu, live: usize, result: Value) -> Flow {
    let has_slice_ended = safepoint::instructions_left() < 0;
    if has_slice_ended {
        vm().tiering.sample(frame::current().code());
    }
    cpu.save();
    let result = match frame::dismantle(live) {
        Exit::Native => return halt_with(result, has_slice_ended),
        Exit::Resumer(_) => return halt(Packed::NOTHING),
        Exit::Loop(_) => return iterate::generator_ended(Cpu::saved()),
        Exit::Special(rest) => return sequel::finish(Cpu::saved(), rest, result),
        Exit::Caller => result,
        Exit::Constructor(instance) => match Instance::initialized(instance, &result) {
            Ok(instance) => instance,
            Err(error) => return Cpu::saved().raise(error),
        },
    };
    let caller = Cpu::saved();
    drop(caller.deliver(result));
    if safepoint::count(0) { caller.advance().safepoint() } else { caller.advance().pause() }
}

/// Native code may call a function again and again that has no jump at which to reach a safepoint.
#[inline(always)]
fn halt_with(result: Value, has_slice_ended: bool) -> Flow {
    if has_slice_ended {
        std::hint::cold_path();
        if let Err(error) = budget::reach_safepoint() {
            return halt(Packed::error(error));
        }
    }
    halt(Packed::value(result))
}

pub unsafe fn yield_value(cpu: Cpu) -> Flow {
    let (frame, live) = (cpu.save(), cpu.argument() as usize);
    let (item, is_due) = (cpu.claim_left(), cpu.pay());
    // Outside a generator CPython returns the value.
    let Some(generator) = frame.generator().map(std::ptr::from_ref) else { return leave(cpu, live, item) };
    if !frame.has_extras() && (*generator).offer(&item) {
        drop((item, cpu.deliver(Value::NONE)));
        return if is_due { cpu.advance().safepoint() } else { cpu.advance().poll() };
    }
    let has_slice_ended = is_due && safepoint::instructions_left() < 0;
    if has_slice_ended {
        vm().tiering.sample(frame.code());
    }
    if frame.has_extras() {
        frame::step_aside(frame);
    }
    let is_in_loop = matches!(frame.exit(), Exit::Loop(_));
    (*generator).suspend(frame::pop(), live);
    if !is_in_loop {
        return halt_with(item, has_slice_ended);
    }
    let caller = Cpu::saved();
    let is_loop_head = caller.uop().has(flag::LOOP_HEAD);
    if !is_loop_head {
        // The method or builtin, the generator, and any value that was sent.
        caller.clear(caller.uop().left, caller.uop().right as usize + 2);
    }
    drop(caller.deliver(item));
    let body = if is_loop_head { caller.advance().advance() } else { caller.advance() };
    if is_due { body.safepoint() } else { body.poll() }
}
