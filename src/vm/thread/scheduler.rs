//! Whose turn it is.
//!
//! Threads that are ready run in the order in which they became so. The choice is made on the main thread's stack: any
//! other thread goes back there as its turn ends.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::time::Duration;

use super::clock::{Clock, Deadline};
use super::context::Contexts;
use super::{CannotStart, MAIN, ThreadId, deadlock, fiber, identity};
use crate::budget::SLICE;
use crate::cpu::tiering;
use crate::memory::safepoint;
use crate::prelude::*;
use crate::signal;

/// A turn lasts for a slice of instructions, or by the clock for this long if it is spent in system calls.
const LONGEST_TURN: Duration = Duration::from_millis(1);

#[derive(Default)]
pub struct Scheduler {
    pub contexts: Contexts,
    pub clock: Clock,
    started: Cell<ThreadId>,
    ready: RefCell<VecDeque<ThreadId>>,
    waiting: RefCell<BTreeMap<ThreadId, Option<Deadline>>>,
    /// Those that wait with a deadline, the earliest first.
    sleepers: RefCell<BTreeSet<(Duration, ThreadId)>>,
    /// The count of instructions and the time at which this turn began.
    turn_began: Cell<(u64, Duration)>,
    has_stopped_preempting: Cell<bool>,
}

pub fn scheduler() -> Rc<Scheduler> {
    state()
}

impl Scheduler {
    pub fn start(&self, body: Box<dyn FnOnce()>) -> Result<ThreadId, CannotStart> {
        let thread = MAIN + self.started.get() + 1;
        self.contexts.add(thread, body)?;
        self.started.update(|started| started + 1);
        self.ready.borrow_mut().push_back(thread);
        if self.started.get() == 1 {
            tiering::make_repeatable();
        }
        if self.contexts.count() == 1 {
            // Where machine code has ended its slices so far must not decide where turns end.
            budget::begin_slice();
            self.begin_turn();
        }
        Ok(thread)
    }

    pub fn has_had_threads(&self) -> bool {
        self.started.get() > 0
    }

    fn begin_turn(&self) {
        self.turn_began.set((budget::instructions_executed(), self.clock.now()));
        // Slices may have ended meanwhile, and each has to unwind the chain of handlers on this native stack.
        safepoint::request();
    }

    pub fn is_turn_over(&self) -> bool {
        let (instructions, time) = self.turn_began.get();
        let has_had_share = budget::instructions_executed().saturating_sub(instructions) >= SLICE
            || self.clock.now().saturating_sub(time) >= LONGEST_TURN;
        self.contexts.count() > 0 && has_had_share && !self.has_stopped_preempting.get()
    }

    pub fn stop_preempting(&self) {
        self.has_stopped_preempting.set(true);
    }

    /// Goes to the back of the queue.
    pub fn give_way(&self) -> Result<()> {
        budget::check()?;
        self.ready.borrow_mut().push_back(identity());
        self.end_turn()
    }

    /// Waits to be [woken](Self::wake), or for the deadline. The main thread also stops for a signal's handler.
    pub fn wait(&self, deadline: Option<Deadline>) -> Result<()> {
        budget::check()?;
        self.waiting.borrow_mut().insert(identity(), deadline);
        self.sleepers.borrow_mut().extend(deadline.map(|deadline| (deadline.at, identity())));
        self.end_turn()
    }

    /// Makes a thread ready, if it waits.
    pub fn wake(&self, thread: ThreadId) {
        let Some(deadline) = self.waiting.borrow_mut().remove(&thread) else { return };
        if let Some(deadline) = deadline {
            self.sleepers.borrow_mut().remove(&(deadline.at, thread));
        }
        self.ready.borrow_mut().push_back(thread);
    }

    fn end_turn(&self) -> Result<()> {
        if identity() != MAIN {
            fiber::suspend();
            return budget::check();
        }
        let has_turn = self.dispatch();
        if !matches!(has_turn, Ok(true)) {
            self.wake(MAIN);
            self.ready.borrow_mut().retain(|&thread| thread != MAIN);
        }
        self.begin_turn();
        has_turn.map(drop)
    }

    /// Runs other threads until it is the main one's turn. Says `false` if that has a signal to handle first.
    fn dispatch(&self) -> Result<bool> {
        loop {
            budget::check()?;
            if signal::is_handler_due() {
                return Ok(false);
            }
            if let Some((sleeper, deadline)) = self.next_to_wake() {
                if self.clock.approach(deadline) {
                    self.wake(sleeper);
                }
                continue;
            }
            let next = self.ready.borrow_mut().pop_front();
            match (next, signal::time_to_alarm()) {
                (Some(MAIN), _) => return Ok(true),
                (Some(thread), _) => self.resume(thread),
                (None, Some(delay)) => self.clock.nap(delay),
                (None, None) => {
                    let threads: Vec<_> = self.waiting.borrow().keys().copied().collect();
                    return Err(deadlock::report(&threads));
                }
            }
        }
    }

    /// The earliest sleeper, if its time has come or there is nothing else to do until then.
    fn next_to_wake(&self) -> Option<(ThreadId, Deadline)> {
        let &(at, sleeper) = self.sleepers.borrow().first()?;
        let deadline = self.waiting.borrow()[&sleeper]?;
        (at <= self.clock.now() || self.ready.borrow().is_empty()).then_some((sleeper, deadline))
    }

    /// Gives a thread a turn, from the main one.
    pub fn resume(&self, thread: ThreadId) {
        self.begin_turn();
        self.contexts.resume(thread);
    }
}
