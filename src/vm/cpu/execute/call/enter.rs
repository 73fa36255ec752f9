//! Begins the call of a Python function whose arguments are in registers.

use crate::cpu::cache::Place;
use crate::cpu::execute::jump;
use crate::cpu::frame::{self, Exit, Frame};
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::objects::Generator;
use crate::cpu::{arguments, step};
use crate::prelude::*;
use bytecode::Flags;

/// Enters a Python function whose result is to be that of this micro-operation, if the call is a plain one.
#[inline(always)]
pub fn in_place_of<const COUNT: usize>(cpu: Cpu, function: &Value, arguments: [&Value; COUNT]) -> Option<Flow> {
    let registers = frame::free_registers();
    let function = function.exact::<Function>().filter(|function| reserve_plain_call(function, registers, COUNT))?;
    let entered = enter_plainly(function.to_ref(), registers, COUNT, Exit::Caller);
    for (index, argument) in arguments.into_iter().enumerate() {
        entered.fill(Cpu::above(0, index), argument.clone());
    }
    cpu.release_operands();
    Some(entered.pause())
}

/// Whether the arguments are the function's variables as they stand, and the call has been counted.
#[inline(always)]
pub fn reserve_plain_call(function: &Function, registers: *mut Value, count: usize) -> bool {
    let code = function.code.get();
    let (arity, limit) = (code.cache.plain_arity.get(), code.cache.register_limit);
    arity as usize == count && frame::has_room(registers, limit) && budget::descend()
}

#[inline(always)]
pub fn enter_plainly(function: Ref<Function>, registers: *mut Value, count: usize, exit: Exit) -> Cpu {
    let frame = frame::push(Frame::new(function, registers, exit));
    frame.unbind_locals_from(count);
    Cpu::new(frame.code.cache.start.get(), registers)
}

/// How a call of a Python function has begun.
pub enum Started {
    Running(Cpu),
    Generator(Value),
}

/// Begins a call whose `count` positional arguments are in place. If it fails they are gone.
#[inline(always)]
pub fn start(
    function: Ref<Function>,
    registers: *mut Value,
    count: usize,
    keywords: &[[Value; 2]],
    exit: Exit,
) -> Result<Started> {
    if keywords.is_empty() && reserve_plain_call(&function, registers, count) {
        return Ok(Started::Running(enter_plainly(function, registers, count, exit)));
    }
    start_with(function, registers, count, keywords, exit, None)
}

/// `namespace` is for code that does not get locals of its own.
pub fn start_with(
    function: Ref<Function>,
    registers: *mut Value,
    count: usize,
    keywords: &[[Value; 2]],
    exit: Exit,
    namespace: Option<&Value>,
) -> Result<Started> {
    let code = function.code.get();
    if !frame::has_room(registers, code.cache.register_limit) || !budget::descend() {
        frame::window(registers, count)?.fill(Value::UNBOUND);
        return Err(budget::too_deep(""));
    }
    let variable_count = code.cache.variable_count as usize;
    let variables = Cpu::new(std::ptr::null(), registers).window(0, count.max(variable_count));
    arguments::bind(&function, &code, variables, count, keywords).inspect_err(|_| budget::ascend())?;
    let frame = frame::push(Frame::new(function, registers, exit));
    if !frame.code.has(Flags::NEWLOCALS) {
        frame.set_namespace(namespace.cloned().unwrap_or_else(|| frame.globals().to_value()));
    }
    if code.has(Flags::GENERATOR) {
        return Ok(Started::Generator(Generator::create(frame::pop(), &mut variables[..variable_count])));
    }
    Ok(Started::Running(beginning(frame)))
}

/// The state at a frame's first instruction.
#[inline]
pub fn beginning(frame: &Frame) -> Cpu {
    if step::is_on() || !frame.code.has(Flags::NEWLOCALS) {
        jump::arrive_at(frame, Place::START)
    } else {
        Cpu::new(frame.code.function_start(), frame.registers)
    }
}
