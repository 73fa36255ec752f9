//! The program's own pipes. Only one of its threads can make them ready, so a wait for one can be part of a deadlock.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::scheduler::scheduler;
use super::{ThreadId, identity};
use crate::host::{Descriptor, Reply, Request};
use crate::prelude::*;

#[derive(Default)]
struct Pipes {
    ends: RefCell<BTreeSet<Descriptor>>,
    waiters: RefCell<Vec<ThreadId>>,
}

pub fn is_own(descriptor: Descriptor) -> bool {
    state::<Pipes>().ends.borrow().contains(&descriptor)
}

/// Waits until some thread has used or closed any of them.
pub fn await_change() -> Result<()> {
    let (pipes, waiter) = (state::<Pipes>(), identity());
    pipes.waiters.borrow_mut().push(waiter);
    let outcome = scheduler().wait(None);
    pipes.waiters.borrow_mut().retain(|&other| other != waiter);
    outcome
}

/// Follows the descriptors through a request that has succeeded.
pub fn note_reply(request: Request<'_>, reply: &Reply) {
    let pipes = state::<Pipes>();
    let mut ends = pipes.ends.borrow_mut();
    let is_changed = match (request, reply) {
        (Request::Pipe, Reply::Pipe(new)) => return ends.extend(new),
        (Request::Read(descriptor, _) | Request::Write(descriptor, _), _) => ends.contains(&descriptor),
        (Request::Close(descriptor), _) => ends.remove(&descriptor),
        (Request::Duplicate(original, _), &Reply::Number(copy)) => {
            let is_pipe = ends.contains(&original);
            let was_pipe = ends.remove(&(copy as Descriptor));
            if is_pipe {
                ends.insert(copy as Descriptor);
            }
            was_pipe
        }
        _ => false,
    };
    if is_changed {
        pipes.waiters.take().into_iter().for_each(|waiter| scheduler().wake(waiter));
    }
}
