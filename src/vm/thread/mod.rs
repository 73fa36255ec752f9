//! The program's threads. They are green: each has stacks of its own, and all take turns on the run's one real thread.
//!
//! A turn ends where Python code may run anyway: at a call that waits, or at a safepoint once the thread has had its
//! share of instructions. Neither depends on the real time, so a run takes the same course whenever it is repeated.
//! [`scheduler`] chooses the next thread, [`context`] switches to it, and [`clock`] orders those that sleep.

mod clock;
mod context;
mod deadlock;
#[cfg_attr(target_family = "wasm", path = "no_fiber.rs")]
mod fiber;
mod lock;
mod pipes;
mod scheduler;
mod waiting;

use std::time::Duration;

pub use self::lock::{ImportLock, Lock, importing};
use self::scheduler::scheduler;
pub use self::waiting::sleep;
pub(crate) use self::waiting::{await_transfer, poll};
use crate::host::{Reply, Request};
use crate::machine::vm;
use crate::output::unraisable;
use crate::prelude::*;
use crate::{Stop, import};

/// Threads are numbered in the order in which they start.
pub type ThreadId = i64;

pub const MAIN: ThreadId = 1;

/// The running thread.
#[inline]
pub fn identity() -> ThreadId {
    vm().calls.thread()
}

pub fn is_main() -> bool {
    identity() == MAIN
}

/// How many threads there are besides the main one.
pub fn count() -> usize {
    scheduler().contexts.count()
}

/// The time by which sleeps and timeouts end. It is the same whenever a run is repeated.
pub fn clock() -> Duration {
    scheduler().clock.now()
}

/// Why there is no new thread.
#[derive(Debug, thiserror::Error)]
pub enum CannotStart {
    #[error("this build of the VM has no threads")]
    Unsupported,
    #[error("the limit of {0} threads is reached")]
    TooMany(usize),
    #[error("there is no memory for its stack")]
    NoMemory,
}

/// Makes a thread that runs `body` once its turn comes.
pub fn start(body: impl FnOnce() + 'static) -> Result<ThreadId, CannotStart> {
    scheduler().start(Box::new(body))
}

/// The bytes of stack that the program has asked new threads to have, or 0.
pub fn stack_size() -> usize {
    scheduler().contexts.wanted_size()
}

pub fn set_stack_size(bytes: usize) {
    scheduler().contexts.set_wanted_size(bytes);
}

/// Lets the other threads run, if this one has had its share. A slice of instructions has just ended.
pub(crate) fn preempt() -> Result<()> {
    let scheduler = scheduler();
    if scheduler.is_turn_over() { scheduler.give_way() } else { Ok(()) }
}

/// Takes account of a request that the host has carried out.
pub(crate) fn note_reply(request: Request<'_>, reply: &Reply) {
    let scheduler = scheduler();
    if scheduler.clock.count(request, reply) && scheduler.is_turn_over() {
        budget::cut_slice_short();
    }
    pipes::note_reply(request, reply);
}

/// Waits for the threads that are no daemons, as CPython does after the main module.
pub(crate) fn join_all() {
    if let Some(threading) = import::imported(name!("threading")).filter(|_| !budget::is_exhausted()) {
        unraisable::guard(&threading, |threading| threading.call_method(name!("_shutdown"), &[]));
    }
}

/// From now on a daemon thread runs only while the main one waits, so that it does not see the modules being emptied.
pub(crate) fn stop_preempting() {
    scheduler().stop_preempting();
}

/// Ends the threads that are left. Each unwinds its own stacks with an error that no handler catches.
pub(crate) fn cancel_all() {
    let scheduler = scheduler();
    while let Some(thread) = scheduler.contexts.first() {
        budget::stop(Stop::Cancelled);
        scheduler.resume(thread);
    }
}
