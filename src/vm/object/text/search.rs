//! Finds one string in another.

use memchr::memmem;

use super::Character;
use crate::prelude::*;

/// After this many places where only the first byte matched, it pays to set up a real search.
const FALSE_STARTS: usize = 8;

#[inline(always)]
pub fn position<U: Character>(text: &[U], wanted: U) -> Option<usize> {
    match U::as_bytes(text) {
        Some(bytes) if bytes.len() >= 16 => memchr::memchr(wanted.saturated(), bytes),
        _ => text.iter().position(|&unit| unit == wanted),
    }
}

/// Compares short strings without a call.
#[inline(always)]
pub fn same<U: Character>(left: &[U], right: &[U]) -> bool {
    left.len() == right.len()
        && if left.len() <= 8 { left.iter().zip(right).all(|(a, b)| a == b) } else { left == right }
}

#[inline]
pub fn find<U: Character>(text: &[U], part: &[U]) -> Result<Option<usize>> {
    let found = match *part {
        [] => Some(0),
        [unit] => position(text, unit),
        _ => find_long(text, part)?,
    };
    budget::charge_bytes(found.unwrap_or(text.len()))?;
    Ok(found)
}

fn find_long<U: Character>(text: &[U], part: &[U]) -> Result<Option<usize>> {
    let starts = &text[..(text.len() + 1).saturating_sub(part.len())];
    let (mut start, mut misses) = (0, 0);
    while let Some(skipped) = position(&starts[start..], part[0]) {
        start += skipped;
        if same(&text[start..][..part.len()], part) {
            return Ok(Some(start));
        }
        (start, misses) = (start + 1, misses + 1);
        if let (FALSE_STARTS, Some(text), Some(part)) = (misses, U::as_bytes(text), U::as_bytes(part)) {
            return Ok(memmem::find(&text[start..], part).map(|found| start + found));
        }
        budget::charge_bytes(part.len())?;
    }
    Ok(None)
}

pub fn find_last<U: Character>(text: &[U], part: &[U]) -> Result<Option<usize>> {
    let found = match (U::as_bytes(text), U::as_bytes(part)) {
        _ if part.is_empty() => Some(text.len()),
        (Some(text), Some(&[byte])) => memchr::memrchr(byte, text),
        (Some(text), Some(part)) => memmem::rfind(text, part),
        _ => find_last_wide(text, part)?,
    };
    budget::charge_bytes(text.len() - found.unwrap_or(0))?;
    Ok(found)
}

fn find_last_wide<U: Character>(text: &[U], part: &[U]) -> Result<Option<usize>> {
    for (start, window) in text.windows(part.len()).enumerate().rev().filter(|(_, window)| window[0] == part[0]) {
        if same(window, part) {
            return Ok(Some(start));
        }
        budget::charge_bytes(part.len())?;
    }
    Ok(None)
}

/// How often `part` occurs without overlap, up to `most`.
pub fn count<U: Character>(mut text: &[U], part: &[U], most: usize) -> Result<usize> {
    match *part {
        [] => return Ok(most.min(text.len() + 1)),
        [wanted] if most >= text.len() => {
            budget::charge_bytes(text.len())?;
            let in_chunk = |chunk: &[U]| chunk.iter().map(|&unit| u8::from(unit == wanted)).sum::<u8>();
            return Ok(text.chunks(128).map(|chunk| usize::from(in_chunk(chunk))).sum());
        }
        _ => {}
    }
    let mut count = 0;
    while count < most
        && let Some(found) = find(text, part)?
    {
        budget::charge(1)?;
        (text, count) = (&text[found + part.len()..], count + 1);
    }
    Ok(count)
}
