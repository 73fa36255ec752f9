//! Constants as source.

use std::fmt::Write;

use super::Writer;
use super::expression::Level;
use super::string::{self, Style};
use bytecode::literal::float_repr;
use bytecode::{Flags, Object};
use compiler::MAX_FOLDED_LENGTH;

/// Whether the constant has no literal, so that only folding makes it.
pub fn is_spelled_as_operation(value: &Object) -> bool {
    match *value {
        Object::Tuple(_) => true,
        Object::Float(value) => value.is_nan(),
        Object::Complex(real, _) => real.to_bits() != 0,
        _ => false,
    }
}

/// A tuple is not folded if it has an operation after its first item. A constant like that came of a repetition.
fn repeated_part(items: &[Object]) -> Option<&[Object]> {
    if items.len() > MAX_FOLDED_LENGTH || !items.iter().skip(1).any(is_spelled_as_operation) {
        return None;
    }
    (1..=items.len() / 2)
        .map(|length| &items[..length])
        .find(|part| items.chunks(part.len()).all(|chunk| chunk == *part))
}

/// How tightly the constant's spelling binds.
pub fn level(value: &Object) -> Level {
    let is_negative = match value {
        Object::Tuple(items) if repeated_part(items).is_some() => return Level::Product,
        Object::Tuple(items) if items.len() > 1 => return Level::Tuple,
        Object::Bool(_) => return Level::Not,
        Object::Float(_) | Object::Complex(..) if is_spelled_as_operation(value) => return Level::Sum,
        Object::Int(value) => *value < 0,
        Object::Long(value) => **value < 0.into(),
        Object::Float(value) | Object::Complex(_, value) => value.is_sign_negative(),
        _ => false,
    };
    if is_negative { Level::Unary } else { Level::Atom }
}

/// Whether a large number looks like a mask or a boundary, such as 0xffff and 0xd800.
fn is_round_in_hex(value: i64) -> bool {
    value >= 0x7fff && matches!(value & 0xff, 0 | 0xff) && value % 100 != 0 && value % 100 != 99
}

/// The bytes of a `str`, or a `unicode` as UTF-8.
fn string_bytes(value: &Object) -> &[u8] {
    match value {
        Object::Bytes(bytes) => bytes,
        Object::Unicode(text) => text.utf8(),
        _ => &[],
    }
}

fn is_negative_zero(value: f64) -> bool {
    value == 0.0 && value.is_sign_negative()
}

impl Writer<'_> {
    /// Writes a constant without the brackets that its [`level`] may call for.
    pub(super) fn constant(&mut self, value: &Object) {
        match value {
            Object::None => self.put("None"),
            &Object::Int(value) if is_round_in_hex(value) => _ = write!(self.line.text, "{value:#x}"),
            Object::Int(value) => _ = write!(self.line.text, "{value}"),
            Object::Long(value) => _ = write!(self.line.text, "{value}L"),
            &Object::Float(value) => self.float(value),
            &Object::Complex(real, imaginary) => self.complex(real, imaginary),
            Object::Bytes(_) | Object::Unicode(_) => self.string(value),
            // `True` is a variable, and only PyPy folds `not`.
            Object::Bool(value) => self.put(if *value { "not 0" } else { "not 1" }),
            Object::Tuple(items) if let Some(part) = repeated_part(items) => {
                let factor = Object::Tuple(part.into());
                self.grouped(level(&factor), Level::Atom, false, |this| this.constant(&factor));
                _ = write!(self.line.text, " * {}", items.len() / part.len());
            }
            Object::Tuple(items) if items.len() > 1 => self.constants(items),
            Object::Tuple(items) => self.bracketed("(", ")", |this| {
                this.constants(items);
                this.put(if items.is_empty() { "" } else { "," });
            }),
            Object::FrozenSet(items) if !items.is_empty() => self.bracketed("{", "}", |this| this.constants(items)),
            Object::Ellipsis if self.is_index => self.put("..."),
            _ => {
                self.put(if matches!(value, Object::Code(_)) { "<code>" } else { "<constant>" });
                self.fault("it has a constant that no source can spell");
            }
        }
    }

    fn constants(&mut self, items: &[Object]) {
        self.separated_by(",", items, |this, item| {
            this.grouped(level(item), Level::Test, matches!(item, Object::Tuple(_)), |this| this.constant(item));
        });
    }

    /// A string in the style that reads best.
    fn string(&mut self, value: &Object) {
        let text = string_bytes(value);
        if self.keeps_lines {
            self.string_literal(value, text, Style::OneLine);
        } else if string::is_long_text(text) {
            self.string_literal(value, text, Style::Lines);
        } else if let Some(parts) = string::parts(text) {
            self.bracketed("", "", |this| {
                this.separated_by("", &parts, |this, part| this.string_literal(value, part, Style::OneLine))
            });
        } else {
            self.string_literal(value, text, Style::OneLine);
        }
    }

    pub(super) fn docstring(&mut self, value: &Object) {
        self.string_literal(value, string_bytes(value), Style::Lines);
    }

    /// One literal for `text`, which is all or part of the string `value`.
    fn string_literal(&mut self, value: &Object, text: &[u8], style: Style) {
        let is_unicode_default = self.futures & Flags::FUTURE_UNICODE_LITERALS != 0;
        if let Object::Unicode(_) = value {
            self.put(if is_unicode_default { "" } else { "u" });
            string::write_unicode(&mut self.line.text, text, style);
        } else {
            self.put(if is_unicode_default { "b" } else { "" });
            string::write_bytes(&mut self.line.text, text, style);
        }
    }

    fn float(&mut self, value: f64) {
        if value.is_nan() {
            self.nan(value, "1e999 * 0");
        } else if value.is_infinite() {
            self.put(if value < 0.0 { "-1e999" } else { "1e999" });
        } else {
            self.put(&float_repr(value));
        }
    }

    /// Writes a product that folds to a NaN, with the sign of `value`. That of a new NaN is the processor's choice.
    fn nan(&mut self, value: f64, product: &str) {
        let made = std::hint::black_box(f64::INFINITY) * 0.0;
        if made.is_sign_negative() == value.is_sign_negative() {
            self.put(product);
        } else {
            self.line.text.extend(["-(", product, ")"]);
        }
    }

    /// A literal has no real part, and a sum loses the sign of a zero.
    fn complex(&mut self, real: f64, imaginary: f64) {
        if imaginary.is_nan() {
            self.nan(imaginary, "1e999j * 0");
        } else if real.to_bits() == 0 {
            self.complex_part(imaginary, "j");
        } else if real == 0.0 && imaginary == 0.0 {
            // The negation of a zero is not folded.
            self.put(if is_negative_zero(imaginary) { "-0j / -1" } else { "-0.0 - 0j" });
        } else if real == 0.0 {
            self.put("-(");
            self.complex_part(-imaginary, "j)");
        } else if is_negative_zero(imaginary) {
            self.put("-(");
            self.complex_part(-real, " + 0j)");
        } else {
            self.complex_part(real, if imaginary < 0.0 { " - " } else { " + " });
            self.complex_part(imaginary.abs(), "j");
        }
    }

    fn complex_part(&mut self, value: f64, suffix: &str) {
        self.float(value);
        if self.line.text.ends_with(".0") && !is_negative_zero(value) {
            self.line.text.truncate(self.line.text.len() - ".0".len());
        }
        self.put(suffix);
    }
}
