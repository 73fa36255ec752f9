//! WebAssembly cannot switch stacks, so there no thread starts.

use std::convert::Infallible;

use super::CannotStart;

pub struct Stack(Infallible);

impl Stack {
    pub fn new(_bytes: usize) -> Result<Self, CannotStart> {
        Err(CannotStart::Unsupported)
    }

    pub fn top(&self) -> usize {
        match self.0 {}
    }
}

pub struct Fiber(Stack);

impl Fiber {
    pub fn new(stack: Stack, _body: impl FnOnce() + 'static) -> Self {
        Self(stack)
    }

    pub fn resume(&mut self) -> bool {
        match self.0.0 {}
    }

    pub fn into_stack(self) -> Stack {
        self.0
    }
}

pub fn suspend() {
    unreachable!("only the main thread runs")
}
