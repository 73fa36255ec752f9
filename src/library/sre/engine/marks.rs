//! When a group can keep its span from a path that failed.
//!
//! CPython 2.7 calls the two ends of a group marks, and counts those up to the highest one set as valid. When it
//! backtracks it mostly restores only that count, and after a look ahead or behind nothing at all. Most patterns cannot
//! tell, and run with all groups restored. The others are decoded to instructions that keep the books as CPython does.

/// What the decoder has met in a pattern.
#[derive(Default)]
pub(super) struct Hazards {
    pub group_in_look: bool,
    pub group_in_loop: bool,
    /// A lazy repetition of more than one character.
    pub lazy_loop: bool,
    /// A back-reference or a test of a group.
    pub reads_group: bool,
}

impl Hazards {
    pub fn can_leave_stale_marks(&self) -> bool {
        self.group_in_look || self.group_in_loop && (self.lazy_loop || self.reads_group)
    }
}
