//! The limits of the sandbox. `docs/limits.md` lists them for users.

/// How many files a program may have open at one time.
pub const MAX_OPEN_FILES: usize = 1024;

/// How many bytes a pipe of the program's own holds, as on Linux.
pub const PIPE_CAPACITY: usize = 64 << 10;

/// How many bytes of parameters a control sequence may have. A terminal shows a longer one as text.
pub const MAX_ESCAPE_SEQUENCE: usize = 64;
