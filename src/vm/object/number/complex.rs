//! The methods of `complex`.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
