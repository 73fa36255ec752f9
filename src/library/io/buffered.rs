//! `BufferedReader`, `BufferedWriter` and `BufferedRandom`: one buffer over any raw stream.
//!
//! The raw stream may be the program's own, so no buffer is borrowed while it is called.

use std::cell::{Cell, RefCell};

use super::base::{self, BUFFERED_BASE};
use super::raw::RawFile;
use super::{BLOCKING_ERROR, BUFFER_SIZE, Layer, Underlying, is_closed, limit, name_for_repr, next_line, plain};
use vm::object::text::{MEMORYVIEW, append};
use vm::prelude::*;

pub static READER: TypeDef = class("_io.BufferedReader", |members| define(members, true, false));
pub static WRITER: TypeDef = class("_io.BufferedWriter", |members| define(members, false, true));
pub static RANDOM: TypeDef = class("_io.BufferedRandom", |members| define(members, true, true));

const fn class(name: &'static str, define: fn(&mut Members)) -> TypeDef {
    TypeDef::new(name, define).base(&BUFFERED_BASE).subclassable()
}

#[derive(Default)]
pub struct Buffer {
    raw: Underlying,
    size: Cell<usize>,
    input: RefCell<Vec<u8>>,
    consumed: Cell<usize>,
    output: RefCell<Vec<u8>>,
}

payload!(Buffer: READER, traces(raw));

impl Layer for Buffer {
    const BELOW: &str = "raw stream";

    fn underlying(&self) -> &Underlying {
        &self.raw
    }
}

fn define(members: &mut Members, reads: bool, writes: bool) {
    members.constructor(|_: Args| Value::new(Buffer::default()));
    let init = move |buffer: &Buffer, raw: Value, size: Option<i64>, _: Option<i64>| {
        let needs = [("seekable", reads && writes), ("readable", reads), ("writable", writes)];
        needs.iter().filter(|(_, is_needed)| *is_needed).try_for_each(|(quality, _)| base::require(&raw, quality))?;
        buffer.attach(raw, size)
    };
    members.method("__init__", init).keywords(&["raw", "buffer_size", "max_buffer_size"]);
    Buffer::define_layer(members);
    members.method("__repr__", |buffer: &Value| {
        name_for_repr(buffer).map(|name| format!("<{}{name}>", buffer.type_name()))
    });
    members.getter("raw", |buffer: &Buffer| buffer.raw.stream.get());
    members.getter("mode", |buffer: &Buffer| buffer.below()?.attribute(name!("mode")));
    members.method("seek", Buffer::seek);
    members.method("tell", |buffer: &Buffer| {
        let position = buffer.below()?.call_method(name!("tell"), &[])?.to_index()?;
        Ok::<_, Error>(position.saturating_add(buffer.output.borrow().len() as i64 - buffer.unread_len() as i64))
    });
    members.method("truncate", |buffer: &Buffer, size: Option<Value>| {
        buffer.settle()?.call_method(name!("truncate"), &[size.unwrap_or_default()])
    });
    if writes {
        members.method("write", Buffer::write);
        members.method("flush", |buffer: &Buffer| buffer.settle().map(drop));
    } else {
        members.method("flush", |buffer: &Buffer| buffer.below()?.call_method(name!("flush"), &[]));
    }
    if reads {
        define_reading(members);
    }
}

fn define_reading(members: &mut Members) {
    members.method("read", |buffer: &Buffer, size: Option<&Value>| match size.and_then(Value::as_int) {
        Some(..-1) => Err(value_error!("read length must be positive or -1")),
        _ => buffer.read(limit(size)?, false),
    });
    members.method("readline", |buffer: &Buffer, size: Option<&Value>| buffer.read_line(limit(size)?));
    members.method("next", |buffer: This<Buffer>| next_line(buffer, |buffer| buffer.read_line(usize::MAX)));
    members.method("read1", |buffer: &Buffer, size: i64| {
        let size = size.try_into().map_err(|_| value_error!("read length must be positive"))?;
        let raw = buffer.open_raw("read of")?;
        if size > 0 {
            buffer.fill(&raw, size)?;
        }
        Ok::<_, Error>(buffer.take(size, false))
    });
    members.method("peek", |buffer: &Buffer, _: Option<i64>| {
        buffer.fill(&buffer.open_raw("peek of")?, 0)?;
        Ok::<_, Error>(Str::new(&buffer.input.borrow()[buffer.consumed.get()..]))
    });
}

impl Buffer {
    fn attach(&self, raw: Value, size: Option<i64>) -> Result<()> {
        self.raw.stream.set(None);
        let size = size.map_or(Some(BUFFER_SIZE), |size| size.try_into().ok()).filter(|&size| size > 0);
        self.size.set(size.ok_or_else(|| value_error!("buffer size must be strictly positive"))?);
        self.raw.stream.set(Some(raw));
        self.output.take();
        self.replace_input(Vec::new());
        Ok(())
    }

    /// `action` starts the error message for a closed stream.
    fn open_raw(&self, action: &str) -> Result<Value> {
        let raw = self.below()?;
        if is_closed(&raw)? { Err(value_error!("{action} closed file")) } else { Ok(raw) }
    }

