//! The methods of `tuple`.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
