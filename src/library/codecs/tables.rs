//! The codecs that rest on tables: those of one byte a character, and the East Asian ones.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use hashbrown::HashMap;
use semantics::codec::{Code, Codec, Problem, State, Table};
use vm::object::text::codec::{Decoder, Encoder, charmap};
use vm::object::text::unicode;
use vm::prelude::*;

use super::{Errors, handler};

static MULTIBYTE: TypeDef = TypeDef::new("MultibyteCodec", define_multibyte);

/// What building the largest table takes.
const LOAD_FUEL: usize = 100_000;
/// No character is longer, with the escape sequence before it.
const LONGEST_CHARACTER: usize = 8;

/// The East Asian codecs that the run has used.
#[derive(Default)]
struct Loaded(RefCell<HashMap<String, Rc<Codec>>>);

/// What `codecs.charmap_decode` and `charmap_encode` take for an encoding of one byte a character.
pub fn charmaps(name: String) -> Result<Option<(Vec<u32>, Ref<Dict>)>> {
    let Some(codec) = Codec::load(&name).filter(Codec::is_single_byte) else { return Ok(None) };
    let decoded = |byte| codec.table().decode(Code(byte)).map_or(charmap::UNDEFINED, |characters| characters.first);
    let encoding = Dict::new();
    for (characters, Code(byte)) in codec.table().inverse_entries() {
        encoding.set(characters.first.into(), byte.into())?;
    }
    Ok(Some(((0..=0xff).map(decoded).collect(), encoding)))
}

/// Fills `_codecs_jp` and its siblings, each of which has every East Asian codec.
pub fn define_east_asian(members: &mut Members) {
    members.function("getcodec", |name: String| {
        let codec = load(name)?.ok_or_else(|| LOOKUP_ERROR.error("no such codec is supported."))?;
        Ok(Multibyte::value(codec))
    });
}

fn load(name: String) -> Result<Option<Rc<Codec>>> {
    let loaded = state::<Loaded>();
    let mut loaded = loaded.0.borrow_mut();
    if !loaded.contains_key(&name) && Table::names().any(|known| known == name) {
        budget::charge(LOAD_FUEL)?;
        let codec = Codec::load(&name).filter(|codec| !codec.is_single_byte());
        loaded.extend(codec.map(|codec| (name.clone(), Rc::new(codec))));
    }
    Ok(loaded.get(&name).cloned())
}

/// A codec. Its methods for parts of a text remember the shift state, so each stream takes a copy of its own.
struct Multibyte {
    codec: Rc<Codec>,
    state: Cell<State>,
}

payload!(Multibyte: MULTIBYTE);

impl Multibyte {
    fn value(codec: Rc<Codec>) -> Value {
        Value::new(Self { codec, state: Cell::default() })
    }

    /// Runs `convert` from where the last part ended.
    fn resume<T>(&self, convert: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.get();
        let outcome = convert(&mut state);
        self.state.set(state);
        outcome
    }

    fn decode(&self, state: &mut State, bytes: &[u8], errors: Option<&Str>, is_final: bool) -> Result<Value> {
        let codec = &self.codec;
        budget::charge(bytes.len())?;
        let decoded = Decoder::new(codec.title(), bytes, errors, is_final).run(|decoder| {
            while let Err(fault) = codec.decode(state, decoder.rest(), &mut decoder.out) {
                let len = fault.span(decoder.rest().len()).len();
                decoder.position += fault.start;
                if fault.problem == Problem::Incomplete && !is_final {
                    return Ok(());
                }
                decoder.fail(len, codec.reason(fault.problem))?;
            }
            decoder.position = bytes.len();
            Ok(())
        });
        decoded.map(Value::from)
    }

    /// Appends to `out`, and gives how many characters it took.
    fn encode(&self, state: &mut State, mut encoder: Encoder, is_final: bool, out: &mut Vec<u8>) -> Result<usize> {
        let codec = &self.codec;
        let text = encoder.text;
        let mut position = 0;
        budget::reserve::<[u8; LONGEST_CHARACTER]>(text.len())?;
        budget::charge(text.len())?;
        while let Err(fault) = codec.encode(state, &text[position..], is_final, out) {
            let start = position + fault.start;
            if fault.problem == Problem::Incomplete {
                return Ok(start);
            }
            let replacement;
            (replacement, position) = encoder.recover(start..start + 1, codec.reason(fault.problem))?;
            self.encode(state, Encoder::new(codec.title(), &replacement, None), true, out)?;
        }
        Ok(text.len())
    }

    fn encode_value(&self, state: &mut State, text: &Value, errors: Option<&Str>, is_final: bool) -> Result<Value> {
        let text = if text.is_string() { unicode::coerce(text)? } else { text.unicode()? };
        let mut out = Vec::new();
        let used = self.encode(state, Encoder::new(self.codec.title(), &text, errors), is_final, &mut out)?;
        if is_final {
            state.shift_to_ascii(&mut out);
        }
        Ok((out, used).into())
    }
}

fn define_multibyte(members: &mut Members) {
    let encode = |this: &Multibyte, text: &Value, errors: Option<Errors>| {
        this.encode_value(&mut State::default(), text, handler(&errors), true)
    };
    members.method("encode", encode).keywords(&["input", "errors"]);
    let decode = |this: &Multibyte, bytes: Bytes, errors: Option<Errors>| {
        this.decode(&mut State::default(), &bytes, handler(&errors), true)
    };
    members.method("decode", decode).keywords(&["input", "errors"]);
    members.method("_start", |this: &Multibyte| Multibyte::value(this.codec.clone()));
    members.method("_encode_part", |this: &Multibyte, text: &Value, errors: Name, is_final: bool| {
        this.resume(|state| this.encode_value(state, text, Some(&errors), is_final))
    });
    members.method("_decode_part", |this: &Multibyte, bytes: Bytes, errors: Name, is_final: bool| {
        this.resume(|state| this.decode(state, &bytes, Some(&errors), is_final))
    });
    members.method("_shift_to_ascii", |this: &Multibyte| {
        let mut out = Vec::new();
        this.resume(|state| state.shift_to_ascii(&mut out));
        out
    });
}
