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
        let mut this = Self::default();
        while let Some(flag) = rest.first() {
            match flag.as_syntax() {
                b'-' => this.is_left = true,
                b'0' => this.is_zero_filled = true,
                b'#' => this.is_alternate = true,
                b'+' => this.positive_sign = Some(b'+'),
                b' ' => this.positive_sign = this.positive_sign.or(Some(b' ')),
                _ => break,
            }
            *rest = &rest[1..];
        }
        if skip(rest, b'*') {
            let width = next_star()?;
            (this.is_left, this.width) = (this.is_left || width < 0, count(width.saturating_abs()));
        } else {
            this.width = take_number(rest, i64::MAX, "width too big")?.unwrap_or(0);
        }
        if skip(rest, b'.') {
            this.precision = Some(if skip(rest, b'*') {
                let too_large = |_| Failure::Overflow("Python int too large to convert to C int");
                i32::try_from(next_star()?).map_err(too_large)?.max(0) as usize
            } else {
                take_number(rest, i32::MAX.into(), "prec too big")?.unwrap_or(0)
            });
        }
        let _is_sized = skip(rest, b'l') || skip(rest, b'h') || skip(rest, b'L');
        this.kind = (*rest.split_off_first().ok_or(Failure::Value("incomplete format"))?).into();
        Ok(this)
    }

    #[inline]
    pub fn letter(&self) -> u8 {
        self.kind.as_syntax()
    }

    /// For `%s`, `%r`, `%c` and `%%`.
    #[inline]
    pub fn write_text<U: Unit, B: Budget>(&self, budget: &B, out: &mut Vec<U>, text: &[U]) -> Result<(), B::Error> {
        let most = self.precision.filter(|_| matches!(self.letter(), b's' | b'r'));
        let text = &text[..text.len().min(most.unwrap_or(usize::MAX))];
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
        let (precision, is_alternate) = (self.precision.unwrap_or(6), self.is_alternate);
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
