//! Calls. One from Python code to Python code pushes a frame and goes on in the same loop.
//!
//! The row of a call begins at its callable, and `right` counts the positional arguments.

mod general;
mod shortcut;

use super::{Cpu, Flow, Handler, STRIDE, Slot, above};
use crate::cpu::cached::micro_op::Call;
use crate::cpu::frame::{self, Exit, enter_fast, reserve_fast_call};
use crate::machine::vm;
use crate::memory::safepoint;
use crate::native::Role;
use crate::object::Packed;
use crate::prelude::*;

pub fn handler(call: Call) -> Handler {
    match (call.has_sequence, call.has_mapping, call.keywords, call.is_method) {
        (true, true, ..) => general::spread::<true, true>,
        (true, false, ..) => general::spread::<true, false>,
        (false, true, ..) => general::spread::<false, true>,
        (.., 1.., true) => general::with_keywords::<true>,
        (.., 1.., false) => general::with_keywords::<false>,
        (.., true) => specialize::<true, false>,
        _ if call.feeds_loop => specialize::<false, true>,
        _ => specialize::<false, false>,
    }
}

/// Pushes a frame for a Python function on behalf of a micro-operation that is no call, if the call is a simple one.
#[inline(always)]
pub unsafe fn enter_with<const COUNT: usize>(
    function: &Function,
    arguments: [&Value; COUNT],
    exit: Exit,
) -> Option<Cpu> {
    let registers = frame::free_registers();
    if !reserve_fast_call(function, registers, COUNT) {
        return None;
    }
    let entered = enter_fast(function.to_ref(), registers, COUNT, exit);
    for (index, argument) in arguments.into_iter().enumerate() {
        entered.fill(above(0, index), argument.clone());
    }
    Some(entered)
}

/// The same for a value that may be a function, whose result is to be that of the micro-operation.
#[inline(always)]
pub unsafe fn enter_for_result<const COUNT: usize>(function: &Value, arguments: [&Value; COUNT]) -> Option<Cpu> {
    enter_with(function.exact()?, arguments, Exit::Caller)
}

/// The register of the callable, and how many positional arguments follow it.
#[inline(always)]
unsafe fn callee<const IS_METHOD: bool>(cpu: Cpu) -> (Slot, usize) {
    let (first, count) = (cpu.uop().left, cpu.uop().right as usize);
    match IS_METHOD {
        true if cpu.get(first).is_unbound() => (first + STRIDE, count),
        true => (first, count + 1),
        false => (first, count),
    }
}

/// A call without keywords takes the handler that suits its first callable.
unsafe fn specialize<const IS_METHOD: bool, const FEEDS_LOOP: bool>(cpu: Cpu) -> Flow {
    let (callee, count) = callee::<IS_METHOD>(cpu);
    let callable = cpu.get(callee);
    let has_receiver = IS_METHOD && callee == cpu.uop().left;
    let shortcut = (callee == cpu.uop().left).then(|| shortcut::find(callable, count, IS_METHOD, FEEDS_LOOP)).flatten();
    let handler = match callable.tag() {
        Tag::Function => function::<IS_METHOD>,
        Tag::Native => native::<IS_METHOD>,
        Tag::Method if callable.exact::<Method>().and_then(Method::native).is_some() => bound_native::<IS_METHOD>,
        Tag::Type if callable.exact::<Type>().is_some_and(Type::is_builtin) && !has_receiver => {
            builtin_type::<IS_METHOD>
        }
        _ => general::any::<IS_METHOD>,
    };
    if shortcut.is_some() {
        frame::current().code().cache.lowered().keep_alive(callable);
    }
    cpu.uop().specialize(shortcut.unwrap_or(handler), callable.bits(), 0);
    cpu.pause()
}

unsafe fn function<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    let (callee, count) = callee::<IS_METHOD>(cpu);
    let registers = cpu.address(callee + STRIDE);
    if cpu.get(callee).exact::<Function>().is_some_and(|function| reserve_fast_call(function, registers, count))
        && let Ok(function) = cpu.take(callee).into_exact::<Function>().map_err(std::mem::forget)
    {
        cpu.save();
        let entered = enter_fast(function, registers, count, Exit::Caller);
        // A call pays no fuel, so the end of a slice would not unwind a chain of nothing but calls.
        return if vm().budget.depth_left.get() % 16 == 0 { entered.pause() } else { entered.dispatch() };
    }
    general::any::<IS_METHOD>(cpu)
}

/// A method's receiver was checked when the method was looked up.
#[inline(never)]
unsafe fn native<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    let (callee, count) = callee::<IS_METHOD>(cpu);
    let needs_no_check = |native: &&Native| native.role == Role::Function || IS_METHOD && callee == cpu.uop().left;
    let Some(native) = cpu.get(callee).exact::<Native>().filter(needs_no_check) else {
        return general::any::<IS_METHOD>(cpu);
    };
    cpu.save();
    returned(cpu, callee, count + 1, native.call_packed(cpu.window(callee + STRIDE, count), &[]))
}

/// The receiver takes the place of the bound method, just ahead of the other arguments.
unsafe fn bound_native<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    let (callee, count) = callee::<IS_METHOD>(cpu);
    let method = cpu.get(callee).exact::<Method>().filter(|method| method.native().is_some());
    let parts = method.and_then(|method| Some((method.function.exact_ref::<Native>()?, method.receiver.clone())));
    let Some((native, receiver)) = parts else { return general::any::<IS_METHOD>(cpu) };
    cpu.save();
    drop(cpu.replace(callee, receiver));
    let outcome = native.call_packed(cpu.window(callee, count + 1), &[]);
    drop(native);
    returned(cpu, callee, count + 1, outcome)
}

unsafe fn builtin_type<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    let (callee, count) = callee::<IS_METHOD>(cpu);
    let class = cpu.get(callee).exact::<Type>().filter(|_| (callee != cpu.uop().left) == IS_METHOD);
    let Some(class) = class.filter(|class| class.is_builtin()) else { return general::any::<IS_METHOD>(cpu) };
    cpu.save();
    returned(cpu, callee, count + 1, class.call_builtin(cpu.window(callee + STRIDE, count), &[]))
}

/// Ends a call of native code that has used `count` registers from `callee` on.
#[inline(always)]
unsafe fn returned(cpu: Cpu, callee: Slot, count: usize, outcome: Packed) -> Flow {
    match outcome.result() {
        Ok(result) => give_result(cpu, callee, count, result),
        Err(error) => cpu.raise(error),
    }
}

/// It makes no call unless an object has to be freed.
#[inline(always)]
unsafe fn give_result(cpu: Cpu, callee: Slot, count: usize, result: Value) -> Flow {
    if cpu.window(callee, count).iter_mut().all(Value::vacate_if_shared) && !safepoint::is_requested() {
        cpu.advance().dispatch_dropping(cpu.deliver(result))
    } else {
        give_result_slowly(cpu, callee, count, result)
    }
}

#[inline(never)]
unsafe fn give_result_slowly(cpu: Cpu, callee: Slot, count: usize, result: Value) -> Flow {
    cpu.clear(callee, count);
    drop(cpu.deliver(result));
    cpu.advance().poll_and_dispatch()
}
