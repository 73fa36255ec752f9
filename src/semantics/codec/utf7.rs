//! UTF-7 (RFC 2152): ASCII, with the rest as UTF-16 in base 64 after a `+`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::Malformed;
use super::utf16::{for_each_unit, is_high_surrogate, join_surrogates};

fn digit_value(byte: u8) -> Option<u32> {
    base64::alphabet::STANDARD.as_str().bytes().position(|digit| digit == byte).map(|value| value as u32)
}

fn is_direct(point: u32) -> bool {
    matches!(u8::try_from(point), Ok(b'\t' | b'\n' | b'\r' | b' '..=b'*' | b','..=b'[' | b']'..=b'}'))
}

pub fn encode(mut text: &[u32]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    while let Some(&point) = text.first() {
        if is_direct(point) {
            out.push(point as u8);
            text = &text[1..];
        } else if point == b'+'.into() {
            out.extend(b"+-");
            text = &text[1..];
        } else {
            let run;
            (run, text) = text.split_at(text.iter().take_while(|&&point| !is_direct(point)).count());
            let mut units = Vec::new();
            run.iter().for_each(|&point| for_each_unit(point, |unit| units.extend((unit as u16).to_be_bytes())));
            out.push(b'+');
            out.extend(STANDARD_NO_PAD.encode(units).bytes());
            if text.first().is_none_or(|&next| next == b'-'.into() || digit_value(next as u8).is_some()) {
                out.push(b'-');
            }
        }
    }
    out
}

/// Gives how many bytes it took. Unless `is_final`, it leaves a run of digits that may go on.
pub fn decode(input: &[u8], is_final: bool, out: &mut Vec<u32>) -> Result<usize, Malformed> {
    let mut position = 0;
    loop {
        let malformed = |len, reason| Malformed { span: position..position + len, reason };
        position += match input[position..] {
            [] => return Ok(position),
            [b'+', b'-', ..] => {
                out.push(b'+'.into());
                2
            }
            [b'+', ref rest @ ..] => {
                let digits = rest.iter().map_while(|&byte| digit_value(byte)).count();
                let next = rest.get(digits).copied();
                if next.is_none() && !is_final {
                    return Ok(position);
                }
                decode_digits(&rest[..digits], next, out)
                    .map_err(|reason| malformed(1 + digits + usize::from(next.is_some()), reason))?;
                1 + digits + usize::from(next == Some(b'-'))
            }
            [byte @ ..0x80, ..] => {
                out.push(byte.into());
                1
            }
            _ => return Err(malformed(1, "unexpected special character")),
        };
    }
}

/// `next` is the byte after the digits.
fn decode_digits(digits: &[u8], next: Option<u8>, out: &mut Vec<u32>) -> Result<(), &'static str> {
    let mut pending = 0_u32;
    let mut bits = 0;
    let mut high = None;
    for value in digits.iter().filter_map(|&digit| digit_value(digit)) {
        (pending, bits) = (pending << 6 | value, bits + 6);
        if bits < 16 {
            continue;
        }
        bits -= 16;
        let unit = pending >> bits;
        pending &= (1 << bits) - 1;
        if let Some(high) = high.take() {
            let joined = join_surrogates(high, unit);
            out.push(joined.unwrap_or(high));
            if joined.is_some() {
                continue;
            }
        }
        if is_high_surrogate(unit) { high = Some(unit) } else { out.push(unit) }
    }
    match next {
        None if high.is_some() || bits >= 6 || pending != 0 => Err("unterminated shift sequence"),
        Some(_) if bits >= 6 => Err("partial character in shift sequence"),
        Some(_) if pending != 0 => Err("non-zero padding bits in shift sequence"),
        _ => {
            out.extend(high.filter(|_| next.is_some_and(|next| next.is_ascii())));
            Ok(())
        }
    }
}
