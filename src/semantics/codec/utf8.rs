//! UTF-8 as Python 2.7 has it: surrogates pass, and a pair of them is encoded as one character.

use super::Malformed;
use super::utf16::join_surrogates;

/// The room that [`encode`] needs. It takes less only if the text has surrogate pairs.
#[inline]
pub fn longest_len(text: &[u32]) -> usize {
    let extra =
        |&point: &u32| usize::from(point >= 0x80) + usize::from(point >= 0x800) + usize::from(point >= 0x1_0000);
    text.len() + text.iter().map(extra).sum::<usize>()
}

/// Gives how many bytes it wrote.
pub fn encode(mut text: &[u32], room: &mut [u8]) -> usize {
    let mut len = 0;
    let mut put = |bytes: &[u8]| {
        room[len..][..bytes.len()].copy_from_slice(bytes);
        len += bytes.len();
    };
    let tail = |point: u32, shift: u32| 0x80 | (point >> shift & 0x3f) as u8;
    while let Some(&(mut point)) = text.split_off_first() {
        if point < 0x80 {
            put(&[point as u8]);
            continue;
        }
        if let Some(joined) = text.first().and_then(|&low| join_surrogates(point, low)) {
            (point, text) = (joined, &text[1..]);
        }
        match point {
            ..0x800 => put(&[0xc0 | (point >> 6) as u8, tail(point, 0)]),
            0x800..0x1_0000 => put(&[0xe0 | (point >> 12) as u8, tail(point, 6), tail(point, 0)]),
            _ => put(&[0xf0 | (point >> 18) as u8, tail(point, 12), tail(point, 6), tail(point, 0)]),
        }
    }
    len
}

/// Gives how many bytes it took. Unless `is_final`, it leaves a character that is cut short.
pub fn decode(input: &[u8], is_final: bool, text: &mut Vec<u32>) -> Result<usize, Malformed> {
    let bits = |byte: u8, shift: u32| u32::from(byte & 0x3f) << shift;
    // As a local, the vector stays in registers.
    let (mut rest, mut out) = (input, std::mem::take(text));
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
    *text = out;
    let position = input.len() - rest.len();
    let Some((&lead, tail)) = rest.split_first() else { return Ok(position) };
    let wanted = lead.leading_ones() as usize;
    let continuations = |most| tail.iter().take(most).take_while(|&&byte| byte & 0xc0 == 0x80).count();
    let (len, reason) = match lead {
        ..0xc2 | 0xf5.. => (1, "invalid start byte"),
        _ if rest.len() < wanted && !is_final => return Ok(position),
        _ if rest.len() < wanted => (1 + continuations(wanted), "unexpected end of data"),
        _ => (1 + continuations(wanted - 2), "invalid continuation byte"),
    };
    Err(Malformed { span: position..position + len, reason })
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
