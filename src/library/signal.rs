//! The module `signal`.

use std::time::Duration;

use vm::guest::errno::EINVAL;
use vm::guest::signals::{self, NSIG, SIGALRM, SIGINT, SIGKILL, SIGPIPE, SIGSTOP, SIGXFSZ};
use vm::host::Fault;
use vm::prelude::*;
use vm::signal::{self, DEFAULT, IGNORE, TIMERS};
use vm::thread;

static TIMER_ERROR: TypeDef = exception_class("signal.ItimerError", &IO_ERROR);

pub fn define(members: &mut Members) {
    signals::ALL.iter().for_each(|&(name, number)| members.constant(name, number));
    members.constant("SIG_DFL", DEFAULT);
    members.constant("SIG_IGN", IGNORE);
    let raise = members.function("default_int_handler", |_: &[Value]| Err::<(), _>(KEYBOARD_INTERRUPT.bare_error()));
    signal::set_handler(SIGINT, raise.into());
    members.function("getsignal", handler);
    members.function("signal", set_handler);
    members.function("siginterrupt", |number: i32, _interrupts: i32| handler(number).map(drop));
    members.function("pause", || thread::sleep(Duration::MAX));
    members.function("alarm", alarm);

    members.class(&TIMER_ERROR);
    for (which, name) in ["ITIMER_REAL", "ITIMER_VIRTUAL", "ITIMER_PROF"].into_iter().enumerate() {
        members.constant(name, dashu_int::IBig::from(which));
    }
    members.function("getitimer", |which: i32| signal_of_timer(which).map(timer));
    members.function("setitimer", set_timer);
}

fn handler(number: i32) -> Result<Value> {
    if !(1..NSIG).contains(&number) {
        return Err(value_error!("signal number out of range"));
    }
    let at_start = if [SIGPIPE, SIGXFSZ].contains(&number) { IGNORE } else { DEFAULT };
    Ok(signal::handler(number).unwrap_or_else(|| at_start.into()))
}

fn set_handler(number: i32, new: Value) -> Result<Value> {
    if !thread::is_main() {
        return Err(value_error!("signal only works in main thread"));
    }
    let old = handler(number)?;
    if !new.is_callable() && !matches!(new.exact_int(), Some(DEFAULT | IGNORE)) {
        return Err(type_error!("signal handler must be signal.SIG_IGN, signal.SIG_DFL, or a callable object"));
    } else if [SIGKILL, SIGSTOP].contains(&number) {
        return Err(Fault::System(EINVAL).raise(&RUNTIME_ERROR, None));
    }
    signal::set_handler(number, new);
    Ok(old)
}

fn alarm(seconds: i32) -> i64 {
    let left = signal::time_to_alarm();
    signal::set_timer(SIGALRM, Duration::from_secs(seconds.cast_unsigned().into()), Duration::ZERO);
    left.map_or(0, |left| left.as_secs_f64().round().max(1.0) as i64)
}

fn invalid_timer() -> Error {
    Fault::System(EINVAL).raise(&TIMER_ERROR, None)
}

fn signal_of_timer(which: i32) -> Result<i32> {
    TIMERS.get(which as usize).copied().ok_or_else(invalid_timer)
}

fn timer(number: i32) -> (f64, f64) {
    signal::timer(number).unwrap_or_default().map(|time| time.as_micros() as f64 / 1e6).into()
}

fn set_timer(which: i32, delay: f64, interval: Option<f64>) -> Result<(f64, f64)> {
    let duration = |seconds| Duration::try_from_secs_f64(seconds).map_err(|_| invalid_timer());
    let number = signal_of_timer(which)?;
    let old = timer(number);
    signal::set_timer(number, duration(delay)?, duration(interval.unwrap_or(0.0))?);
    Ok(old)
}
