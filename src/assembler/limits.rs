//! The limits on assembly text. `docs/limits.md` lists them for users.

use bytecode::limits::MAX_MARSHAL_DEPTH;

/// How deeply code objects may nest in a text. Each takes two levels of marshal data.
pub const MAX_CODE_DEPTH: usize = MAX_MARSHAL_DEPTH / 2;

/// How many errors and warnings the assembler reports for one text.
pub const MAX_DIAGNOSTICS: usize = 30;

/// How many entries the assembler makes up for a text of this size, for gaps in tables and long steps between lines.
pub const fn max_filler(text_size: usize) -> usize {
    text_size.saturating_mul(4).saturating_add(1 << 20)
}
