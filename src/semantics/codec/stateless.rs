//! The encodings in which a character's bytes do not depend on what came before.

use super::table::Lead;
use super::{Code, Problem, Table, hangul};

/// How many of GB 18030's codes of four bytes stand for characters below U+10000.
pub const GB18030_BASIC_PLANE_CODES: u32 = 39_420;
/// The position of U+10000 among those codes. All later characters follow in order.
const GB18030_HIGHER_PLANES: u32 = 189_000;
const FIRST_HIGHER_POINT: u32 = 0x1_0000;

/// Which rule adds to the table.
#[derive(Clone, Copy)]
pub enum Variant {
    Plain,
    /// Has codes of four bytes, whose second and last are digits.
    Gb18030,
    /// Spells the syllables that it lacks letter by letter.
    EucKr,
}

pub fn decode(variant: Variant, table: &Table, rest: &[u8], out: &mut Vec<u32>) -> Result<usize, Problem> {
    let lead = match (variant, rest) {
        (Variant::Gb18030, [0x80..=0xff, b'0'..=b'9', ..]) => Lead { len: 4, illegal_len: 4 },
        (Variant::EucKr, _) if rest.starts_with(&hangul::FILLER) => return hangul::decode(rest, out),
        _ => table.lead(rest[0]),
    };
    let bytes = rest.get(..lead.len).ok_or(Problem::Incomplete)?;
    match table.decode(Code::of(bytes)) {
        Some(characters) => out.extend(characters.points()),
        None => out.push(gb18030_higher_point(bytes).ok_or(Problem::Illegal(lead.illegal_len))?),
    }
    Ok(lead.len)
}

pub fn encode(
    variant: Variant,
    table: &Table,
    rest: &[u32],
    is_final: bool,
    out: &mut Vec<u8>,
) -> Result<usize, Problem> {
    let (code, len) = match (table.encode(rest, is_final), variant) {
        (Err(_), Variant::Gb18030) if rest[0] >= FIRST_HIGHER_POINT => {
            (gb18030_code(rest[0] - FIRST_HIGHER_POINT + GB18030_HIGHER_PLANES), 1)
        }
        (Err(_), Variant::EucKr) => return hangul::encode(rest[0], out),
        (found, _) => found?,
    };
    code.write(out);
    Ok(len)
}

/// The code of four bytes at this position in their order.
pub fn gb18030_code(index: u32) -> Code {
    let places = [index / 12_600, index / 1260 % 10, index / 10 % 126, index % 10];
    Code(0x8130_8130 + places.iter().fold(0, |code, place| code << 8 | place))
}

fn gb18030_higher_point(bytes: &[u8]) -> Option<u32> {
    let &[first @ 0x90..=0xe3, second, third @ 0x81..=0xfe, last @ b'0'..=b'9'] = bytes else { return None };
    let [first, second, third, last] = [first - 0x81, second - b'0', third - 0x81, last - b'0'].map(u32::from);
    let point = first * 12_600 + second * 1260 + third * 10 + last - GB18030_HIGHER_PLANES + FIRST_HIGHER_POINT;
    (point <= char::MAX.into()).then_some(point)
}
