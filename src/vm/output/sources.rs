//! The source lines that tracebacks and warnings may quote: those of files that were loaded or granted.

use std::borrow::Cow;
use std::cell::RefCell;

use hashbrown::HashMap;

use crate::guest::flags::{O_RDONLY, R_OK};
use crate::host::{Request, ask};
use crate::prelude::*;

#[derive(Clone)]
enum Loaded {
    Text(Cow<'static, [u8]>),
    /// Read again when it is wanted.
    File,
}

type Sources = RefCell<HashMap<Box<[u8]>, Loaded>>;

pub fn remember_text(filename: &[u8], text: impl Into<Cow<'static, [u8]>>) {
    state::<Sources>().borrow_mut().insert(filename.into(), Loaded::Text(text.into()));
}

pub(crate) fn remember_file(filename: &[u8]) {
    state::<Sources>().borrow_mut().entry(filename.into()).or_insert(Loaded::File);
}

/// The whole of the file that an `Open` or `OpenCode` request names, which must be a regular one.
pub(crate) fn read_file(open: Request) -> Result<Vec<u8>> {
    let descriptor = open.ask(&IO_ERROR)?.number() as i32;
    let mut bytes = Vec::new();
    let outcome = Request::Describe(descriptor).ask(&IO_ERROR).and_then(|reply| match reply.status() {
        status if status.is_file() => ask::read_rest(descriptor, &mut bytes),
        _ => Err(IO_ERROR.error("not a regular file")),
    });
    _ = Request::Close(descriptor).attempt();
    outcome.map(|()| bytes)
}

/// The source under a `co_filename`, which is untrusted.
pub fn text(filename: &[u8]) -> Option<Vec<u8>> {
    let loaded = state::<Sources>().borrow().get(filename).cloned();
    match loaded {
        Some(Loaded::Text(text)) => Some(text.into_owned()),
        Some(Loaded::File) => read_file(Request::OpenCode(filename)).ok(),
        None => {
            Request::Access(filename, R_OK).probe().ok()?;
            read_file(Request::Open(filename, O_RDONLY, 0)).ok()
        }
    }
}

/// A line of a source, counted from 1, without its indentation and line end.
pub fn line(text: &[u8], number: i64) -> Option<&[u8]> {
    let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
    let lines = text.split_inclusive(|&byte| byte == b'\n').flat_map(|line| {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r')
    });
    lines.into_iter().nth(usize::try_from(number).ok()?.checked_sub(1)?).map(<[u8]>::trim_ascii_start)
}
