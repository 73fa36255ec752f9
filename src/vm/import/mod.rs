//! Finds and loads modules.

use super::prelude::*;

/// Imports a module by its full name, for native code.
pub fn import_module(_name: &str) -> Result<Value> {
    todo!()
}
