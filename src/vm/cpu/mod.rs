//! The CPU: it fetches raw bytes from `co_code`, decodes them and executes the result.
//!
//! [`decode`] turns instructions into [`uop`]s, which a code object's [`cache`] keeps. [`execute`] holds their handlers,
//! written with the steps of [`machine`]. [`step`] is the mode that decodes one instruction at a time.

mod arguments;
mod blocks;
mod cache;
mod decode;
mod execute;
mod frame;
mod machine;
mod namespace;
mod objects;
mod step;
mod uop;

use std::cell::RefCell;

pub use blocks::{Block, BlockKind};
pub use cache::CodeCache;
pub use frame::keep_running_code;
pub use objects::{FRAME, GENERATOR, Generator, TRACEBACK};
pub use step::{FrameView, begin, is_observed, observe};

use super::error::Raised;
use super::object::Packed;
use super::prelude::*;
use execute::call::{self, Started};
use frame::{Exit, Frame};
use objects::Traceback;

/// What `sys.exc_info()` gives.
#[derive(Default)]
struct Handled(RefCell<Raised>);

/// Calls a Python function, with `first` ahead of the arguments.
#[inline(always)]
pub fn call(function: &Function, first: Option<&Value>, args: Args) -> Result<Value> {
    call_packed(function, first, args.positional, args.keywords).result()
}

fn call_packed(function: &Function, first: Option<&Value>, positional: &[Value], keywords: &[[Value; 2]]) -> Packed {
    let (registers, count) = (frame::free_registers(), usize::from(first.is_some()) + positional.len());
    let window = budget::check_stack().and_then(|()| budget::charge(1)).and_then(|()| frame::window(registers, count));
    let (head, tail) = match window {
        Ok(window) => window.split_at_mut(first.is_some().into()),
        Err(error) => return Packed::error(error),
    };
    let place = |(register, argument): (&mut Value, &Value)| register.overwrite(argument.clone());
    head.iter_mut().zip(first).for_each(place);
    tail.iter_mut().zip(positional).for_each(place);
    finish(call::start(function.to_ref(), registers, count, keywords, Exit::Native))
}

/// Runs a module's code, or what `exec` and `eval` were given. `locals` is any mapping.
pub fn execute(code: &Ref<Code>, globals: &Ref<Dict>, locals: &Value) -> Result<Value> {
    budget::check_stack()?;
    let function = Function::new(code.clone(), globals.clone(), None);
    finish(call::start_with(function, frame::free_registers(), 0, &[], Exit::Native, Some(locals))).result()
}

#[inline(always)]
fn finish(started: Result<Started>) -> Packed {
    match started {
        Ok(Started::Running(cpu)) => execute::exit::run_to_exit(cpu.pause()),
        Ok(Started::Generator(generator)) => Packed::value(generator),
        Err(error) => Packed::error(error),
    }
}

/// The frame object `depth` calls above the running Python code.
pub fn frame_at(depth: usize) -> Option<Value> {
    frame::all().nth(depth).map(|frame| frame.object().into())
}

pub fn current_code() -> Option<Ref<Code>> {
    frame::all().next().map(|frame| frame.code())
}

pub fn current_globals() -> Option<Ref<Dict>> {
    frame::all().next().map(|frame| frame.function.globals.clone())
}

/// What `locals()` gives.
pub fn current_locals() -> Result<Option<Value>> {
    frame::all().next().map(Frame::locals).transpose()
}

/// What `sys.exc_info()` gives.
pub fn handled_exception() -> Raised {
    state::<Handled>().0.borrow().clone()
}

pub fn clear_handled_exception() {
    state::<Handled>().0.take();
}

/// The code and line of each entry of a traceback object, outermost first.
pub fn traceback_entries(traceback: &Value) -> Vec<(Ref<Code>, i32)> {
    entries(traceback).map(|entry| (entry.frame.code.clone(), entry.line())).collect()
}

/// The same with offsets.
pub fn traceback_places(traceback: &Value) -> impl Iterator<Item = (&Code, usize)> {
    entries(traceback).map(|entry| (&*entry.frame.code, entry.offset as usize))
}

fn entries(traceback: &Value) -> impl Iterator<Item = &Traceback> {
    std::iter::successors(traceback.exact::<Traceback>(), |entry| entry.next.exact())
}
