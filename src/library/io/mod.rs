//! The module `_io`: raw files, buffers over them, text over those, and streams in memory.

mod base;
mod buffered;
mod memory;
mod newlines;
mod output;
mod pair;
mod raw;
mod text;
mod text_position;

use bytecode::literal::str_repr;
use dashu_int::IBig;
use vm::object::class::TYPE;
use vm::prelude::*;

const BUFFER_SIZE: usize = 8192;

static BLOCKING_ERROR: TypeDef = TypeDef::new("_io.BlockingIOError", define_blocking_error)
    .plain(&["characters_written"])
    .base(&IO_ERROR)
    .subclassable();

/// The class `UnsupportedOperation`. It has two bases, so it is made as a program would make it.
struct Unsupported(Value);

impl Default for Unsupported {
    fn default() -> Self {
        let members = Dict::new();
        members.set_name(name!("__module__"), "io".into());
        let parts = ["UnsupportedOperation".into(), (VALUE_ERROR.value(), IO_ERROR.value()).into(), members.into()];
        Self(TYPE.value().call(&parts).unwrap_or_else(|_| IO_ERROR.value()))
    }
}

pub fn define(members: &mut Members) {
    members.constant("DEFAULT_BUFFER_SIZE", BUFFER_SIZE);
    members.constant("UnsupportedOperation", &state::<Unsupported>().0);
    let bases = [&base::BASE, &base::RAW_BASE, &base::BUFFERED_BASE, &base::TEXT_BASE];
    let buffers = [&buffered::READER, &buffered::WRITER, &buffered::RANDOM, &pair::PAIR];
    let others =
        [&raw::FILE_IO, &memory::BYTES_IO, &memory::STRING_IO, &text::WRAPPER, &newlines::DECODER, &BLOCKING_ERROR];
    bases.into_iter().chain(buffers).chain(others).for_each(|class| members.class(class));
    members.function("open", open).keywords(&["file", "mode", "buffering", "encoding", "errors", "newline", "closefd"]);
}

fn define_blocking_error(members: &mut Members) {
    members.method("__init__", |error: &Value, number: Value, reason: Value, written: Option<i64>| {
        IO_ERROR.value().call_method(name!("__init__"), &[error.clone(), number, reason])?;
        error.set_attribute(name!("characters_written"), written.unwrap_or(0).into())
    });
}

fn unsupported(message: &str) -> Error {
    Error::new(state::<Unsupported>().0.clone(), message.into())
}

fn closed_file() -> Error {
    value_error!("I/O operation on closed file")
}

fn uninitialized() -> Error {
    value_error!("I/O operation on uninitialized object")
}

fn is_closed(stream: &Value) -> Result<bool> {
    match (plain::<raw::RawFile>(stream), plain::<buffered::Buffer>(stream)) {
        (Some(file), _) => Ok(file.is_closed()),
        (_, Some(buffer)) => budget::check_stack().and_then(|()| is_closed(&buffer.below()?)),
        _ => stream.attribute(name!("closed"))?.is_true(),
    }
}

/// The payload of a stream whose class is built in, so that its methods need not be looked up.
fn plain<T: Payload>(stream: &Value) -> Option<&T> {
    stream.get().filter(|_| stream.class().is_builtin())
}

/// What `next` does: `read_line` serves unless a subclass may have its own `readline`.
fn next_line<T: Payload>(stream: This<T>, read_line: fn(&T) -> Result<Value>) -> Result<Value> {
    let line = plain(stream.value).map_or_else(|| stream.value.call_method(name!("readline"), &[]), read_line)?;
    line_or_stop(line)
}

fn line_or_stop(line: Value) -> Result<Value> {
    if line.len()? == 0 { Err(STOP_ITERATION.bare_error()) } else { Ok(line) }
}

/// Calls a method that takes nothing and answers yes or no, such as `readable`.
fn is(stream: &Value, quality: &Str) -> Result<bool> {
    stream.call_method(quality, &[])?.is_true()
}

/// A count of bytes or characters. `None`, a negative number or nothing at all sets no limit.
fn limit(size: Option<&Value>) -> Result<usize> {
    match size.and_then(Value::unless_none) {
        Some(size) if !size.is_number() => Err(type_error!("integer argument expected, got '{}'", size.type_name())),
        Some(size) => Ok(size.to_index()?.try_into().unwrap_or(usize::MAX)),
        None => Ok(usize::MAX),
    }
}

/// A count or a position as the streams give it, which is a `long` however small.
fn long(number: impl Into<IBig>) -> Value {
    number.into().into()
}

/// Calls a method of another stream that must give a `str`, or `None` if it would have to wait.
fn bytes_from(stream: &Value, method: &Str, arguments: &[Value]) -> Result<Option<Ref<Str>>> {
    let bytes = stream.call_method(method, arguments)?;
    let wrong = || type_error!("{method}() should return bytes, not '{}'", bytes.type_name());
    bytes.unless_none().map(|bytes| bytes.get_ref().ok_or_else(wrong)).transpose()
}

