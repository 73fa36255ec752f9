//! The handlers of signals, and the way from an interrupt to the call of one.

use std::cell::Cell;

use crate::cpu;
use crate::memory::finalizer;
use crate::prelude::*;

pub const SIGNAL_COUNT: usize = 65;
pub const DEFAULT: i64 = 0;
pub const IGNORE: i64 = 1;

struct Handlers([Field; SIGNAL_COUNT]);

impl Default for Handlers {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Field::new(DEFAULT.into())))
    }
}

fn index_of(number: i32) -> Result<usize> {
    let index = usize::try_from(number).ok().filter(|index| (1..SIGNAL_COUNT).contains(index));
    index.ok_or_else(|| value_error!("signal number out of range"))
}

pub fn handler(number: i32) -> Result<Value> {
    Ok(state::<Handlers>().0[index_of(number)?].get())
}

/// Gives the handler that the signal had.
pub fn set_handler(number: i32, handler: Value) -> Result<Value> {
    Ok(state::<Handlers>().0[index_of(number)?].replace(handler))
}

/// A handler of the program's own, on its way from the interrupt to a moment at which Python code may run.
#[derive(Default)]
struct Delivery {
    due: Cell<Option<i32>>,
    failure: Cell<Option<Error>>,
}

pub fn handle_interrupt(number: i32) -> Result<()> {
    let (delivery, handler) = (state::<Delivery>(), handler(number)?);
    delivery.failure.take().map_or(Ok(()), Err)?;
    match handler.exact_int() {
        Some(IGNORE) => Ok(()),
        Some(_) => Err(super::sys::exit_immediately(128 + number as u8)),
        None if handler.exact::<Native>().is_some_and(|native| native.module == "signal") => {
            Err(KEYBOARD_INTERRUPT.bare_error())
        }
        None => {
            delivery.due.set(Some(number));
            finalizer::schedule(Value::NONE, |_| {
                // A job cannot fail, so its exception is raised as a further interrupt.
                if let Err(failure) = run_due_handler() {
                    state::<Delivery>().failure.set(Some(failure));
                    budget::request_interrupt();
                }
            });
            Ok(())
        }
    }
}

/// Whether a wait should be cut short, so that the handler can run.
pub fn is_handler_due() -> bool {
    state::<Delivery>().due.get().is_some()
}

pub fn run_due_handler() -> Result<()> {
    let Some(number) = state::<Delivery>().due.take() else { return Ok(()) };
    handler(number)?.call(&[number.into(), cpu::frame_at(0).into()]).map(drop)
}
