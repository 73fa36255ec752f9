//! The limits of the shared operations. `docs/limits.md` lists them for users.

/// The 64-bit words of the largest integers that are multiplied or divided between two looks at the budget.
pub const BIG_INTEGER_STEP: usize = 1 << 19;
