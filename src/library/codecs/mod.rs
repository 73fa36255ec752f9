//! `_codecs`: the registry, and the native codecs as functions that give a result and the length of their input.

mod tables;

pub use self::tables::define_east_asian;
use semantics::codec::{aliases, standard_name};
use vm::native::FromValue;
use vm::object::text::codec::wide::{self, Order, Width};
use vm::object::text::codec::{self, Codec, charmap, escape, registry};
use vm::object::text::{Units, unicode};
use vm::prelude::*;
use vm::protocol::BufferKind;

/// The name of an error handler, or `None`.
struct Errors(Option<Ref<Str>>);

impl FromValue for Errors {
    type Item<'a> = Self;

    fn from_value(value: &Value) -> Result<Option<Self>> {
        Ok(if value.is_none() { Some(Self(None)) } else { value.to_name()?.map(|name| Self(Some(name))) })
    }

    fn expected() -> &'static str {
        "string or None"
    }
}

fn handler(errors: &Option<Errors>) -> Option<&Str> {
    errors.as_ref()?.0.as_deref()
}

macro_rules! codecs {
    ($($stem:literal $codec:expr,)*) => {
        [$((concat!($stem, "_encode"), concat!($stem, "_decode"), $codec)),*]
    };
}

const CODECS: [(&str, &str, Codec); 12] = codecs! {
    "ascii" Codec::Ascii,
    "latin_1" Codec::Latin1,
    "utf_7" Codec::Utf7,
    "utf_8" Codec::Utf8,
    "utf_16" Codec::Wide(Width::Two, None),
    "utf_16_le" Codec::Wide(Width::Two, Some(Order::Little)),
    "utf_16_be" Codec::Wide(Width::Two, Some(Order::Big)),
    "utf_32" Codec::Wide(Width::Four, None),
    "utf_32_le" Codec::Wide(Width::Four, Some(Order::Little)),
    "utf_32_be" Codec::Wide(Width::Four, Some(Order::Big)),
    "unicode_escape" Codec::UnicodeEscape,
    "raw_unicode_escape" Codec::RawUnicodeEscape,
};

pub fn define(members: &mut Members) {
    members.function("register", registry::register);
    members.function("lookup", |encoding: Name| registry::look_up(&encoding));
    members.function("register_error", registry::register_handler);
    members.function("lookup_error", |name: Name| registry::handler(&name));
    members.function("encode", |object: &Value, encoding: Option<Name>, errors: Option<Name>| {
        codec::encode(object, encoding.as_deref(), errors.as_deref())
    });
    members.function("decode", |object: &Value, encoding: Option<Name>, errors: Option<Name>| {
        codec::decode(object, encoding.as_deref(), errors.as_deref())
    });
    members.function("_standard_name", |name: String| standard_name(&name));
    members.function("_aliases", || aliases().map(Value::from).collect::<Vec<_>>());
    members.function("_charmaps", tables::charmaps);
    for (encoder, decoder, codec) in CODECS {
        define_encoder(members, encoder, codec);
        members.function(decoder, move |bytes: Bytes, errors: Option<Errors>, is_final: Option<i32>| {
            codec.decode(&bytes, handler(&errors), is_final.unwrap_or(0) != 0)
        });
    }
    for (name, width) in [("utf_16_ex_decode", Width::Two), ("utf_32_ex_decode", Width::Four)] {
        members.function(
            name,
            move |bytes: Bytes, errors: Option<Errors>, sign: Option<i32>, is_final: Option<i32>| {
                let mut order = sign.and_then(Order::from_sign);
                let (text, used) =
                    wide::decode(&bytes, handler(&errors), is_final.unwrap_or(0) != 0, width, &mut order)?;
                Ok((text, used, order.map_or(0, |order| order as i32)))
            },
        );
    }
    define_charmap(members);
    define_byte_codecs(members);
}

fn define_encoder(members: &mut Members, name: &'static str, codec: Codec) {
    match codec {
        Codec::Wide(width, None) => {
            members.function(name, move |text: &Value, _: Option<Errors>, sign: Option<i32>| {
                encode(Codec::Wide(width, sign.and_then(Order::from_sign)), text, None)
            })
        }
        _ => members.function(name, move |text: &Value, errors: Option<Errors>| encode(codec, text, errors)),
    };
}

fn encode(codec: Codec, text: &Value, errors: Option<Errors>) -> Result<(Ref<Str>, usize)> {
    let text = unicode::coerce(text)?;
    Ok((codec.encode(&text, handler(&errors))?, text.len()))
}

fn define_charmap(members: &mut Members) {
    members.function("charmap_build", charmap::invert);
    members.function("charmap_encode", |text: &Value, errors: Option<Errors>, table: Option<&Value>| {
        let Some(table) = table.and_then(Value::unless_none) else { return encode(Codec::Latin1, text, errors) };
        let text = unicode::coerce(text)?;
        Ok((charmap::encode(&text, handler(&errors), table)?, text.len()))
    });
    members.function("charmap_decode", |bytes: Bytes, errors: Option<Errors>, table: Option<&Value>| {
        match table.and_then(Value::unless_none) {
            Some(table) => charmap::decode(&bytes, handler(&errors), table),
            None => Codec::Latin1.decode(&bytes, None, true),
        }
    });
}

fn readable(object: &Value) -> Result<Units<'_, u8>> {
    Units::of_kind(object, BufferKind::Old).ok_or_else(|| type_error!("expected a readable buffer object"))
}

fn define_byte_codecs(members: &mut Members) {
    members.function("escape_encode", |bytes: &Str, _: Option<Errors>| Ok((escape::encode_bytes(bytes)?, bytes.len())));
    members.function("escape_decode", |bytes: ReadOnlyBytes, errors: Option<Errors>| {
        Ok((escape::decode_bytes(&bytes, handler(&errors))?, bytes.len()))
    });
    for name in ["readbuffer_encode", "charbuffer_encode"] {
        members.function(name, |bytes: ReadOnlyBytes, _: Option<Errors>| (bytes.0.clone(), bytes.len()));
    }
    members.function("unicode_internal_encode", |object: &Value, _: Option<Errors>| match object.get::<Unicode>() {
        Some(text) => Ok((codec::internal_bytes(text)?, text.len())),
        None => readable(object).map(|bytes| (Str::new(&bytes), bytes.len())),
    });
    members.function("unicode_internal_decode", |object: &Value, errors: Option<Errors>| {
        match object.get_ref::<Unicode>() {
            Some(text) => Ok((text.clone(), text.len())),
            None => wide::decode_internal(&readable(object)?, handler(&errors)),
        }
    });
}
