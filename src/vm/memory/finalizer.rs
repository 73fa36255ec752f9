//! The queue of Python code that waits to run because an object died.

use std::cell::RefCell;

use super::Value;
use crate::budget;
use crate::state::state;

type Job = (Value, fn(&Value));

#[derive(Default)]
struct Queue(RefCell<Vec<Job>>);

/// Has the CPU call `job` with `value` before its next instruction.
pub fn schedule(value: Value, job: fn(&Value)) {
    state::<Queue>().0.borrow_mut().push((value, job));
    budget::request_attention();
}

/// Runs the waiting jobs. Those that a job causes go before its successors, as if each had run at the death itself.
pub fn run_pending() {
    let queue = &state::<Queue>().0;
    let mut waiting = Vec::new();
    loop {
        waiting.extend(queue.borrow_mut().drain(..).rev());
        let Some((value, job)) = waiting.pop() else { break };
        if budget::is_exhausted() {
            // Dropping it would only queue it again. The end of the run frees it.
            std::mem::forget(value);
        } else {
            job(&value);
        }
    }
}
