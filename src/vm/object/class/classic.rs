//! The methods of old-style classes and their instances.

use crate::vm::prelude::*;

pub fn define_class(_: &mut Members) {}

pub fn define_instance(_: &mut Members) {}
