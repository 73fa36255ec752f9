//! The queue of Python code that waits to run because an object died.

use std::cell::{Cell, RefCell};

use super::{Value, memory, safepoint};

type Job = (Value, fn(&Value));

pub(super) struct Queue {
    jobs: RefCell<Vec<Job>>,
    is_open: Cell<bool>,
}

impl Queue {
    pub const fn new() -> Self {
        Self { jobs: RefCell::new(Vec::new()), is_open: Cell::new(false) }
    }
}

/// Whether finalizers run. They do not once a run has been stopped.
#[inline(always)]
pub fn is_enabled() -> bool {
    memory().finalizers.is_open.get()
}

pub(crate) fn set_enabled(is_enabled: bool) {
    memory().finalizers.is_open.set(is_enabled);
}

/// Has the CPU call `job` with `value` before its next instruction.
pub fn schedule(value: Value, job: fn(&Value)) {
    memory().finalizers.jobs.borrow_mut().push((value, job));
    safepoint::request();
}

/// Runs the waiting jobs. Those that a job causes go before its successors, as if each had run at the death itself.
pub fn run_pending() {
    let mut waiting = Vec::new();
    loop {
        waiting.extend(memory().finalizers.jobs.borrow_mut().drain(..).rev());
        let Some((value, job)) = waiting.pop() else { break };
        if is_enabled() {
            job(&value);
        }
    }
}
