//! Encoding and decoding. The common codecs are native and need no import; the rest come from the registry.

pub mod charmap;
pub mod errors;
pub mod escape;
pub mod registry;
pub mod wide;

pub use errors::{Decoder, Encoder};
pub use registry::{default_encoding, look_up, set_default_encoding};
pub use wide::internal_bytes;

use semantics::codec::{utf7, utf8};

use self::wide::{Order, Width};
use super::unicode;
use crate::prelude::*;

/// A codec between `unicode` and `str` that is written in Rust.
#[derive(Clone, Copy)]
pub enum Codec {
    Ascii,
    Latin1,
    Utf7,
    Utf8,
    /// UTF-16 or UTF-32. With no order given, a byte-order mark tells it.
    Wide(Width, Option<Order>),
    UnicodeEscape,
    RawUnicodeEscape,
}

/// In the order of the functions in a registered codec.
#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Encode,
    Decode,
}

/// Calls `choose` with the name in lower case and with underscores for hyphens, if it is short enough to be native.
#[inline]
fn with_plain_name<T>(name: &[u8], choose: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
    let mut room = [0; 18];
    let plain = room.get_mut(..name.len())?;
    for (plain, byte) in plain.iter_mut().zip(name) {
        *plain = if *byte == b'-' { b'_' } else { byte.to_ascii_lowercase() };
    }
    choose(plain)
}

impl Codec {
    pub fn named(name: &[u8]) -> Option<Self> {
        with_plain_name(name, |name| {
            Some(match name {
                b"utf_8" | b"utf8" => Self::Utf8,
                b"ascii" | b"us_ascii" => Self::Ascii,
                b"latin_1" | b"latin1" | b"iso_8859_1" | b"iso8859_1" => Self::Latin1,
                b"utf_7" | b"utf7" => Self::Utf7,
                b"utf_16" | b"utf16" => Self::Wide(Width::Two, None),
                b"utf_16_le" | b"utf_16le" => Self::Wide(Width::Two, Some(Order::Little)),
                b"utf_16_be" | b"utf_16be" => Self::Wide(Width::Two, Some(Order::Big)),
                b"utf_32" | b"utf32" => Self::Wide(Width::Four, None),
                b"utf_32_le" | b"utf_32le" => Self::Wide(Width::Four, Some(Order::Little)),
                b"utf_32_be" | b"utf_32be" => Self::Wide(Width::Four, Some(Order::Big)),
                b"unicode_escape" => Self::UnicodeEscape,
                b"raw_unicode_escape" => Self::RawUnicodeEscape,
                _ => return None,
            })
        })
    }

    pub fn encode(self, text: &Unicode, errors: Option<&Str>) -> Result<Ref<Str>> {
        match self {
            Self::Ascii => charmap::encode_below(0x80, Encoder::new("ascii", text, errors)),
            Self::Latin1 => charmap::encode_below(0x100, Encoder::new("latin-1", text, errors)),
            Self::Utf7 => budget::reserve::<[u8; 16]>(text.len()).map(|()| Str::new(&utf7::encode(text))),
            Self::Utf8 => encode_utf8(text),
            Self::Wide(width, order) => wide::encode(text, width, order),
            Self::UnicodeEscape => escape::encode(text, false),
            Self::RawUnicodeEscape => escape::encode(text, true),
        }
    }

    /// Gives the text and how many bytes it took. Unless `is_final`, a character that is cut short is left over.
    pub fn decode(self, bytes: &[u8], errors: Option<&Str>, is_final: bool) -> Result<(Ref<Unicode>, usize)> {
        let decoder = |encoding| Decoder::new(encoding, bytes, errors, is_final);
        match self {
            Self::Latin1 => Ok((widen(bytes)?, bytes.len())),
            Self::Ascii | Self::Utf8 if bytes.is_ascii() => Ok((widen(bytes)?, bytes.len())),
            Self::Ascii => decoder("ascii").run(charmap::decode_ascii),
            Self::Utf7 => decoder("utf7").run_in_stretches(utf7::decode),
            Self::Utf8 => decoder("utf8").run_in_stretches(utf8::decode),
            Self::Wide(width, mut order) => wide::decode(bytes, errors, is_final, width, &mut order),
            Self::UnicodeEscape => decoder("unicodeescape").run(|decoder| escape::decode(decoder, false)),
            Self::RawUnicodeEscape => decoder("rawunicodeescape").run(|decoder| escape::decode(decoder, true)),
        }
    }
}

pub fn encode_utf8(text: &[u32]) -> Result<Ref<Str>> {
    if let Some(ascii) = narrow(text, 0x80) {
        return ascii;
    }
    let mut len = 0;
    let encoded = Str::build(utf8::longest_len(text), |room| len = utf8::encode(text, room))?;
    Ok(if len == encoded.len() { encoded } else { Str::new(&encoded[..len]) })
}

