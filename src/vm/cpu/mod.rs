//! The CPU: fetches, decodes and executes `co_code`.

use super::error::Raised;
use super::object::function::CodeParts;
use super::prelude::*;

pub struct CodeCache;

impl CodeCache {
    pub fn new(_: &CodeParts) -> Self {
        Self
    }
}

/// Calls a Python function, with `first` ahead of the arguments.
pub fn call(_function: &Function, _first: Option<&Value>, _args: Args) -> Result<Value> {
    todo!()
}

/// Runs a module's code, or what `exec` and `eval` were given. `locals` is any mapping.
pub fn execute(_code: &Ref<Code>, _globals: &Ref<Dict>, _locals: &Value) -> Result<Value> {
    todo!()
}

/// The frame object `depth` calls above the running Python code. It has all the `f_*` attributes.
pub fn frame_at(_depth: usize) -> Option<Value> {
    todo!()
}

pub fn current_code() -> Option<Ref<Code>> {
    todo!()
}

pub fn current_globals() -> Option<Ref<Dict>> {
    todo!()
}

/// What `locals()` gives.
pub fn current_locals() -> Result<Option<Value>> {
    todo!()
}

/// What `sys.exc_info()` gives.
pub fn handled_exception() -> Raised {
    todo!()
}

pub fn clear_handled_exception() {
    todo!()
}

/// The code and line of each entry of a traceback object, outermost first.
pub fn traceback_entries(_traceback: &Value) -> Vec<(Ref<Code>, i32)> {
    todo!()
}

/// Whether to decode one instruction at a time and cache nothing.
pub fn set_step_mode(_is_on: bool) {}
