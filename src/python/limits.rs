//! The limits that the Python module adds. `docs/python.md` lists them for users.

/// How deeply containers and code objects may nest in a value. They are converted on the stack of the caller's thread.
pub const MAX_VALUE_DEPTH: usize = 200;

/// The bytes that a program may write unless the caller says otherwise. Its output is held in memory.
pub const DEFAULT_MAX_OUTPUT: u64 = 256 << 20;
