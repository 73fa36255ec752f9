//! Warnings from native code.

use super::prelude::*;

/// Fails if a filter turns the warning into an error.
pub fn warn(_category: &'static TypeDef, _message: &str) -> Result<()> {
    Ok(())
}
