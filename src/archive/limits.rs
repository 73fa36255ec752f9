//! The limits on containers. `docs/limits.md` lists them for users.

use bytecode::limits::MAX_INPUT_SIZE;

/// The longest name of a member, in bytes. Of a longer one only the end is kept.
pub const MAX_MEMBER_NAME_LENGTH: usize = 1024;

/// How deeply containers may lie inside each other.
pub const MAX_CONTAINER_DEPTH: usize = 4;

/// How many bytes a member of this packed size may inflate to. The same holds for all the containers inside a file of
/// this size, taken together.
pub const fn max_inflated_size(packed_size: usize) -> usize {
    let size = packed_size.saturating_mul(100).saturating_add(16 << 20);
    if size < MAX_INPUT_SIZE { size } else { MAX_INPUT_SIZE }
}
