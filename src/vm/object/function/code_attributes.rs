//! The methods of code objects.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}
