//! Every limit on size and nesting. `docs/limits.md` lists them for users.

/// The largest file, in bytes, that a command reads.
pub const MAX_INPUT_SIZE: usize = 512 << 20;

/// How deeply marshalled objects may nest. CPython stops at the same depth.
pub const MAX_MARSHAL_DEPTH: usize = 2000;

/// How deeply code objects may nest in a text. Each takes two levels of marshal data.
pub const MAX_CODE_DEPTH: usize = MAX_MARSHAL_DEPTH / 2;

/// The longest header, in bytes, behind which a code object is looked for.
pub const MAX_HEADER_SIZE: usize = 24;

/// How many `EXTENDED_ARG` prefixes one instruction may have. Compilers write at most one.
pub const MAX_EXTENDED_ARGS: usize = 255;

/// How many blocks (loops, `try`, `with`) one frame may have open. CPython aborts past the same number.
pub const MAX_BLOCK_DEPTH: usize = 20;

/// In how many different states of the stack the verifier follows one instruction before it stops counting values.
pub const MAX_STATES_PER_OFFSET: usize = 32;

/// How many errors and warnings the assembler reports for one text.
pub const MAX_DIAGNOSTICS: usize = 30;

/// How many entries the assembler makes up for a text of this size, for gaps in tables and long steps between lines.
pub const fn max_filler(text_size: usize) -> usize {
    text_size.saturating_mul(4).saturating_add(1 << 20)
}

/// How many bytes the back-references in an input of this size may stand for.
pub const fn max_expansion(input_size: usize) -> usize {
    input_size.saturating_mul(32).saturating_add(8 << 20)
}

/// The largest Python source, in bytes, that is compiled.
pub const MAX_SOURCE_SIZE: usize = 64 << 20;

/// How deeply the expressions of Python source may nest. CPython's parser gives up sooner.
pub const MAX_SOURCE_NESTING: usize = 1500;

/// How many levels Python source may be indented, as in CPython.
pub const MAX_INDENTATION_LEVELS: usize = 99;

/// The longest class name in Python source. Mangling repeats it in each of the class's private names.
pub const MAX_CLASS_NAME_LENGTH: usize = 1024;

/// How deeply the nodes of a syntax tree may nest when it is compiled.
pub const MAX_TREE_DEPTH: usize = 10_000;

/// The last line that a node may be on then. The line table of each function takes two bytes for 255 lines.
pub const MAX_TREE_LINE: i32 = 1 << 20;

/// How many bytes of constants are folded for a source of this size. Further operations are left for the run.
pub const fn max_folded_size(source_size: usize) -> usize {
    source_size.saturating_mul(8).saturating_add(2 << 20)
}

/// The bytes that a program may have in use unless `--max-memory` says otherwise.
pub const DEFAULT_MEMORY: usize = 4 << 30;

/// How deeply a program's calls may nest until it calls `sys.setrecursionlimit`, as in CPython.
pub const DEFAULT_RECURSION: i64 = 1000;

/// How deeply they may nest whatever it sets.
pub const MAX_RECURSION: i64 = 1 << 20;

/// The native stack of a run, in bytes. Recursion through native code that would pass it is a `RuntimeError`.
pub const NATIVE_STACK: usize = 256 << 20;

/// The bytes for the variables and value stacks of all calls in progress. Past them a call is a `RuntimeError`.
pub const REGISTER_STACK: usize = 256 << 20;

/// How many values one call may have on its stack, beyond one for each byte of its code.
pub const MAX_STACK_DEPTH: usize = 1 << 16;

/// How often a thread other than the main one may sleep. No other thread runs meanwhile.
pub const MAX_THREAD_SLEEPS: usize = 1000;

/// How many code words a compiled regular expression may have.
pub const MAX_REGEX_WORDS: usize = 1 << 24;

/// How many groups `_sre` takes. Python 2.7's `re` stops at 99.
pub const MAX_REGEX_GROUPS: usize = 1 << 12;

/// How deeply the parts of a regular expression may nest.
pub const MAX_REGEX_NESTING: usize = 1000;

/// The 64-bit words of the largest integers that are multiplied or divided between two looks at the budget.
pub const BIG_INTEGER_STEP: usize = 1 << 19;

/// How many files a program may have open at one time.
pub const MAX_OPEN_FILES: usize = 1024;

/// How many files `--dump-code` writes in one run.
pub const MAX_DUMPED_FILES: usize = 10_000;

/// How many bytes `--dump-code` writes in one run.
pub const MAX_DUMPED_SIZE: usize = 1 << 30;

/// The bytes of input after which a `zlib` stream object can no longer be copied.
pub const MAX_COPYABLE_ZLIB_INPUT: usize = 16 << 20;

/// How many bytes of a value the trace and the debugger show.
pub const MAX_SHOWN_LENGTH: usize = 160;

/// How many values they show from the top of a stack.
pub const MAX_SHOWN_STACK: usize = 256;

/// How many variables of one scope the debugger shows.
pub const MAX_SHOWN_VARIABLES: usize = 1000;

/// How many calls, from the innermost, the debugger shows.
pub const MAX_SHOWN_CALLS: usize = 64;

/// How many states the debugger keeps, to step back to them without a replay.
pub const MAX_KEPT_STATES: usize = 500;

/// How many bytes of a program's input and output the debugger records. Past them it ends the run.
pub const MAX_RECORDING_SIZE: usize = 1 << 30;
