//! A function with a native stack of its own, which can be left halfway and resumed.
#![allow(unsafe_code, reason = "code deep inside a fiber suspends it through a pointer to its yielder")]

use std::cell::Cell;
use std::ptr::NonNull;

use corosensei::stack::{DefaultStack, Stack as _};
use corosensei::{Coroutine, Yielder};

use super::CannotStart;
use crate::prelude::*;

pub struct Stack(DefaultStack);

impl Stack {
    pub fn new(bytes: usize) -> Result<Self, CannotStart> {
        DefaultStack::new(bytes).map(Self).map_err(|_| CannotStart::NoMemory)
    }

    /// The address from which it grows down.
    pub fn top(&self) -> usize {
        self.0.base().get()
    }
}

/// The way out of the fiber that is running, if one is.
#[derive(Default)]
struct Running(Cell<Option<NonNull<Yielder<(), ()>>>>);

pub struct Fiber(Coroutine<(), (), (), DefaultStack>);

impl Fiber {
    pub fn new(stack: Stack, body: impl FnOnce() + 'static) -> Self {
        Self(Coroutine::with_stack(stack.0, |yielder, ()| {
            state::<Running>().0.set(Some(yielder.into()));
            body();
        }))
    }

    /// Runs it until it suspends itself or ends, and says whether it has ended.
    pub fn resume(&mut self) -> bool {
        self.0.resume(());
        state::<Running>().0.set(None);
        self.0.done()
    }

    /// It has ended.
    pub fn into_stack(self) -> Stack {
        Stack(self.0.into_stack())
    }
}

/// Goes back to whoever has resumed the running fiber, until it is resumed again.
pub fn suspend() {
    let running = state::<Running>();
    let yielder = running.0.get().expect("a fiber is running");
    // SAFETY: the yielder is that of the running fiber, and lasts as long as that.
    unsafe { yielder.as_ref() }.suspend(());
    running.0.set(Some(yielder));
}
