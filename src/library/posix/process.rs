//! The functions of `posix` that concern processes. A program is alone in its sandbox, and can start no other.

use vm::guest::errno::{ECHILD, EINVAL};
use vm::guest::signals::{NSIG, SIGABRT};
use vm::host::{Fault, Request, ask};
use vm::object::file::FileName;
use vm::prelude::*;
use vm::{cpu, signal, sys};

/// It learns nothing of the user: it is process 1 of `nobody`.
const PROCESS: i32 = 1;
const NOBODY: i32 = 65534;

/// What `sysconf` knows of the sandbox's one processor.
const CONFIGURATION: [(&str, i32); 5] = [
    ("SC_NPROCESSORS_CONF", 1),
    ("SC_NPROCESSORS_ONLN", 1),
    ("SC_CLK_TCK", 100),
    ("SC_PAGESIZE", 4096),
    ("SC_PAGE_SIZE", 4096),
];

type Decode = fn(i32) -> Value;

/// What each of the C library's macros makes of a status that `wait` gives. `subprocess` needs them to be imported.
const STATUS_DECODERS: [(&str, Decode); 8] = [
    ("WIFEXITED", |status| (status & 0x7f == 0).into()),
    ("WIFSIGNALED", |status| (1..0x7f).contains(&(status & 0x7f)).into()),
    ("WIFSTOPPED", |status| (status & 0xff == 0x7f).into()),
    ("WIFCONTINUED", |status| (status == 0xffff).into()),
    ("WCOREDUMP", |status| (status & 0x80 != 0).into()),
    ("WEXITSTATUS", |status| (status >> 8 & 0xff).into()),
    ("WSTOPSIG", |status| (status >> 8 & 0xff).into()),
    ("WTERMSIG", |status| (status & 0x7f).into()),
];

pub fn define(members: &mut Members) {
    let exits = "OK USAGE DATAERR NOINPUT NOUSER NOHOST UNAVAILABLE SOFTWARE OSERR OSFILE CANTCREAT IOERR TEMPFAIL \
                 PROTOCOL NOPERM CONFIG";
    for (name, status) in exits.split(' ').zip([0].into_iter().chain(64..)) {
        members.constant(&format!("EX_{name}"), status);
    }
    for (name, flag) in [("WNOHANG", 1), ("WUNTRACED", 2), ("WCONTINUED", 8)] {
        members.constant(name, flag);
    }
    for (name, decode) in STATUS_DECODERS {
        members.function(name, move |status: i32| decode(status));
    }
    for (name, number) in [("getpid", PROCESS), ("getpgrp", PROCESS), ("getppid", 0)] {
        members.function(name, move || number);
    }
    for name in ["getuid", "geteuid", "getgid", "getegid"] {
        members.function(name, || NOBODY);
    }
    for name in ["getresuid", "getresgid"] {
        members.function(name, || (NOBODY, NOBODY, NOBODY));
    }
    members.function("getgroups", || vec![Value::from(NOBODY)]);
    members.function("getlogin", || "nobody");
    for name in
        ["chroot", "setuid", "seteuid", "setreuid", "setgid", "setegid", "setregid", "setgroups", "setsid", "killpg"]
    {
        members.function(name, move |_: &[Value]| {
            super::refuse("call", &[b"os.", name.as_bytes()].concat(), "does not allow it")
        });
    }
    members.function("sysconf", |name: &Value| {
        let known = CONFIGURATION.iter().find(|(known, _)| name.spells(known));
        known.map(|&(_, number)| number).ok_or_else(|| value_error!("unrecognized configuration name"))
    });
    members.function("uname", || ("Linux", "sandbox", "", "", "x86_64"));
    members.function("times", || {
        let busy = Request::ProcessorTime.ask(&OS_ERROR)?.number() as f64 / 1e9;
        ask::now().map(|now| (busy, 0.0, 0.0, 0.0, now))
    });
    members.function("_exit", |status: i32| Err::<(), _>(sys::exit_immediately(status as u8)));
    members.function("abort", || Err::<(), _>(sys::exit_immediately(128 + SIGABRT as u8)));
    members.function("kill", kill);
    for name in ["wait", "waitpid", "wait3", "wait4"] {
        members.function(name, |_: &[Value]| Err::<(), _>(Fault::System(ECHILD).raise(&OS_ERROR, None)));
    }
    for name in ["system", "popen"] {
        members.function(name, move |command: &Value, _: &[Value]| refuse_to_run(name, command));
    }
    for name in ["execv", "execve"] {
        members.function(name, move |_path: &Value, command: &Value, _: &[Value]| refuse_to_run(name, command));
    }
    for name in ["fork", "forkpty"] {
        members.function(name, move || match command_of_caller()? {
            Some(command) => refuse_to_run(name, &command),
            None => refuse(name, "start a process", b""),
        });
    }
}

fn kill(process: i32, number: i32) -> Result<()> {
    if !(0..NSIG).contains(&number) {
        Err(Fault::System(EINVAL).raise(&OS_ERROR, None))
    } else if process != PROCESS && process != 0 {
        refuse("kill", "signal process", process.to_string().as_bytes())
    } else if number == 0 {
        Ok(())
    } else {
        signal::raise(number).and_then(|()| signal::run_due_handler())
    }
}

/// `fork` names no command, but its callers in the standard library hold one in a variable.
fn command_of_caller() -> Result<Option<Value>> {
    let variables = cpu::current_locals()?.and_then(|variables| variables.get_ref::<Dict>());
    let names = [name!("args"), name!("argv"), name!("cmd")];
    let is_command = |found: &Value| found.is_string() || found.holds::<List>() || found.holds::<Tuple>();
    Ok(variables.and_then(|variables| names.into_iter().filter_map(|name| variables.get_name(name)).find(is_command)))
}

/// The command is a line for the shell, or a list of words.
fn refuse_to_run(function: &str, command: &Value) -> Result<()> {
    let words = if command.is_string() { vec![command.clone()] } else { command.to_vec()? };
    let mut line = Vec::new();
    for word in words {
        let bytes = FileName::of(&word).catch(&TYPE_ERROR)?.map_or_else(|| word.repr(), |word| Ok(word.bytes))?;
        line.push(bytes.to_vec());
    }
    refuse(function, "run", &line.join(&b' '))
}

fn refuse(function: &str, action: &str, subject: &[u8]) -> Result<()> {
    super::refuse(action, subject, &format!("has no processes, and no option grants os.{function}"))
}
