//! Which thread of the program is running.

use std::cell::Cell;

use crate::prelude::*;

#[derive(Default)]
pub struct Threads {
    /// How many are running inside one another, besides the main one.
    pub depth: Cell<i64>,
    pub started: Cell<i64>,
    /// The number of the running thread; 0 for the main one.
    pub current: Cell<i64>,
    /// How often the running thread has slept.
    pub sleeps: Cell<usize>,
}

pub fn identity() -> i64 {
    state::<Threads>().current.get() + 1
}
