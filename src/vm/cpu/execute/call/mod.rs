//! Calls. One from Python code to Python code pushes a frame and goes on in the same loop.

mod enter;
mod shortcut;
mod spread;

use smallvec::SmallVec;

pub use enter::{Started, beginning, in_place_of, start, start_with};
pub use spread::spread;

use crate::cpu::frame::Exit;
use crate::cpu::machine::{Cpu, Flow};
use crate::cpu::uop::{Register, STRIDE};
use crate::native::Role;
use crate::object::Packed;
use crate::object::class::TYPE;
use crate::prelude::*;
use bytecode::Flags;
use enter::{enter_plainly, reserve_plain_call};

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
        std::mem::forget(callable.clone());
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
fn native<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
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
fn any<const IS_METHOD: bool>(cpu: Cpu) -> Flow {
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
fn returned_quickly(cpu: Cpu, callee: Register, count: usize, result: Value) -> Flow {
    if cpu.window(callee, count).iter_mut().all(Value::vacate_if_shared) && !crate::memory::safepoint::is_requested() {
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
    if keywords.len() > 1
        && cpu.get(callee).tag() != Tag::Function
        && let Err(error) = order_keywords(cpu.get(callee), &mut keywords)
    {
        return cpu.raise(error);
    }
    call(cpu, callee, count, &keywords)
}

/// For all but functions and methods CPython gathers the keywords in a dict, from the last to the first.
#[inline(never)]
fn order_keywords(callable: &Value, keywords: &mut Keywords) -> Result<()> {
    let takes_only_named = |function: &Function| !function.has(Flags::VARKEYWORDS);
    let is_unaffected = match callable.exact::<Type>() {
        Some(class) => class.lookup(name!("__init__")).is_some_and(|init| init.exact().is_some_and(takes_only_named)),
        None => callable.exact::<Method>().is_some_and(|method| method.function.tag() == Tag::Function),
    };
    if !is_unaffected {
        let all = Dict::new();
        keywords.drain(..).rev().try_for_each(|[name, value]| all.set(name, value))?;
        all.items().for_each(|(name, value)| keywords.push([name, value]));
    }
    Ok(())
}

/// The Python function that a callable comes down to, and what goes ahead of the arguments.
#[inline(always)]
fn python_target(callable: &Value, first: Option<&Value>) -> Option<(Ref<Function>, Option<Value>, Exit)> {
    if let Some(function) = callable.exact_ref() {
        return Some((function, None, Exit::Caller));
    }
    if let Some(method) = callable.exact::<Method>() {
        let function = method.function.exact_ref()?;
        let fits = || Some(crate::protocol::class_of(first?).is_subtype_of(method.class.exact()?));
        let receiver = method.receiver.clone().bound();
        return (receiver.is_some() || fits()?).then_some((function, receiver, Exit::Caller));
    }
    let class = callable
        .exact::<Type>()
        .filter(|class| !class.is_builtin() && class.traits().plain_new && !class.is_abstract.get())?;
    if class.metaclass().is_some_and(|metaclass| !metaclass.inherits(name!("__call__"), &TYPE)) {
        return None;
    }
    let init = class.lookup(name!("__init__"))?.into_exact::<Function>().ok()?;
    let instance = (!init.has(Flags::GENERATOR)).then(|| Instance::new(class))?;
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
