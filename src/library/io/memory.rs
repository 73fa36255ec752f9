//! `BytesIO` and `StringIO`: one stream in memory, of bytes or of code points.

use std::cell::{Cell, RefCell};

use super::base::{self, BUFFERED_BASE, TEXT_BASE};
use super::newlines::{self, Newline};
use super::{closed_file, limit, long, next_line};
use vm::object::file::{SeenNewlines, Until, read_into};
use vm::object::text::{Text, Unit};
use vm::prelude::*;
use vm::protocol::BufferKind;

pub static BYTES_IO: TypeDef = TypeDef::new("_io.BytesIO", define_bytes).base(&BUFFERED_BASE).subclassable();
pub static STRING_IO: TypeDef = TypeDef::new("_io.StringIO", define_text).base(&TEXT_BASE).subclassable();

#[derive(Default)]
struct Memory<U> {
    contents: RefCell<Vec<U>>,
    /// May lie beyond the end.
    position: Cell<usize>,
    is_closed: Cell<bool>,
    newline: Cell<Newline>,
    seen: Cell<SeenNewlines>,
}

contents!(impl[U: Unit] for Memory<U>);

impl<U: Unit> Payload for Memory<U> {
    fn definition() -> &'static TypeDef {
        if U::IS_WIDE { &STRING_IO } else { &BYTES_IO }
    }
}

fn define_shared<U: Unit>(members: &mut Members) {
    members.constructor(|_: Args| Value::new(Memory::<U>::default()));
    members.method("read", |memory: &Memory<U>, size: Option<&Value>| memory.read(limit(size)?, Until::FileEnd));
    members.method("readline", |memory: &Memory<U>, size: Option<&Value>| memory.read(limit(size)?, Until::LineEnd));
    members.method("next", |memory: This<Memory<U>>| {
        next_line(memory, |memory| memory.read(usize::MAX, Until::LineEnd).map(Value::from))
    });
    members.method("getvalue", Memory::<U>::value);
    members.method("tell", |memory: &Memory<U>| memory.check_open().map(|()| long(memory.position.get())));
    members.method("seek", Memory::<U>::seek);
    members.method("truncate", Memory::<U>::truncate);
    members.method("flush", Memory::<U>::check_open);
    for name in ["readable", "writable", "seekable"] {
        members.method(name, |memory: &Memory<U>| memory.check_open().map(|()| true));
    }
    members.method("close", |memory: &Memory<U>| {
        memory.is_closed.set(true);
        memory.contents.take();
    });
    members.getter("closed", |memory: &Memory<U>| memory.is_closed.get());
    members.method("__getstate__", |memory: This<Memory<U>>| {
        let attributes = memory.value.exact::<Instance>().map(|instance| instance.dict().copy()).transpose()?;
        let attributes = attributes.filter(|attributes| attributes.len() > 0);
        let value = memory.payload.value()?;
        let position = memory.position.get();
        let newline = memory.newline.get().to_argument();
        Ok::<Value, Error>(if U::IS_WIDE {
            (value, newline, position, attributes).into()
        } else {
            (value, position, attributes).into()
        })
    });
    members.method("__setstate__", restore::<U>);
}

fn define_bytes(members: &mut Members) {
    define_shared::<u8>(members);
    let init = |memory: &Memory<u8>, initial: Option<&Value>| {
        let initial = initial.and_then(Value::unless_none).map(bytes_of).transpose()?;
        memory.start_with(initial.as_deref().map_or(&[], |initial| initial))
    };
    members.method("__init__", init).keywords(&["initial_bytes"]);
    members.method("read1", |memory: &Memory<u8>, size: &Value| memory.read(limit(Some(size))?, Until::FileEnd));
    members.method("readinto", |memory: &Memory<u8>, target: &Value| {
        read_into(target, |room| memory.read(room, Until::FileEnd)).map(long)
    });
    members.method("readlines", |memory: &Value, hint: Option<&Value>| {
        // Unlike the other streams, it stops when it has reached the hint, and not only past it.
        base::read_lines(memory, base::size_hint(hint)? - 1)
    });
    members.method("write", |memory: &Memory<u8>, bytes: &Value| memory.write(&bytes_of(bytes)?).map(long));
}

fn bytes_of(value: &Value) -> Result<Ref<Str>> {
    let bytes = if value.holds::<Unicode>() { None } else { value.to_bytes_of_kind(BufferKind::New)? };
    bytes.ok_or_else(|| type_error!("'{}' does not have the buffer interface", value.type_name()))
}

