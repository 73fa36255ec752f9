//! The limits of the sandbox. `docs/limits.md` lists them for users.

/// How many files a program may have open at one time.
pub const MAX_OPEN_FILES: usize = 1024;
