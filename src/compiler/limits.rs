//! The limits on Python source. `docs/limits.md` lists them for users.

pub use semantics::ast::MAX_TREE_DEPTH;

/// The largest Python source, in bytes, that is compiled.
pub const MAX_SOURCE_SIZE: usize = 64 << 20;

/// How deeply the expressions of Python source may nest. CPython's parser gives up sooner.
pub const MAX_SOURCE_NESTING: usize = 1500;

/// How many levels Python source may be indented, as in CPython.
pub const MAX_INDENTATION_LEVELS: usize = 99;

/// The longest class name in Python source. Mangling repeats it in each of the class's private names.
pub const MAX_CLASS_NAME_LENGTH: usize = 1024;

/// The highest `lineno` in a syntax tree that a program compiles. A line table takes two bytes for each 255 lines.
pub const MAX_TREE_LINE: i32 = 1 << 20;

/// How many bytes of constants are folded for a source of this size. Further operations are left for the run.
pub const fn max_folded_size(source_size: usize) -> usize {
    source_size.saturating_mul(8).saturating_add(2 << 20)
}
