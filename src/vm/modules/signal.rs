//! The module `signal`. Ctrl-C is the one signal that reaches a program; handlers for others are kept and never called.

use std::cell::Cell;
use std::sync::atomic::Ordering;

use super::posix::c_constants;
use crate::vm::cpu;
use crate::vm::host::ask;
use crate::vm::memory::finalizer;
use crate::vm::prelude::*;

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
        Ok(place.replace(new))
    });
    members.function("pause", || ask::sleep(std::time::Duration::MAX));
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
    is_due: Cell<bool>,
    failure: Cell<Option<Error>>,
}

fn handle_interrupt() -> Result<()> {
    let (delivery, handler) = (state::<Delivery>(), handler(libc::SIGINT)?.get());
    delivery.failure.take().map_or(Ok(()), Err)?;
    match handler.exact_int() {
        Some(IGNORE) => Ok(()),
        Some(_) => Err(super::sys::exit_immediately(128 + libc::SIGINT as u8)),
        None if handler.exact::<Native>().is_some_and(|native| native.module == "signal") => {
            Err(KEYBOARD_INTERRUPT.bare_error())
        }
        None => {
            delivery.is_due.set(true);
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
    state::<Delivery>().is_due.get()
}

pub fn run_due_handler() -> Result<()> {
    if !state::<Delivery>().is_due.replace(false) {
        return Ok(());
    }
    handler(libc::SIGINT)?.get().call(&[libc::SIGINT.into(), cpu::frame_at(0).into()]).map(drop)
}
