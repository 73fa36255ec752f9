//! The base classes, which build the rest of a stream's methods from the few that a subclass defines.

use super::{BUFFER_SIZE, bytes_from, closed_file, is, limit, line_or_stop, long, unsupported};
use vm::object::file::read_into;
use vm::object::text::{ByteArray, append};
use vm::prelude::*;

pub static BASE: TypeDef = abstract_class("_io._IOBase", define_base);
pub static RAW_BASE: TypeDef = abstract_class("_io._RawIOBase", define_raw).base(&BASE);
pub static BUFFERED_BASE: TypeDef = abstract_class("_io._BufferedIOBase", define_buffered).base(&BASE);
pub static TEXT_BASE: TypeDef = abstract_class("_io._TextIOBase", define_text).base(&BASE);

const fn abstract_class(name: &'static str, define: fn(&mut Members)) -> TypeDef {
    TypeDef::new(name, define).plain(&[]).dict().weak().subclassable()
}

fn leave_unsupported(members: &mut Members, names: &[&'static str]) {
    for &name in names {
        members.method(name, move |_: &Value, _: &[Value]| Err::<(), _>(unsupported(name)));
    }
}

fn define_base(members: &mut Members) {
    members.function("__new__", |args: Args| BASE.get().checked_for_new(args.positional.first()).map(Instance::new));
    members.getter("__dict__", Instance::dict);
    leave_unsupported(members, &["seek", "truncate", "fileno"]);
    members.method("tell", |stream: &Value| stream.call_method(name!("seek"), &[0.into(), 1.into()]));
    members.getter("closed", was_closed);
    members.method("flush", |stream: &Instance| if was_closed(stream) { Err(closed_file()) } else { Ok(()) });
    members.method("close", close);
    members.method("__del__", |stream: &Value| {
        // As in CPython, a stream that cannot close itself goes quietly.
        if super::is_closed(stream).is_ok_and(|is_closed| !is_closed) {
            _ = stream.call_method(name!("close"), &[]);
        }
    });
    for (name, check) in
        [("seekable", "_checkSeekable"), ("readable", "_checkReadable"), ("writable", "_checkWritable")]
    {
        members.method(name, |_: &Value| false);
        members.method(check, move |stream: &Value, _: &[Value]| require(stream, name).map(|()| true));
    }
    members.method("_checkClosed", |stream: &Value, _: &[Value]| check_open(stream));
    members.method("isatty", |stream: &Value| check_open(stream).map(|()| false));
    for name in ["__enter__", "__iter__"] {
        members.method(name, |stream: &Value| check_open(stream).map(|()| stream.clone()));
    }
    members.method("__exit__", |stream: &Value, _: &[Value]| stream.call_method(name!("close"), &[]));
    members.method("next", |stream: &Value| line_or_stop(stream.call_method(name!("readline"), &[])?));
    members.method("readline", read_line);
    members.method("readlines", |stream: &Value, hint: Option<&Value>| read_lines(stream, size_hint(hint)?));
    members.method("writelines", |stream: &Value, lines: &Value| {
        check_open(stream)?;
        lines.iter()?.try_for_each(|line| stream.call_method(name!("write"), &[line?]).map(drop))
    });
}

fn was_closed(stream: &Instance) -> bool {
    stream.get(name!("__IOBase_closed")).is_some()
}

pub fn close(stream: &Instance) -> Result<()> {
    if was_closed(stream) {
        return Ok(());
    }
    let flushed = stream.to_value().call_method(name!("flush"), &[]);
    stream.set(name!("__IOBase_closed"), true.into());
    flushed.map(drop)
}

fn check_open(stream: &Value) -> Result<()> {
    let closed = stream.optional_attribute(name!("closed"))?.unwrap_or_default();
    if closed.is_true()? { Err(value_error!("I/O operation on closed file.")) } else { Ok(()) }
}

/// Fails unless the stream says that it is `readable`, `writable` or `seekable`.
pub fn require(stream: &Value, quality: &str) -> Result<()> {
    let has_quality = is(stream, &Str::intern(quality.as_bytes()))?;
    if has_quality { Ok(()) } else { Err(IO_ERROR.error(format!("File or stream is not {quality}."))) }
}

fn read_line(stream: &Value, size: Option<&Value>) -> Result<Vec<u8>> {
    let limit = limit(size)?;
    let can_peek = stream.optional_attribute(name!("peek"))?.is_some();
    let mut line = Vec::new();
    while line.len() < limit && !line.ends_with(b"\n") {
        budget::charge(1)?;
        let ahead = if can_peek { bytes_from(stream, name!("peek"), &[1.into()])? } else { None };
        let wanted = ahead.map_or(1, |ahead| memchr::memchr(b'\n', &ahead).map_or(ahead.len(), |end| end + 1));
        match bytes_from(stream, name!("read"), &[wanted.clamp(1, limit - line.len()).into()])? {
            Some(part) if !part.is_empty() => append(&mut line, &part)?,
            _ => break,
        }
    }
    Ok(line)
}

/// The argument of `readlines`, in which 0 sets no limit either.
pub fn size_hint(hint: Option<&Value>) -> Result<usize> {
    limit(hint).map(|hint| if hint == 0 { usize::MAX } else { hint })
}

/// Reads lines until they are together longer than `enough`.
pub fn read_lines(stream: &Value, enough: usize) -> Result<Vec<Value>> {
    let (mut lines, mut total) = (Vec::new(), 0_usize);
    for line in stream.iter()? {
        let line = line?;
        total = total.saturating_add(line.len()?);
        lines.push(line);
        if total > enough {
            break;
        }
    }
    Ok(lines)
}

fn define_raw(members: &mut Members) {
    members.method("read", |stream: &Value, size: Option<i64>| match size.and_then(|size| size.try_into().ok()) {
        Some(size) => read_through_buffer(stream, size).map(Value::from),
        None => stream.call_method(name!("readall"), &[]),
    });
    members.method("readall", |stream: &Value| {
        let mut all = Vec::new();
        loop {
            match bytes_from(stream, name!("read"), &[BUFFER_SIZE.into()])? {
                None if all.is_empty() => return Ok(None),
                Some(part) if !part.is_empty() => append(&mut all, &part)?,
                _ => return Ok::<_, Error>(Some(all)),
            }
        }
    });
}

/// Reads with a raw stream's `readinto`. `None` if it would have to wait.
pub fn read_through_buffer(stream: &Value, size: usize) -> Result<Option<Vec<u8>>> {
    budget::reserve::<u8>(size)?;
    let target = Ref::new(ByteArray::from(vec![0; size]));
    let count = stream.call_method(name!("readinto"), &[target.to_value()])?;
    let Some(count) = count.unless_none().map(Value::to_index).transpose()? else { return Ok(None) };
    let bytes = semantics::checked_count(count).and_then(|count| target.bytes().get(..count).map(<[u8]>::to_vec));
    let wrong = || {
        IO_ERROR
            .error(format!("raw readinto() returned invalid length {count} (should have been between 0 and {size})"))
    };
    bytes.map(Some).ok_or_else(wrong)
}

fn define_buffered(members: &mut Members) {
    leave_unsupported(members, &["detach", "read", "read1", "write"]);
    members.method("readinto", |stream: &Value, target: &Value| {
        let read = |room: usize| bytes_from(stream, name!("read"), &[room.into()]);
        read_into(target, |room| Ok(read(room)?.unwrap_or_else(|| Str::new(b"")))).map(long)
    });
}

fn define_text(members: &mut Members) {
    leave_unsupported(members, &["detach", "read", "readline", "write"]);
    for name in ["encoding", "errors", "newlines"] {
        members.getter(name, |_: &Value| ());
    }
}
