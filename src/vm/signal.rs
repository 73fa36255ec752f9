//! Signals: their handlers, the timers that raise them, and the way from one's arrival to the call of its handler.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering;
use std::time::Duration;

use crate::guest::errno::EINTR;
use crate::guest::signals::*;
use crate::host::{Request, ask};
use crate::memory::{finalizer, safepoint};
use crate::prelude::*;
use crate::run::settings;
use crate::{cpu, sys, thread};

pub const DEFAULT: i64 = 0;
pub const IGNORE: i64 = 1;

/// Those that end no process. The sandbox's one process is never suspended either.
const HARMLESS: [i32; 8] = [SIGCHLD, SIGCONT, SIGURG, SIGWINCH, SIGSTOP, SIGTSTP, SIGTTIN, SIGTTOU];
/// The signals of `ITIMER_REAL`, `ITIMER_VIRTUAL` and `ITIMER_PROF`.
pub const TIMERS: [i32; 3] = [SIGALRM, SIGVTALRM, SIGPROF];

#[derive(Default)]
struct Signals {
    handlers: RefCell<BTreeMap<i32, Value>>,
    /// Whether the host has been asked to catch any.
    are_caught: Cell<bool>,
    timers: RefCell<BTreeMap<i32, Timer>>,
    slept: Cell<Duration>,
    /// Those whose handlers wait for a moment at which Python code may run.
    due: RefCell<BTreeSet<i32>>,
    /// Those that another thread has raised. Only the main one takes signals.
    forwarded: RefCell<BTreeSet<i32>>,
    /// What a handler raised when it ran between two instructions.
    failure: Cell<Option<Error>>,
}

#[derive(Clone, Copy)]
struct Timer {
    rings_at: Duration,
    /// Zero if it rings once.
    interval: Duration,
}

/// What `signal.getsignal` gives, if the program or the module has set it.
pub fn handler(number: i32) -> Option<Value> {
    state::<Signals>().handlers.borrow().get(&number).cloned()
}

pub fn set_handler(number: i32, handler: Value) {
    let signals = state::<Signals>();
    // A replay could not tell when a signal had come.
    if number != SIGINT && handler.exact_int() != Some(DEFAULT) && !settings().run.is_replayable {
        signals.are_caught.set(true);
        _ = Request::CatchSignal(number).probe();
    }
    let _old = signals.handlers.borrow_mut().insert(number, handler);
}

/// Delivers the signals that have come. Runs no Python code.
pub(crate) fn look() -> Result<()> {
    let signals = state::<Signals>();
    if let Some(failure) = signals.failure.take() {
        return Err(failure);
    }
    signals.forwarded.take().into_iter().try_for_each(raise)?;
    let interrupted = &settings().run.interrupted;
    if interrupted.load(Ordering::Relaxed) && interrupted.swap(false, Ordering::Relaxed) {
        raise(SIGINT)?;
    }
    if signals.are_caught.get()
        && let Ok(number @ 1..) = Request::NextSignal.probe().map(|reply| reply.number())
    {
        raise(number as i32)?;
    }
    if signals.timers.borrow().is_empty() { Ok(()) } else { ring_timers(&signals) }
}

/// Does what a signal calls for, short of running a handler: that happens before the next instruction.
pub fn raise(number: i32) -> Result<()> {
    if !thread::is_main() {
        state::<Signals>().forwarded.borrow_mut().insert(number);
        return Ok(());
    }
    let handler = handler(number);
    let is_standard = |handler: &Value| handler.exact::<Native>().is_some_and(|native| native.module == "signal");
    if handler.as_ref().map_or(number == SIGINT, is_standard) {
        return Err(KEYBOARD_INTERRUPT.bare_error());
    }
    match handler.map_or(Some(DEFAULT), |handler| handler.exact_int()) {
        Some(DEFAULT) if !HARMLESS.contains(&number) => return Err(sys::exit_immediately(128 + number as u8)),
        Some(_) => {}
        None => {
            state::<Signals>().due.borrow_mut().insert(number);
            finalizer::schedule(Value::NONE, |_| {
                // A job cannot fail, so the next look raises its exception.
                if let Err(failure) = run_due_handler() {
                    state::<Signals>().failure.set(Some(failure));
                    safepoint::request();
                }
            });
        }
    }
    Ok(())
}

/// Whether the program has a handler for a signal from outside, other than Ctrl-C.
pub(crate) fn may_come_from_outside() -> bool {
    state::<Signals>().are_caught.get()
}

/// Whether a wait should be cut short, so that a handler can run.
pub(crate) fn is_handler_due() -> bool {
    !state::<Signals>().due.borrow().is_empty() && thread::is_main()
}

pub fn run_due_handler() -> Result<()> {
    let signals = state::<Signals>();
    while is_handler_due() {
        let Some(number) = signals.due.borrow_mut().pop_first() else { break };
        if let Some(handler) = handler(number).filter(Value::is_callable) {
            handler.call(&[number.into(), cpu::frame_at(0).into()])?;
        }
    }
    Ok(())
}

/// Makes a system call, and if a signal cuts it short, runs the handler before the call fails.
pub fn interruptible<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    call().or_else(|error| run_due_handler().and(Err(error)))
}

/// Makes a system call, and each time that a signal cuts it short, runs the handler and makes it again.
#[inline]
pub fn retrying<T>(mut call: impl FnMut() -> Result<T>) -> Result<T> {
    loop {
        match call() {
            Err(error) if ask::has_number(&error, EINTR) => budget::charge(1).and_then(|()| run_due_handler())?,
            outcome => return outcome,
        }
    }
}

/// The time on the clock of a signal's timer.
fn clock(signals: &Signals, number: i32) -> Duration {
    if settings().run.is_replayable {
        // A debugger stops for as long as it likes, and has to find the same run when it replays it.
        signals.slept.get()
    } else if number == SIGALRM {
        budget::now()
    } else {
        Duration::from_nanos(Request::ProcessorTime.probe().map_or(0, |reply| reply.number() as u64))
    }
}

pub(crate) fn note_sleep(duration: Duration) {
    state::<Signals>().slept.update(|slept| slept.saturating_add(duration));
}

/// The time until a signal's timer rings, and its interval.
pub fn timer(number: i32) -> Option<[Duration; 2]> {
    let signals = state::<Signals>();
    let timer = signals.timers.borrow().get(&number).copied()?;
    Some([timer.rings_at.saturating_sub(clock(&signals, number)), timer.interval])
}

/// A `delay` of zero stops the timer.
pub fn set_timer(number: i32, delay: Duration, interval: Duration) {
    let signals = state::<Signals>();
    let rings_at = clock(&signals, number).saturating_add(delay);
    let mut timers = signals.timers.borrow_mut();
    if delay.is_zero() {
        timers.remove(&number);
    } else {
        timers.insert(number, Timer { rings_at, interval });
    }
}

/// How long a sleep may last before the alarm must be looked at.
pub fn time_to_alarm() -> Option<Duration> {
    timer(SIGALRM).map(|[delay, _]| delay)
}

fn ring_timers(signals: &Signals) -> Result<()> {
    for number in TIMERS {
        let Some(timer) = signals.timers.borrow().get(&number).copied() else { continue };
        if timer.rings_at <= clock(signals, number) {
            set_timer(number, timer.interval, timer.interval);
            raise(number)?;
        }
    }
    Ok(())
}
