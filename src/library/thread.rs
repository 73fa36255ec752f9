//! The module `thread`, for a VM with one thread: a new thread runs to its end before `start_new_thread` returns.

use std::cell::Cell;

use crate::limits::MAX_THREAD_SLEEPS;
use vm::output::{printing, uncaught};
use vm::prelude::*;
use vm::thread::{Threads, identity};

static ERROR: TypeDef = exception_class("thread.error", &EXCEPTION);
static LOCK: TypeDef = TypeDef::new("thread.lock", define_lock).weak();
static LOCAL: TypeDef = TypeDef::new("thread._local", define_local).plain(&[]).dict().weak().subclassable();

#[derive(Default)]
struct Lock(Cell<bool>);

payload!(Lock: LOCK);

pub fn define(members: &mut Members) {
    members.class(&ERROR);
    members.class(&LOCAL);
    members.constant("LockType", LOCK.value());
    for name in ["allocate_lock", "allocate"] {
        members.function(name, || Value::new(Lock::default()));
    }
    for name in ["start_new_thread", "start_new"] {
        members.function(name, run_thread).unpacked();
    }
    for name in ["exit", "exit_thread"] {
        members.function(name, || Err::<(), _>(SYSTEM_EXIT.bare_error()));
    }
    members.function("get_ident", identity);
    members.function("_count", || state::<Threads>().depth.get());
    members.function("stack_size", |_: Option<i64>| 0);
    members.function("interrupt_main", || {
        budget::request_interrupt();
    });
}

fn run_thread(function: &Value, arguments: &Value, keywords: Option<&Value>) -> Result<i64> {
    if !function.is_callable() {
        return Err(type_error!("first arg must be callable"));
    }
    let positional = arguments.get::<Tuple>().ok_or_else(|| type_error!("2nd arg must be a tuple"))?;
    let keywords = keywords
        .map(|keywords| keywords.get::<Dict>().ok_or_else(|| type_error!("optional 3rd arg must be a dictionary")));
    let keywords: Vec<_> = keywords.transpose()?.into_iter().flat_map(Dict::items).map(<[Value; 2]>::from).collect();

    let threads = state::<Threads>();
    threads.started.update(|count| count + 1);
    let (number, starter) = (threads.started.get(), threads.current.replace(threads.started.get()));
    threads.depth.update(|depth| depth + 1);
    let sleeps = threads.sleeps.take();
    let outcome = function.call_with(Args { positional, keywords: &keywords });
    threads.sleeps.set(sleeps);
    threads.depth.update(|depth| depth - 1);
    threads.current.set(starter);

    match outcome.catch(&SYSTEM_EXIT) {
        Err(error) if error.stop().is_some() || error.is(&KEYBOARD_INTERRUPT) => return Err(error),
        Err(mut error) => {
            printing::write_error(
                &[b"Unhandled exception in thread started by ", &uncaught::escaped(&function.repr()?)[..], b"\n"]
                    .concat(),
            );
            error.instance();
            uncaught::display(error.raised());
        }
        Ok(_) => {}
    }
    Ok(number + 1)
}

/// Counts a sleep. A thread that keeps sleeping is polling for what its starter will do, and would wait for ever.
pub fn note_sleep() -> Result<()> {
    let threads = state::<Threads>();
    threads.sleeps.update(|count| count + 1);
    if threads.depth.get() > 0 && threads.sleeps.get() > MAX_THREAD_SLEEPS {
        return Err(ERROR
            .error(format!("the thread has slept {MAX_THREAD_SLEEPS} times, and this VM runs one thread at a time")));
    }
    Ok(())
}

fn define_lock(members: &mut Members) {
    for name in ["acquire", "acquire_lock", "__enter__"] {
        members.method(name, |lock: &Lock, waits: Option<i32>| match lock.0.replace(true) {
            true if waits != Some(0) => {
                Err(ERROR.error("deadlock: the lock is held, and this VM runs one thread at a time"))
            }
            was_held => Ok(!was_held),
        });
    }
    let release = |lock: &Lock| if lock.0.replace(false) { Ok(()) } else { Err(ERROR.error("release unlocked lock")) };
    for name in ["release", "release_lock"] {
        members.method(name, release);
    }
    members.method("__exit__", move |lock: &Lock, _: &[Value]| release(lock));
    for name in ["locked", "locked_lock"] {
        members.method(name, |lock: &Lock| lock.0.get());
    }
}

fn define_local(members: &mut Members) {
    members.function("__new__", |args: Args| {
        let class = LOCAL.get().checked_for_new(args.positional.first())?;
        if !args.skip(1).is_empty() && class.inherits(name!("__init__"), &vm::object::class::OBJECT) {
            return Err(type_error!("Initialization arguments are not supported"));
        }
        Ok(Instance::new(class))
    });
    members.getter("__dict__", Instance::dict);
}
