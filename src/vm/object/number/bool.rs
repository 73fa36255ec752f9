//! The methods of `bool`.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
