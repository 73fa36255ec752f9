//! `str`, `unicode` and the other types that hold characters or bytes.

mod buffer;
mod bytearray;
mod character;
pub mod codec;
pub mod format;
pub mod intern;
mod memoryview;
mod methods;
mod repr;
pub mod search;
pub mod shortcuts;
mod storage;
mod str;
mod subject;
pub mod unicode;

pub use buffer::BUFFER;
pub use bytearray::{BYTEARRAY, ByteArray};
pub use character::Character;
pub use memoryview::{MEMORYVIEW, MemoryView};
pub use storage::{Str, Text, Unicode, Unit};
pub use subject::{Subject, Units};

use crate::prelude::*;

pub static BASESTRING: TypeDef = TypeDef::new("basestring", define_basestring).plain(&[]).subclassable();
pub static STR: TypeDef = TypeDef::new("str", str::define).base(&BASESTRING).subclassable().sequence();
pub static UNICODE: TypeDef = TypeDef::new("unicode", unicode::define).base(&BASESTRING).subclassable().sequence();

fn define_basestring(members: &mut Members) {
    members.function("__new__", |_: Args| Err::<(), _>(type_error!("The basestring type cannot be instantiated")));
}

/// Adds to a string under construction, within the budget.
#[inline]
pub fn append<U: Copy>(out: &mut Vec<U>, units: &[U]) -> Result<()> {
    budget::reserve::<U>(units.len())?;
    out.extend_from_slice(units);
    Ok(())
}
