//! Marshal, the serialisation inside a `.pyc`.
//!
//! Reading gives plain values, with every back-reference resolved. Writing makes the choices that CPython would: which
//! type code, what is interned, what is referred back to. Where a file chose otherwise, [`details`] lists the
//! differences, and [`write_with`] honours them. So nothing is lost, and no edit to the values can break a reference.

mod detail;
mod digits;
mod format;
mod guide;
mod habits;
mod identity;
mod output;
mod read;
mod value;
mod write;

pub use detail::{Choice, Detail, Subject};
pub use format::{Field, Format, TypeCode};
pub use output::Output;
pub use read::{Observer, Part, ReadError, ReadErrorKind, read, read_observed};
pub use write::{WriteError, details, write, write_with};
