//! Calls. One from Python code to Python code pushes a frame and goes on in the same loop.

use smallvec::SmallVec;

use super::{jump, shortcut};
use crate::bytecode::Flags;
use crate::vm::cpu::cache::Place;
use crate::vm::cpu::frame::{self, Exit, Frame};
use crate::vm::cpu::machine::{Cpu, Flow};
use crate::vm::cpu::objects::Generator;
use crate::vm::cpu::uop::{Register, STRIDE};
use crate::vm::cpu::{arguments, step};
use crate::vm::memory::Packed;
use crate::vm::native::Role;
use crate::vm::object::class::TYPE;
use crate::vm::prelude::*;

/// The register of the callable, and how many positional arguments follow it.
#[inline(always)]
fn callee<const IS_METHOD: bool>(cpu: Cpu) -> (Register, usize) {
    let (first, count) = (cpu.uop().left, cpu.uop().right as usize);
    match IS_METHOD {
        true if cpu.get(first).is_unbound() => (first + STRIDE, count),
        true => (first, count + 1),
        false => (first, count),
    }
}

/// The variant of a [`positional`] call whose result a `GET_ITER` takes at once.
pub const FEEDS_LOOP: u8 = 1;

/// A call without keywords. It takes the handler that suits its first callable.
pub fn positional<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    let (callee, count) = callee::<IS_METHOD>(cpu);
    let callable = cpu.get(callee);
    let feeds_loop = cpu.uop().variant.get() == FEEDS_LOOP;
    let shortcut = (callee == cpu.uop().left).then(|| shortcut::find(callable, count, IS_METHOD, feeds_loop)).flatten();
    let handler = match callable.tag() {
        Tag::Function => function::<IS_METHOD>,
        Tag::Native => native::<IS_METHOD>,
        Tag::Method if callable.exact::<Method>().and_then(Method::native).is_some() => bound_native::<IS_METHOD>,
        Tag::Type
            if callable.exact::<Type>().is_some_and(Type::is_builtin) && (callee != cpu.uop().left) == IS_METHOD =>
        {
            builtin_type::<IS_METHOD>
        }
        _ => any::<IS_METHOD>,
    };
    if shortcut.is_some() {
        callable.pin();
    }
    cpu.uop().specialize(shortcut.unwrap_or(handler), callable.bits(), 0);
    cpu.pause()
}

fn function<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    let (callee, count) = callee::<IS_METHOD>(cpu);
    let registers = cpu.address(callee + STRIDE);
    if cpu.get(callee).exact::<Function>().is_some_and(|function| reserve_plain_call(function, registers, count))
        && let Ok(function) = cpu.take(callee).into_exact::<Function>().map_err(std::mem::forget)
    {
        cpu.save();
        return enter_plainly(function, registers, count, Exit::Caller).dispatch();
    }
    any::<IS_METHOD>(cpu)
}

/// A method's receiver was checked when the method was looked up.
#[inline(never)]
pub fn native<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    let (callee, count) = callee::<IS_METHOD>(cpu);
    let needs_no_check = |native: &&Native| native.role == Role::Function || IS_METHOD && callee == cpu.uop().left;
    let Some(native) = cpu.get(callee).exact::<Native>().filter(needs_no_check) else { return any::<IS_METHOD>(cpu) };
    cpu.save();
    unpack_result(cpu, callee, count + 1, native.call_packed(cpu.window(callee + STRIDE, count), &[]))
}

/// The receiver takes the place of the bound method, just ahead of the other arguments.
fn bound_native<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    let (callee, count) = callee::<IS_METHOD>(cpu);
    let method = cpu.get(callee).exact::<Method>().filter(|method| method.native().is_some());
    let Some((Some(native), receiver)) =
        method.map(|method| (method.function.exact_ref::<Native>(), method.receiver.clone()))
    else {
        return any::<IS_METHOD>(cpu);
    };
    cpu.save();
    drop(cpu.replace(callee, receiver));
    let outcome = native.call_packed(cpu.window(callee, count + 1), &[]);
    drop(native);
    unpack_result(cpu, callee, count + 1, outcome)
}

fn builtin_type<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    let (callee, count) = callee::<IS_METHOD>(cpu);
    let class = cpu.get(callee).exact::<Type>().filter(|_| (callee != cpu.uop().left) == IS_METHOD);
    let Some(class) = class.filter(|class| class.is_builtin()) else { return any::<IS_METHOD>(cpu) };
    cpu.save();
    unpack_result(cpu, callee, count + 1, class.call_builtin(cpu.window(callee + STRIDE, count), &[]))
}

#[inline(always)]
fn unpack_result(cpu: Cpu, callee: Register, count: usize, outcome: Packed) -> Flow {
    match outcome.result() {
        Ok(result) => returned_quickly(cpu, callee, count, result),
        Err(error) => cpu.raise(error),
    }
}

