//! Locks, on which a program builds every other way to wait for a thread.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::time::Duration;

use super::scheduler::scheduler;
use super::{ThreadId, identity};
use crate::prelude::*;
use crate::signal;

/// Any thread may release it. It then passes straight to the one that has waited longest.
#[derive(Default)]
pub struct Lock {
    is_held: Cell<bool>,
    waiters: RefCell<VecDeque<ThreadId>>,
}

impl Lock {
    pub fn is_held(&self) -> bool {
        self.is_held.get()
    }

    /// Takes it if it is free, and says so.
    pub fn try_acquire(&self) -> bool {
        !self.is_held.replace(true)
    }

    /// Says whether it has got the lock in time.
    pub fn acquire(&self, timeout: Option<Duration>) -> Result<bool> {
        if self.try_acquire() {
            return Ok(true);
        }
        let scheduler = scheduler();
        let waiter = identity();
        let deadline = timeout.map(|timeout| scheduler.clock.after(timeout));
        loop {
            self.waiters.borrow_mut().push_back(waiter);
            let outcome = scheduler.wait(deadline);
            let is_granted = !self.withdraw(waiter);
            if is_granted && outcome.is_err() {
                self.release();
            }
            outcome?;
            if is_granted || !signal::is_handler_due() {
                return Ok(is_granted);
            }
            signal::run_due_handler()?;
            if self.try_acquire() {
                return Ok(true);
            }
        }
    }

    /// Says whether the thread was still in the queue.
    fn withdraw(&self, thread: ThreadId) -> bool {
        let mut waiters = self.waiters.borrow_mut();
        let position = waiters.iter().position(|&waiter| waiter == thread);
        position.and_then(|position| waiters.remove(position)).is_some()
    }

    /// Says whether it was held.
    pub fn release(&self) -> bool {
        let Some(next) = self.waiters.borrow_mut().pop_front() else { return self.is_held.replace(false) };
        scheduler().wake(next);
        true
    }
}

/// Keeps one thread from using a module that another has only half run. Its owner may take it again.
#[derive(Default)]
pub struct ImportLock {
    lock: Lock,
    owner: Cell<Option<ThreadId>>,
    level: Cell<u64>,
}

impl ImportLock {
    pub fn is_held(&self) -> bool {
        self.lock.is_held()
    }

    pub fn acquire(&self) -> Result<()> {
        let thread = Some(identity());
        if self.owner.get() != thread {
            self.lock.acquire(None)?;
            self.owner.set(thread);
        }
        self.level.update(|level| level + 1);
        Ok(())
    }

    pub fn release(&self) -> Result<()> {
        if self.owner.get() != Some(identity()) {
            return Err(runtime_error!("not holding the import lock"));
        }
        self.level.update(|level| level - 1);
        if self.level.get() == 0 {
            self.owner.set(None);
            self.lock.release();
        }
        Ok(())
    }
}

/// Runs `work` under the import lock.
pub fn importing<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let lock = state::<ImportLock>();
    lock.acquire()?;
    let outcome = work();
    lock.release().and(outcome)
}
