//! The module `signal`. Ctrl-C and its own alarm reach a program; other handlers are kept and never called.

use std::cell::Cell;
use std::sync::atomic::Ordering;
use std::time::Duration;

use super::posix::c_constants;
use crate::vm::cpu;
use crate::vm::host::ask;
use crate::vm::memory::finalizer;
use crate::vm::prelude::*;
use crate::vm::run::settings;

const SIGNAL_COUNT: usize = 65;
const DEFAULT: i64 = 0;
const IGNORE: i64 = 1;

struct Handlers([Field; SIGNAL_COUNT]);

impl Default for Handlers {
    fn default() -> Self {
        Self(std::array::from_fn(|_| Field::new(DEFAULT.into())))
    }
}

pub fn define(members: &mut Members) {
    c_constants!(members: SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE
        SIGALRM SIGTERM SIGCHLD SIGCONT SIGSTOP SIGTSTP SIGTTIN SIGTTOU SIGURG SIGXCPU SIGXFSZ SIGVTALRM SIGPROF SIGWINCH
        SIGIO SIGSYS);
    members.constant("SIGCLD", libc::SIGCHLD);
    members.constant("NSIG", SIGNAL_COUNT);
    members.constant("SIG_DFL", DEFAULT);
    members.constant("SIG_IGN", IGNORE);
    let raise = members.function("default_int_handler", |_: &[Value]| Err::<(), _>(KEYBOARD_INTERRUPT.bare_error()));
    state::<Handlers>().0[libc::SIGINT as usize].set(raise.into());
    budget::on_interrupt(handle_interrupt);
    members.function("getsignal", |number: i32| handler(number).map(Field::get));
    members.function("signal", |number: i32, new: Value| {
        let place = handler(number)?;
        if !new.is_callable() && !matches!(new.exact_int(), Some(DEFAULT | IGNORE)) {
            return Err(type_error!("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object"));
        }
        if [libc::SIGKILL, libc::SIGSTOP].contains(&number) {
            return Err(Error::new(RUNTIME_ERROR.value(), (libc::EINVAL, "Invalid argument").into()));
        }
        Ok(place.replace(new))
    });
    members.function("pause", || ask::sleep(Duration::MAX));
    members.function("alarm", alarm);
}

fn alarm(seconds: i32) -> i64 {
    // A debugger stops for as long as it likes, and has to find the same run when it replays it.
    let delay = (seconds > 0 && !settings().run.is_replayable).then(|| Duration::from_secs(seconds as u64));
    budget::set_alarm(delay).map_or(0, |left| left.as_secs_f64().round().max(1.0) as i64)
}

fn handler(number: i32) -> Result<&'static Field> {
    state::<Handlers>()
        .0
        .get(number as usize)
        .filter(|_| number > 0)
        .ok_or_else(|| value_error!("signal number out of range"))
}

/// A handler of the program's own, on its way from the interrupt to a moment at which Python code may run.
#[derive(Default)]
struct Delivery {
    due: Cell<Option<i32>>,
    failure: Cell<Option<Error>>,
}

fn handle_interrupt(number: i32) -> Result<()> {
    let (delivery, handler) = (state::<Delivery>(), handler(number)?.get());
    delivery.failure.take().map_or(Ok(()), Err)?;
    match handler.exact_int() {
        Some(IGNORE) => Ok(()),
        Some(_) => Err(super::sys::exit_immediately(128 + number as u8)),
        None if handler.exact::<Native>().is_some_and(|native| native.module == "signal") => {
            Err(KEYBOARD_INTERRUPT.bare_error())
        }
        None => {
            delivery.due.set(Some(number));
            finalizer::schedule(Value::NONE, |_| {
                // A job cannot fail, so its exception is raised as a further interrupt.
                if let Err(failure) = run_due_handler() {
                    state::<Delivery>().failure.set(Some(failure));
                    budget::INTERRUPTED.store(true, Ordering::Relaxed);
                }
            });
            Ok(())
        }
    }
}

/// Whether a wait should be cut short, so that the handler can run.
pub fn is_handler_due() -> bool {
    state::<Delivery>().due.get().is_some()
}

pub fn run_due_handler() -> Result<()> {
    let Some(number) = state::<Delivery>().due.take() else { return Ok(()) };
    handler(number)?.get().call(&[number.into(), cpu::frame_at(0).into()]).map(drop)
}
