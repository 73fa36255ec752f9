//! Waiting for time to pass, or for the host, while other threads run.

use std::time::Duration;

use super::scheduler::scheduler;
use super::{count, pipes};
use crate::guest::flags::O_NONBLOCK;
use crate::host::{Direction, Reply, Request, ask};
use crate::prelude::*;
use crate::signal;

/// The pause between two looks at what a thread polls for doubles from the first of these to the second.
const SHORTEST_PAUSE: Duration = Duration::from_micros(20);
const LONGEST_PAUSE: Duration = Duration::from_millis(10);

/// A signal's handler cuts it short.
pub fn sleep(duration: Duration) -> Result<()> {
    if count() == 0 {
        return ask::sleep(duration);
    }
    pause(duration)?;
    signal::run_due_handler()
}

fn pause(duration: Duration) -> Result<()> {
    let scheduler = scheduler();
    if duration.is_zero() { scheduler.give_way() } else { scheduler.wait(Some(scheduler.clock.after(duration))) }
}

/// Lets the other threads run until `look` finds something.
#[cold]
pub fn poll<T>(mut look: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let mut length = Duration::ZERO;
    loop {
        if let Some(found) = look()? {
            return Ok(found);
        }
        pause(length)?;
        length = (length * 2).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
    }
}

/// Lets the other threads run for as long as a read or a write would have to wait.
pub fn await_transfer(request: Request<'_>) -> Result<()> {
    let (descriptor, direction) = match request {
        Request::Read(descriptor, _) => (descriptor, Direction::Read),
        Request::Write(descriptor, _) => (descriptor, Direction::Write),
        _ => return Ok(()),
    };
    // What the program wrote is still delivered after a limit has ended it.
    if !scheduler().has_had_threads() || budget::is_exhausted() {
        return Ok(());
    }
    let must_wait = || {
        Request::IsReady(descriptor, direction).probe() == Ok(Reply::Number(0))
            && Request::Flags(descriptor, None).probe().is_ok_and(|flags| flags.number() as i32 & O_NONBLOCK == 0)
            && !signal::is_handler_due()
    };
    let is_own_pipe = pipes::is_own(descriptor);
    if is_own_pipe && !signal::may_come_from_outside() {
        while must_wait() {
            pipes::await_change()?;
        }
    } else if is_own_pipe || direction == Direction::Read {
        // Writing is left out: how fast someone reads the output must not change the course of the run.
        poll(|| Ok((count() == 0 || !must_wait()).then_some(())))?;
    }
    Ok(())
}
