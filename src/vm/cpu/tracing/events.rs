//! The events that the hooks get, in CPython's order.

use std::cell::Cell;

use bytecode::line_table;

use super::{Hook, is_active, run_as};
use crate::cpu::frame::{self, Frame, Missing};
use crate::cpu::operations::call::{self, Positional};
use crate::cpu::plain::Outcome;
use crate::error::Raised;
use crate::native::BUILTIN_FUNCTION;
use crate::prelude::*;

/// Where the trace function has last seen a frame.
#[derive(Default)]
pub struct Cursor {
    /// That of the last `line` event, which is `f_lineno` for as long as the frame is traced.
    pub line: Cell<Option<i32>>,
    /// The offset of the instruction before, since the frame was last entered.
    pub previous: Cell<Option<u32>>,
    /// Whether a `line` event is in progress, from which the trace function may jump.
    pub is_at_line: Cell<bool>,
    span: Cell<Span>,
}

/// The instructions from one step in the line table to the next.
#[derive(Clone, Copy, Default)]
struct Span {
    start: usize,
    end: usize,
    line: i32,
}

impl Cursor {
    fn span_at(&self, code: &Code, offset: usize) -> Span {
        let mut span = self.span.get();
        if (span.start..span.end).contains(&offset) {
            return span;
        }
        span = Span { start: 0, end: usize::MAX, line: code.first_line };
        budget::charge_bytes_later(code.line_table.len());
        for entry in line_table::entries(&code.line_table, code.first_line) {
            if entry.line != span.line && entry.offset > offset {
                span.end = entry.offset;
                break;
            } else if entry.line != span.line {
                (span.start, span.line) = (entry.offset, entry.line);
            }
        }
        self.span.set(span);
        span
    }
}

/// The error for an event that cannot be reported. Like that of a hook itself, it takes the hooks away.
#[cold]
pub fn out_of_reach() -> Error {
    Hook::Trace.remove();
    Hook::Profile.remove();
    NOT_IMPLEMENTED_ERROR.error("a call that began on the cached CPU cannot be traced or profiled; run with --no-cache")
}

pub(super) fn is_innermost_frame_cached() -> bool {
    frame::with_frame(0, |frame| frame.plain_state().is_none()) == Some(true)
}

/// Calls a hook. What that does to `f_locals` reaches the variables.
fn call_hook(function: &Value, frame: &Frame, variables: &[Field], event: &Str, argument: Value) -> Result<Value> {
    budget::check_stack()?;
    run_as(true, || {
        if frame.existing_namespace().is_some() {
            frame.locals()?;
        }
        let outcome = function.call(&[frame.object().into(), event.into(), argument]);
        if frame.existing_namespace().is_some() {
            frame.absorb_namespace(variables, Missing::Unbind)?;
        }
        outcome
    })
}

/// Tells the frame's own trace function, or of a `call` the thread's. One that fails ends the tracing.
fn trace(frame: &Frame, variables: &[Field], event: &Str, argument: Value) -> Result<()> {
    let Some(of_thread) = Hook::Trace.get() else { return Ok(()) };
    let function = if **event == *b"call" { Some(of_thread) } else { frame.trace_function() };
    let Some(function) = function else { return Ok(()) };
    match call_hook(&function, frame, variables, event, argument) {
        Ok(successor) if successor.is_none() => {}
        Ok(successor) => frame.object().trace.set(successor),
        Err(error) => {
            Hook::Trace.remove();
            frame.object().trace.set(Value::NONE);
            return Err(error);
        }
    }
    Ok(())
}

fn profile(frame: &Frame, variables: &[Field], event: &Str, argument: Value) -> Result<()> {
    let Some(function) = Hook::Profile.get() else { return Ok(()) };
    let outcome = call_hook(&function, frame, variables, event, argument);
    if outcome.is_err() {
        Hook::Profile.remove();
    }
    outcome.map(drop)
}

/// The frame begins, or goes on after a `yield`.
#[cold]
pub fn enter(frame: &Frame, variables: &[Field]) -> Result<()> {
    frame.object().cursor.previous.set(None);
    trace(frame, variables, name!("call"), Value::NONE)?;
    profile(frame, variables, name!("call"), Value::NONE)
}

/// The frame returns, yields or fails. A hook's own exception takes the place of that.
#[cold]
pub fn leave(frame: &Frame, variables: &[Field], mut outcome: Result<Outcome>) -> Result<Outcome> {
    for tell in [trace, profile] {
        let result = match &outcome {
            Ok(Outcome::Returned(value) | Outcome::Yielded(value)) => value.clone(),
            Err(_) if budget::is_exhausted() => return outcome,
            Err(_) => Value::NONE,
        };
        outcome = tell(frame, variables, name!("return"), result).and(outcome);
    }
    let is_wanted = |caller: &Frame| {
        Hook::Profile.get().is_some() || (Hook::Trace.get().is_some() && caller.trace_function().is_some())
    };
    if frame.caller().is_some_and(|caller| caller.plain_state().is_none() && is_wanted(caller)) {
        return outcome.and(Err(out_of_reach()));
    }
    outcome
}

/// Reports a `line` if the instruction begins one, or a jump back has led to it.
pub fn before_instruction(frame: &Frame, variables: &[Field], offset: u32) -> Result<()> {
    if frame.trace_function().is_none() || Hook::Trace.get().is_none() {
        return Ok(());
    }
    let cursor = &frame.object().cursor;
    let span = cursor.span_at(frame.code(), offset as usize);
    if cursor.previous.replace(Some(offset)) <= Some(offset) && span.start != offset as usize {
        return Ok(());
    }
    cursor.line.set(Some(span.line));
    cursor.is_at_line.set(true);
    let outcome = trace(frame, variables, name!("line"), Value::NONE);
    cursor.is_at_line.set(false);
    outcome
}

/// An exception has been raised in the frame, or has reached it. Gives the one to go on with.
#[cold]
pub fn exception(frame: &Frame, variables: &[Field], error: Error) -> Error {
    if budget::is_exhausted() {
        return error;
    }
    let Raised { class, value, traceback } = error.raised().clone();
    trace(frame, variables, name!("exception"), (class, value, traceback).into()).err().unwrap_or(error)
}

/// Makes a call, and reports it if it is one of a built-in function.
#[cold]
pub fn call(
    frame: &Frame,
    variables: &[Field],
    callable: Value,
    positional: &mut Positional,
    keywords: &[[Value; 2]],
) -> Result<Value> {
    if Hook::Profile.get().is_none() || !callable.class().is_exactly(&BUILTIN_FUNCTION) {
        return call::call(callable, positional, keywords);
    }
    profile(frame, variables, name!("c_call"), callable.clone())?;
    let outcome = call::call(callable.clone(), positional, keywords);
    if !is_active() || budget::is_exhausted() {
        return outcome;
    }
    let event = if outcome.is_ok() { name!("c_return") } else { name!("c_exception") };
    profile(frame, variables, event, callable).and(outcome)
}
