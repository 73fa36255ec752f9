//! The limits on the trace and the debugger. `docs/limits.md` lists them for users.

/// How many calls, from the innermost, the debugger shows.
pub const MAX_SHOWN_CALLS: usize = 64;

/// How many states the debugger keeps, to step back to them without a replay.
pub const MAX_KEPT_STATES: usize = 500;

/// How many bytes of a program's input and output the debugger records. Past them it ends the run.
pub const MAX_RECORDING_SIZE: usize = 1 << 30;

/// How many bytes of a source file the debugger shows.
pub const MAX_SHOWN_SOURCE: usize = 64 << 20;
