//! Constants as source.

use std::fmt::Write;

use super::Writer;
use super::expression::Level;
use super::string::{self, Style};
use bytecode::literal::float_repr;
use bytecode::{Flags, Object};

type Quoter = fn(&mut String, &[u8], Style);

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
    /// No longer result of a repetition is folded.
    const MAX_LENGTH: usize = 20;
    if items.len() > MAX_LENGTH || !items.iter().skip(1).any(is_spelled_as_operation) {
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
            Object::Bytes(_) | Object::Unicode(_) => self.string(value, false),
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
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.put(",");
                self.line.space(false);
            }
            self.grouped(level(item), Level::Test, matches!(item, Object::Tuple(_)), |this| this.constant(item));
        }
    }

    pub(super) fn string(&mut self, value: &Object, is_docstring: bool) {
        let is_unicode_default = self.futures & Flags::FUTURE_UNICODE_LITERALS != 0;
        let (text, prefix, write): (&[u8], _, Quoter) = match value {
            Object::Bytes(bytes) => (bytes, if is_unicode_default { "b" } else { "" }, string::write_bytes),
            Object::Unicode(text) => (text.utf8(), if is_unicode_default { "" } else { "u" }, string::write_unicode),
            _ => return self.constant(value),
        };
        let literal = |this: &mut Self, text, style| {
            this.put(prefix);
            write(&mut this.line.text, text, style);
        };
        if is_docstring || !self.keeps_lines && string::is_long_text(text) {
            return literal(self, text, Style::Lines);
        }
        let Some(parts) = string::parts(text).filter(|_| !self.keeps_lines) else {
            return literal(self, text, Style::OneLine);
        };
        self.bracketed("", "", |this| {
            for (index, part) in parts.into_iter().enumerate() {
                if index > 0 {
                    this.line.space(false);
                }
                literal(this, part, Style::OneLine);
            }
        });
    }

    fn float(&mut self, value: f64) {
        if value.is_nan() {
            // The sign of a new NaN is the processor's choice.
            let is_as_made = (std::hint::black_box(f64::INFINITY) * 0.0).to_bits() == value.to_bits();
            self.put(if is_as_made { "1e999 * 0" } else { "-(1e999 * 0)" });
        } else if value.is_infinite() {
            self.put(if value < 0.0 { "-1e999" } else { "1e999" });
        } else {
            self.put(&float_repr(value));
        }
    }

    fn complex(&mut self, real: f64, imaginary: f64) {
        let part = |this: &mut Self, value: f64, suffix| {
            this.float(value);
            if this.line.text.ends_with(".0") && value.to_bits() != (-0.0_f64).to_bits() {
                this.line.text.truncate(this.line.text.len() - 2);
            }
            this.put(suffix);
        };
        if real.to_bits() == 0 {
            part(self, imaginary, "j");
        } else if real == 0.0 {
            self.put("-(");
            part(self, -imaginary, "j)");
        } else if imaginary.to_bits() == (-0.0_f64).to_bits() {
            self.put("-(");
            part(self, -real, " + 0j)");
        } else {
            part(self, real, if imaginary < 0.0 { " - " } else { " + " });
            part(self, imaginary.abs(), "j");
        }
    }
}
