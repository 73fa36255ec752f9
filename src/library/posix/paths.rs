//! The functions of `posix` that take a path.

use super::{perform, refuse, stat_result};
use vm::guest::errno::{ENOENT, EPERM};
use vm::host::{Fault, Request, ask};
use vm::object::file::FileName;
use vm::object::text::codec;
use vm::prelude::*;

const CHANGE_OWNER: &str = "change the owner of";

pub fn define(members: &mut Members) {
    members.function("stat", |name: FileName| stat_result(Request::Status(name.path())));
    members.function("lstat", |name: FileName| stat_result(Request::LinkStatus(name.path())));
    members.function("access", |name: FileName, uses: i32| Request::Access(name.path(), uses).attempt().is_ok());
    members.function("listdir", |name: FileName| {
        let names = Request::List(name.path()).ask(&OS_ERROR)?.names();
        names.into_iter().map(|entry| as_text(entry, name.is_unicode)).collect::<Result<Vec<_>>>()
    });
    members.function("readlink", |name: FileName| {
        as_text(Request::ReadLink(name.path()).ask(&OS_ERROR)?.bytes(), name.is_unicode)
    });
    for (name, is_unicode) in [("getcwd", false), ("getcwdu", true)] {
        members.function(name, move || as_text(Request::WorkingFolder.ask(&OS_ERROR)?.bytes(), is_unicode));
    }
    members.function("chdir", |name: FileName| perform(Request::ChangeFolder(name.path())));
    members.function("mkdir", |name: FileName, mode: Option<i32>| {
        perform(Request::MakeFolder(name.path(), mode.unwrap_or(0o777) as u32))
    });
    members.function("rmdir", |name: FileName| perform(Request::RemoveFolder(name.path())));
    for name in ["remove", "unlink"] {
        members.function(name, remove);
    }
    members.function("rename", |from: FileName, to: FileName| perform(Request::Rename(from.path(), to.path())));
    members.function("link", |from: FileName, to: FileName| perform(Request::HardLink(from.path(), to.path())));
    members.function("symlink", make_link);
    for (name, action) in
        [("chown", CHANGE_OWNER), ("lchown", CHANGE_OWNER), ("mkfifo", "make the pipe"), ("mknod", "make the device")]
    {
        members.function(name, move |path: FileName, _: &[Value]| refuse(action, path.path(), "does not allow it"));
    }
    members.function("chmod", |name: FileName, mode: i32| perform(Request::SetPermissions(name.path(), mode as u32)));
    members.function("utime", |name: FileName, times: &Value| {
        let times = match times.get::<Tuple>().map(|times| &times[..]) {
            Some([accessed, modified]) => [accessed.to_f64()?, modified.to_f64()?],
            None if times.is_none() => [ask::now()?; 2],
            _ => return Err(type_error!("utime() arg 2 must be a tuple (atime, mtime)")),
        };
        perform(Request::SetTimes(name.path(), times))
    });
}

/// Programs remove files just in case. Where they may see that there is none, the error says so, as in a read-only folder.
fn remove(name: FileName) -> Result<()> {
    let missing = Fault::System(ENOENT);
    perform(Request::Remove(name.path())).map_err(|error| match Request::LinkStatus(name.path()).probe() {
        Err(fault) if fault == missing && error.stop().is_none() => fault.raise(&OS_ERROR, Some(name.bytes.to_value())),
        _ => error,
    })
}

fn make_link(target: FileName, link: FileName) -> Result<()> {
    match Request::SymbolicLink(target.path(), link.path()).attempt() {
        Ok(_) => Ok(()),
        Err(Fault::System(EPERM)) => {
            refuse("make a link to", target.path(), "allows no link that starts with / or holds ..")
        }
        Err(fault) => Err(fault.raise(&OS_ERROR, None)),
    }
}

/// A name as a `unicode` if that is wanted and the name is UTF-8, and otherwise as a `str`.
fn as_text(name: Vec<u8>, wants_unicode: bool) -> Result<Value> {
    if wants_unicode && str::from_utf8(&name).is_ok() {
        return codec::decode_to_unicode(&name, Some(name!("utf-8")), None).map(Value::from);
    }
    Ok(name.into())
}
