//! A Python `int` as a number of items. Where `usize` has 32 bits, one that is too large for it stays too large.

/// No items for a negative number.
#[inline(always)]
pub fn count(number: i64) -> usize {
    usize::try_from(number.max(0)).unwrap_or(usize::MAX)
}

/// `None` for a negative number.
#[inline(always)]
pub fn checked_count(number: i64) -> Option<usize> {
    (number >= 0).then(|| count(number))
}
