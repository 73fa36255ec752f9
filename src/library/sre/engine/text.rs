//! What the engine needs from the text it searches, which is bytes or code points.

use super::class::{Class, Symbol};

pub trait Character: Copy + Eq + Into<u32> {
    /// The text itself if it is made of bytes, which have faster ways to search.
    fn as_bytes(text: &[Self]) -> Option<&[u8]>;
}

impl Character for u8 {
    fn as_bytes(text: &[u8]) -> Option<&[u8]> {
        Some(text)
    }
}

impl Character for u32 {
    fn as_bytes(_: &[u32]) -> Option<&[u8]> {
        None
    }
}

#[inline(always)]
pub(super) fn code_at<C: Character>(text: &[C], position: usize) -> Option<u32> {
    text.get(position).map(|&character| character.into())
}

#[inline(always)]
pub(super) fn symbol_at<C: Character>(text: &[C], position: usize) -> Symbol {
    code_at(text, position).map_or(Symbol::END, Symbol::of)
}

/// How many characters at the start of `text` belong to `class`.
#[inline(always)]
pub(super) fn run_length<C: Character>(text: &[C], class: &Class) -> usize {
    let outsider = match (C::as_bytes(text), class.outsiders) {
        (Some(bytes), Some(outsiders)) => outsiders.find(bytes),
        _ => text.iter().position(|&character| !class.contains(character.into())),
    };
    outsider.unwrap_or(text.len())
}
