//! The methods of `float`.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
