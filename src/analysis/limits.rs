//! The limits on analysis. `docs/limits.md` lists them for users.

/// How often `clean` goes over one code object. Each round may uncover tricks that lay behind those of the last.
pub const MAX_CLEANING_ROUNDS: usize = 32;

/// How many values `clean` keeps track of: on the stack, in variables, and in one container.
pub const MAX_KNOWN_VALUES: usize = 128;

/// The size in bytes of the largest number or string that `clean` computes with.
pub const MAX_KNOWN_SIZE: usize = 1024;

/// How many instructions a handler may take to catch a trap.
pub const MAX_HANDLER_LENGTH: usize = 64;

/// How many instructions of a function `diff` aligns at a time. A change that is longer may be shown as larger than it is.
pub const MAX_ALIGNED_LENGTH: usize = 4096;

/// How many matches in one constant `grep` lists again for each further use of it.
pub const MAX_REPEATED_MATCHES: usize = 16;
