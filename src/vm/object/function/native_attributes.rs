//! The methods of built-in functions and methods.

use crate::vm::prelude::*;

pub fn define_function(_: &mut Members) {}

pub fn define_descriptor(_: &mut Members) {}
