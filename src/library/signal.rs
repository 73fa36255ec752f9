//! The module `signal`. Ctrl-C and its own alarm reach a program; other handlers are kept and never called.

use std::time::Duration;

use super::posix::c_constants;
use vm::host::ask;
use vm::prelude::*;
use vm::run::settings;
use vm::signal::{DEFAULT, IGNORE, SIGNAL_COUNT, handle_interrupt, handler, set_handler};

pub fn define(members: &mut Members) {
    c_constants!(members: SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE
        SIGALRM SIGTERM SIGCHLD SIGCONT SIGSTOP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGWINCH
        SIGIO SIGSYS);
    members.constant("SIGCLD", libc::SIGCHLD);
    members.constant("NSIG", SIGNAL_COUNT);
    members.constant("SIG_DFL", DEFAULT);
    members.constant("SIG_IGN", IGNORE);
    let raise = members.function("default_int_handler", |_: &[Value]| Err::<(), _>(KEYBOARD_INTERRUPT.bare_error()));
    _ = set_handler(libc::SIGINT, raise.into());
    budget::on_interrupt(handle_interrupt);
    members.function("getsignal", handler);
    members.function("signal", |number: i32, new: Value| {
        handler(number)?;
        if !new.is_callable() && !matches!(new.exact_int(), Some(DEFAULT | IGNORE)) {
            return Err(type_error!("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object"));
        }
        if [libc::SIGKILL, libc::SIGSTOP].contains(&number) {
            return Err(Error::new(RUNTIME_ERROR.value(), (libc::EINVAL, "Invalid argument").into()));
        }
        set_handler(number, new)
    });
    members.function("pause", || ask::sleep(Duration::MAX));
    members.function("alarm", alarm);
}

fn alarm(seconds: i32) -> i64 {
    // A debugger stops for as long as it likes, and has to find the same run when it replays it.
    let delay = (seconds > 0 && !settings().run.is_replayable).then(|| Duration::from_secs(seconds as u64));
    budget::set_alarm(delay).map_or(0, |left| left.as_secs_f64().round().max(1.0) as i64)
}
