//! UTF-7 (RFC 2152): ASCII, with the rest as UTF-16 in base 64 after a `+`.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::Decoder;
use super::wide::{for_each_utf16_unit, join_surrogates};
use crate::object::text::Character;
use crate::prelude::*;

fn digit_value(byte: u8) -> Option<u32> {
    base64::alphabet::STANDARD.as_str().bytes().position(|digit| digit == byte).map(|value| value as u32)
}

fn is_direct(point: u32) -> bool {
    matches!(u8::try_from(point), Ok(b'\t' | b'\n' | b'\r' | b' '..=b'*' | b','..=b'[' | b']'..=b'}'))
}

pub fn encode(mut text: &[u32]) -> Result<Ref<Str>> {
    budget::reserve::<[u8; 16]>(text.len())?;
    let mut out = Vec::with_capacity(text.len());
    while let Some(&point) = text.first() {
        if is_direct(point) || point.is(b'+') {
            out.push(point as u8);
            out.extend((!is_direct(point)).then_some(b'-'));
            text = &text[1..];
            continue;
        }
        let run;
        (run, text) = text.split_at(text.iter().take_while(|&&point| !is_direct(point)).count());
        let mut units = Vec::new();
        run.iter().for_each(|&point| for_each_utf16_unit(point, |unit| units.extend((unit as u16).to_be_bytes())));
        out.push(b'+');
        out.extend(STANDARD_NO_PAD.encode(units).bytes());
        if text.first().is_none_or(|&next| next.is(b'-') || digit_value(next as u8).is_some()) {
            out.push(b'-');
        }
    }
    Ok(Str::new(&out))
}

pub fn decode(decoder: &mut Decoder) -> Result<()> {
    loop {
        match *decoder.rest() {
            [] => return Ok(()),
            [b'+', b'-', ..] => decoder.emit(b'+'.into(), 2),
            [b'+', ref rest @ ..] => {
                let digits = rest.iter().map_while(|&byte| digit_value(byte)).count();
                if digits == rest.len() && !decoder.is_final {
                    return Ok(());
                }
                decode_shifted(decoder, &rest[..digits], rest.get(digits).copied())?;
            }
            [byte @ ..0x80, ..] => decoder.emit(byte.into(), 1),
            _ => decoder.fail(1, "unexpected special character")?,
        }
    }
}

/// Takes a `+` and its digits. `next` is the byte after them.
fn decode_shifted(decoder: &mut Decoder, digits: &[u8], next: Option<u8>) -> Result<()> {
    budget::charge(digits.len())?;
    let (mut pending, mut bits, mut high) = (0_u32, 0, None);
    for value in digits.iter().filter_map(|&digit| digit_value(digit)) {
        (pending, bits) = (pending << 6 | value, bits + 6);
        if bits < 16 {
            continue;
        }
        bits -= 16;
        let unit = pending >> bits;
        pending &= (1 << bits) - 1;
        match high.take().map(|high| join_surrogates(high, unit).ok_or(high)) {
            Some(Ok(point)) => decoder.out.push(point),
            lone => {
                decoder.out.extend(lone.and_then(Result::err));
                if super::wide::is_high_surrogate(unit) { high = Some(unit) } else { decoder.out.push(unit) }
            }
        }
    }
    match next {
        None if high.is_some() || bits >= 6 || pending != 0 => {
            decoder.fail(digits.len() + 1, "unterminated shift sequence")
        }
        Some(_) if bits >= 6 => decoder.fail(digits.len() + 2, "partial character in shift sequence"),
        Some(_) if pending != 0 => decoder.fail(digits.len() + 2, "non-zero padding bits in shift sequence"),
        _ => {
            decoder.out.extend(high.filter(|_| next.is_some_and(|next| next.is_ascii())));
            decoder.position += 1 + digits.len() + usize::from(next == Some(b'-'));
            Ok(())
        }
    }
}
