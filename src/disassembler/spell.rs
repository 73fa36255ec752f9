//! Constants and names as text that the assembler reads back exactly.

use std::sync::Arc;

use dashu_int::ops::BitTest;

use super::put;
use bytecode::literal::{self, QUIET_NAN};
use bytecode::{Code, Object, Version, descend};

/// How many characters of a value are shown where it is not needed in full.
pub const BRIEF: usize = 120;
const HUGE_INTEGER: &str = "<integer";

/// Writes values. With a limit, the time that it takes does not depend on their size.
#[derive(Clone, Copy)]
pub struct Speller<'a> {
    pub version: Version,
    /// Whether letters beyond ASCII are escaped, as 2.x's `repr` has it.
    pub is_ascii: bool,
    /// About how many characters to write before cutting the value short with `...`.
    pub limit: usize,
    pub write_code: &'a dyn Fn(&mut String, &Arc<Code>),
}

impl Speller<'_> {
    pub fn value(self, out: &mut String, object: &Object) {
        self.nested(out, object, out.len().saturating_add(self.limit), 0);
    }

    /// Whether a value takes much more text than its brief form.
    pub fn is_long(self, object: &Object) -> bool {
        match object {
            Object::None | Object::Bool(_) | Object::Int(_) => return false,
            Object::Bytes(bytes) if bytes.len() < BRIEF / 4 => return false,
            Object::Unicode(text) if text.utf8().len() < BRIEF / 4 => return false,
            _ => {}
        }
        let mut text = String::new();
        Self { limit: 2 * BRIEF, ..self }.value(&mut text, object);
        text.len() > 2 * BRIEF || text.contains(HUGE_INTEGER)
    }

    fn nested(self, out: &mut String, object: &Object, end: usize, depth: usize) {
        let is_python3 = self.version.is_python3();
        let (opening, closing) = match object {
            Object::None => return out.push_str("None"),
            Object::Ellipsis => return out.push_str("Ellipsis"),
            Object::StopIteration => return out.push_str("StopIteration"),
            Object::Bool(value) => return out.push_str(if *value { "True" } else { "False" }),
            Object::Int(value) => return number(out, *value),
            Object::Long(value) if value.bit_len() / 4 > self.limit => {
                return put!(*out, "{HUGE_INTEGER} of {} bits>", value.bit_len());
            }
            Object::Long(value) => return put!(*out, "{value}{}", if is_python3 { "" } else { "L" }),
            Object::Float(value) => return float(out, *value),
            Object::Complex(real, imaginary) => return complex(out, *real, *imaginary),
            Object::Bytes(bytes) => return self.string(out, if is_python3 { "b" } else { "" }, bytes, false),
            Object::Unicode(text) => return self.string(out, if is_python3 { "" } else { "u" }, text.utf8(), true),
            Object::Code(code) => return (self.write_code)(out, code),
            Object::Tuple(items) => ("(", if items.len() == 1 { ",)" } else { ")" }),
            Object::List(_) => ("[", "]"),
            Object::FrozenSet(items) if is_python3 && items.is_empty() => ("frozenset(", ")"),
            Object::FrozenSet(_) if is_python3 => ("frozenset({", "})"),
            Object::Set(_) => ("set([", "])"),
            Object::FrozenSet(_) => ("frozenset([", "])"),
            Object::Slice(_) => ("slice(", ")"),
            Object::Dict(_) => ("{", "}"),
        };
        out.push_str(opening);
        for (index, child) in object.children().enumerate() {
            if index > 0 {
                let follows_key = matches!(object, Object::Dict(_)) && index % 2 == 1;
                out.push_str(if follows_key { ": " } else { ", " });
            }
            if out.len() > end {
                out.push_str("...");
                break;
            }
            descend(depth, || self.nested(out, child, end, depth + 1));
        }
        out.push_str(closing);
    }

    /// A name in quotes, as the version's own `str`.
    pub fn quoted(self, out: &mut String, name: &[u8]) {
        self.string(out, "", name, self.version.is_python3());
    }

    /// A name, in quotes only if it needs them.
    pub fn name(self, out: &mut String, name: &[u8]) {
        match bare(name) {
            Some(bare) if bare.len() <= self.limit => out.push_str(bare),
            _ => self.quoted(out, name),
        }
    }

    fn string(self, out: &mut String, prefix: &str, bytes: &[u8], is_text: bool) {
        let shown = &bytes[..bytes.len().min(self.limit)];
        // A 2.x `str` in UTF-8 reads back from its own letters, but not from an escaped code point.
        let is_plain_utf8 = || {
            let is_kept = |character: char| character.is_ascii() || character.is_alphanumeric();
            prefix.is_empty() && str::from_utf8(shown).is_ok_and(|text| text.chars().all(is_kept))
        };
        out.push_str(prefix);
        match (is_text, self.is_ascii) {
            _ if shown.is_ascii() => literal::write_bytes(out, shown),
            (true, true) => literal::write_code_points(out, literal::code_points(shown)),
            (_, false) if is_text || is_plain_utf8() => literal::write_readable(out, literal::code_points(shown)),
            _ => literal::write_bytes(out, shown),
        }
        if shown.len() < bytes.len() {
            out.push_str("...");
        }
    }
}

