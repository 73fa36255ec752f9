//! The methods and attributes of `file`.

use std::io::SeekFrom;

use super::{File, Until};
use crate::host::{Request, ask};
use crate::prelude::*;
use crate::protocol::BufferKind;

pub fn define(members: &mut Members) {
    members.constructor(|_: Args| File::new());
    members.method("__init__", File::open).keywords(&["name", "mode", "buffering"]);
    members.method("__repr__", repr);
    members.iterator();
    for name in ["__iter__", "__enter__", "xreadlines"] {
        members.method(name, |file: This<File>| file.stream().map(|_| file.value.clone()));
    }
    members.method("__exit__", |file: &Value, _: &[Value]| file.call_method(name!("close"), &[]).map(drop));
    members.method("read", |file: &File, size: Option<i64>| file.read_unmixed(limit(size), Until::FileEnd));
    members.method("readline", |file: &File, size: Option<i64>| file.read_unmixed(limit(size), Until::LineEnd));
    members.method("readlines", read_lines);
    members.method("readinto", |file: &File, target: &Value| {
        read_into(target, |room| file.read_unmixed(room, Until::FileEnd))
    });
    members.method("write", write);
    members.method("writelines", write_lines);
    members.method("flush", File::flush);
    members.method("close", File::close);
    members.method("seek", seek);
    members.method("tell", |file: &File| {
        let mut stream = file.stream()?;
        Ok::<_, Error>(stream.tell()? + stream.bytes_ahead()?)
    });
    members.method("truncate", truncate).unpacked();
    members.method("fileno", |file: &File| file.stream().map(|stream| stream.descriptor));
    members.method("isatty", |file: &File| file.stream().map(|stream| ask::is_terminal(stream.descriptor)));
    members.getter("closed", File::is_closed);
    members.getter("name", |file: &File| file.name.get());
    members.getter("mode", |file: &File| file.mode.get());
    members.getter("encoding", |file: &File| file.encoding.get());
    members.getter("errors", |file: &File| file.errors.get());
    members.getter("newlines", |file: &File| {
        file.stream().map_or(file.last_newlines.get(), |stream| stream.newlines).to_value()
    });
    members.property(
        "softspace",
        |file: &File| file.soft_space.get(),
        |file: &File, owed: i32| file.soft_space.set(owed),
    );
}

/// A size that is left out or negative sets no limit.
fn limit(size: Option<i64>) -> usize {
    size.and_then(|size| size.try_into().ok()).unwrap_or(usize::MAX)
}

fn repr(file: This<File>) -> Result<String> {
    let condition = if file.is_closed() { "closed" } else { "open" };
    let name = file.name.get().repr()?;
    let mode = file.mode.get().str()?;
    Ok(format!("<{condition} file {name}, mode '{mode}' at {:#x}>", file.value.id()))
}

fn read_lines(file: &File, size_hint: Option<i64>) -> Result<Vec<Value>> {
    // CPython rounds the hint up to its buffer's size.
    const SMALLEST_HINT: usize = 8192;
    let mut lines = Vec::new();
    let mut left = limit(size_hint.filter(|&hint| hint > 0)).max(SMALLEST_HINT);
    while left > 0 {
        budget::charge(1)?;
        let line = file.read_unmixed(usize::MAX, Until::LineEnd)?;
        if line.is_empty() {
            break;
        }
        left = left.saturating_sub(line.len());
        lines.push(line.into());
    }
    Ok(lines)
}

/// Fills a writable buffer with what `read` gives when asked for as many bytes as fit.
pub fn read_into(target: &Value, read: impl FnOnce(usize) -> Result<Ref<Str>>) -> Result<usize> {
    let mut room = 0;
    let buffer = target.unwrapped().buffer().filter(|buffer| buffer.write(&mut |bytes| room = bytes.len()));
    let buffer =
        buffer.ok_or_else(|| type_error!("argument 1 must be read-write buffer, not {}", target.type_name()))?;
    let data = read(room)?;
    buffer.write(&mut |bytes| bytes.iter_mut().zip(data.iter()).for_each(|(place, &byte)| *place = byte));
    Ok(data.len())
}

fn accepted_buffers(file: &File) -> BufferKind {
    if file.access.get().is_binary { BufferKind::Any } else { BufferKind::Characters }
}

fn write(file: &File, data: &Value) -> Result<()> {
    file.soft_space.set(0);
    if let Some(text) = data.get::<Str>() {
        return file.write(text);
    }
    file.writer()?;
    let bytes = file.encoded(data)?.to_bytes_of_kind(accepted_buffers(file))?.ok_or_else(|| {
        if file.access.get().is_binary {
            type_error!("argument 1 must be string or buffer, not {}", data.type_name())
        } else {
            type_error!("expected a string or other character buffer object")
        }
    })?;
    file.write(&bytes)
}

fn write_lines(file: &File, lines: &Value) -> Result<()> {
    file.writer()?;
    let lines =
        lines.iter().catch(&TYPE_ERROR)?.ok_or_else(|| type_error!("writelines() requires an iterable argument"))?;
    file.soft_space.set(0);
    for line in lines {
        let bytes =
            line?.to_bytes()?.ok_or_else(|| type_error!("writelines() argument must be a sequence of strings"))?;
        file.write(&bytes)?;
    }
    Ok(())
}

fn seek(file: &File, offset: &Value, whence: Option<i32>) -> Result<()> {
    let offset = match offset.as_float() {
        Some(offset) => offset as i64,
        None if offset.is_number() => offset.to_i64()?,
        None => offset.to_index().catch(&TYPE_ERROR)?.ok_or_else(|| type_error!("an integer is required"))?,
    };
    let mut stream = file.stream()?;
    let position = match ask::position(offset, whence.unwrap_or(0), &IO_ERROR)? {
        SeekFrom::Current(distance) => SeekFrom::Current(distance.saturating_add(stream.bytes_ahead()?)),
        absolute => absolute,
    };
    stream.seek(position)
}

fn truncate(file: &File, size: Option<i64>) -> Result<()> {
    let mut stream = file.writer()?;
    let ahead = stream.bytes_ahead()?;
    let position = stream.seek_afresh(SeekFrom::Current(ahead))?;
    Request::Truncate(stream.descriptor, size.unwrap_or(position) as u64).ask(&IO_ERROR).map(drop)
}
