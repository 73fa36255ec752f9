//! The built-in exceptions. Each is an [`Instance`] whose slots hold `args`, `message` and its class's own members.

pub mod classes;
mod methods;
mod unicode_errors;

pub use classes::*;

use crate::prelude::*;

pub const ARGS_SLOT: usize = 0;
pub const MESSAGE_SLOT: usize = 1;

/// An exception with one argument, made without a call that could fail.
pub fn without_calling(class: &'static TypeDef, message: Value) -> Value {
    without_init(class.get(), &[message])
}

/// An exception as `BaseException` alone would make it.
pub fn without_init(class: &Type, arguments: &[Value]) -> Value {
    let exception = Instance::new(class);
    if arguments.len() != 1 {
        store(&exception, MESSAGE_SLOT, "".into());
    }
    set_arguments(&exception, arguments);
    exception.into()
}

#[inline]
fn store(exception: &Instance, slot: usize, value: Value) {
    if let Some(field) = exception.slot(slot) {
        field.set(value);
    }
}

fn set_arguments(exception: &Instance, arguments: &[Value]) {
    store(exception, ARGS_SLOT, Tuple::from_slice(arguments).into());
    if let [only] = arguments {
        store(exception, MESSAGE_SLOT, only.clone());
    }
}

/// Its `args`.
pub fn arguments(exception: &Instance) -> Ref<Tuple> {
    exception.slot(ARGS_SLOT).and_then(|slot| slot.get().exact_ref()).unwrap_or_else(Tuple::empty)
}

/// One of the members that its class adds to those of `BaseException`, if it has been set.
fn member(exception: &Instance, position: usize) -> Option<Value> {
    exception.slot(MESSAGE_SLOT + 1 + position)?.get().bound()
}

fn set_members(exception: &Instance, values: &[Value]) {
    let fields = (MESSAGE_SLOT + 1..).map_while(|slot| exception.slot(slot));
    fields.zip(values).for_each(|(field, value)| field.set(value.clone()));
}
