//! What each thread has for itself, and the switch from one to another.
//!
//! The CPUs and machine code find the running thread's state at fixed places in the `Vm`, so a switch swaps it there.
#![allow(unsafe_code, reason = "the frames are swapped together with the native stack that runs them")]

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use super::fiber::{Fiber, Stack};
use super::{CannotStart, MAIN, ThreadId};
use crate::budget::{Depth, STACK_MARGIN};
use crate::cpu::frame::Reservation;
use crate::cpu::{self, tracing};
use crate::limits;
use crate::machine::vm;
use crate::memory::{allocator, finalizer};
use crate::prelude::*;
use crate::stacks::StackUse;

/// A thread may have one call in progress for so many bytes of its stack size.
const BYTES_PER_CALL: usize = 256;
/// A call needs room for the deepest value stack that its code could have, which it seldom touches.
const SPARE_REGISTER_BYTES: usize = 4 << 20;
/// Stacks of which more bytes have been touched go back to the system when their thread ends.
const MOST_USE_OF_SPARE: usize = 128 << 10;

/// A thread other than the main one, while it is not running.
struct Context {
    fiber: Fiber,
    depth: Depth,
    hooks: tracing::Hooks,
    stack_size: usize,
}

#[derive(Default)]
pub struct Contexts {
    suspended: RefCell<BTreeMap<ThreadId, Context>>,
    /// With the running one.
    count: Cell<usize>,
    total_stack_size: Cell<usize>,
    wanted_size: Cell<usize>,
    /// The stacks of threads that have ended, all of the size that a new one gets.
    spare: RefCell<Vec<(Stack, Reservation)>>,
}

impl Contexts {
    pub fn count(&self) -> usize {
        self.count.get()
    }

    pub fn first(&self) -> Option<ThreadId> {
        self.suspended.borrow().keys().next().copied()
    }

    pub fn wanted_size(&self) -> usize {
        self.wanted_size.get()
    }

    pub fn set_wanted_size(&self, bytes: usize) {
        if self.wanted_size.replace(bytes) != bytes {
            self.spare.take();
        }
    }

    fn stack_size(&self) -> usize {
        match self.wanted_size.get() {
            0 => limits::DEFAULT_THREAD_STACK,
            wanted => wanted.clamp(limits::MIN_THREAD_STACK, limits::NATIVE_STACK),
        }
    }

    pub fn add(&self, thread: ThreadId, body: Box<dyn FnOnce()>) -> Result<(), CannotStart> {
        let stack_size = self.stack_size();
        let allowed = budget::memory_limit().saturating_mul(2).max(limits::NATIVE_STACK);
        if self.count() == limits::MAX_THREADS || self.total_stack_size.get() + stack_size > allowed {
            return Err(CannotStart::TooMany(self.count()));
        }
        let deepest = budget::deepest_recursion().min((stack_size / BYTES_PER_CALL) as i64);
        let (stack, reservation) = match self.spare.borrow_mut().pop() {
            Some(spare) => spare,
            None => {
                let stack = Stack::new(stack_size + STACK_MARGIN)?;
                (stack, Reservation::new(stack_size / 2 + SPARE_REGISTER_BYTES, deepest).ok_or(CannotStart::NoMemory)?)
            }
        };
        let stack_use = StackUse::new(stack.top() - stack_size, 0);
        let depth = Depth { used: 0, most: deepest, stack_floor: stack.top(), stack_use };
        let fiber = Fiber::new(stack, || live(body));
        vm().calls.add_thread(thread, reservation);
        self.suspended.borrow_mut().insert(thread, Context { fiber, depth, hooks: Default::default(), stack_size });
        self.count.update(|count| count + 1);
        self.total_stack_size.update(|total| total + stack_size);
        Ok(())
    }

    /// Runs a thread in place of the main one, until it suspends itself or ends.
    pub fn resume(&self, thread: ThreadId) {
        let mut context = self.suspended.borrow_mut().remove(&thread).expect("the thread is suspended");
        // SAFETY: between the two switches only the thread's own native stack runs.
        unsafe { context.switch_to(thread) };
        let has_ended = context.fiber.resume();
        unsafe { context.switch_to(MAIN) };
        if !has_ended {
            self.suspended.borrow_mut().insert(thread, context);
            return;
        }
        self.count.update(|count| count - 1);
        self.total_stack_size.update(|total| total - context.stack_size);
        let used = context.depth.stack_use.counted;
        allocator::release_overhead(used);
        if let Some(reservation) = vm().calls.remove_thread(thread)
            && used <= MOST_USE_OF_SPARE
            && context.stack_size == self.stack_size()
        {
            self.spare.borrow_mut().push((context.fiber.into_stack(), reservation));
        }
    }
}

impl Context {
    /// Swaps what it holds with what the `Vm` holds.
    ///
    /// # Safety
    /// The next code to use a frame is that thread's.
    unsafe fn switch_to(&mut self, thread: ThreadId) {
        self.depth = budget::replace_depth(self.depth);
        unsafe { vm().calls.switch(thread) };
        tracing::swap_hooks(&mut self.hooks);
    }
}

fn live(body: Box<dyn FnOnce()>) {
    if !budget::is_exhausted() {
        body();
    }
    // What only this thread has kept alive is finalized in it.
    cpu::clear_handled_exception();
    tracing::swap_hooks(&mut tracing::Hooks::default());
    finalizer::run_pending();
}
