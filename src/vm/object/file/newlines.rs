//! Which kinds of line end a file in universal newline mode has met.

use crate::prelude::*;

/// The line ends that have been read, as bits in the order `\r`, `\n`, `\r\n`.
#[derive(Clone, Copy, Default)]
pub struct SeenNewlines(u8);

impl SeenNewlines {
    pub const CR: u8 = 1;
    pub const LF: u8 = 2;
    pub const CRLF: u8 = 4;

    pub fn with(self, kind: u8) -> Self {
        Self(self.0 | kind)
    }

    /// The `newlines` attribute: `None`, the one kind, or a tuple.
    pub fn to_value(self) -> Value {
        let kinds = ["\r", "\n", "\r\n"].into_iter().enumerate().filter(|(bit, _)| self.0 >> bit & 1 != 0);
        let mut seen: Vec<_> = kinds.map(|(_, kind)| Value::from(kind)).collect();
        if seen.len() > 1 { Tuple::new(seen).into() } else { seen.pop().into() }
    }
}
