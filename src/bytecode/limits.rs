//! The limits on files and bytecode. `docs/limits.md` lists them for users.

/// The largest file, in bytes, that a command reads.
pub const MAX_INPUT_SIZE: usize = 512 << 20;

/// How deeply marshalled objects may nest. CPython stops at the same depth.
pub const MAX_MARSHAL_DEPTH: usize = 2000;

/// The longest header, in bytes, behind which a code object is looked for.
pub const MAX_HEADER_SIZE: usize = 24;

/// How many `EXTENDED_ARG` prefixes one instruction may have. Compilers write at most one.
pub const MAX_EXTENDED_ARGS: usize = 255;

/// How many blocks (loops, `try`, `with`) one frame may have open. CPython aborts past the same number.
pub const MAX_BLOCK_DEPTH: usize = 20;

/// In how many different states of the stack the verifier follows one instruction before it stops counting values.
pub const MAX_STATES_PER_OFFSET: usize = 32;

/// How many bytes the back-references in an input of this size may stand for.
pub const fn max_expansion(input_size: usize) -> usize {
    input_size.saturating_mul(32).saturating_add(8 << 20)
}
