//! The methods of `object`.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
