//! The limits on files and bytecode. `docs/limits.md` lists them for users.

/// The largest file, in bytes, that a command reads.
pub const MAX_INPUT_SIZE: usize = 512 << 20;

/// How deeply marshalled objects may nest. CPython stops at the same depth.
pub const MAX_MARSHAL_DEPTH: usize = 2000;

/// The longest header, in bytes, behind which a code object is looked for.
pub const MAX_HEADER_SIZE: usize = 24;

/// How many `EXTENDED_ARG` prefixes one instruction may have. Compilers write at most three.
pub const MAX_EXTENDED_ARGS: usize = 255;

/// How many blocks (loops, `try`, `with`) one frame may have open. CPython aborts past the same number.
pub const MAX_BLOCK_DEPTH: usize = 20;

/// In how many different states of the stack the verifier follows one instruction before it stops counting values.
pub const MAX_STATES_PER_OFFSET: usize = 32;

/// How many visits the verifier makes to code of this size before it follows each instruction in only one more state.
pub const fn max_visits(code_size: usize) -> usize {
    code_size / 2 + (1 << 17)
}

/// How many faults, and how many notes, the verifier lists for code of this size.
pub const fn max_findings(code_size: usize) -> usize {
    code_size / 8 + 32
}

/// How many bytes the back-references in an input of this size may stand for.
pub const fn max_expansion(input_size: usize) -> usize {
    input_size.saturating_mul(32).saturating_add(8 << 20)
}
