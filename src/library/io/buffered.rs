//! `BufferedReader`, `BufferedWriter` and `BufferedRandom`: one buffer over any raw stream.
//!
//! The raw stream may be the program's own, so no buffer is borrowed while it is called.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::base::{self, BUFFERED_BASE};
use super::output::Output;
use super::raw::RawFile;
use super::{BLOCKING_ERROR, BUFFER_SIZE, Layer, Underlying, is_closed, limit, long, name_for_repr, next_line, plain};
use vm::guest::errno::EAGAIN;
use vm::guest::whence::SEEK_CUR;
use vm::object::file::Until;
use vm::object::text::{MEMORYVIEW, append};
use vm::output::warning;
use vm::prelude::*;
use vm::signal;

/// CPython makes the whole buffer at once, and no machine has room for one larger than this.
const LARGEST_BUFFER: usize = isize::MAX as usize / 2;

pub static READER: TypeDef = class("_io.BufferedReader", |members| define(members, Access::Read));
pub static WRITER: TypeDef = class("_io.BufferedWriter", |members| define(members, Access::Write));
pub static RANDOM: TypeDef = class("_io.BufferedRandom", |members| define(members, Access::Both));

const fn class(name: &'static str, define: fn(&mut Members)) -> TypeDef {
    TypeDef::new(name, define).base(&BUFFERED_BASE).subclassable()
}

#[derive(Default)]
pub struct Buffer {
    raw: Underlying,
    size: Cell<usize>,
    input: RefCell<Vec<u8>>,
    consumed: Cell<usize>,
    output: Rc<Output>,
}

payload!(Buffer: READER, traces(raw));

impl Layer for Buffer {
    const BELOW: &str = "raw stream";

    fn underlying(&self) -> &Underlying {
        &self.raw
    }
}

#[derive(PartialEq)]
enum Access {
    Read,
    Write,
    Both,
}

fn define(members: &mut Members, access: Access) {
    let reads = access != Access::Write;
    let writes = access != Access::Read;
    members.constructor(|_: Args| Value::new(Buffer::default()));
    let init = move |buffer: &Buffer, raw: Value, size: Option<i64>, max_size: Option<i64>| {
        warn_of_max_size(max_size)?;
        for (quality, is_needed) in [("seekable", reads && writes), ("readable", reads), ("writable", writes)] {
            if is_needed {
                base::require(&raw, quality)?;
            }
        }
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
        let position = checked_position(&buffer.below()?.call_method(name!("tell"), &[])?)?;
        Ok::<_, Error>(long(position.saturating_add(buffer.output.len() as i64 - buffer.unread_len() as i64)))
    });
    members.method("truncate", |buffer: &Buffer, size: Option<Value>| {
        buffer.settle()?.call_method(name!("truncate"), &[size.unwrap_or_default()])
    });
    if writes {
        members.method("write", |buffer: &Buffer, bytes: Bytes| buffer.write(bytes).map(long));
        members.method("flush", |buffer: &Buffer| buffer.settle().map(drop));
    } else {
        members.method("flush", |buffer: &Buffer| buffer.below()?.call_method(name!("flush"), &[]));
    }
    if reads {
        define_reading(members);
    }
}

/// The last argument of a writer's constructor has no effect.
pub fn warn_of_max_size(max_size: Option<i64>) -> Result<()> {
    max_size.map_or(Ok(()), |_| warning::warn(&DEPRECATION_WARNING, "max_buffer_size is deprecated"))
}

fn checked_position(position: &Value) -> Result<i64> {
    match position.to_index()? {
        negative @ ..0 => Err(IO_ERROR.error(format!("Raw stream returned invalid position {negative}"))),
        position => Ok(position),
    }
}

