//! The methods of `long`.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
