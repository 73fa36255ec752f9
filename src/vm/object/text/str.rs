//! The methods of `str`.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
