//! The module `posix`, as far as the sandbox goes.

mod descriptors;
mod paths;

use vm::host::{Fault, Request, Status, ask};
use vm::object::file::mask::{CreationMask, permissions_for_new_file};
use vm::object::record::record;
use vm::prelude::*;
use vm::sys;

record!(STAT_RESULT "posix.stat_result", 10, [
    "st_mode", "st_ino", "st_dev", "st_nlink", "st_uid", "st_gid", "st_size", "", "", "", "st_atime", "st_mtime", "st_ctime",
    "st_blksize", "st_blocks", "st_rdev",
]);

/// Adds constants of the C library under their own names.
macro_rules! c_constants {
    ($members:ident: $($name:ident)*) => { $($members.constant(stringify!($name), libc::$name);)* };
}
pub(super) use c_constants;

/// Adds the C library's macros that take apart what `wait` gives. The library's `subprocess` needs them to be imported.
macro_rules! status_decoders {
    ($members:ident: $($name:ident)*) => { $($members.function(stringify!($name), |status: i32| libc::$name(status));)* };
}

/// A program is alone in its sandbox, and learns nothing of the user: it is process 1 of `nobody`.
const IDENTITY: [(&str, i64); 6] =
    [("getpid", 1), ("getppid", 0), ("getuid", NOBODY), ("geteuid", NOBODY), ("getgid", NOBODY), ("getegid", NOBODY)];
const NOBODY: i64 = 65534;
const USUAL_MASK: u32 = 0o022;

pub fn define(members: &mut Members) {
    c_constants!(members: F_OK R_OK W_OK X_OK O_RDONLY O_WRONLY O_RDWR O_APPEND O_CREAT O_EXCL O_TRUNC O_NOFOLLOW
        O_DIRECTORY O_NONBLOCK O_NOCTTY O_SYNC WNOHANG);
    for (name, status) in [("EX_OK", 0), ("EX_USAGE", 64), ("EX_DATAERR", 65), ("EX_NOINPUT", 66), ("EX_SOFTWARE", 70)]
    {
        members.constant(name, status);
    }
    members.constant("error", OS_ERROR.value());
    members.constant("environ", environment());
    members.class(&STAT_RESULT.class);
    paths::define(members);
    descriptors::define(members);

    // With no child process to inherit them, `environ` itself is all that there is to change.
    members.function("putenv", |_: Name, _: Name| ());
    members.function("unsetenv", |_: Name| ());
    members.function("strerror", |number: i32| Fault::System(number).message());
    members.function("urandom", |len: i64| {
        ask::random_bytes(len.try_into().map_err(|_| value_error!("negative argument not allowed"))?)
    });
    members.function("_exit", |status: i32| Err::<(), _>(sys::exit_immediately(status as u8)));
    members.function("umask", |mask: i32| {
        state::<CreationMask>().0.replace(Some(mask as u32 & 0o777)).unwrap_or(USUAL_MASK)
    });
    members.function("uname", || ("Linux", "sandbox", "", "", std::env::consts::ARCH));
    members.function("times", || {
        let busy = Request::ProcessorTime.ask(&OS_ERROR)?.number() as f64 / 1e9;
        ask::now().map(|now| (busy, 0.0, 0.0, 0.0, now))
    });
    for (name, number) in IDENTITY {
        members.function(name, move || number);
    }
    status_decoders!(members: WIFEXITED WIFSIGNALED WIFSTOPPED WEXITSTATUS WTERMSIG WSTOPSIG);
    for name in ["system", "popen", "fork", "execv", "execve", "kill", "wait", "waitpid", "pipe"] {
        members.function(name, move |_: Args| {
            let message =
                format!("Operation not permitted: the sandbox has no processes, and no option grants os.{name}");
            Err::<(), _>(Error::new(OS_ERROR.value(), (libc::EPERM, message).into()))
        });
    }
}

fn environment() -> Ref<Dict> {
    let variables = Dict::new();
    for entry in Request::Environment.attempt().map(|reply| reply.names()).unwrap_or_default() {
        if let Some(sign) = memchr::memchr(b'=', &entry) {
            variables.set_name(&Str::intern(&entry[..sign]), entry[sign + 1..].into());
        }
    }
    variables
}

fn stat_result(request: Request) -> Result<Value> {
    let Status { mode, size, times, identity, storage } = request.ask(&OS_ERROR)?.status();
    let numbers = [mode.into()].into_iter().chain(identity).chain([size]).map(|number: u64| Value::from(number));
    let times = times.map(|time| Value::int(time.floor() as i64)).into_iter().chain(times.map(Value::float));
    Ok(STAT_RESULT.make(numbers.chain(times).chain(storage.map(Value::from))))
}

/// For a request whose reply says no more than that it worked.
fn perform(request: Request) -> Result<()> {
    request.ask(&OS_ERROR).map(drop)
}
