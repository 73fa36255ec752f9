//! The limits of the native modules. `docs/limits.md` lists them for users.

/// How many code words a compiled regular expression may have.
pub const MAX_REGEX_WORDS: usize = 1 << 24;

/// How many groups `_sre` takes. Python 2.7's `re` stops at 99.
pub const MAX_REGEX_GROUPS: usize = 1 << 12;

/// How deeply the parts of a regular expression may nest.
pub const MAX_REGEX_NESTING: usize = 1000;
