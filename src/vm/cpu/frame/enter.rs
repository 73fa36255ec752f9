//! Beginning and ending the call of a Python function.

use bytecode::Flags;

use super::stack::has_room_for_fast_call;
use super::{Exit, Frame, arguments, current, free_registers, has_room, pop, push};
use crate::cpu::objects::Generator;
use crate::cpu::plain::{self, Outcome, Resumption};
use crate::cpu::tracing::{self, events};
use crate::cpu::{cached, observer};
use crate::machine::vm;
use crate::object::Packed;
use crate::prelude::*;
use crate::stack_segments;

/// Calls a Python function, with `first` ahead of the arguments.
#[inline(always)]
pub fn call(function: &Function, first: Option<&Value>, args: Args) -> Result<Value> {
    call_packed(function, first, args.positional, args.keywords).result()
}

fn call_packed(function: &Function, first: Option<&Value>, positional: &[Value], keywords: &[[Value; 2]]) -> Packed {
    let registers = free_registers();
    let skipped = usize::from(first.is_some());
    let count = skipped + positional.len();
    if budget::check_stack().is_err() || !has_room(registers, count) {
        return Packed::error(budget::too_deep(""));
    }
    // SAFETY: no frame uses these registers, and there is room for them.
    unsafe {
        if let Some(first) = first {
            (*registers).overwrite(first.clone());
        }
        for (index, argument) in positional.iter().enumerate() {
            (*registers.add(skipped + index)).overwrite(argument.clone());
        }
        finish(start(function.to_ref(), registers, count, keywords, Exit::Native))
    }
}

/// Calls a Python function that gets the only references to its arguments, as it does on the cached CPU.
pub fn call_with_owned(function: Ref<Function>, positional: &mut [Value], keywords: &[[Value; 2]]) -> Result<Value> {
    let registers = free_registers();
    if budget::check_stack().is_err() || !has_room(registers, positional.len()) {
        return Err(budget::too_deep(""));
    }
    // SAFETY: no frame uses these registers, and there is room for them.
    unsafe {
        for (index, argument) in positional.iter_mut().enumerate() {
            (*registers.add(index)).overwrite(argument.vacate());
        }
        finish(start(function, registers, positional.len(), keywords, Exit::Native)).result()
    }
}

/// Runs a module's code, or what `exec` and `eval` were given. `locals` is any mapping.
pub fn execute(code: &Ref<Code>, globals: &Ref<Dict>, locals: &Value) -> Result<Value> {
    budget::check_stack()?;
    let function = Function::new(code.clone(), globals.clone(), None);
    // SAFETY: no frame uses these registers.
    unsafe { finish(start_binding(function, free_registers(), 0, &[], Exit::Native, Some(locals))).result() }
}

/// # Safety
/// A frame that is running has just been pushed, and exits to Rust code.
#[inline(always)]
unsafe fn finish(started: Result<Started>) -> Packed {
    match started {
        Ok(Started::Running(cpu)) => unsafe { cached::run_to_exit(cpu.pause()) },
        Ok(Started::Finished(result)) => Packed::value(result),
        Err(error) => Packed::error(error),
    }
}

/// How a call of a Python function has begun.
pub enum Started {
    /// Its frame is the innermost, and the cached CPU is to go on from here.
    Running(cached::Cpu),
    /// It has made a generator, or the plain CPU has run it to its end.
    Finished(Value),
}

/// Whether the arguments are the function's variables as they stand, and the call has been counted.
#[inline(always)]
pub fn reserve_fast_call(function: &Function, registers: *mut Value, count: usize) -> bool {
    // SAFETY: the borrow ends here.
    let cache = &unsafe { function.peek_code() }.cache;
    cache.fast_arity() as usize == count && has_room_for_fast_call(registers, cache.register_limit) && budget::descend()
}

/// # Safety
/// [`reserve_fast_call`] has agreed. The arguments are put in place before the frame runs, and it gets them.
#[inline(always)]
pub unsafe fn enter_fast(function: Ref<Function>, registers: *mut Value, count: usize, exit: Exit) -> cached::Cpu {
    unsafe {
        let frame = push(Frame::new(function, registers, exit));
        for local in count..frame.code.cache.local_count as usize {
            (*registers.add(local)).overwrite(Value::UNBOUND);
        }
        cached::Cpu::new(frame.code.cache.known_start(), registers)
    }
}

/// Begins a call. If that fails, the arguments are gone.
///
/// # Safety
/// `registers` lie above those in use, and begin with the `count` positional arguments, which the call gets.
#[inline(always)]
pub unsafe fn start(
    function: Ref<Function>,
    registers: *mut Value,
    count: usize,
    keywords: &[[Value; 2]],
    exit: Exit,
) -> Result<Started> {
    unsafe {
        if keywords.is_empty() && reserve_fast_call(&function, registers, count) {
            return Ok(Started::Running(enter_fast(function, registers, count, exit)));
        }
        start_binding(function, registers, count, keywords, exit, None)
    }
}

