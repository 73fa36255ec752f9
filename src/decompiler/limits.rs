//! The limits on decompiling. `docs/limits.md` lists them for users.

pub use compiler::limits::{MAX_INDENTATION_LEVELS, MAX_SOURCE_SIZE};

/// How deeply code objects may lie inside each other.
pub const MAX_CODE_NESTING: usize = 100;

/// How many times the source of one module is written and compiled.
pub const MAX_ROUNDS: usize = 64;

/// How many instructions may lie between the two ends of an older compiler's idiom, such as an item of a dict.
pub const MAX_PATTERN_LENGTH: usize = 2000;

/// How many steps one reading of a code object may take. Ordinary code takes about two for each instruction.
pub const fn max_reading_steps(instructions: usize) -> usize {
    instructions.saturating_mul(32).saturating_add(50_000)
}

/// How many bytes of source are written for an input of this size. One constant can be loaded in many places.
pub const fn max_source_size(input_size: usize) -> usize {
    let size = input_size.saturating_mul(256).saturating_add(1 << 20);
    if size < MAX_SOURCE_SIZE { size } else { MAX_SOURCE_SIZE }
}