fn define_text(members: &mut Members) {
    define_shared::<u32>(members);
    let init = |memory: &Memory<u32>, initial: Option<&Value>, newline: Option<&Value>| {
        memory.newline.set(newline.map_or(Ok(Newline::Lf), Newline::from_argument)?);
        memory.seen.take();
        let Some(initial) = initial.and_then(Value::unless_none) else { return memory.start_with(&[]) };
        let wrong = || type_error!("initial_value must be unicode or None, not {}", initial.type_name());
        memory.start_with(&memory.translated(initial.get().ok_or_else(wrong)?)?)
    };
    members.method("__init__", init).keywords(&["initial_value", "newline"]);
    members.method("write", |memory: &Memory<u32>, text: &Value| {
        let text = text
            .get::<Unicode>()
            .ok_or_else(|| type_error!("unicode argument expected, got '{}'", text.type_name()))?;
        memory.write(&memory.translated(text)?).map(|_| long(text.len()))
    });
    members.getter("line_buffering", |memory: &Memory<u32>| memory.check_open().map(|()| false));
    members.getter("newlines", |memory: &Memory<u32>| {
        memory.check_open().and_then(|()| newlines::attribute(memory.seen.get()))
    });
}

fn restore<U: Unit>(memory: This<Memory<U>>, state: &Value) -> Result<()> {
    memory.check_open()?;
    let name = memory.value.type_name();
    let len = if U::IS_WIDE { 4 } else { 3 };
    let wrong = || type_error!("{name}.__setstate__ argument should be {len}-tuple, got {}", state.type_name());
    let parts = state.get::<Tuple>().and_then(|parts| parts.get(..len)).ok_or_else(wrong)?;
    let position = parts[len - 2].to_index()?;
    let attributes = &parts[len - 1];
    if U::IS_WIDE {
        memory.newline.set(Newline::from_argument(&parts[1])?);
    }
    let contents = if U::IS_WIDE { parts[0].clone() } else { bytes_of(&parts[0])?.into() };
    memory.start_with(contents.get::<Text<U>>().ok_or_else(wrong)?)?;
    memory.position.set(position.try_into().map_err(|_| value_error!("position value cannot be negative"))?);
    match (attributes.unless_none(), memory.value.exact::<Instance>()) {
        (Some(attributes), Some(instance)) => instance.dict().merge(attributes.get().ok_or_else(wrong)?),
        _ => Ok(()),
    }
}

impl Memory<u32> {
    fn translated(&self, text: &Unicode) -> Result<Ref<Unicode>> {
        match self.newline.get() {
            newline if newline.is_universal() => Ok(newlines::scan(text, newline == Newline::Translated, &self.seen)),
            newline => newline.apply(text),
        }
    }
}

impl<U: Unit> Memory<U> {
    fn check_open(&self) -> Result<()> {
        if self.is_closed.get() { Err(closed_file()) } else { Ok(()) }
    }

    fn start_with(&self, initial: &[U]) -> Result<()> {
        budget::reserve::<U>(initial.len())?;
        self.contents.replace(initial.to_vec());
        self.position.set(0);
        self.is_closed.set(false);
        Ok(())
    }

    fn value(&self) -> Result<Ref<Text<U>>> {
        self.check_open()?;
        budget::reserve::<U>(self.contents.borrow().len())?;
        Ok(Text::new(&self.contents.borrow()))
    }

    fn read(&self, limit: usize, until: Until) -> Result<Ref<Text<U>>> {
        self.check_open()?;
        let contents = self.contents.borrow();
        let rest = contents.get(self.position.get()..).unwrap_or_default();
        let rest = &rest[..limit.min(rest.len())];
        let len = match until {
            Until::FileEnd => rest.len(),
            Until::LineEnd => self.newline.get().line_len(rest).unwrap_or(rest.len()),
        };
        budget::reserve::<U>(len)?;
        self.position.update(|position| position + len);
        Ok(Text::new(&rest[..len]))
    }

    fn write(&self, units: &[U]) -> Result<usize> {
        self.check_open()?;
        if !units.is_empty() {
            let mut contents = self.contents.borrow_mut();
            let start = self.position.get();
            budget::reserve::<U>(start.saturating_sub(contents.len()).saturating_add(units.len()))?;
            let len = contents.len().max(start + units.len());
            contents.resize(len, U::default());
            contents[start..][..units.len()].copy_from_slice(units);
            self.position.set(start + units.len());
        }
        Ok(units.len())
    }

    fn seek(&self, Index(offset): Index, whence: Option<i32>) -> Result<Value> {
        self.check_open()?;
        let origin = match whence.unwrap_or(0) {
            0 if offset < 0 && U::IS_WIDE => return Err(value_error!("Negative seek position {offset}")),
            0 if offset < 0 => return Err(value_error!("negative seek value {offset}")),
            0 => 0,
            1 | 2 if offset != 0 && U::IS_WIDE => return Err(IO_ERROR.error("Can't do nonzero cur-relative seeks")),
            1 => self.position.get(),
            2 => self.contents.borrow().len(),
            other => return Err(value_error!("invalid whence ({other}, should be 0, 1 or 2)")),
        };
        let position = offset.checked_add(origin as i64).ok_or_else(|| overflow_error!("new position too large"))?;
        self.position.set(semantics::count(position));
        Ok(long(self.position.get()))
    }

    fn truncate(&self, size: Option<&Value>) -> Result<Value> {
        let size = size.and_then(Value::unless_none).map_or(Ok(self.position.get() as i64), Value::to_index)?;
        self.check_open()?;
        self.contents.borrow_mut().truncate(size.try_into().map_err(|_| value_error!("negative size value {size}"))?);
        Ok(long(size))
    }
}
