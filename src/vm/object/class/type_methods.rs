//! The methods of `type`.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
