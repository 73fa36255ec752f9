//! The limits of the playground. `docs/playground.md` lists them for users.

/// How many instructions a run may execute.
pub const MAX_STEPS: u64 = 5_000_000;

/// How many of them one move executes before the page may pause it.
pub const STRIDE: u64 = 500_000;

/// The bytes that a run may have in use.
pub const MAX_MEMORY: usize = 256 << 20;

/// The bytes that a run may write.
pub const MAX_OUTPUT: u64 = 1 << 20;

/// How much of the end of the output is shown.
pub const MAX_SHOWN_OUTPUT: usize = 32 << 10;

/// How many blocks a flow graph may have to be drawn.
pub const MAX_DRAWN_BLOCKS: usize = 200;
