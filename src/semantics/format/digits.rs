//! The digits of numbers, without their sign. Each writer says whether the number is negative.

use bytecode::literal::{Digits, FloatStyle};
use dashu_int::{IBig, Sign};

use crate::Budget;
use crate::arithmetic::big;

/// An `int` or a `long`.
#[derive(Clone, Copy)]
pub enum Integer<'a> {
    Int(i64),
    Long(&'a IBig),
}

/// `kind` is the letter that names the base.
#[inline]
pub fn write_integer<B: Budget>(budget: &B, out: &mut Digits, number: Integer, kind: u8) -> Result<bool, B::Error> {
    let radix: u8 = match kind {
        b'b' => 2,
        b'o' => 8,
        b'x' | b'X' => 16,
        _ => 10,
    };
    match number {
        Integer::Long(number) => out.extend_from_slice(big::digits(budget, number, radix)?.as_bytes()),
        Integer::Int(number) if radix == 10 => {
            out.extend_from_slice(itoa::Buffer::new().format(number.unsigned_abs()).as_bytes());
        }
        Integer::Int(number) => out.extend_from_slice(of_word(number.unsigned_abs(), radix.ilog2(), &mut [0; 64])),
    }
    if kind == b'X' {
        out.make_ascii_uppercase();
    }
    Ok(match number {
        Integer::Int(number) => number < 0,
        Integer::Long(number) => number.sign() == Sign::Negative,
    })
}

/// The digits of a word in a base of that many bits.
#[inline]
pub fn of_word(mut word: u64, bits: u32, room: &mut [u8; 64]) -> &[u8] {
    let digits = &mut room[..=(word.checked_ilog2().unwrap_or(0) / bits) as usize];
    for digit in digits.iter_mut().rev() {
        *digit = b"0123456789abcdef"[word as usize & ((1 << bits) - 1) & 15];
        word >>= bits;
    }
    digits
}

#[inline]
pub fn write_float<B: Budget>(budget: &B, out: &mut Digits, number: f64, style: FloatStyle) -> Result<bool, B::Error> {
    budget.reserve::<u8>(style.precision)?;
    Ok(style.write(out, number))
}
