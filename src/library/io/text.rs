//! `TextIOWrapper`: text over a buffer of bytes.

use std::cell::{Cell, RefCell};

use super::base::TEXT_BASE;
use super::buffered::Buffer;
use super::newlines::{self, Newline};
use super::text_position::{self, Snapshot};
use super::{
    BUFFER_SIZE, Layer, Underlying, bytes_from, closed_file, is, is_closed, limit, long, name_for_repr, next_line,
    plain,
};
use vm::object::file::Until;
use vm::object::text::append;
use vm::object::text::codec::{self, Codec};
use vm::prelude::*;

pub static WRAPPER: TypeDef = TypeDef::new("_io.TextIOWrapper", define).base(&TEXT_BASE).subclassable();

#[derive(Default)]
pub struct Wrapper {
    buffer: Underlying,
    encoding: Field,
    errors: Field<Option<Ref<Str>>>,
    /// The incremental encoder and decoder: `None` for a direction that the buffer lacks.
    pub encoder: Field,
    pub decoder: Field,
    /// Takes the encoder's place where that has no state.
    native_encoder: Cell<Option<Codec>>,
    newline: Cell<Newline>,
    flushes_lines: Cell<bool>,
    pub is_seekable: Cell<bool>,
    /// Whether a loop is reading its lines. CPython then keeps no track of the position.
    pub is_iterating: Cell<bool>,
    chunk_size: Cell<usize>,
    /// The text of the last chunk, and how much of it has been read.
    pub decoded: RefCell<Vec<u32>>,
    pub used: Cell<usize>,
    pub snapshot: RefCell<Snapshot>,
}

payload!(Wrapper: WRAPPER, traces(buffer, encoder, decoder));

impl Layer for Wrapper {
    const BELOW: &str = "underlying buffer";

    fn underlying(&self) -> &Underlying {
        &self.buffer
    }
}

fn define(members: &mut Members) {
    members.constructor(|_: Args| Value::new(Wrapper::default()));
    members.method("__init__", Wrapper::attach).keywords(&[
        "buffer",
        "encoding",
        "errors",
        "newline",
        "line_buffering",
    ]);
    Wrapper::define_layer(members);
    members.method("__repr__", |wrapper: This<Wrapper>| {
        if !wrapper.buffer.is_detached.get() {
            wrapper.below()?;
        }
        let name = name_for_repr(wrapper.value)?;
        let encoding = wrapper.encoding.get().repr()?;
        Ok::<_, Error>(format!("<_io.TextIOWrapper{name} encoding={encoding}>"))
    });
    members.method("read", |wrapper: &Wrapper, size: Option<&Value>| wrapper.read(limit(size)?, Until::FileEnd));
    members.method("readline", |wrapper: &Wrapper, size: Option<&Value>| wrapper.read(limit(size)?, Until::LineEnd));
    members.method("next", |wrapper: This<Wrapper>| {
        let own = wrapper.payload;
        let line = next_line(wrapper, |wrapper| wrapper.read(usize::MAX, Until::LineEnd).map(Value::from));
        own.is_iterating.set(line.is_ok());
        line
    });
    members.method("write", |wrapper: &Wrapper, text: &Unicode| wrapper.write(text).map(long));
    members.method("flush", |wrapper: &Wrapper| {
        wrapper.is_iterating.set(false);
        wrapper.open_buffer()?.call_method(name!("flush"), &[])
    });
    members.method("tell", text_position::tell);
    members.method("seek", text_position::seek);
    members.method("truncate", |wrapper: This<Wrapper>, size: Option<Value>| {
        wrapper.value.call_method(name!("flush"), &[])?;
        wrapper.below()?.call_method(name!("truncate"), &[size.unwrap_or_default()])
    });
    members.getter("buffer", |wrapper: &Wrapper| wrapper.buffer.stream.get());
    members.getter("encoding", |wrapper: &Wrapper| wrapper.encoding.get());
    members.getter("errors", |wrapper: &Wrapper| wrapper.errors.get());
    members.getter("line_buffering", |wrapper: &Wrapper| wrapper.flushes_lines.get());
    members.getter("newlines", |wrapper: &Wrapper| wrapper.decoder.get().optional_attribute(name!("newlines")));
    members.property(
        "_CHUNK_SIZE",
        |wrapper: &Wrapper| long(wrapper.chunk_size.get()),
        |wrapper: &Wrapper, size: Option<i64>| {
            let size = size.ok_or_else(|| attribute_error!("cannot delete attribute"))?;
            let size = semantics::checked_count(size).filter(|&size| size > 0);
            wrapper.chunk_size.set(size.ok_or_else(|| value_error!("a strictly positive integer is required"))?);
            Ok::<_, Error>(())
        },
    );
}

