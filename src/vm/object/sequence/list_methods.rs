//! The methods of `list`.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