    fn unread_len(&self) -> usize {
        self.input.borrow().len() - self.consumed.get()
    }

    fn replace_input(&self, input: Vec<u8>) {
        self.input.replace(input);
        self.consumed.set(0);
    }

    /// Says whether there is something to read, or gives `None` if the raw stream would have to wait.
    fn fill(&self, raw: &Value, wanted: usize) -> Result<Option<bool>> {
        const LARGEST_READ: usize = 1 << 20;
        if self.unread_len() == 0 {
            self.pass_on(raw)?;
            let size = wanted.max(self.size.get()).min(LARGEST_READ);
            let input = plain::<RawFile>(raw)
                .map_or_else(|| base::read_through_buffer(raw, size), |file| file.read(size).map(Some))?;
            let Some(input) = input else { return Ok(None) };
            self.replace_input(input);
        }
        Ok(Some(self.unread_len() > 0))
    }

    /// Takes up to `limit` bytes out of the buffer.
    fn take(&self, limit: usize, one_line: bool) -> Ref<Str> {
        let unread = &self.input.borrow()[self.consumed.get()..];
        let available = &unread[..limit.min(unread.len())];
        let line_end = if one_line { memchr::memchr(b'\n', available) } else { None };
        let taken = &available[..line_end.map_or(available.len(), |end| end + 1)];
        self.consumed.update(|consumed| consumed + taken.len());
        Str::new(taken)
    }

    fn read(&self, limit: usize, one_line: bool) -> Result<Option<Ref<Str>>> {
        let raw = self.open_raw(if one_line { "readline of" } else { "read of" })?;
        let mut bytes = self.take(limit, one_line);
        while bytes.len() < limit && !(one_line && bytes.ends_with(b"\n")) {
            let room = limit - bytes.len();
            match self.fill(&raw, if one_line { 0 } else { room.min(bytes.len()) })? {
                Some(true) => Str::append(&mut bytes, &self.take(room, one_line))?,
                None if bytes.is_empty() => return Ok(None),
                _ => break,
            }
        }
        Ok(Some(bytes))
    }

    fn read_line(&self, limit: usize) -> Result<Value> {
        Ok(self.read(limit, true)?.unwrap_or_else(|| Str::new(b"")).into())
    }

    pub fn write(&self, bytes: Bytes) -> Result<usize> {
        let raw = self.open_raw("write to")?;
        self.give_back_input(&raw)?;
        if self.output.borrow().len() + bytes.len() > self.size.get() {
            self.pass_on(&raw)?;
        }
        append(&mut self.output.borrow_mut(), &bytes)?;
        if self.output.borrow().len() > self.size.get() {
            self.pass_on(&raw)?;
        }
        Ok(bytes.len())
    }

    /// Writes the output to the raw stream. What that does not take stays here.
    fn pass_on(&self, raw: &Value) -> Result<()> {
        while !self.output.borrow().is_empty() {
            if let Some(file) = plain::<RawFile>(raw) {
                return file.write(&self.output.take());
            }
            budget::charge_bytes(self.output.borrow().len())?;
            let pending = Str::new(&self.output.borrow());
            let count = raw.call_method(name!("write"), &[MEMORYVIEW.value().call(&[pending.to_value()])?])?;
            let blocked = || {
                Error::new(
                    BLOCKING_ERROR.value(),
                    (libc::EAGAIN, "write could not complete without blocking", 0).into(),
                )
            };
            let (count, len) = (count.unless_none().ok_or_else(blocked)?.to_index()?, pending.len());
            let wrong = || {
                IO_ERROR.error(format!(
                    "raw write() returned invalid length {count} (should have been between 0 and {len})"
                ))
            };
            self.output.replace(pending.get(count as usize..).ok_or_else(wrong)?.to_vec());
            budget::charge(1)?;
        }
        Ok(())
    }

    /// Moves the raw stream back over what was read ahead.
    fn give_back_input(&self, raw: &Value) -> Result<()> {
        if self.unread_len() > 0 {
            raw.call_method(name!("seek"), &[(-(self.unread_len() as i64)).into(), 1.into()])?;
            self.replace_input(Vec::new());
        }
        Ok(())
    }

    /// Empties both buffers, and gives the raw stream, which is then at the position that the program sees.
    fn settle(&self) -> Result<Value> {
        let raw = self.open_raw("flush of")?;
        self.pass_on(&raw)?;
        self.give_back_input(&raw).map(|()| raw)
    }

    fn seek(&self, offset: &Value, whence: Option<i32>) -> Result<Value> {
        let whence = whence.unwrap_or(0);
        if !(0..=2).contains(&whence) {
            return Err(value_error!("whence must be between 0 and 2, not {whence}"));
        }
        let (raw, offset) = (self.open_raw("seek of")?, offset.to_index()?);
        self.pass_on(&raw)?;
        let read_ahead = if whence == libc::SEEK_CUR { self.unread_len() as i64 } else { 0 };
        let position = raw.call_method(name!("seek"), &[offset.saturating_sub(read_ahead).into(), whence.into()])?;
        self.replace_input(Vec::new());
        Ok(position)
    }
}