fn name_or(argument: Option<&Value>, default: &Str) -> Result<Ref<Str>> {
    let Some(argument) = argument.and_then(Value::unless_none) else { return Ok(default.to_ref()) };
    argument.to_name()?.ok_or_else(|| type_error!("argument must be string or None, not {}", argument.type_name()))
}

impl Wrapper {
    fn attach(
        &self,
        buffer: Value,
        encoding: Option<&Value>,
        errors: Option<&Value>,
        newline: Option<&Value>,
        flushes_lines: Option<bool>,
    ) -> Result<()> {
        self.buffer.stream.set(None);
        let newline = newline.map_or(Ok(Newline::Translated), Newline::from_argument)?;
        let encoding = name_or(encoding, name!("UTF-8"))?;
        let errors = name_or(errors, name!("strict"))?;
        let info = codec::look_up(&encoding)?;
        let coder = |direction, kind| {
            if is(&buffer, direction)? { info.call_method(kind, &[errors.to_value()]) } else { Ok(Value::NONE) }
        };
        let mut decoder = coder(name!("readable"), name!("incrementaldecoder"))?;
        if newline.is_universal() && !decoder.is_none() {
            decoder = newlines::DECODER.value().call(&[decoder, (newline == Newline::Translated).into()])?;
        }
        self.decoder.set(decoder);
        self.encoder.set(coder(name!("writable"), name!("incrementalencoder"))?);
        self.native_encoder
            .set(Codec::named(&encoding).filter(|codec| matches!(codec, Codec::Ascii | Codec::Latin1 | Codec::Utf8)));
        self.is_seekable.set(is(&buffer, name!("seekable"))?);
        if self.is_seekable.get()
            && !self.encoder.get().is_none()
            && buffer.call_method(name!("tell"), &[])?.is_true()?
        {
            self.restart_encoder(false)?;
        }
        self.encoding.set(encoding.into());
        self.errors.set(Some(errors));
        self.newline.set(newline);
        self.flushes_lines.set(flushes_lines.unwrap_or(false));
        self.chunk_size.set(BUFFER_SIZE);
        self.forget_input();
        self.buffer.stream.set(Some(buffer));
        Ok(())
    }

    /// Only at the start of a file does an encoder write its byte-order mark.
    pub fn restart_encoder(&self, is_at_start: bool) -> Result<()> {
        match self.encoder.get() {
            encoder if encoder.is_none() => Ok(()),
            encoder if is_at_start => encoder.call_method(name!("reset"), &[]).map(drop),
            encoder => encoder.call_method(name!("setstate"), &[0.into()]).map(drop),
        }
    }

    pub fn open_buffer(&self) -> Result<Value> {
        let buffer = self.below()?;
        if is_closed(&buffer)? { Err(closed_file()) } else { Ok(buffer) }
    }

    /// Says whether there was any.
    pub fn forget_input(&self) -> bool {
        self.decoded.borrow_mut().clear();
        self.used.set(0);
        !self.snapshot.take().input.is_empty()
    }

    pub fn decode(&self, input: &[u8], is_final: bool) -> Result<Ref<Unicode>> {
        newlines::decoded(&self.decoder.get().call_method(name!("decode"), &[input.into(), is_final.into()])?)
    }

