//! The module `posix`, as far as the sandbox goes.

mod descriptors;
mod environment;
mod paths;
mod process;
pub mod stand_ins;

use vm::guest::{errno, flags};
use vm::host::{Request, Status, ask, refusal};
use vm::object::record::record;
use vm::prelude::*;

record!(STAT_RESULT "posix.stat_result", 10, [
    "st_mode", "st_ino", "st_dev", "st_nlink", "st_uid", "st_gid", "st_size", "", "", "", "st_atime", "st_mtime", "st_ctime",
    "st_blksize", "st_blocks", "st_rdev",
]);

pub fn define(members: &mut Members) {
    flags::ALL.iter().for_each(|&(name, flag)| members.constant(name, flag));
    members.constant("error", OS_ERROR.value());
    members.class(&STAT_RESULT.class);
    descriptors::define(members);
    environment::define(members);
    paths::define(members);
    process::define(members);
    members.function("strerror", errno::text);
    members.function("urandom", |len: i64| {
        ask::random_bytes(len.try_into().map_err(|_| value_error!("negative argument not allowed"))?)
    });
    members.function("major", |device: i64| {
        natural(device).map(|device| device >> 8 & 0xfff | device >> 32 & 0xffff_f000)
    });
    members.function("minor", |device: i64| natural(device).map(|device| device & 0xff | device >> 12 & 0xffff_ff00));
    members.function("makedev", |major: i32, minor: i32| {
        let [major, minor] = [major, minor].map(|part| i64::from(part as u32));
        minor & 0xff | (major & 0xfff) << 8 | (minor & !0xff) << 12 | (major & !0xfff) << 32
    });
    members.function("umask", |mask: i32| number(Request::SetCreationMask(mask as u32)));
}

fn stat_result(request: Request) -> Result<Value> {
    let Status { mode, size, times, identity, storage } = request.ask(&OS_ERROR)?.status();
    let mut fields = Vec::with_capacity(STAT_RESULT.fields.len());
    fields.push(mode.into());
    fields.extend(identity.map(Value::from));
    fields.push(size.into());
    // The items of the sequence are whole seconds, and the attributes are floats.
    fields.extend(times.map(|time| Value::int(time.floor() as i64)));
    fields.extend(times.map(Value::float));
    fields.extend(storage.map(Value::from));
    Ok(STAT_RESULT.make(fields))
}

fn natural(number: i64) -> Result<i64> {
    if number < 0 { Err(overflow_error!("can't convert negative value to unsigned long")) } else { Ok(number) }
}

/// Lists the refusal, and raises it. `reason` follows "the sandbox".
fn refuse(action: &str, subject: &[u8], reason: &str) -> Result<()> {
    refusal::note(action, subject, None);
    Err(Error::new(OS_ERROR.value(), (errno::EPERM, format!("Operation not permitted: the sandbox {reason}")).into()))
}

/// For a request whose reply says no more than that it worked.
fn perform(request: Request) -> Result<()> {
    request.ask(&OS_ERROR).map(drop)
}

fn number(request: Request) -> Result<i64> {
    Ok(request.ask(&OS_ERROR)?.number())
}
