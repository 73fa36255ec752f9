//! `str`, `unicode` and the other types that hold characters or bytes.

pub mod intern;
mod storage;
mod str;
mod unicode;

pub use storage::{Str, Text, Unicode, Unit};

use crate::vm::prelude::*;

pub static BASESTRING: TypeDef = TypeDef::new("basestring", |_| {}).plain(&[]).subclassable();
pub static STR: TypeDef = TypeDef::new("str", str::define).base(&BASESTRING).subclassable().sequence();
pub static UNICODE: TypeDef = TypeDef::new("unicode", unicode::define).base(&BASESTRING).subclassable().sequence();
