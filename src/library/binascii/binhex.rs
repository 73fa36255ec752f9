//! The parts of BinHex 4.

use super::six_bits::{Gatherer, digits};
use super::{ERROR, INCOMPLETE, NO_DIGIT, digit_values, in_pieces, output};
use vm::prelude::*;

const ALPHABET: &[u8; 64] = b"!\"#$%&'()*+,-012345689@ABCDEFGHIJKLMNPQRSTUVXYZ[`abcdefhijklmpqr";
/// Followed by how often the last byte stands in all, or by 0 to stand for itself.
const RUN_MARK: u8 = 0x90;

pub fn encode(data: Bytes) -> Result<Vec<u8>> {
    let len = (data.len() * 4).div_ceil(3);
    let mut text = output(len)?;
    text.extend(digits(&data).take(len).map(|digit| ALPHABET[usize::from(digit)]));
    Ok(text)
}

/// The data, and 1 if the closing colon was seen.
pub fn decode(text: Bytes) -> Result<(Vec<u8>, i64)> {
    static VALUES: [u8; 256] = digit_values(ALPHABET);
    let mut data = output(text.len())?;
    let mut gatherer = Gatherer::default();
    for &character in text.iter() {
        match (character, VALUES[usize::from(character)]) {
            (b'\n' | b'\r', _) => {}
            (b':', _) => return Ok((data, 1)),
            (_, NO_DIGIT) => return Err(ERROR.error("Illegal char")),
            (_, digit) => data.extend(gatherer.push(digit)),
        }
    }
    if gatherer.waiting == 0 { Ok((data, 0)) } else { Err(INCOMPLETE.error("String has incomplete number of bytes")) }
}

pub fn shorten_runs(data: Bytes) -> Result<Vec<u8>> {
    let mut coded = output(2 * data.len())?;
    for run in data.chunk_by(|&one, &other| one == other && one != RUN_MARK).flat_map(|run| run.chunks(255)) {
        match *run {
            [RUN_MARK] => coded.extend([RUN_MARK, 0]),
            [byte, _, _, _, ..] => coded.extend([byte, RUN_MARK, run.len() as u8]),
            _ => coded.extend(run),
        }
    }
    Ok(coded)
}

pub fn expand_runs(coded: Bytes) -> Result<Vec<u8>> {
    let mut data = output(coded.len())?;
    let mut bytes = coded.iter().copied();
    while let Some(byte) = bytes.next() {
        match if byte == RUN_MARK { bytes.next().ok_or_else(|| INCOMPLETE.error(""))? } else { 0 } {
            0 => data.push(byte),
            count => {
                let repeated = *data.last().ok_or_else(|| ERROR.error("Orphaned RLE code at start"))?;
                budget::charge(1)?;
                data.resize(data.len() + usize::from(count) - 1, repeated);
            }
        }
    }
    Ok(data)
}

/// CRC-CCITT.
pub fn checksum(data: Bytes, mut crc: i32) -> Result<i32> {
    let add = |crc: i32, &byte: &u8| {
        let top = (crc >> 8 & 0xff) ^ i32::from(byte);
        let folded = top ^ (top >> 4);
        (crc << 8 ^ folded << 12 ^ folded << 5 ^ folded) & 0xffff
    };
    in_pieces(&data, &mut |piece| crc = piece.iter().fold(crc, add))?;
    Ok(crc)
}
