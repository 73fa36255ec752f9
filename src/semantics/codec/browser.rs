//! The encodings of the WHATWG standard, which ours are stored as differences from.

use encoding_rs::{DecoderResult, EUC_JP, Encoding, GB18030};

use super::stateless::{GB18030_BASIC_PLANE_CODES, gb18030_code};
use super::{Characters, Code};

/// All byte sequences of the encoding with that label, in order. GB 18030's higher planes are left to a rule.
pub fn table(label: &str) -> Option<Vec<(Code, Characters)>> {
    let encoding = Encoding::for_label(label.as_bytes())?;
    let pairs =
        |prefix: u32| (0x81..=0xfe).flat_map(move |lead| (0x40..=0xfe).map(move |last| prefix | lead << 8 | last));
    let mut codes: Vec<u32> = (0..=0xff).collect();
    if !encoding.is_single_byte() {
        codes.extend(pairs(0).filter(|pair| decode(encoding, Code(pair >> 8)).is_none()));
    }
    if encoding == EUC_JP {
        codes.extend(pairs(0x8f_0000));
    } else if encoding == GB18030 {
        codes.extend((0..GB18030_BASIC_PLANE_CODES).map(|index| gb18030_code(index).0));
    }
    Some(codes.into_iter().map(Code).filter_map(|code| Some((code, decode(encoding, code)?))).collect())
}

fn decode(encoding: &'static Encoding, code: Code) -> Option<Characters> {
    let mut units = [0; 8];
    let (bytes, start) = code.padded_bytes();
    let mut decoder = encoding.new_decoder_without_bom_handling();
    let (result, _, len) = decoder.decode_to_utf16_without_replacement(&bytes[start..], &mut units, true);
    if result != DecoderResult::InputEmpty {
        return None;
    }
    let mut points = char::decode_utf16(units[..len].iter().copied()).flatten().map(u32::from);
    Some(Characters { first: points.next()?, combining: points.next() })
}