    pub fn decoder_state(&self) -> Result<(Ref<Str>, i64)> {
        newlines::decoder_state(&self.decoder.get().call_method(name!("getstate"), &[])?)
    }

    /// Decodes the next chunk in place of the last, and says whether the buffer had one.
    fn read_chunk(&self, buffer: &Value) -> Result<bool> {
        let (pending, flags) = if self.is_seekable.get() { self.decoder_state()? } else { (Str::new(b""), 0) };
        let input =
            bytes_from(buffer, name!("read1"), &[self.chunk_size.get().into()])?.unwrap_or_else(|| Str::new(b""));
        let text = self.decode(&input, input.is_empty())?;
        self.decoded.replace(text.to_vec());
        self.used.set(0);
        self.snapshot.replace(Snapshot { flags, input: [&pending[..], &input].concat() });
        Ok(!input.is_empty() || !text.is_empty())
    }

    pub fn read(&self, limit: usize, until: Until) -> Result<Ref<Unicode>> {
        let buffer = self.open_buffer()?;
        let newline = self.newline.get();
        let mut text = Vec::new();
        if self.decoder.get().is_none() {
            return Err(IO_ERROR.error("not readable"));
        }
        loop {
            let decoded = self.decoded.borrow();
            let unread = &decoded[self.used.get()..];
            let available = &unread[..unread.len().min(limit - text.len())];
            // The one end that a decoder does not keep whole may lie across two chunks.
            let completes_pair =
                newline == Newline::CrLf && text.ends_with(&[b'\r'.into()]) && available.starts_with(&[b'\n'.into()]);
            let line_len = match until {
                Until::FileEnd => None,
                Until::LineEnd if completes_pair => Some(1),
                Until::LineEnd => newline.line_len(available),
            };
            let taken = &available[..line_len.unwrap_or(available.len())];
            self.used.update(|used| used + taken.len());
            if line_len.is_some() || text.len() + taken.len() == limit {
                return Ok(Unicode::concat(&[&text, taken]));
            }
            append(&mut text, taken)?;
            drop(decoded);
            if limit == usize::MAX && until == Until::FileEnd {
                self.forget_input();
                let input = buffer.call_method(name!("read"), &[])?;
                let rest = newlines::decoded(&self.decoder.get().call_method(name!("decode"), &[input, true.into()])?)?;
                budget::reserve::<u32>(text.len() + rest.len())?;
                return Ok(if text.is_empty() { rest } else { Unicode::concat(&[&text, &rest]) });
            }
            budget::charge(1)?;
            if !self.read_chunk(&buffer)? {
                return Ok(Unicode::new(&text));
            }
        }
    }

    fn write(&self, text: &Unicode) -> Result<usize> {
        let buffer = self.open_buffer()?;
        let encoder = self.encoder.get();
        if encoder.is_none() {
            return Err(IO_ERROR.error("not writable"));
        }
        let translated = self.newline.get().apply(text)?;
        let bytes: Value = match self.native_encoder.get() {
            Some(codec) => codec.encode(&translated, self.errors.get().as_deref())?.into(),
            None => encoder.call_method(name!("encode"), &[translated.into()])?,
        };
        if !bytes.holds::<Str>() {
            return Err(type_error!("encoder should return a string, not '{}'", bytes.type_name()));
        }
        match plain::<Buffer>(&buffer).zip(bytes.exact_ref()) {
            Some((buffer, bytes)) => _ = buffer.write(Bytes(bytes))?,
            None => _ = buffer.call_method(name!("write"), &[bytes])?,
        }
        if self.flushes_lines.get() && Newline::Any.line_len(text).is_some() {
            buffer.call_method(name!("flush"), &[])?;
        }
        if self.forget_input() {
            self.decoder.get().call_method(name!("reset"), &[])?;
        }
        Ok(text.len())
    }
}
