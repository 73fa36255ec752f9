//! The built-in exceptions. Each is an [`Instance`] whose slots hold `args`, `message` and its class's own members.

pub mod classes;
mod methods;

pub use classes::*;

use crate::vm::prelude::*;

pub const ARGS_SLOT: usize = 0;
pub const MESSAGE_SLOT: usize = 1;

/// An exception with one argument, made without a call that could fail.
pub fn without_calling(class: &'static TypeDef, message: Value) -> Value {
    let exception = Instance::new(class.get());
    exception.slot(ARGS_SLOT).inspect(|args| args.set((&message,).into()));
    exception.slot(MESSAGE_SLOT).inspect(|slot| slot.set(message));
    exception.into()
}
