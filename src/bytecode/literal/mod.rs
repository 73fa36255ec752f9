//! Python literals to and from text: string escapes, and the spelling of numbers.
//!
//! A `unicode` value is a run of `u32` code points, because Python lets it hold lone surrogates.

mod float;
mod float_style;
mod quote;
mod unescape;
mod utf8;

pub use float::{
    QUIET_NAN, complex_repr, complex_str, complex_with_precision, float_repr, float_str, float_with_precision,
};
pub use float_style::{Digits, FloatStyle};
pub use quote::{
    printable, push_ascii_json, push_hex_escape, str_repr, unicode_repr, write_bytes, write_code_points, write_readable,
};
pub use unescape::{
    EscapeError, unescape_raw_unicode, unescape_raw_unicode_into, unescape_str, unescape_str_into, unescape_unicode,
    unescape_unicode_into,
};
pub use utf8::{as_plain_text, code_points, is_utf8, push_utf8};

/// Whether a byte is an ASCII letter, a digit or `_`. Every name passes through here, and a table needs no branches.
#[inline]
pub fn is_word_byte(byte: u8) -> bool {
    static IS_WORD_BYTE: [bool; 256] = {
        let (mut table, mut byte) = ([false; _], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    IS_WORD_BYTE[usize::from(byte)]
}
