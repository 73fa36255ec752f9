//! The `print` statement. A file that is `None` stands for `sys.stdout`.

use super::prelude::*;

pub fn print_item(_file: &Value, _item: &Value) -> Result<()> {
    todo!()
}

pub fn print_newline(_file: &Value) -> Result<()> {
    todo!()
}

/// What `PRINT_EXPR` does: calls `sys.displayhook`.
pub fn display(_value: &Value) -> Result<()> {
    todo!()
}
