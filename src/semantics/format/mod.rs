//! The `%` operator on strings, apart from what depends on the values' types, and the pieces that `format` shares.

mod conversion;
pub mod digits;

pub use self::conversion::Conversion;
use crate::{Budget, Failure, count};

/// A byte of a `str`, or a code point of a `unicode`.
pub trait Unit: Copy + From<u8> + Into<u32> {
    /// For matching against syntax: a code point above 255 gives 255.
    #[inline(always)]
    fn as_syntax(self) -> u8 {
        self.into().min(255) as u8
    }
}

impl<U: Copy + From<u8> + Into<u32>> Unit for U {}

/// Appends ASCII text.
#[inline]
pub fn append_ascii<U: Unit, B: Budget>(budget: &B, out: &mut Vec<U>, text: &[u8]) -> Result<(), B::Error> {
    /// Shorter text is left for the next check of the budget to notice.
    const LONG: usize = 256;
    if text.len() > LONG {
        budget.reserve::<U>(text.len())?;
    }
    out.extend(text.iter().map(|&byte| U::from(byte)));
    Ok(())
}

#[inline]
pub fn append_fill<U: Unit, B: Budget>(budget: &B, out: &mut Vec<U>, fill: U, count: usize) -> Result<(), B::Error> {
    if count > 0 {
        budget.reserve::<U>(count)?;
        out.resize(out.len() + count, fill);
    }
    Ok(())
}

/// Takes that byte off the front, if it is there.
#[inline]
pub fn skip<U: Unit>(text: &mut &[U], byte: u8) -> bool {
    let is_there = text.first().is_some_and(|first| first.as_syntax() == byte);
    if is_there {
        *text = &text[1..];
    }
    is_there
}

/// Takes a run of decimal digits off the front. A number above `most` is a `ValueError` with that message.
#[inline]
pub fn take_number<U: Unit>(text: &mut &[U], most: i64, too_large: &'static str) -> Result<Option<usize>, Failure> {
    let mut number = None;
    while let Some(digit @ b'0'..=b'9') = text.first().map(|unit| unit.as_syntax()) {
        let larger = number.unwrap_or(0_i64).checked_mul(10).and_then(|tens| tens.checked_add((digit - b'0').into()));
        let larger = larger.filter(|&larger| larger <= most).ok_or(Failure::Value(too_large))?;
        (number, *text) = (Some(larger), &text[1..]);
    }
    Ok(number.map(count))
}