#[inline(never)]
pub fn any<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    cpu.save();
    if IS_METHOD && cpu.left().tag() == Tag::Type && check_receiver(cpu) {
        return function::<true>(cpu);
    }
    let (callee, count) = callee::<IS_METHOD>(cpu);
    call(cpu, callee, count, &[])
}

/// Turns a class and its function, as in `Base.__init__(self)`, into a callable alone. That is the function itself if
/// the first argument is an instance of the class, and otherwise an unbound method, which knows what else to try.
#[inline(always)]
fn check_receiver(cpu: Cpu) -> bool {
    let (class, function) = (cpu.take(cpu.uop().left), cpu.uop().left + STRIDE);
    let first = cpu.window(function + STRIDE, cpu.uop().right as usize).first().and_then(Value::exact::<Instance>);
    let fits = first.zip(class.exact()).is_some_and(|(first, class)| first.own_class().is_subtype_of(class));
    if !fits {
        cpu.fill(function, Value::new(Method { function: cpu.take(function), receiver: Value::UNBOUND, class }));
    }
    fits
}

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
    let (arity, limit) = function.code.read(|code| (code.cache.plain_arity.get(), code.cache.register_limit));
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
    let is_generator = code.has(Flags::GENERATOR);
    if !keywords.is_empty() && !function.code.get().is(&code) {
        variables.fill(Value::UNBOUND);
        budget::ascend();
        return Err(runtime_error!("the code of {}() changed during the call", code.name));
    }
    let frame = frame::push(Frame::new(function, registers, exit));
    if !frame.code.has(Flags::NEWLOCALS) {
        frame.set_namespace(namespace.cloned().unwrap_or_else(|| frame.globals().to_value()));
    }
    if is_generator {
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

/// Ends a call that has used `count` registers from `callee` on.
#[inline(always)]
fn returned(cpu: Cpu, callee: Register, count: usize, outcome: Result<Value>) -> Flow {
    match outcome {
        Ok(result) => {
            cpu.clear(callee, count);
            drop(cpu.deliver(result));
            cpu.advance().poll()
        }
        Err(error) => cpu.raise(error),
    }
}

/// Like [`returned`], with no call on the way unless an object has to be freed.
#[inline(always)]
pub fn returned_quickly(cpu: Cpu, callee: Register, count: usize, result: Value) -> Flow {
    if cpu.window(callee, count).iter_mut().all(Value::vacate_if_shared) && !budget::needs_attention() {
        cpu.advance().dispatch_dropping(cpu.deliver(result))
    } else {
        returned_slowly(cpu, callee, count, result)
    }
}

#[inline(never)]
fn returned_slowly(cpu: Cpu, callee: Register, count: usize, result: Value) -> Flow {
    cpu.clear(callee, count);
    drop(cpu.deliver(result));
    cpu.advance().poll_and_dispatch()
}

type Keywords = SmallVec<[[Value; 2]; 8]>;

/// Takes out the keywords that follow the positional arguments, whose registers the callee will need.
#[inline(always)]
fn take_keywords(cpu: Cpu, first: Register, keywords: &mut Keywords) {
    let pairs = cpu.window(first, 2 * usize::from(cpu.uop().variant.get())).as_chunks_mut().0;
    pairs.iter_mut().for_each(|[name, value]| keywords.push([name.vacate(), value.vacate()]));
}

pub fn with_keywords<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
    cpu.save();
    if IS_METHOD && cpu.left().tag() == Tag::Type {
        check_receiver(cpu);
    }
    let ((callee, count), mut keywords) = (callee::<IS_METHOD>(cpu), Keywords::new());
    take_keywords(cpu, Cpu::above(callee, count + 1), &mut keywords);
    call(cpu, callee, count, &keywords)
}

/// The Python function that a callable comes down to, and what goes ahead of the arguments.
#[inline(always)]
fn python_target(callable: &Value, first: Option<&Value>) -> Option<(Ref<Function>, Option<Value>, Exit)> {
    if let Some(function) = callable.exact_ref() {
        return Some((function, None, Exit::Caller));
    }
    if let Some(method) = callable.exact::<Method>() {
        let function = method.function.exact_ref()?;
        let fits = || Some(crate::vm::protocol::class_of(first?).is_subtype_of(method.class.exact()?));
        let receiver = method.receiver.clone().bound();
        return (receiver.is_some() || fits()?).then_some((function, receiver, Exit::Caller));
    }
    let class = callable
        .exact::<Type>()
        .filter(|class| !class.is_builtin() && class.traits().plain_new && !class.is_abstract.get())?;
    if class.metaclass.get().is_some_and(|metaclass| !metaclass.inherits(name!("__call__"), &TYPE)) {
        return None;
    }
    let init = class.lookup(name!("__init__"))?.into_exact::<Function>().ok()?;
    let instance = init.code.read(|code| !code.has(Flags::GENERATOR)).then(|| Instance::new(class))?;
    Some((init, Some(instance.to_value()), Exit::Constructor(instance)))
}

