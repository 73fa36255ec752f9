//! The functions of `posix` that work with descriptors.

use super::{number, perform, stat_result};
use vm::guest::errno::{EINVAL, EIO};
use vm::host::{Fault, Reply, Request, ask};
use vm::object::file::{File, FileName};
use vm::prelude::*;
use vm::signal;

pub fn define(members: &mut Members) {
    members.function("open", |name: FileName, flags: i32, mode: Option<i32>| {
        number(Request::Open(name.path(), flags, mode.unwrap_or(0o777) as u32))
    });
    members.function("fdopen", |descriptor: i32, mode: Option<Name>, buffering: Option<i64>| {
        File::adopt(descriptor, "<fdopen>".into(), mode.as_deref().unwrap_or(name!("r")), buffering.unwrap_or(-1))
    });
    members.function("close", |descriptor: i32| perform(Request::Close(descriptor)));
    members.function("closerange", |first: i32, end: i32| {
        for descriptor in first.max(0)..end {
            budget::charge(1)?;
            _ = Request::Close(descriptor).attempt();
        }
        Ok::<_, Error>(())
    });
    members.function("pipe", || match Request::Pipe.ask(&OS_ERROR)? {
        Reply::Pipe([reading, writing]) => Ok((reading, writing)),
        _ => Err(Fault::System(EIO).raise(&OS_ERROR, None)),
    });
    members.function("dup", |descriptor: i32| number(Request::Duplicate(descriptor, None)));
    members.function("dup2", |descriptor: i32, copy: i32| perform(Request::Duplicate(descriptor, Some(copy))));
    members.function("read", |descriptor: i32, len: i64| {
        let len = len.try_into().map_err(|_| Fault::System(EINVAL).raise(&OS_ERROR, None))?;
        signal::interruptible(|| ask::read(descriptor, len, &OS_ERROR))
    });
    members.function("write", |descriptor: i32, bytes: Bytes| {
        let count = signal::interruptible(|| ask::write(descriptor, &bytes, &OS_ERROR))?;
        signal::run_due_handler().map(|()| count)
    });
    members.function("lseek", |descriptor: i32, offset: i64, whence: i32| {
        number(Request::Seek(descriptor, ask::position(offset, whence, &OS_ERROR)?))
    });
    members.function("ftruncate", |descriptor: i32, len: i64| perform(Request::Truncate(descriptor, len as u64)));
    members.function("fstat", |descriptor: i32| stat_result(Request::Describe(descriptor)));
    members.function("isatty", ask::is_terminal);
    for name in ["fsync", "fdatasync"] {
        members.function(name, |file: &Value| {
            let descriptor = if file.is_integer() { file.clone() } else { file.call_method(name!("fileno"), &[])? };
            perform(Request::Sync(descriptor.to_i32()?))
        });
    }
}
