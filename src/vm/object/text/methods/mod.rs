//! The methods that `str`, `unicode` and `bytearray` share, written once for bytes and code points.

mod case;
mod layout;
pub mod operators;
mod searching;
mod splitting;

use super::{Character, Subject, Text, format};
use crate::object::sequence::simple_span;
use crate::prelude::*;

/// Where in a string a method starts its work.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Front,
    Back,
}

/// Converts an argument to the receiver's units, or else returns what the method gives for the widened receiver.
macro_rules! operand {
    ($this:ident, $value:expr, $method:ident($($argument:expr),*)) => {
        match $this.operand($value)? {
            Some(units) => units,
            None => return $method($this.widened()?, $($argument),*),
        }
    };
}
use operand;

pub fn define<U: Character>(members: &mut Members) {
    case::define::<U>(members);
    layout::define::<U>(members);
    operators::define::<U>(members);
    searching::define::<U>(members);
    splitting::define::<U>(members);
}

/// Adds what `bytearray` lacks.
pub fn define_immutable<U: Character>(members: &mut Members) {
    define::<U>(members);
    members.method("__hash__", |text: &Text<U>| text.hash());
    members.method("__getnewargs__", |text: &Text<U>| (Text::new(text),));
    members.method("__getslice__", |this: Subject<U>, start: Index, stop: Index| {
        let part = &this[simple_span(start.0, stop.0, this.len())];
        budget::reserve::<U>(part.len()).map(|()| this.part(part))
    });
    members.operator(BinaryOp::Modulo, |template, values| match template.get::<Text<U>>() {
        Some(template) => format::interpolate(template, values),
        None => Ok(Value::NOT_IMPLEMENTED),
    });
    format::define_methods::<U>(members);
    super::codec::define_methods(members);
}

/// A limit on splits or replacements, where a negative one is none.
fn limit(most: Option<i64>) -> usize {
    most.and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX)
}
