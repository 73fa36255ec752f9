//! The methods of the built-in exceptions.

use crate::vm::prelude::*;

pub fn define_base(_: &mut Members) {}
pub fn define_system_exit(_: &mut Members) {}
pub fn define_environment_error(_: &mut Members) {}
pub fn define_key_error(_: &mut Members) {}
pub fn define_syntax_error(_: &mut Members) {}
pub fn define_decode_error(_: &mut Members) {}
pub fn define_encode_error(_: &mut Members) {}
pub fn define_translate_error(_: &mut Members) {}