fn define_reading(members: &mut Members) {
    members.method("read", |buffer: &Buffer, size: Option<&Value>| match size.and_then(Value::as_int) {
        Some(..-1) => Err(value_error!("read length must be positive or -1")),
        _ => buffer.read(limit(size)?, Until::FileEnd),
    });
    members.method("readline", |buffer: &Buffer, size: Option<&Value>| buffer.read_line(limit(size)?));
    members.method("next", |buffer: This<Buffer>| next_line(buffer, |buffer| buffer.read_line(usize::MAX)));
    members.method("read1", |buffer: &Buffer, size: i64| {
        let size = size.try_into().map_err(|_| value_error!("read length must be positive"))?;
        let raw = buffer.open_raw("read of")?;
        if size > 0 {
            buffer.fill(&raw, size)?;
        }
        Ok::<_, Error>(buffer.take(size, Until::FileEnd))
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
        if self.size.get() > LARGEST_BUFFER {
            return Err(MEMORY_ERROR.bare_error());
        }
        self.output.restart(plain::<RawFile>(&raw));
        self.raw.stream.set(Some(raw));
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
            let input = signal::retrying(|| {
                plain::<RawFile>(raw).map_or_else(|| base::read_through_buffer(raw, size), |file| file.read(size))
            })?;
            let Some(input) = input else { return Ok(None) };
            self.replace_input(input);
        }
        Ok(Some(self.unread_len() > 0))
    }

    /// Takes up to `limit` bytes out of the buffer.
    fn take(&self, limit: usize, until: Until) -> Ref<Str> {
        let unread = &self.input.borrow()[self.consumed.get()..];
        let available = &unread[..limit.min(unread.len())];
        let line_end = if until == Until::LineEnd { memchr::memchr(b'\n', available) } else { None };
        let taken = &available[..line_end.map_or(available.len(), |end| end + 1)];
        self.consumed.update(|consumed| consumed + taken.len());
        Str::new(taken)
    }

    fn read(&self, limit: usize, until: Until) -> Result<Option<Ref<Str>>> {
        let one_line = until == Until::LineEnd;
        let raw = self.open_raw(if one_line { "readline of" } else { "read of" })?;
        let mut bytes = self.take(limit, until);
        while bytes.len() < limit && !(one_line && bytes.ends_with(b"\n")) {
            let room = limit - bytes.len();
            match self.fill(&raw, if one_line { 0 } else { room.min(bytes.len()) })? {
                Some(true) => Str::append(&mut bytes, &self.take(room, until))?,
                None if bytes.is_empty() => return Ok(None),
                _ => break,
            }
        }
        Ok(Some(bytes))
    }

    fn read_line(&self, limit: usize) -> Result<Value> {
        Ok(self.read(limit, Until::LineEnd)?.unwrap_or_else(|| Str::new(b"")).into())
    }

    pub fn write(&self, bytes: Bytes) -> Result<usize> {
        let (raw, size) = (self.open_raw("write to")?, self.size.get());
        self.give_back_input(&raw)?;
        let mut rest = &bytes[..];
        if self.output.len() + rest.len() > size && self.empty_output(&raw)? {
            while rest.len() > size
                && let Some(count) = write_raw(&raw, rest)?
            {
                rest = &rest[count..];
                signal::run_due_handler()?;
            }
        }
        // Only if the raw stream would have to wait can more be left than fits.
        let (kept, refused) = rest.split_at(rest.len().min(size.saturating_sub(self.output.len())));
        append(&mut self.output.bytes.borrow_mut(), kept)?;
        if refused.is_empty() { Ok(bytes.len()) } else { Err(blocked(bytes.len() - refused.len())) }
    }

    /// Writes the output to the raw stream, and says whether that took all of it. The rest stays here.
    fn empty_output(&self, raw: &Value) -> Result<bool> {
        while self.output.len() > 0 {
            let pending = self.output.bytes.take();
            let outcome = write_raw(raw, &pending);
            let taken = if let Ok(Some(count)) = outcome { count } else { 0 };
            // A signal's handler or another thread may have added more meanwhile.
            self.output.bytes.borrow_mut().splice(..0, pending[taken..].iter().copied());
            if outcome?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn pass_on(&self, raw: &Value) -> Result<()> {
        if self.empty_output(raw)? { Ok(()) } else { Err(blocked(0)) }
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
        let raw = self.open_raw("seek of")?;
        let offset = offset.to_index()?;
        self.pass_on(&raw)?;
        let read_ahead = if whence == SEEK_CUR { self.unread_len() as i64 } else { 0 };
        let position = raw.call_method(name!("seek"), &[offset.saturating_sub(read_ahead).into(), whence.into()])?;
        let position = checked_position(&position)?;
        self.replace_input(Vec::new());
        Ok(long(position))
    }
}

/// One write: how many bytes the raw stream took, or `None` if it would have to wait.
fn write_raw(raw: &Value, bytes: &[u8]) -> Result<Option<usize>> {
    if let Some(file) = plain::<RawFile>(raw) {
        return signal::retrying(|| file.write(bytes));
    }
    budget::reserve::<u8>(bytes.len())?;
    let view = MEMORYVIEW.value().call(&[bytes.into()])?;
    let len = bytes.len();
    let count = signal::retrying(|| raw.call_method(name!("write"), std::slice::from_ref(&view)))?;
    let Some(count) = count.unless_none().map(Value::to_index).transpose()? else { return Ok(None) };
    budget::charge(1)?;
    let wrong = || {
        IO_ERROR.error(format!("raw write() returned invalid length {count} (should have been between 0 and {len})"))
    };
    usize::try_from(count).ok().filter(|&count| count <= len).map(Some).ok_or_else(wrong)
}

fn blocked(written: usize) -> Error {
    Error::new(BLOCKING_ERROR.value(), (EAGAIN, "write could not complete without blocking", written).into())
}
