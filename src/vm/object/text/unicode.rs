//! The methods of `unicode`.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
