//! Restricted mode: code whose builtins are not the real ones may not reach into functions, classes and files.

use super::frame::{self, Frame};
use crate::builtins::Builtins;
use crate::prelude::*;

pub(super) fn are_foreign(builtins: &Dict) -> bool {
    !std::ptr::eq(builtins, &*state::<Builtins>().dict)
}

/// Whether the running Python code is restricted.
pub fn is_restricted() -> bool {
    frame::with_frame(0, Frame::builtins).is_some_and(|builtins| are_foreign(&builtins))
}

/// Raises a `RuntimeError` with that message if it is.
pub fn forbid_if_restricted(message: &str) -> Result<()> {
    if is_restricted() { Err(RUNTIME_ERROR.error(message)) } else { Ok(()) }
}
