//! The native CPU: it compiles hot micro-operations to machine code, with Cranelift.
//!
//! The code is specialized for what the profile has seen. Where a guard finds something else, an [`exit`] rebuilds the
//! frames and the cached CPU goes on. What has no fast form is handed to the cached CPU's own handler, so the meaning
//! of an instruction is written only there.
#![allow(unsafe_code, reason = "machine code has no other way in or out")]

mod backend;
mod compiler;
mod exit;
mod helpers;
mod ledger;
mod limits;
mod runtime;
mod statistics;
mod translate;
mod unit;

use std::rc::Rc;

use vm::cpu::tiering::{Compiler, Jit};

/// The settings that give a run machine code.
pub fn settings() -> Jit {
    Jit { start, after: None, report: None }
}

fn start(settings: Jit) -> Option<Rc<dyn Compiler>> {
    Some(compiler::NativeCompiler::new(settings)?)
}
