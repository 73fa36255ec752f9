//! UTF-8 as Python 2.7 has it: surrogates pass, and a pair of them is encoded as one character.

use super::Decoder;
use super::wide::join_surrogates;
use crate::prelude::*;

pub fn encode(text: &[u32]) -> Result<Ref<Str>> {
    if let Some(ascii) = super::narrow(text, 0x80) {
        return ascii;
    }
    let extra =
        |&point: &u32| usize::from(point >= 0x80) + usize::from(point >= 0x800) + usize::from(point >= 0x1_0000);
    let most = text.len() + text.iter().map(extra).sum::<usize>();
    let mut len = 0;
    let encoded = Str::build(most, |room| {
        let mut rest = text;
        while let Some(&point) = rest.split_off_first() {
            let mut put = |bytes: &[u8]| {
                room[len..][..bytes.len()].copy_from_slice(bytes);
                len += bytes.len();
            };
            let tail = |point: u32, shift: u32| 0x80 | (point >> shift & 0x3f) as u8;
            match point {
                ..0x80 => put(&[point as u8]),
                0x80..0x800 => put(&[0xc0 | (point >> 6) as u8, tail(point, 0)]),
                _ => {
                    let joined = rest.first().and_then(|&low| join_surrogates(point, low));
                    match joined.inspect(|_| rest = &rest[1..]).unwrap_or(point) {
                        ..0x1_0000 => put(&[0xe0 | (point >> 12) as u8, tail(point, 6), tail(point, 0)]),
                        point => put(&[0xf0 | (point >> 18) as u8, tail(point, 12), tail(point, 6), tail(point, 0)]),
                    }
                }
            }
        }
    })?;
    Ok(if len == most { encoded } else { Str::new(&encoded[..len]) })
}

pub fn decode(decoder: &mut Decoder) -> Result<()> {
    let bits = |byte: u8, shift: u32| u32::from(byte & 0x3f) << shift;
    loop {
        let (mut rest, mut out) = (decoder.rest(), std::mem::take(&mut decoder.out));
        loop {
            let (point, len) = match *rest {
                [byte @ ..0x80, ..] => (byte.into(), 1),
                [a @ 0xc2..0xe0, b @ 0x80..0xc0, ..] => (bits(a & 0x1f, 6) | bits(b, 0), 2),
                [a @ 0xe0..0xf0, b, c @ 0x80..0xc0, ..] if may_follow(a, b) => {
                    (bits(a & 0x0f, 12) | bits(b, 6) | bits(c, 0), 3)
                }
                [a @ 0xf0..0xf5, b, c @ 0x80..0xc0, d @ 0x80..0xc0, ..] if may_follow(a, b) => {
                    (bits(a & 0x07, 18) | bits(b, 12) | bits(c, 6) | bits(d, 0), 4)
                }
                _ => break,
            };
            out.push(point);
            rest = &rest[len..];
        }
        (decoder.position, decoder.out) = (decoder.input.len() - rest.len(), out);
        let Some((&lead, tail)) = rest.split_first() else { return Ok(()) };
        let wanted = lead.leading_ones() as usize;
        let continuations = |most| tail.iter().take(most).take_while(|&&byte| byte & 0xc0 == 0x80).count();
        match lead {
            ..0xc2 | 0xf5.. => decoder.fail(1, "invalid start byte")?,
            _ if rest.len() < wanted && !decoder.is_final => return Ok(()),
            _ if rest.len() < wanted => decoder.fail(1 + continuations(wanted), "unexpected end of data")?,
            _ => decoder.fail(1 + continuations(wanted - 2), "invalid continuation byte")?,
        }
    }
}

/// Rules out encodings that are too long, and code points that are too large.
#[inline(always)]
fn may_follow(lead: u8, second: u8) -> bool {
    match lead {
        0xe0 => (0xa0..0xc0).contains(&second),
        0xf0 => (0x90..0xc0).contains(&second),
        0xf4 => (0x80..0x90).contains(&second),
        _ => (0x80..0xc0).contains(&second),
    }
}
