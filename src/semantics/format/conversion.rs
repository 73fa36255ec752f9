//! One `%` directive: reading it, and laying out a value by it.

use bytecode::literal::{Digits, FloatStyle};

use super::digits::{self, Integer};
use super::{Unit, append_ascii, append_fill, skip, take_number};
use crate::{Budget, Failure, count};

/// CPython has a buffer of fixed size for the digits of an `int`.
const MAX_INT_PRECISION: usize = 116;

#[derive(Default)]
pub struct Conversion {
    is_left: bool,
    is_zero_filled: bool,
    is_alternate: bool,
    /// What stands before a number that is not negative.
    positive_sign: Option<u8>,
    width: usize,
    precision: Option<usize>,
    /// The letter at its end.
    pub kind: u32,
}

impl Conversion {
    /// Takes what follows the `%` and any `(key)`. `next_star` gives the value for a `*`.
    #[inline]
    pub fn parse<U: Unit, E: From<Failure>>(
        rest: &mut &[U],
        mut next_star: impl FnMut() -> Result<i64, E>,
    ) -> Result<Self, E> {
        let mut conversion = Self::default();
        while let Some(flag) = rest.first() {
            match flag.as_syntax() {
                b'-' => conversion.is_left = true,
                b'0' => conversion.is_zero_filled = true,
                b'#' => conversion.is_alternate = true,
                b'+' => conversion.positive_sign = Some(b'+'),
                b' ' => conversion.positive_sign = conversion.positive_sign.or(Some(b' ')),
                _ => break,
            }
            *rest = &rest[1..];
        }
        if skip(rest, b'*') {
            let width = next_star()?;
            (conversion.is_left, conversion.width) = (conversion.is_left || width < 0, count(width.saturating_abs()));
        } else {
            conversion.width = take_number(rest, i64::MAX, "width too big")?.unwrap_or(0);
        }
        if skip(rest, b'.') {
            conversion.precision = Some(if skip(rest, b'*') {
                let too_large = |_| Failure::Overflow("Python int too large to convert to C int");
                i32::try_from(next_star()?).map_err(too_large)?.max(0) as usize
            } else {
                take_number(rest, i32::MAX.into(), "prec too big")?.unwrap_or(0)
            });
        }
        // C's sizes are allowed, and mean nothing.
        if matches!(rest.first().map(|unit| unit.as_syntax()), Some(b'l' | b'h' | b'L')) {
            *rest = &rest[1..];
        }
        conversion.kind = (*rest.split_off_first().ok_or(Failure::Value("incomplete format"))?).into();
        Ok(conversion)
    }

    #[inline]
    pub fn letter(&self) -> u8 {
        self.kind.as_syntax()
    }

    /// For `%s`, `%r`, `%c` and `%%`.
    #[inline]
    pub fn write_text<U: Unit, B: Budget>(&self, budget: &B, out: &mut Vec<U>, text: &[U]) -> Result<(), B::Error> {
        let longest = self.precision.filter(|_| matches!(self.letter(), b's' | b'r'));
        let text = &text[..text.len().min(longest.unwrap_or(usize::MAX))];
        let margin = self.width.saturating_sub(text.len());
        append_fill(budget, out, b' '.into(), if self.is_left { 0 } else { margin })?;
        budget.reserve::<U>(text.len())?;
        out.extend_from_slice(text);
        append_fill(budget, out, b' '.into(), if self.is_left { margin } else { 0 })
    }

    pub fn write_integer<U: Unit, B: Budget>(
        &self,
        budget: &B,
        out: &mut Vec<U>,
        number: Integer,
    ) -> Result<(), B::Error> {
        let mut digits = Digits::new();
        let is_negative = match number {
            Integer::Int(_) if self.precision > Some(MAX_INT_PRECISION) => {
                return Err(Failure::Overflow("formatted integer is too long (precision too large?)").into());
            }
            // An `int` goes through C's `printf`, which spells zero with no digits at a precision of zero.
            Integer::Int(0) if self.precision == Some(0) => false,
            _ => digits::write_integer(budget, &mut digits, number, self.letter())?,
        };
        self.write_integer_digits(budget, out, is_negative, &digits)
    }

    pub fn write_integer_digits<U: Unit, B: Budget>(
        &self,
        budget: &B,
        out: &mut Vec<U>,
        is_negative: bool,
        digits: &[u8],
    ) -> Result<(), B::Error> {
        let letter = self.letter();
        let mut zeros = self.precision.unwrap_or(0).saturating_sub(digits.len());
        if self.is_alternate && letter == b'o' && digits.first() != Some(&b'0') {
            zeros = zeros.max(1);
        }
        let prefix: &[u8] = if self.is_alternate && matches!(letter, b'x' | b'X') { &[b'0', letter] } else { &[] };
        self.write_number(budget, out, is_negative, prefix, zeros, digits)
    }

