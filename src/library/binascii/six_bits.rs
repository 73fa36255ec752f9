//! Base64 and uuencoding, which spell six bits with each character.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::{ERROR, NO_DIGIT, digit_values, output};
use vm::prelude::*;

/// The most bytes on a uuencoded line.
const UU_LINE: usize = 45;

/// Gathers digits of six bits into bytes.
#[derive(Default)]
pub struct Gatherer {
    bits: u32,
    /// How many bits wait for the rest of their byte.
    pub waiting: u32,
}

impl Gatherer {
    #[inline]
    pub fn push(&mut self, digit: u8) -> Option<u8> {
        self.bits = self.bits << 6 | u32::from(digit);
        let is_full = self.waiting > 0;
        self.waiting = (self.waiting + 6) % 8;
        is_full.then_some((self.bits >> self.waiting) as u8)
    }
}

/// Four digits for each three bytes. The last group is filled up with zeros.
pub fn digits(data: &[u8]) -> impl Iterator<Item = u8> {
    data.chunks(3).flat_map(|group| {
        let bits = group.iter().zip([16, 8, 0]).fold(0, |bits, (&byte, shift)| bits | u32::from(byte) << shift);
        [18, 12, 6, 0].map(|shift| (bits >> shift) as u8 & 63)
    })
}

pub fn encode_base64(data: Bytes) -> Result<Ref<Str>> {
    let len = data.len().div_ceil(3) * 4;
    Str::build(len + 1, |text| {
        _ = STANDARD.encode_slice(&*data, text);
        text[len] = b'\n';
    })
}

/// Skips whatever is not a digit, and stops at the first complete padding.
pub fn decode_base64(text: Bytes) -> Result<Vec<u8>> {
    static VALUES: [u8; 256] = digit_values(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/");
    let mut data = output(text.len() / 4 * 3 + 3)?;
    if STANDARD.decode_vec(text.trim_ascii(), &mut data).is_ok() {
        return Ok(data);
    }
    data.clear();
    let mut symbols = text.iter().filter(|&&byte| byte == b'=' || VALUES[usize::from(byte)] != NO_DIGIT).peekable();
    let mut gatherer = Gatherer::default();
    while let Some(&symbol) = symbols.next() {
        if symbol != b'=' {
            data.extend(gatherer.push(VALUES[usize::from(symbol)]));
        } else if gatherer.waiting == 2 || gatherer.waiting == 4 && symbols.peek() == Some(&&b'=') {
            return Ok(data);
        }
    }
    if gatherer.waiting == 0 { Ok(data) } else { Err(ERROR.error("Incorrect padding")) }
}

pub fn encode_uu(data: Bytes) -> Result<Vec<u8>> {
    if data.len() > UU_LINE {
        return Err(ERROR.error("At most 45 bytes at once"));
    }
    Ok([data.len() as u8].into_iter().chain(digits(&data)).map(|digit| b' ' + digit).chain([b'\n']).collect())
}

/// A line that is too short counts as having lost its trailing spaces.
pub fn decode_uu(line: Bytes) -> Result<Vec<u8>> {
    budget::charge_bytes(line.len())?;
    let mut characters = line.iter().copied();
    let len = usize::from(characters.next().unwrap_or(0).wrapping_sub(b' ') & 63);
    let mut data = Vec::with_capacity(len);
    let mut gatherer = Gatherer::default();
    while data.len() < len {
        data.extend(gatherer.push(match characters.next() {
            None | Some(b'\n' | b'\r') => 0,
            Some(character @ b' '..=b'`') => (character - b' ') & 63,
            Some(_) => return Err(ERROR.error("Illegal char")),
        }));
    }
    if characters.all(|rest| b" `\n\r".contains(&rest)) { Ok(data) } else { Err(ERROR.error("Trailing garbage")) }
}
