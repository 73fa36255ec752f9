//! `list`, `tuple`, `slice`, `xrange` and the general iterators.

mod items;
mod iterators;
mod list;
mod list_methods;
mod position_iterator;
mod range;
mod shared;
pub mod shortcuts;
mod slice;
pub mod sort;
mod tuple;
mod tuple_methods;

pub use iterators::{CallIterator, ENUMERATE, Enumerate, REVERSED, Reversed, count_up};
pub use list::{LIST, List, ListLayout};
pub use list_methods::{insert, set_slice};
pub use position_iterator::{PositionIterator, PositionIteratorLayout};
pub use range::{Range, RangeIterator, RangeIteratorLayout, XRANGE};
pub use shared::{Sequence, join_reprs, push_repr};
pub use slice::{SLICE, Slice};
pub use tuple::{TUPLE, Tuple};

use crate::prelude::*;

/// The number in a subscript of a sequence that takes no slices.
#[inline]
pub fn plain_index(key: &Value) -> Result<i64> {
    if let Some(index) = key.plain_i64() {
        return Ok(index);
    } else if !key.is_index() {
        return Err(type_error!("sequence index must be integer, not '{}'", key.type_name()));
    }
    key.to_index_or(&INDEX_ERROR)
}

/// The position that an index stands for, counting from the end if it is negative.
#[inline(always)]
pub fn position(index: i64, len: usize) -> Option<usize> {
    let position = if index < 0 { index.wrapping_add(len as i64) } else { index } as u64;
    (position < len as u64).then_some(position as usize)
}

/// The positions from `start` to `stop`, each counted from the end if negative and then kept inside the sequence.
#[inline]
pub fn span(start: i64, stop: i64, len: usize) -> std::ops::Range<usize> {
    let clamp = |index: i64| if index < 0 { (index + len as i64).max(0) } else { index.min(len as i64) } as usize;
    clamp(start)..clamp(stop).max(clamp(start))
}

/// The positions that `__getslice__` and its siblings mean. Negative indexes have been counted from the end already.
#[inline]
pub fn simple_span(start: i64, stop: i64, len: usize) -> std::ops::Range<usize> {
    span(start.max(0), stop.max(0), len)
}
