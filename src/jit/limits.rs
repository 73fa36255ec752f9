//! The bounds that keep a program from making the compiler run away.

/// How many micro-operations are translated for one unit, and after how many no more calls are inlined.
pub const UNIT_STEPS: usize = 5000;
pub const INLINING_STEPS: usize = 700;
/// The same bound in instructions of the intermediate form.
pub const UNIT_INSTRUCTIONS: usize = 60_000;
/// How deep inlined calls nest, and how many micro-operations a callee may have run.
pub const INLINING_DEPTH: usize = 7;
pub const CALLEE_STEPS: usize = 130;
/// A call is inlined only if it is made this often for each pass through the unit's busiest label.
pub const RAREST_INLINED: f64 = 0.02;
/// Of how many code objects a loop inlines the generators, and from how many places in all.
pub const INLINED_GENERATORS: usize = 2;
pub const INLINED_SUSPENSIONS: usize = 4;

/// A longer callee is not even looked at.
pub const CALLEE_BYTES: usize = 2000;
/// The steps of a callee that has a loop or is recursive, and so gains less.
pub const SMALL_CALLEE_STEPS: usize = 45;
/// The registers of a unit's frames together.
pub const REGISTERS: usize = 600;
/// How often a unit is translated until the types at its loops' heads have settled.
pub const PASSES: usize = 16;

/// How often an entry point waits for its callees to be profiled.
pub const POSTPONEMENTS: u32 = 6;
/// How often an entry point is compiled.
pub const VERSIONS: u32 = 14;
/// An exit asks for a new version once it has been taken this often, and once more for each step of its unit. The
/// number doubles with every other version.
pub const HOT_EXIT: u32 = 24;
/// A guard that fails once in so many instructions, or less, costs less than doing without it.
pub const RARE_EXIT: u64 = 20_000;

/// The micro-operations that any run may have translated, and how many instructions it executes to earn one more.
pub const FREE_STEPS: u64 = 400_000;
pub const INSTRUCTIONS_PER_STEP: u64 = 1000;
/// Machine code may fill one part in so many of the memory limit.
pub const MEMORY_SHARE: usize = 8;

/// Code that has the cached CPU do more than one of so many steps gains little.
pub const STEPS_PER_CALL_OUT: u64 = 12;

/// So does a run that has spread its time over more code objects than this: it soon moves on to others.
pub const WIDE_SPREAD: usize = 30;

/// How many instructions of the intermediate form a code object may come to: so many at once, and so many more for each
/// slice of fuel that it has used.
pub const FREE_SIZE: usize = 8000;
pub const SIZE_PER_SLICE: usize = 200;
/// Code in a run with a wide spread gets nothing at once, and neither does code that mostly calls out.
pub const WIDE_SIZE_PER_SLICE: usize = 40;
pub const SMALL_SIZE_PER_SLICE: usize = 14;
/// Where both hold, the size for each slice starts at 0, and grows by one each time the run has executed so many
/// instructions. A short run of a large library then compiles next to nothing.
pub const INSTRUCTIONS_PER_SIZE: u64 = 5_000_000;

/// So many steps tell how much a unit will gain.
pub const TELLING_STEPS: usize = 60;