#[inline(always)]
fn call(cpu: Cpu, callee: Register, count: usize, keywords: &[[Value; 2]]) -> Flow {
    let (callable, positional) = (cpu.get(callee), &*cpu.window(callee + STRIDE, count));
    let Some((function, receiver, exit)) = python_target(callable, positional.first()) else {
        return returned(cpu, callee, count + 1, callable.call_with(Args { positional, keywords }));
    };
    let (first, count) = if receiver.is_some() { (callee, count + 1) } else { (callee + STRIDE, count) };
    drop(cpu.replace(callee, receiver.unwrap_or(Value::UNBOUND)));
    match start(function, cpu.address(first), count, keywords, exit) {
        Ok(Started::Running(entered)) => entered.pause(),
        Ok(Started::Generator(generator)) => returned(cpu, callee, 0, Ok(generator)),
        Err(error) => cpu.raise(error),
    }
}

/// How many items of `*args` go on the stack like other arguments.
const MOST_SPREAD: usize = 16;

/// A call with `*args`, `**kwargs` or both.
pub fn spread<const HAS_SEQUENCE: bool, const HAS_MAPPING: bool>(cpu: Cpu) -> Flow {
    let (callee, count) = callee::<false>(cpu);
    cpu.save();
    let mut keywords = Keywords::new();
    take_keywords(cpu, Cpu::above(callee, count + 1), &mut keywords);
    let stars = Cpu::above(callee, count + 1 + 2 * keywords.len());
    let sequence = HAS_SEQUENCE.then(|| cpu.take(stars));
    let mapping = HAS_MAPPING.then(|| cpu.take(Cpu::above(stars, HAS_SEQUENCE.into())));
    let callable = cpu.get(callee);
    let gathered = mapping.map_or(Ok(()), |mapping| merge_keywords(callable, &mapping, &mut keywords));
    let more = match gathered.and_then(|()| sequence.map(|sequence| spread_sequence(callable, &sequence)).transpose()) {
        Ok(more) => more,
        Err(error) => return cpu.raise(error),
    };
    let more = more.as_ref().map_or(&[][..], |more| more);
    let end = Cpu::above(callee, count + 1);
    if more.len() <= MOST_SPREAD && frame::current().extend_to(cpu.address(end).wrapping_add(more.len())) {
        cpu.window(end, more.len()).iter_mut().zip(more).for_each(|(register, item)| register.overwrite(item.clone()));
        return call(cpu, callee, count + more.len(), &keywords);
    }
    let positional: Vec<Value> = cpu.window(callee + STRIDE, count).iter().chain(more).cloned().collect();
    let outcome = callable.call_with(Args { positional: &positional, keywords: &keywords });
    drop((positional, keywords));
    returned(cpu, callee, count + 1, outcome)
}

fn spread_sequence(callable: &Value, sequence: &Value) -> Result<Ref<Tuple>> {
    if let Some(items) = sequence.get_ref() {
        return Ok(items);
    } else if sequence.supports(name!("__iter__")) || sequence.is_sequence() {
        return sequence.to_tuple();
    }
    Err(type_error!(
        "{} argument after * must be an iterable, not {}",
        callable.describe_callable(),
        sequence.type_name()
    ))
}

/// CPython passes the keywords through a dict, which gives them that order.
fn merge_keywords(callable: &Value, mapping: &Value, keywords: &mut Keywords) -> Result<()> {
    let mut all = mapping.get_ref::<Dict>().map_or_else(|| copy_mapping(callable, mapping), Ok)?;
    if all.len() == 0 && keywords.len() < 2 {
        return Ok(());
    } else if !keywords.is_empty() {
        all = all.copy()?;
    }
    for [name, value] in keywords.drain(..).rev() {
        if all.contains(&name)? {
            let (function, name) = (callable.describe_callable(), name.str()?);
            return Err(type_error!("{function} got multiple values for keyword argument '{name}'"));
        }
        all.set(name, value)?;
    }
    budget::charge(all.len())?;
    all.items().for_each(|(name, value)| keywords.push([name, value]));
    Ok(())
}

fn copy_mapping(callable: &Value, mapping: &Value) -> Result<Ref<Dict>> {
    let Some(keys) = mapping.optional_attribute(name!("keys"))? else {
        let function = callable.describe_callable();
        return Err(type_error!("{function} argument after ** must be a mapping, not {}", mapping.type_name()));
    };
    let dict = Dict::new();
    for key in keys.call(&[])?.iter()? {
        let key = key?;
        dict.set(key.clone(), mapping.item(&key)?)?;
    }
    Ok(dict)
}
