//! The methods of `int`.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
