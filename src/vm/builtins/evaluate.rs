//! The built-in functions that run code, and the `exec` statement.

use crate::vm::prelude::*;

pub fn define(_: &mut Members) {}

/// What `EXEC_STMT` does with its three operands. The CPU copies `locals()` back into the variables afterwards.
pub fn exec_statement(_program: &Value, _globals: &Value, _locals: &Value) -> Result<()> {
    todo!()
}
