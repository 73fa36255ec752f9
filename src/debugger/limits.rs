//! The limits on the trace and the debugger. `docs/limits.md` lists them for users.

/// How many calls, from the innermost, the debugger shows.
pub const MAX_SHOWN_CALLS: usize = 64;

/// How many states the debugger keeps, to step back to them without a replay.
pub const MAX_KEPT_STATES: usize = 500;

/// How many bytes of a program's input and output the debugger records. Past them it ends the run.
pub const MAX_RECORDING_SIZE: usize = 1 << 30;

/// How many bytes of a source file the debugger shows.
pub const MAX_SHOWN_SOURCE: usize = 64 << 20;

/// How many bytes an expression in a debugger's command may have.
pub const MAX_EXPRESSION_LENGTH: usize = 256;

/// How many bytes of the host's answers `run` keeps, to find the operands of a failed instruction by a replay.
pub const MAX_POSTMORTEM_SIZE: usize = 4 << 20;

/// How long that replay may take.
pub const MAX_POSTMORTEM_TIME: std::time::Duration = std::time::Duration::from_secs(2);
