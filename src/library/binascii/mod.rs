//! The module `binascii`.

mod binhex;
mod quoted_printable;
mod six_bits;

use vm::object::number::to_masked;
use vm::prelude::*;

static ERROR: TypeDef = exception_class("binascii.Error", &EXCEPTION);
static INCOMPLETE: TypeDef = exception_class("binascii.Incomplete", &EXCEPTION);

pub fn define(members: &mut Members) {
    members.class(&ERROR);
    members.class(&INCOMPLETE);
    for (encoder, decoder) in [("b2a_hex", "a2b_hex"), ("hexlify", "unhexlify")] {
        members.function(encoder, |data: Bytes| hexlify(&data));
        members.function(decoder, unhexlify);
    }
    members.function("crc32", crc32);
    members.function("a2b_base64", six_bits::decode_base64);
    members.function("b2a_base64", six_bits::encode_base64);
    members.function("a2b_uu", six_bits::decode_uu);
    members.function("b2a_uu", six_bits::encode_uu);
    members.function("a2b_hqx", binhex::decode);
    members.function("b2a_hqx", binhex::encode);
    members.function("rledecode_hqx", binhex::expand_runs);
    members.function("rlecode_hqx", binhex::shorten_runs);
    members.function("crc_hqx", binhex::checksum);
    members.function("a2b_qp", quoted_printable::decode).keywords(&["data", "header"]);
    members.function("b2a_qp", quoted_printable::encode).keywords(&["data", "quotetabs", "istext", "header"]);
}

/// Hands over the data in pieces, and pays for each.
pub fn in_pieces(data: &[u8], consume: &mut dyn FnMut(&[u8])) -> Result<()> {
    data.chunks(1 << 20).try_for_each(|piece| budget::charge(piece.len() / 16).map(|()| consume(piece)))
}

pub fn crc32(data: Bytes, start: Option<&Value>) -> Result<i32> {
    let mut hasher = crc32fast::Hasher::new_with_initial(start.map_or(Ok(0), to_masked)?);
    in_pieces(&data, &mut |piece| hasher.update(piece))?;
    Ok(hasher.finalize() as i32)
}

pub fn hexlify(data: &[u8]) -> Result<Ref<Str>> {
    let digit = |nibble: u8| nibble + if nibble < 10 { b'0' } else { b'a' - 10 };
    Str::build(2 * data.len(), |text| {
        text.as_chunks_mut().0.iter_mut().zip(data).for_each(|(pair, byte)| *pair = [byte >> 4, byte & 15].map(digit));
    })
}

/// Marks a byte that is no digit in a table from [`digit_values`].
const NO_DIGIT: u8 = 0xff;

/// For each byte, its place in the alphabet.
const fn digit_values(alphabet: &[u8]) -> [u8; 256] {
    let (mut values, mut place) = ([NO_DIGIT; 256], 0);
    while place < alphabet.len() {
        values[alphabet[place] as usize] = place as u8;
        place += 1;
    }
    values
}

/// The byte that two valid digits spell. It has no branch, so that a loop over it is vectorized.
#[inline]
fn hex_pair(pair: [u8; 2]) -> u8 {
    let [high, low] = pair.map(|digit| (digit & 15) + 9 * (digit >> 6));
    high << 4 | low
}

fn unhexlify(text: Bytes) -> Result<Ref<Str>> {
    let (pairs, []) = text.as_chunks() else { return Err(type_error!("Odd-length string")) };
    if !text.iter().fold(true, |is_valid, digit| is_valid & digit.is_ascii_hexdigit()) {
        return Err(type_error!("Non-hexadecimal digit found"));
    }
    Str::build(pairs.len(), |data| data.iter_mut().zip(pairs).for_each(|(byte, &pair)| *byte = hex_pair(pair)))
}

/// An empty output with room for that many bytes, which a coder that goes byte by byte has paid for.
fn output(capacity: usize) -> Result<Vec<u8>> {
    budget::reserve::<u8>(capacity)?;
    budget::charge(capacity / 8)?;
    Ok(Vec::with_capacity(capacity))
}
