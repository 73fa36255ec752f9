//! The `newline` argument of text streams, and `IncrementalNewlineDecoder`.

use std::cell::Cell;

use vm::object::file::SeenNewlines;
use vm::object::text::codec::widen;
use vm::prelude::*;

pub static DECODER: TypeDef = TypeDef::new("_io.IncrementalNewlineDecoder", define).subclassable();

const CR: u32 = b'\r' as u32;
const LF: u32 = b'\n' as u32;

/// What ends a line.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Newline {
    /// `None`: any of the three ends, each read as `\n`.
    Translated,
    /// `""`: any of the three, read as it is.
    Any,
    #[default]
    Lf,
    Cr,
    CrLf,
}

impl Newline {
    const SPELLINGS: [(Self, &str); 4] = [(Self::Any, ""), (Self::Lf, "\n"), (Self::Cr, "\r"), (Self::CrLf, "\r\n")];

    pub fn from_argument(argument: &Value) -> Result<Self> {
        match Self::SPELLINGS.into_iter().find(|(_, spelling)| argument.spells(spelling)) {
            Some((newline, _)) => Ok(newline),
            None if argument.is_none() => Ok(Self::Translated),
            None if argument.is_string() => Err(value_error!("illegal newline value: {}", argument.str()?)),
            None => Err(type_error!("newline must be string or None, not {}", argument.type_name())),
        }
    }

    pub fn to_argument(self) -> Option<&'static str> {
        Self::SPELLINGS.into_iter().find(|&(newline, _)| newline == self).map(|(_, spelling)| spelling)
    }

    pub fn is_universal(self) -> bool {
        matches!(self, Self::Translated | Self::Any)
    }

    /// The length of the first line with its end, if the text holds a whole one.
    pub fn line_len<U: Copy + Into<u32>>(self, text: &[U]) -> Option<usize> {
        let find = |wanted: [u32; 2]| text.iter().position(|&unit| wanted.contains(&unit.into()));
        let is_pair =
            |start: usize| text[start].into() == CR && text.get(start + 1).is_some_and(|&unit| unit.into() == LF);
        match self {
            Self::Translated | Self::Lf => find([LF; 2]).map(|end| end + 1),
            Self::Cr => find([CR; 2]).map(|end| end + 1),
            Self::Any => find([CR, LF]).map(|end| end + 1 + usize::from(is_pair(end))),
            Self::CrLf => (0..text.len()).find(|&start| is_pair(start)).map(|end| end + 2),
        }
    }

    /// Text that is to be written, with each `\n` as this end.
    pub fn apply(self, text: &Unicode) -> Result<Ref<Unicode>> {
        let end: &[u32] = match self {
            Self::Cr => &[CR],
            Self::CrLf => &[CR, LF],
            _ => return Ok(text.to_ref()),
        };
        budget::reserve::<[u32; 2]>(text.len())?;
        Ok(Unicode::new(&text.split(|&unit| unit == LF).collect::<Vec<_>>().join(end)))
    }
}

/// Notes the line ends in a text, and with `translates` makes each a `\n`.
pub fn scan(text: &Unicode, translates: bool, seen: &Cell<SeenNewlines>) -> Ref<Unicode> {
    let note = |kind| seen.update(|seen| seen.with(kind));
    if !text.contains(&CR) {
        note(if text.contains(&LF) { SeenNewlines::LF } else { 0 });
        return text.to_ref();
    }
    let mut out = Vec::with_capacity(text.len());
    let mut units = text.iter().copied().peekable();
    while let Some(unit) = units.next() {
        match unit {
            CR if units.next_if_eq(&LF).is_some() => note(SeenNewlines::CRLF),
            CR => note(SeenNewlines::CR),
            LF => note(SeenNewlines::LF),
            _ => {}
        }
        out.push(if unit == CR { LF } else { unit });
    }
    if translates { Unicode::new(&out) } else { text.to_ref() }
}

/// The `newlines` attribute. In CPython one kind of end is a `unicode`, and those in a tuple are `str`.
pub fn attribute(seen: SeenNewlines) -> Result<Value> {
    let seen = seen.to_value();
    seen.exact::<Str>().map_or_else(|| Ok(seen.clone()), |end| widen(end).map(Value::from))
}

#[derive(Default)]
struct Decoder {
    /// The decoder of bytes to text, or `None` if the input is text already.
    inner: Field,
    translates: Cell<bool>,
    /// A `\r` at the end of the input is held back, since a `\n` may follow.
    holds_return: Cell<bool>,
    seen: Cell<SeenNewlines>,
}

payload!(Decoder: DECODER, traces(inner));

fn define(members: &mut Members) {
    members.constructor(|_: Args| Value::new(Decoder::default()));
    let init = |decoder: &Decoder, inner: Value, translates: bool, _: Option<Value>| {
        decoder.inner.set(inner);
        decoder.translates.set(translates);
        decoder.forget();
    };
    members.method("__init__", init).keywords(&["decoder", "translate", "errors"]);
    members.method("decode", Decoder::decode).keywords(&["input", "final"]);
    members.getter("newlines", |decoder: &Decoder| attribute(decoder.seen.get()));
    members.method("reset", |decoder: &Decoder| {
        decoder.forget();
        decoder.ask_inner(name!("reset"), &[])
    });
    members.method("getstate", |decoder: &Decoder| {
        let inner = decoder.ask_inner(name!("getstate"), &[])?;
        let (pending, flags) = inner.map_or_else(|| Ok((Str::new(b""), 0)), |state| decoder_state(&state))?;
        Ok::<_, Error>((pending, flags << 1 | i64::from(decoder.holds_return.get())))
    });
    members.method("setstate", |decoder: &Decoder, state: &Value| {
        let (pending, flags) = decoder_state(state)?;
        decoder.holds_return.set(flags & 1 != 0);
        decoder.ask_inner(name!("setstate"), &[(pending, flags >> 1).into()])
    });
}

/// The parts of an incremental decoder's state: the bytes that it holds, and a number.
pub fn decoder_state(state: &Value) -> Result<(Ref<Str>, i64)> {
    match state.get::<Tuple>().map(|parts| &parts[..]) {
        Some([pending, flags]) if let Some(pending) = pending.get_ref() => Ok((pending, flags.to_i64()?)),
        _ => Err(type_error!("illegal decoder state")),
    }
}

/// What a decoder gave, which must be a `unicode`.
pub fn decoded(text: &Value) -> Result<Ref<Unicode>> {
    text.get_ref().ok_or_else(|| type_error!("decoder should return a string result, not '{}'", text.type_name()))
}

impl Decoder {
    fn forget(&self) {
        self.holds_return.set(false);
        self.seen.take();
    }

    fn ask_inner(&self, method: &Str, arguments: &[Value]) -> Result<Option<Value>> {
        self.inner.get().unless_none().map(|inner| inner.call_method(method, arguments)).transpose()
    }

    fn decode(&self, input: Value, is_final: Option<bool>) -> Result<Ref<Unicode>> {
        let is_final = is_final.unwrap_or(false);
        let mut text = decoded(&self.ask_inner(name!("decode"), &[input.clone(), is_final.into()])?.unwrap_or(input))?;
        budget::reserve::<u32>(text.len())?;
        if (is_final || !text.is_empty()) && self.holds_return.replace(false) {
            text = Unicode::concat(&[&[CR], &text]);
        }
        if let Some(before) = text.strip_suffix(&[CR]).filter(|_| !is_final) {
            text = Unicode::new(before);
            self.holds_return.set(true);
        }
        Ok(scan(&text, self.translates.get(), &self.seen))
    }
}
