//! The clock by which sleeping threads wake.
//!
//! It counts fuel and requests to the host, and skips ahead whenever all threads wait. So the order of events is the same
//! in every run. No sleep is cut short by that: before a thread wakes, the run naps until as much real time has passed too.

use std::cell::Cell;
use std::time::Duration;

use crate::host::ask::NAP;
use crate::host::{Reply, Request};
use crate::prelude::*;
use crate::signal;

/// Somewhat quicker than CPython, so that work which beats a timeout there does so here.
const NANOSECONDS_PER_FUEL: u64 = 5;
/// What a request to the host is taken to last, which is far more than its fuel says.
const TRANSFER_TIME: Duration = Duration::from_micros(2);
const REQUEST_TIME: Duration = Duration::from_micros(20);

/// The end of a wait.
#[derive(Clone, Copy)]
pub struct Deadline {
    /// By this clock.
    pub at: Duration,
    /// By the host's time of day, and by the sum of all naps should someone set that back.
    real: Duration,
    napped: Duration,
}

#[derive(Default)]
pub struct Clock {
    skipped: Cell<Duration>,
    napped: Cell<Duration>,
}

/// A debugger records this answer, unlike the monotonic time.
fn time_of_day() -> Duration {
    Duration::from_nanos(Request::Time.probe().map_or(0, |reply| reply.number().max(0) as u64))
}

impl Clock {
    pub fn now(&self) -> Duration {
        Duration::from_nanos(budget::fuel_used().saturating_mul(NANOSECONDS_PER_FUEL))
            .saturating_add(self.skipped.get())
    }

    /// Says whether the request has moved the clock.
    pub fn count(&self, request: Request<'_>, reply: &Reply) -> bool {
        let time = match (request, reply) {
            (Request::Time | Request::ProcessorTime, _) => return false,
            // Into how many parts a write falls depends on whoever reads it.
            (Request::Write(_, bytes), &Reply::Number(taken)) if (taken as usize) < bytes.len() => return false,
            (Request::Read(..) | Request::Write(..) | Request::Seek(..), _) => TRANSFER_TIME,
            _ => REQUEST_TIME,
        };
        self.skipped.update(|skipped| skipped.saturating_add(time));
        true
    }

    pub fn after(&self, delay: Duration) -> Deadline {
        let [at, real, napped] = [self.now(), time_of_day(), self.napped.get()].map(|now| now.saturating_add(delay));
        Deadline { at, real, napped }
    }

    /// Moves on to the deadline if that has really passed, and says so. Otherwise it naps once.
    pub fn approach(&self, deadline: Deadline) -> bool {
        let left = deadline.real.saturating_sub(time_of_day()).min(deadline.napped.saturating_sub(self.napped.get()));
        if left.is_zero() {
            self.skipped.update(|skipped| skipped.saturating_add(deadline.at.saturating_sub(self.now())));
        } else {
            self.nap(left);
        }
        left.is_zero()
    }

    /// It costs no fuel, since the number of naps varies from run to run.
    pub fn nap(&self, most: Duration) {
        let nap = most.min(NAP).min(signal::time_to_alarm().unwrap_or(NAP));
        _ = Request::Sleep(nap).probe();
        signal::note_sleep(nap);
        self.napped.update(|napped| napped.saturating_add(nap));
    }
}
