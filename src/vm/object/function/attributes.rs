//! The methods of functions, methods and cells.

use crate::vm::prelude::*;

pub fn define_function(_: &mut Members) {}

pub fn define_method(_: &mut Members) {}

pub fn define_cell(_: &mut Members) {}