/// Each byte as the code point of the same number.
#[inline]
pub fn widen(bytes: &[u8]) -> Result<Ref<Unicode>> {
    match *bytes {
        [] => Ok(Unicode::new(&[])),
        [byte] => Ok(Unicode::single(byte.into())),
        _ => Unicode::build(bytes.len(), |room| room.iter_mut().zip(bytes).for_each(|(to, &from)| *to = from.into())),
    }
}

/// The reverse of [`widen`], if all code points are below `limit`, which is a power of two.
#[inline]
pub(super) fn narrow(text: &[u32], limit: u32) -> Option<Result<Ref<Str>>> {
    let fill = |room: &mut [u8]| room.iter_mut().zip(text).for_each(|(to, &from)| *to = from as u8);
    (text.iter().fold(0, |all, point| all | point) < limit).then(|| Str::build(text.len(), fill))
}

#[inline]
pub fn decode_default(bytes: &[u8]) -> Result<Ref<Unicode>> {
    if bytes.is_ascii() { widen(bytes) } else { decode_to_unicode(bytes, None, None) }
}

pub fn encode_default(text: &Unicode) -> Result<Ref<Str>> {
    narrow(text, 0x80).unwrap_or_else(|| encode_to_str(&text.to_value(), None, None))
}

/// The codecs from `str` to `str` that are a function of a native module, which need no registry either.
fn transform(object: &Value, encoding: &[u8], errors: Option<&Str>, direction: Direction) -> Option<Result<Value>> {
    let (module, function) = with_plain_name(encoding, |name| match (name, direction) {
        (b"hex", Direction::Encode) => Some(("binascii", name!("b2a_hex"))),
        (b"hex", Direction::Decode) => Some(("binascii", name!("a2b_hex"))),
        (b"base64", Direction::Decode) => Some(("binascii", name!("a2b_base64"))),
        _ => None,
    })?;
    let call = || crate::import::import_module(module)?.call_method(function, std::slice::from_ref(object));
    errors.is_none().then(call)
}

/// `codecs.encode`: the result may be of any type.
pub fn encode(object: &Value, encoding: Option<&Str>, errors: Option<&Str>) -> Result<Value> {
    let encoding = encoding.map_or_else(default_encoding, HeapOnly::to_ref);
    if let Some(codec) = Codec::named(&encoding) {
        return Ok(codec.encode(&*unicode::coerce(object)?, errors)?.into());
    }
    transform(object, &encoding, errors, Direction::Encode)
        .unwrap_or_else(|| registry::apply(&encoding, Direction::Encode, object, errors))
}

/// `codecs.decode`: the result may be of any type.
pub fn decode(object: &Value, encoding: Option<&Str>, errors: Option<&Str>) -> Result<Value> {
    let encoding = encoding.map_or_else(default_encoding, HeapOnly::to_ref);
    if let Some(codec) = Codec::named(&encoding)
        && let Some(bytes) = object.to_bytes()?
    {
        return Ok(codec.decode(&bytes, errors, true)?.0.into());
    }
    transform(object, &encoding, errors, Direction::Decode)
        .unwrap_or_else(|| registry::apply(&encoding, Direction::Decode, object, errors))
}

pub fn encode_to_str(text: &Value, encoding: Option<&Str>, errors: Option<&Str>) -> Result<Ref<Str>> {
    let encoded = encode(text, encoding, errors)?;
    encoded
        .get_ref()
        .ok_or_else(|| type_error!("encoder did not return a string object (type={})", encoded.type_name()))
}

pub fn decode_to_unicode(bytes: &[u8], encoding: Option<&Str>, errors: Option<&Str>) -> Result<Ref<Unicode>> {
    if bytes.is_empty() {
        return widen(bytes);
    }
    let decoded = decode(&bytes.into(), encoding, errors)?;
    decoded
        .get_ref()
        .ok_or_else(|| type_error!("decoder did not return an unicode object (type={})", decoded.type_name()))
}

/// Defines `encode` and `decode` for `str` or `unicode`.
pub fn define_methods(members: &mut Members) {
    type Convert = fn(&Value, Option<&Str>, Option<&Str>) -> Result<Value>;
    let methods: [(_, Convert); 2] = [("decode", decode), ("encode", encode)];
    for (name, convert) in methods {
        let method = move |this: &Value, encoding: Option<Name>, errors: Option<Name>| {
            let text = convert(this, encoding.as_deref(), errors.as_deref())?;
            if !text.is_string() {
                return Err(type_error!("{name}r did not return a string/unicode object (type={})", text.type_name()));
            }
            Ok(text)
        };
        members.method(name, method).keywords(&["encoding", "errors"]);
    }
}
