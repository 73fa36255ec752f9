//! What a codec does with input that it cannot convert.

use std::ops::Range;

use bytecode::literal::push_hex_escape;
use semantics::codec::Malformed;

use super::registry;
use crate::object::text::append;
use crate::prelude::*;

const REPLACEMENT: u32 = char::REPLACEMENT_CHARACTER as u32;

/// The built-in error handlers, apart from `strict`.
#[derive(Clone, Copy, PartialEq)]
enum BuiltinHandler {
    Ignore,
    Replace,
    XmlReference,
    Backslash,
}

const BUILTIN_HANDLERS: [(&str, &str, BuiltinHandler); 4] = [
    ("ignore", "ignore_errors", BuiltinHandler::Ignore),
    ("replace", "replace_errors", BuiltinHandler::Replace),
    ("xmlcharrefreplace", "xmlcharrefreplace_errors", BuiltinHandler::XmlReference),
    ("backslashreplace", "backslashreplace_errors", BuiltinHandler::Backslash),
];

impl BuiltinHandler {
    fn named(name: &[u8]) -> Option<Self> {
        BUILTIN_HANDLERS.iter().find(|row| row.0.as_bytes() == name).map(|row| row.2)
    }

    /// What stands for characters that cannot be encoded.
    fn substitute(self, points: &[u32]) -> Result<Ref<Unicode>> {
        budget::reserve::<[u8; 10]>(points.len())?;
        let mut out = Vec::new();
        for &point in points {
            match self {
                Self::Ignore => {}
                Self::Replace => out.push(b'?'),
                Self::XmlReference => out.extend([b"&#", itoa::Buffer::new().format(point).as_bytes(), b";"].concat()),
                Self::Backslash => push_hex_escape(point, |byte| out.push(byte)),
            }
        }
        super::widen(&out)
    }

    /// Serves as a Python function, which gets the exception.
    fn handle(self, exception: &Value) -> Result<Value> {
        let is_encoding = exception.is_a(&UNICODE_ENCODE_ERROR);
        let is_decoding = exception.is_a(&UNICODE_DECODE_ERROR);
        let takes_any = matches!(self, Self::Ignore | Self::Replace);
        if !(is_encoding || takes_any && (is_decoding || exception.is_a(&UNICODE_TRANSLATE_ERROR))) {
            let class = crate::protocol::class_of(exception).short_name();
            return Err(type_error!("don't know how to handle {class} in error callback"));
        }
        let object = exception.attribute(name!("object"))?.unwrapped().clone();
        let Some(len) =
            object.builtin_len().filter(|_| object.tag() == if is_decoding { Tag::Str } else { Tag::Unicode })
        else {
            return Err(type_error!("object attribute must be {}", if is_decoding { "str" } else { "unicode" }));
        };
        let end = exception.attribute(name!("end"))?.to_i64()?.max(1).min(len as i64) as usize;
        let start = (exception.attribute(name!("start"))?.to_i64()?.min(len as i64 - 1).max(0) as usize).min(end);
        let replacement = match object.exact::<Unicode>() {
            Some(text) if is_encoding || self == Self::Ignore => self.substitute(&text[start..end])?,
            Some(_) => Unicode::build(end - start, |room| room.fill(REPLACEMENT))?,
            None => Unicode::new(if self == Self::Ignore { &[] } else { &[REPLACEMENT] }),
        };
        Ok((replacement, end).into())
    }
}

pub(super) fn builtin_handlers() -> Ref<Dict> {
    let mut handlers = Members::of_module("", Dict::new());
    let strict = |exception: Value| match exception.is_a(&BASE_EXCEPTION) || exception.is_classic_instance() {
        true => Err::<(), _>(Error::from_instance(exception)),
        false => Err(type_error!("codec must pass exception instance")),
    };
    handlers.constant("strict", Value::new(Native::new("strict_errors", strict)));
    for (name, title, handler) in BUILTIN_HANDLERS {
        handlers.constant(name, Value::new(Native::new(title, move |exception: &Value| handler.handle(exception))));
    }
    handlers.dict().clone()
}

#[cold]
fn codec_error(class: &'static TypeDef, encoding: &str, object: Value, span: Range<usize>, reason: &str) -> Error {
    Error::new(class.value(), (encoding, object, span.start, span.end, reason).into())
}

/// The error handler of one conversion.
struct Recovery<'a> {
    errors: Option<&'a Str>,
    /// Made for the first fault and reused for the rest, so that the input is copied only once.
    exception: Option<Value>,
}

impl Recovery<'_> {
    fn builtin_handler(&self) -> Option<BuiltinHandler> {
        BuiltinHandler::named(self.errors?)
    }

    /// Gives the handler's replacement and where to go on in an input of length `len`.
    fn ask(
        &mut self,
        error: impl FnOnce() -> Error,
        span: Range<usize>,
        reason: &str,
        (verb, len): (&str, usize),
    ) -> Result<(Ref<Unicode>, usize)> {
        let Some(errors) = self.errors.filter(|errors| ***errors != *b"strict") else { return Err(error()) };
        let handler = registry::handler(errors)?;
        let exception = &*self.exception.get_or_insert_with(|| error().instance());
        exception.set_attribute(name!("start"), span.start.into())?;
        exception.set_attribute(name!("end"), span.end.into())?;
        exception.set_attribute(name!("reason"), reason.into())?;
        let answer = handler.call(std::slice::from_ref(exception))?;
        let (replacement, index) = match answer.get::<Tuple>().map(|pair| &**pair) {
            Some([replacement, index]) => replacement.get_ref::<Unicode>().zip(Some(index)),
            _ => None,
        }
        .ok_or_else(|| type_error!("{verb} error handler must return (unicode, int) tuple"))?;
        let index = index.to_i64().catch(&OVERFLOW_ERROR)?.unwrap_or(i64::MAX);
        let position = if index < 0 { index + len as i64 } else { index };
        if !(0..=len as i64).contains(&position) {
            return Err(index_error!("position {position} from error handler out of bounds"));
        }
        Ok((replacement, position as usize))
    }
}