/// `namespace` is for code that does not get locals of its own.
///
/// # Safety
/// As for [`start`].
unsafe fn start_binding(
    function: Ref<Function>,
    registers: *mut Value,
    count: usize,
    keywords: &[[Value; 2]],
    exit: Exit,
    namespace: Option<&Value>,
) -> Result<Started> {
    let code = function.code();
    let window = |len| unsafe { std::slice::from_raw_parts_mut(registers, len) };
    if !has_room(registers, code.cache.register_limit as usize) || !budget::descend() {
        window(count).fill(Value::UNBOUND);
        return Err(budget::too_deep(""));
    }
    let variable_count = code.cache.variable_count as usize;
    if let Err(error) = arguments::bind(&function, &code, window(count.max(variable_count)), count, keywords) {
        budget::ascend();
        return Err(error);
    }
    let frame = unsafe { push(Frame::new(function, registers, exit)) };
    if !code.has(Flags::NEWLOCALS) {
        frame.set_namespace(namespace.cloned().unwrap_or_else(|| frame.globals().to_value()));
    }
    if code.has(Flags::GENERATOR) {
        return Ok(Started::Finished(unsafe { Generator::create(pop(), variable_count) }));
    } else if !tracing::needs_plain_cpu(&code) {
        return Ok(Started::Running(unsafe { cached::beginning(frame) }));
    }
    let constructed = if let Exit::Constructor(instance) = &frame.exit { Some(instance.clone()) } else { None };
    let result = unsafe { run_plain(Resumption::Send(Value::NONE)) }.result()?;
    match constructed {
        Some(instance) => Instance::initialized(instance, &result).map(Started::Finished),
        None => Ok(Started::Finished(result)),
    }
}

/// Runs the innermost frame on the plain CPU until it is left, and pops it. Nothing is the end of a generator.
///
/// # Safety
/// The caller has pushed the frame, and the cached CPU has not begun it.
pub unsafe fn run_plain(resumption: Resumption) -> Packed {
    unsafe {
        let frame = current();
        let state = frame.extras().plain.get_or_init(plain::State::new);
        let live = frame.variables().len();
        let outcome = stack_segments::enter_level(|| run_with_events(frame, frame.variables(), state, resumption));
        let generator = frame.generator().map(std::ptr::from_ref);
        if let (Ok(Outcome::Yielded(_)), Some(generator)) = (&outcome, generator) {
            step_aside(frame);
            (*generator).suspend(pop(), live);
        } else {
            dismantle(live);
        }
        match outcome {
            Ok(Outcome::Returned(_)) if generator.is_some() => Packed::NOTHING,
            // Outside a generator CPython returns what is yielded.
            Ok(Outcome::Returned(value) | Outcome::Yielded(value)) => Packed::value(value),
            Err(error) => Packed::error(error),
        }
    }
}

/// Runs a frame on the plain CPU, and tells any trace or profile function as it is entered and left.
#[inline(always)]
fn run_with_events(
    frame: &Frame,
    variables: &[Field],
    state: &plain::State,
    resumption: Resumption,
) -> Result<Outcome> {
    if tracing::is_active() {
        events::enter(frame, variables)?;
    }
    let outcome = plain::run(frame, variables, state, resumption);
    if tracing::is_active() { events::leave(frame, variables, outcome) } else { outcome }
}

/// Releases the innermost frame's registers, of which the first `live` may hold a value, and pops it.
///
/// # Safety
/// As for [`pop`]. A frame with extras has saved its program counter.
#[inline(always)]
pub unsafe fn dismantle(live: usize) -> Exit {
    unsafe {
        let frame = current();
        if frame.has_extras() {
            step_aside(frame);
            frame.retire_object();
        }
        for index in 0..live {
            let register = &mut *frame.registers.add(index);
            if register.is_object() {
                drop(register.vacate());
            }
        }
        if let Some(generator) = frame.generator() {
            generator.finish();
        }
        pop().exit
    }
}

/// Does what is due whenever a frame with extras stops being the innermost.
#[inline(never)]
pub fn step_aside(frame: &Frame) {
    if let Some(outer) = frame.extras().outer_exception.take() {
        vm().calls.handled.replace(outer);
    }
    observer::report_exit(frame);
}

impl Instance {
    /// The result of calling a class, given what its `__init__` has returned.
    #[inline]
    pub fn initialized(instance: Ref<Self>, returned: &Value) -> Result<Value> {
        if returned.is_none() { Ok(instance.into()) } else { Err(instance.own_class().bad_init_result(returned)) }
    }
}
