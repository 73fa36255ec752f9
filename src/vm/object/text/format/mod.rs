//! The `%` operator, `format` and `str.format`.

mod digits;
mod field;
mod number;
mod percent;
mod spec;
mod template;

pub use number::{format_complex, format_float, format_integer};
pub use percent::interpolate;
pub use spec::format_value;
pub use template::define_methods;

use super::Character;
use crate::prelude::*;

/// Appends ASCII text.
#[inline]
fn append_ascii<U: Character>(out: &mut Vec<U>, text: &[u8]) {
    out.extend(text.iter().map(|&byte| U::from(byte)));
}

#[inline]
fn append_fill<U: Character>(out: &mut Vec<U>, fill: U, count: usize) -> Result<()> {
    if count > 0 {
        budget::reserve::<U>(count)?;
        out.resize(out.len() + count, fill);
    }
    Ok(())
}

/// Takes that byte off the front, if it is there.
#[inline]
fn skip<U: Character>(text: &mut &[U], byte: u8) -> bool {
    text.first().is_some_and(|first| first.is(byte)) && text.split_off_first().is_some()
}

/// Takes a run of decimal digits off the front. A number above `most` is a `ValueError` with that message.
#[inline]
fn take_number<U: Character>(text: &mut &[U], most: usize, too_large: &str) -> Result<Option<usize>> {
    let mut number = None;
    while let Some(digit @ b'0'..=b'9') = text.first().map(|unit| unit.saturated()) {
        let larger = number.unwrap_or(0_usize).saturating_mul(10).saturating_add((digit - b'0').into());
        if larger > most {
            return Err(VALUE_ERROR.error(too_large));
        }
        (number, *text) = (Some(larger), &text[1..]);
    }
    Ok(number)
}