/// The stream below a buffer or a text wrapper.
#[derive(Default)]
struct Underlying {
    stream: Field<Option<Value>>,
    is_detached: std::cell::Cell<bool>,
}

traced!(Underlying: stream);

/// A stream that adds something to another, and leaves the rest to that.
trait Layer: Payload {
    /// What error messages call the stream below.
    const BELOW: &str;

    fn underlying(&self) -> &Underlying;

    fn below(&self) -> Result<Value> {
        match self.underlying().stream.get() {
            Some(stream) => Ok(stream),
            None if self.underlying().is_detached.get() => Err(value_error!("{} has been detached", Self::BELOW)),
            None => Err(uninitialized()),
        }
    }

    fn define_layer(members: &mut Members) {
        for name in ["closed", "name"] {
            members.getter(name, move |layer: &Self| layer.below()?.attribute(&Str::intern(name.as_bytes())));
        }
        for name in ["fileno", "isatty", "seekable", "readable", "writable"] {
            members.method(name, move |layer: &Self| layer.below()?.call_method(&Str::intern(name.as_bytes()), &[]));
        }
        members.method("close", |layer: This<Self>| close_layer(layer.value, &layer.below()?));
        members.method("detach", |layer: This<Self>| {
            layer.value.call_method(name!("flush"), &[])?;
            layer.underlying().is_detached.set(true);
            Ok::<_, Error>(layer.underlying().stream.take())
        });
    }
}

fn close_layer(layer: &Value, below: &Value) -> Result<()> {
    if is_closed(below)? {
        return Ok(());
    }
    let flushed = layer.call_method(name!("flush"), &[]);
    below.call_method(name!("close"), &[]).and(flushed).map(drop)
}

/// ` name='x'` for the `repr` of a stream that has a name.
fn name_for_repr(stream: &Value) -> Result<String> {
    let name = stream.optional_attribute(name!("name")).catch(&VALUE_ERROR)?.flatten();
    name.map_or(Ok(String::new()), |name| Ok(format!(" name={}", name.repr()?)))
}

/// The letters of a mode, if they go together.
fn checked_mode(mode: &[u8]) -> Result<impl Fn(u8) -> bool> {
    let has = move |letter| mode.contains(&letter);
    if mode.iter().enumerate().any(|(place, letter)| !b"rwa+tbU".contains(letter) || mode[..place].contains(letter)) {
        Err(value_error!("invalid mode: {}", str_repr(mode)))
    } else if has(b'U') && (has(b'w') || has(b'a')) {
        Err(value_error!("can't use U and writing mode at once"))
    } else if has(b't') && has(b'b') {
        Err(value_error!("can't have text and binary mode at once"))
    } else if b"rwa".iter().filter(|&&letter| has(letter)).count() > 1 {
        Err(value_error!("must have exactly one of read/write/append mode"))
    } else {
        Ok(move |letter| has(letter) || (letter == b'r' && has(b'U')))
    }
}

fn open(
    file: Value,
    mode: Option<Name>,
    buffering: Option<i32>,
    encoding: Option<Value>,
    errors: Option<Value>,
    newline: Option<Value>,
    closes: Option<bool>,
) -> Result<Value> {
    if !file.is_string() && !file.is_number() {
        return Err(type_error!("invalid file: {}", file.repr()?));
    }
    let mode = mode.as_deref().unwrap_or(name!("r"));
    let has = checked_mode(mode)?;
    let text_options = [encoding, errors, newline].map(Option::unwrap_or_default);
    let given =
        ["an encoding", "an errors", "a newline"].into_iter().zip(&text_options).find(|(_, option)| !option.is_none());
    if let Some((option, _)) = given.filter(|_| has(b'b')) {
        return Err(value_error!("binary mode doesn't take {option} argument"));
    } else if buffering == Some(0) && !has(b'b') {
        return Err(value_error!("can't have unbuffered text I/O"));
    }
    let raw_mode: Vec<u8> = b"rwa+".iter().copied().filter(|&letter| has(letter)).collect();
    let raw = raw::FILE_IO.value().call(&[file, raw_mode.into(), closes.unwrap_or(true).into()])?;
    let buffering = buffering.unwrap_or(-1);
    if buffering == 0 {
        return Ok(raw);
    }
    let by_lines = buffering == 1 || (buffering < 0 && is(&raw, name!("isatty"))?);
    let class = if has(b'+') {
        &buffered::RANDOM
    } else if has(b'r') {
        &buffered::READER
    } else {
        &buffered::WRITER
    };
    let buffer = class.value().call(&[raw, if buffering > 1 { buffering.into() } else { BUFFER_SIZE.into() }])?;
    if has(b'b') {
        return Ok(buffer);
    }
    let [encoding, errors, newline] = text_options;
    let wrapper = text::WRAPPER.value().call(&[buffer, encoding, errors, newline, by_lines.into()])?;
    wrapper.set_attribute(name!("mode"), mode.into()).map(|()| wrapper)
}
