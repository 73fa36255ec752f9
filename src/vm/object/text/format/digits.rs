//! The digits of numbers, without their sign.

use dashu_int::ops::UnsignedAbs;

use crate::object::number::binary_digits;
use crate::prelude::*;
use bytecode::literal::{Digits, FloatStyle};

/// Writes an `int` or a `long` in the base that `kind` names, and says whether it is negative.
pub fn write_integer(out: &mut Digits, number: &Value, kind: u8) -> Result<bool> {
    let radix = match kind {
        b'b' => 2,
        b'o' => 8,
        b'x' | b'X' => 16,
        _ => 10,
    };
    let is_negative = match number.get::<Long>() {
        Some(Long(big)) => {
            if radix == 10 {
                // The type's own conversion pays for its time.
                out.extend(number.unwrapped().str()?.iter().copied().filter(u8::is_ascii_digit));
            } else {
                let magnitude = big.unsigned_abs();
                budget::reserve::<[u8; 128]>(magnitude.as_words().len())?;
                out.extend_from_slice(magnitude.in_radix(radix).to_string().as_bytes());
            }
            *big < dashu_int::IBig::ZERO
        }
        None => {
            let small = number.as_int().unwrap_or(0);
            write_small(out, small.unsigned_abs(), radix.into());
            small < 0
        }
    };
    if kind == b'X' {
        out.make_ascii_uppercase();
    }
    Ok(is_negative)
}

fn write_small(out: &mut Digits, number: u64, radix: u64) {
    if radix == 10 {
        return out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
    }
    out.extend_from_slice(binary_digits(number, radix.ilog2(), &mut [0; 64]));
}

/// Writes a float, and says whether it is negative.
pub fn write_float(out: &mut Digits, number: f64, style: FloatStyle) -> Result<bool> {
    budget::reserve::<u8>(style.precision)?;
    Ok(style.write(out, number))
}
