//! The limits on a run. `docs/limits.md` lists them for users.

/// The bytes that a program may have in use unless `--max-memory` says otherwise.
pub const DEFAULT_MEMORY: usize = (1_usize << 30).saturating_mul(4);

/// How deeply a program's calls may nest until it calls `sys.setrecursionlimit`, as in CPython.
pub const DEFAULT_RECURSION: i64 = 1000;

/// How deeply they may nest whatever it sets.
pub const MAX_RECURSION: i64 = 1 << 20;

/// The native stack of a run, in bytes. Recursion through native code that would pass it is a `RuntimeError`.
pub const NATIVE_STACK: usize = 512 << 20;

/// The bytes for the variables and value stacks of all calls in progress. Past them a call is a `RuntimeError`.
pub const REGISTER_STACK: usize = 256 << 20;

/// How many threads a program may have besides the main one. Their stack sizes together may be twice the memory limit,
/// or [`NATIVE_STACK`] if that is more.
pub const MAX_THREADS: usize = 10_000;

/// The stack size of such a thread unless the program calls `thread.stack_size`, as on Linux.
pub const DEFAULT_THREAD_STACK: usize = 8 << 20;

/// The smallest that it gets, whatever the program asks for. The largest is [`NATIVE_STACK`].
pub const MIN_THREAD_STACK: usize = 2 << 20;

/// For how many threads the report of a deadlock shows the calls.
pub const MAX_LISTED_THREADS: usize = 10;

/// How many values one call may have on its stack, beyond one for each byte of its code.
pub const MAX_STACK_DEPTH: usize = 1 << 16;

/// How many files `--dump-code` writes in one run.
pub const MAX_DUMPED_FILES: usize = 10_000;

/// How many bytes `--dump-code` writes in one run.
pub const MAX_DUMPED_SIZE: usize = 1 << 30;

/// How many bytes of a value the trace and the debugger show.
pub const MAX_SHOWN_LENGTH: usize = 160;

/// How many bytes they show of a value that is asked for in full, and a watchpoint compares.
pub const MAX_WHOLE_LENGTH: usize = 16 << 20;

/// How many containers deep they look into a value.
pub const MAX_SHOWN_NESTING: usize = 200;

/// How many items a tuple or a list may hold in all for a breakpoint's condition to compare it.
pub const MAX_COMPARED_ITEMS: usize = 100_000;

/// How many values they show from the top of a stack.
pub const MAX_SHOWN_STACK: usize = 256;

/// How many variables of one scope the debugger shows.
pub const MAX_SHOWN_VARIABLES: usize = 1000;

/// How many different refusals a run lists. The rest are only counted.
pub const MAX_LISTED_REFUSALS: usize = 1000;

/// How many bytes of a path, a command line or an address a listed refusal keeps.
pub const MAX_REFUSAL_LENGTH: usize = 4096;
