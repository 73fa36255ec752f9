//! `list`, `tuple`, `slice` and `xrange`.

mod list;
mod list_methods;
mod range;
mod slice;
mod tuple;
mod tuple_methods;

pub use list::{LIST, List, ListIterator};
pub use range::RangeIterator;
pub use slice::{SLICE, Slice};
pub use tuple::{TUPLE, Tuple};

/// The position that an index stands for, counting from the end if it is negative.
#[inline(always)]
pub fn position(index: i64, len: usize) -> Option<usize> {
    let position = if index < 0 { index.wrapping_add(len as i64) } else { index } as usize;
    (position < len).then_some(position)
}

/// The positions from `start` to `stop`, each counted from the end if negative and then kept inside the sequence.
#[inline]
pub fn span(start: i64, stop: i64, len: usize) -> std::ops::Range<usize> {
    let clamp = |index: i64| if index < 0 { (index + len as i64).max(0) } else { index.min(len as i64) } as usize;
    clamp(start)..clamp(stop).max(clamp(start))
}
