//! The methods of `dict`.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
