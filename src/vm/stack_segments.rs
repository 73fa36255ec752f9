//! Deep recursion where the native stack is small and the VM cannot switch it, as in a browser.
//!
//! WebAssembly keeps its return addresses on the engine's own stack, which ends after a few hundred Python calls. Only
//! the embedder can ask the engine for another.

use crate::machine::vm;
use crate::run::settings;

/// How many levels of recursion share a stack.
const LEVELS_PER_SEGMENT: i64 = 64;

/// Runs one level of recursion, which has been counted. Every so many levels begin a new stack.
#[inline(always)]
pub fn enter_level<T>(level: impl FnOnce() -> T) -> T {
    if cfg!(target_family = "wasm") && vm().budget.depth_left.get() % LEVELS_PER_SEGMENT == 0 {
        return on_new_stack(level);
    }
    level()
}

#[cold]
#[inline(never)]
fn on_new_stack<T>(level: impl FnOnce() -> T) -> T {
    let Some(new_stack) = settings().run.new_stack else { return level() };
    let (mut level, mut outcome) = (Some(level), None);
    new_stack(&mut || outcome = level.take().map(|level| level()));
    outcome.expect("the hook calls its argument once")
}
