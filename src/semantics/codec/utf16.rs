//! Surrogate pairs, which in Python 2.7 may also occur alone.

#[inline]
pub fn is_high_surrogate(unit: u32) -> bool {
    (0xd800..0xdc00).contains(&unit)
}

#[inline]
pub fn join_surrogates(high: u32, low: u32) -> Option<u32> {
    (is_high_surrogate(high) && (0xdc00..0xe000).contains(&low))
        .then(|| 0x1_0000 + ((high & 0x3ff) << 10 | low & 0x3ff))
}

/// Visits the one or two UTF-16 units of a code point.
#[inline]
pub fn for_each_unit(point: u32, mut visit: impl FnMut(u32)) {
    match point.checked_sub(0x1_0000) {
        Some(offset) => [0xd800 | offset >> 10, 0xdc00 | offset & 0x3ff].into_iter().for_each(visit),
        None => visit(point),
    }
}
