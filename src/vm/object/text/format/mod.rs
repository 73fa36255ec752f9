//! The `%` operator, `format` and `str.format`.

mod field;
mod number;
mod percent;
mod spec;
mod template;

pub use number::{format_complex, format_float, format_integer};
pub use percent::interpolate;
pub use spec::format_value;
pub use template::define_methods;

use semantics::format::digits::Integer;

use crate::prelude::*;

/// The number in an `int` or a `long`, or in an instance of a subclass.
#[inline]
fn as_integer(number: &Value) -> Option<Integer<'_>> {
    number.as_int().map(Integer::Int).or_else(|| Some(Integer::Long(&number.get::<Long>()?.0)))
}