/// The name as text, if it can stand without quotes.
pub fn bare(name: &[u8]) -> Option<&str> {
    const LONGEST: usize = 256;
    if name.len() > LONGEST || name.first()?.is_ascii_digit() {
        return None;
    }
    let text = str::from_utf8(name).ok()?;
    let is_part = |character: char| character.is_alphanumeric() || matches!(character, '_' | '.' | '<' | '>');
    let has_only_parts = name.iter().all(|&byte| literal::is_word_byte(byte)) || text.chars().all(is_part);
    has_only_parts.then_some(text)
}

#[inline(always)]
pub fn number<Integer: itoa::Integer + TryInto<u8> + Copy>(out: &mut String, value: Integer) {
    // The mask tells the compiler that the character takes one byte.
    let digit = |digit: u8| char::from((b'0' + digit) & 0x7f);
    match value.try_into() {
        // Most are small, and a call to copy them would take longer.
        Ok(small @ ..10) => out.push(digit(small)),
        Ok(small @ ..100) => {
            out.push(digit(small / 10));
            out.push(digit(small % 10));
        }
        _ => out.push_str(itoa::Buffer::new().format(value)),
    }
}

/// Bytes as `64 01 00`.
pub fn hex(bytes: &[u8]) -> String {
    let mut out = String::new();
    push_hex(&mut out, bytes, " ");
    out
}

/// Appends some bytes as `.byte 0x64, 0x01`.
pub fn push_byte_directive(out: &mut String, bytes: &[u8]) {
    out.push_str(".byte 0x");
    push_hex(out, bytes, ", 0x");
}

#[inline]
pub fn push_hex(out: &mut String, bytes: &[u8], separator: &str) {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble & 0xf)] & 0x7f);
    for (index, &byte) in bytes.iter().enumerate() {
        if index > 0 {
            out.push_str(separator);
        }
        out.push(digit(byte >> 4));
        out.push(digit(byte));
    }
}

fn float(out: &mut String, value: f64) {
    match value.to_bits() {
        _ if !value.is_nan() => out.push_str(&literal::float_repr(value)),
        bits if bits == QUIET_NAN.to_bits() => out.push_str("nan"),
        bits if bits == (-QUIET_NAN).to_bits() => out.push_str("-nan"),
        bits => put!(*out, "nan({bits:#x})"),
    }
}

fn complex(out: &mut String, real: f64, imaginary: f64) {
    if !real.is_nan() && !imaginary.is_nan() {
        return out.push_str(&literal::complex_repr(real, imaginary));
    }
    out.push_str("complex(");
    float(out, real);
    out.push_str(", ");
    float(out, imaginary);
    out.push(')');
}
