//! The module `thread`.

mod local;

use std::time::Duration;

use vm::output::{printing, uncaught};
use vm::prelude::*;
use vm::thread;

/// CPython refuses less.
const SMALLEST_STACK: i64 = 32 << 10;

static ERROR: TypeDef = exception_class("thread.error", &EXCEPTION);
static LOCK: TypeDef = TypeDef::new("thread.lock", define_lock).weak();

#[derive(Default)]
struct Lock(thread::Lock);

payload!(Lock: LOCK);

pub fn define(members: &mut Members) {
    members.class(&ERROR);
    members.class(&local::LOCAL);
    members.constant("LockType", LOCK.value());
    for name in ["allocate_lock", "allocate"] {
        members.function(name, || Value::new(Lock::default()));
    }
    for name in ["start_new_thread", "start_new"] {
        members.function(name, start).unpacked();
    }
    for name in ["exit", "exit_thread"] {
        members.function(name, || Err::<(), _>(SYSTEM_EXIT.bare_error()));
    }
    members.function("get_ident", thread::identity);
    members.function("_count", thread::count);
    members.function("stack_size", set_stack_size);
    members.function("interrupt_main", || {
        budget::request_interrupt();
        budget::check()
    });
    // For `threading` and `Queue`. Those of CPython poll by the real time, which would not be repeatable.
    members.function("_clock", || thread::clock().as_secs_f64());
    members.function("_acquire_within", |lock: &Lock, seconds: f64| {
        lock.0.acquire(Some(Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)))
    });
}

/// Gives the size that held before. Leaving the size out goes back to the default, as in CPython.
fn set_stack_size(bytes: Option<i64>) -> Result<usize> {
    let before = thread::stack_size();
    let bytes = bytes.unwrap_or(0);
    match bytes {
        ..0 => return Err(value_error!("size must be 0 or a positive value")),
        1..SMALLEST_STACK => return Err(value_error!("size not valid: {bytes} bytes")),
        0 | SMALLEST_STACK.. => thread::set_stack_size(bytes.try_into().unwrap_or(usize::MAX)),
    }
    Ok(before)
}

fn start(function: Value, arguments: &Value, keywords: Option<&Value>) -> Result<i64> {
    if !function.is_callable() {
        return Err(type_error!("first arg must be callable"));
    }
    let positional = arguments.get_ref::<Tuple>().ok_or_else(|| type_error!("2nd arg must be a tuple"))?;
    let keywords = keywords
        .map(|keywords| keywords.get::<Dict>().ok_or_else(|| type_error!("optional 3rd arg must be a dictionary")));
    let keywords: Vec<_> = keywords.transpose()?.into_iter().flat_map(Dict::items).map(<[Value; 2]>::from).collect();
    let body = move || {
        if let Err(error) = function.call_with(Args { positional: &positional, keywords: &keywords }) {
            report_failure(&function, error);
        }
        local::forget_thread();
    };
    thread::start(body).map_err(|reason| ERROR.error(format!("can't start new thread: {reason}")))
}

fn report_failure(function: &Value, mut error: Error) {
    if budget::is_exhausted() || error.is(&SYSTEM_EXIT) {
        return;
    }
    let shown = function.repr().map(|text| uncaught::escaped(&text)).unwrap_or_default();
    printing::write_error(&[b"Unhandled exception in thread started by ", &shown[..], b"\n"].concat());
    error.instance();
    uncaught::display(error.raised());
}

fn define_lock(members: &mut Members) {
    for name in ["acquire", "acquire_lock", "__enter__"] {
        members.method(name, |lock: &Lock, waits: Option<i32>| match waits {
            Some(0) => Ok(lock.0.try_acquire()),
            _ => lock.0.acquire(None),
        });
    }
    let release = |lock: &Lock| if lock.0.release() { Ok(()) } else { Err(ERROR.error("release unlocked lock")) };
    for name in ["release", "release_lock"] {
        members.method(name, release);
    }
    members.method("__exit__", move |lock: &Lock, _: &[Value]| release(lock));
    for name in ["locked", "locked_lock"] {
        members.method(name, |lock: &Lock| lock.0.is_held());
    }
}
