//! `float.hex` and `float.fromhex`.

use super::parse::{split_sign, split_while, trim};
use crate::prelude::*;
use bytecode::literal::float_repr;
use semantics::arithmetic::float::{decode, scale};

pub fn spell(number: f64) -> String {
    let sign = if number.is_sign_negative() { "-" } else { "" };
    if !number.is_finite() {
        return float_repr(number);
    } else if number == 0.0 {
        return format!("{sign}0x0.0p+0");
    }
    let (mantissa, exponent) = decode(number.abs());
    format!("{sign}0x{}.{:013x}p{:+}", mantissa >> 52, mantissa & ((1 << 52) - 1), exponent + 52)
}

pub fn parse(text: &[u8]) -> Result<f64> {
    let (is_negative, text) = split_sign(trim(text));
    let magnitude = match &*text.to_ascii_lowercase() {
        b"inf" | b"infinity" => f64::INFINITY,
        b"nan" => f64::NAN,
        text => match parse_finite(text) {
            Some(number) if number.is_finite() => number,
            Some(_) => return Err(overflow_error!("hexadecimal value too large to represent as a float")),
            None => return Err(value_error!("invalid hexadecimal floating-point string")),
        },
    };
    Ok(if is_negative { -magnitude } else { magnitude })
}

fn parse_finite(text: &[u8]) -> Option<f64> {
    let (whole, rest) = split_while(text.strip_prefix(b"0x").unwrap_or(text), u8::is_ascii_hexdigit);
    let (fraction, rest) =
        rest.strip_prefix(b".").map_or((&[][..], rest), |rest| split_while(rest, u8::is_ascii_hexdigit));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let mut exponent = if rest.is_empty() { 0 } else { parse_exponent(rest.strip_prefix(b"p")?)? };
    exponent -= 4 * fraction.len() as i64;
    let mut mantissa = 0u64;
    for &digit in whole.iter().chain(fraction) {
        let digit = u64::from(char::from(digit).to_digit(16)?);
        if mantissa >> 60 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // Past the precision, it only matters whether any bit is set.
            mantissa |= digit.min(1);
            exponent += 4;
        }
    }
    Some(round(mantissa, exponent))
}

fn parse_exponent(text: &[u8]) -> Option<i64> {
    let (is_negative, digits) = split_sign(text);
    let append = |sum: i64, &digit: &u8| Some((sum * 10 + i64::from(char::from(digit).to_digit(10)?)).min(1 << 56));
    let magnitude = digits.iter().try_fold(0, append).filter(|_| !digits.is_empty())?;
    Some(if is_negative { -magnitude } else { magnitude })
}

/// The float nearest to `mantissa * 2 ** exponent`, with a tie going to the even one.
fn round(mantissa: u64, exponent: i64) -> f64 {
    let digits = i64::from(f64::MANTISSA_DIGITS);
    let length = i64::from(u64::BITS - mantissa.leading_zeros());
    let dropped = (length - digits).max(i64::from(f64::MIN_EXP) - digits - exponent).clamp(0, 100);
    let doubled = u128::from(mantissa) << 1;
    let is_odd = doubled >> (dropped + 1) & 1;
    scale(((doubled + (1 << dropped) - 1 + is_odd) >> (dropped + 1)) as f64, exponent + dropped)
}