pub struct Encoder<'a> {
    encoding: &'static str,
    pub text: &'a Unicode,
    recovery: Recovery<'a>,
}

impl<'a> Encoder<'a> {
    pub fn new(encoding: &'static str, text: &'a Unicode, errors: Option<&'a Str>) -> Self {
        Self { encoding, text, recovery: Recovery { errors, exception: None } }
    }

    /// Encodes one character at a time. `write` appends a character's bytes, or says that it has none.
    pub fn run(mut self, reason: &str, mut write: impl FnMut(&mut Vec<u8>, u32) -> Result<bool>) -> Result<Ref<Str>> {
        let text = self.text;
        budget::reserve::<u8>(text.len())?;
        let mut out = Vec::with_capacity(text.len());
        let mut position = 0;
        while let Some(&point) = text.get(position) {
            if write(&mut out, point)? {
                position += 1;
                continue;
            }
            let (mut span, written) = (position..position + 1, out.len());
            while span.end < text.len() && !write(&mut out, text[span.end])? {
                span.end += 1;
            }
            out.truncate(written);
            let replacement;
            (replacement, position) = self.recover(span.clone(), reason)?;
            budget::reserve::<u8>(replacement.len())?;
            for &point in replacement.iter() {
                if !write(&mut out, point)? {
                    return Err(codec_error(&UNICODE_ENCODE_ERROR, self.encoding, text.to_value(), span, reason));
                }
            }
        }
        Ok(Str::new(&out))
    }

    /// Gives what stands for characters that cannot be encoded, and where to go on.
    pub fn recover(&mut self, span: Range<usize>, reason: &str) -> Result<(Ref<Unicode>, usize)> {
        budget::charge(span.len())?;
        let (encoding, text) = (self.encoding, self.text);
        let error = || codec_error(&UNICODE_ENCODE_ERROR, encoding, text.to_value(), span.clone(), reason);
        match self.recovery.builtin_handler() {
            Some(handler) => Ok((handler.substitute(&text[span.clone()])?, span.end)),
            None => self.recovery.ask(error, span.clone(), reason, ("encoding", text.len())),
        }
    }
}

pub struct Decoder<'a> {
    encoding: &'static str,
    pub input: &'a [u8],
    pub position: usize,
    /// Whether no more input will follow.
    pub is_final: bool,
    pub out: Vec<u32>,
    recovery: Recovery<'a>,
}

impl<'a> Decoder<'a> {
    pub fn new(encoding: &'static str, input: &'a [u8], errors: Option<&'a Str>, is_final: bool) -> Self {
        Self { encoding, input, position: 0, is_final, out: Vec::new(), recovery: Recovery { errors, exception: None } }
    }

    /// Gives the text that `decode` wrote, and the position where it stopped.
    pub fn run(mut self, decode: impl FnOnce(&mut Self) -> Result<()>) -> Result<(Ref<Unicode>, usize)> {
        budget::reserve::<[u32; 2]>(self.input.len())?;
        self.out.reserve(self.input.len());
        decode(&mut self)?;
        Ok((Unicode::new(&self.out), self.position))
    }

    /// The same for a `decode` that goes as far as the first fault, and says how many bytes it took.
    pub fn run_in_stretches(
        self,
        decode: impl Fn(&[u8], bool, &mut Vec<u32>) -> Result<usize, Malformed>,
    ) -> Result<(Ref<Unicode>, usize)> {
        self.run(|this| {
            loop {
                match decode(this.rest(), this.is_final, &mut this.out) {
                    Ok(len) => {
                        this.position += len;
                        return Ok(());
                    }
                    Err(Malformed { span, reason }) => {
                        this.position += span.start;
                        this.fail(span.len(), reason)?;
                    }
                }
            }
        })
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.input[self.position..]
    }

    /// Takes `len` bytes that stand for one character.
    #[inline(always)]
    pub fn emit(&mut self, point: u32, len: usize) {
        self.out.push(point);
        self.position += len;
    }

    /// Deals with `len` faulty bytes at the position, and moves on to where the error handler says.
    #[cold]
    pub fn fail(&mut self, len: usize, reason: &str) -> Result<()> {
        budget::charge(1)?;
        let (encoding, input) = (self.encoding, self.input);
        let span = self.position..self.position + len;
        let len = len.min(self.rest().len());
        match self.recovery.builtin_handler() {
            Some(BuiltinHandler::Ignore) => self.position += len,
            Some(BuiltinHandler::Replace) => self.emit(REPLACEMENT, len),
            _ => {
                let error = || codec_error(&UNICODE_DECODE_ERROR, encoding, input.into(), span.clone(), reason);
                let replacement;
                (replacement, self.position) =
                    self.recovery.ask(error, span.clone(), reason, ("decoding", input.len()))?;
                append(&mut self.out, &replacement)?;
            }
        }
        Ok(())
    }
}