    pub fn write_float<U: Unit, B: Budget>(&self, budget: &B, out: &mut Vec<U>, number: f64) -> Result<(), B::Error> {
        let precision = self.precision.unwrap_or(6);
        let is_alternate = self.is_alternate;
        let style = FloatStyle { kind: self.letter(), precision, is_alternate, marks_whole: false };
        let mut digits = Digits::new();
        let is_negative = digits::write_float(budget, &mut digits, number, style)?;
        self.write_number(budget, out, is_negative, &[], 0, &digits)
    }

    #[inline]
    fn write_number<U: Unit, B: Budget>(
        &self,
        budget: &B,
        out: &mut Vec<U>,
        is_negative: bool,
        prefix: &[u8],
        zeros: usize,
        digits: &[u8],
    ) -> Result<(), B::Error> {
        let sign = if is_negative { Some(b'-') } else { self.positive_sign };
        let margin = self.width.saturating_sub(usize::from(sign.is_some()) + prefix.len() + zeros + digits.len());
        let [before, inside, after] = match (self.is_left, self.is_zero_filled) {
            (true, _) => [0, 0, margin],
            (false, true) => [0, margin, 0],
            (false, false) => [margin, 0, 0],
        };
        append_fill(budget, out, b' '.into(), before)?;
        out.extend(sign.map(U::from));
        append_ascii(budget, out, prefix)?;
        append_fill(budget, out, b'0'.into(), zeros + inside)?;
        append_ascii(budget, out, digits)?;
        append_fill(budget, out, b' '.into(), after)
    }
}

#[cfg(test)]
mod tests {
    use dashu_int::IBig;

    use super::*;
    use crate::budget::Unlimited;

    /// What `write` makes of a directive, in which each `*` stands for -4.
    fn formatted(directive: &str, write: impl Fn(&Conversion, &mut Vec<u8>) -> Result<(), Failure>) -> String {
        let mut rest = &directive.as_bytes()[1..];
        let mut out = Vec::new();
        let conversion = Conversion::parse(&mut rest, || Ok::<_, Failure>(-4)).unwrap();
        write(&conversion, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    fn integer(directive: &str, number: Integer) -> String {
        formatted(directive, |conversion, out| conversion.write_integer(&Unlimited, out, number))
    }

    #[test]
    fn zeros_go_between_the_sign_or_prefix_and_the_digits() {
        for (directive, number, text) in [
            ("%5d", 42, "   42"),
            ("%*ld", 42, "42  "),
            ("%05d", -42, "-0042"),
            ("% +d", 0, "+0"),
            ("%.3d", -7, "-007"),
            ("%#X", -255, "-0XFF"),
            ("%#06x", 255, "0x00ff"),
            ("%#o", 8, "010"),
            ("%#o", 0, "0"),
            ("%#.3o", 8, "010"),
            ("%x", i64::MIN, "-8000000000000000"),
        ] {
            assert_eq!(integer(directive, Integer::Int(number)), text, "{directive}");
            assert_eq!(integer(directive, Integer::Long(&number.into())), text, "{directive}");
        }
    }

    #[test]
    fn only_an_int_can_have_no_digits() {
        assert_eq!(integer("%.0d", Integer::Int(0)), "");
        assert_eq!(integer("%.0d", Integer::Long(&IBig::ZERO)), "0");
    }

    #[test]
    fn floats_are_rounded_from_their_exact_values() {
        for (directive, number, text) in [
            ("%f", -0.0, "-0.000000"),
            ("%.0f", 2.5, "2"),
            ("%#.0f", 2.0, "2."),
            ("%+08.2f", -1.005, "-0001.00"),
            ("%e", 12345.678, "1.234568e+04"),
            ("%g", 1e5, "100000"),
            ("%g", 1e6, "1e+06"),
            ("%#g", 1.0, "1.00000"),
            ("%G", 1e-10, "1E-10"),
            ("%05f", f64::INFINITY, "00inf"),
        ] {
            assert_eq!(formatted(directive, |conversion, out| conversion.write_float(&Unlimited, out, number)), text);
        }
    }

    #[test]
    fn text_is_cut_to_the_precision_and_padded_with_spaces() {
        for (directive, text) in [("%05s", "   ab"), ("%-3.1s", "a  "), ("%.*s", "")] {
            assert_eq!(formatted(directive, |conversion, out| conversion.write_text(&Unlimited, out, b"ab")), text);
        }
    }
}
