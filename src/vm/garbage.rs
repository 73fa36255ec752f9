//! When the cycle collector runs, and what becomes of the objects that it cannot free.
//!
//! It runs when the bytes in use have grown by a share of what survived the last run, so its total cost is
//! proportional to the allocation, however large the live heap.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;

use crate::memory::{Weak, allocator, collector, finalizer};
use crate::object::file::abandoned;
use crate::prelude::*;

const SMALLEST_GROWTH: usize = 1 << 20;

pub struct Collector {
    /// Whether collections start by themselves.
    pub enabled: Cell<bool>,
    /// Unreachable objects with finalizers, which 2.7 keeps in `gc.garbage` for want of a safe order to run them in.
    pub garbage: Ref<List>,
    pub observer: OnceCell<Rc<dyn Observer>>,
    running: Cell<bool>,
}

/// Follows each collection, for the module `gc`.
pub trait Observer {
    /// Sees the garbage, and the unreachable objects that finalizers keep whole. Says whether to free the garbage, or
    /// else to put all into `gc.garbage`. It runs no Python code.
    fn review(&self, garbage: &[Value], kept: &[Value]) -> bool;

    fn finish(&self);
}

impl Default for Collector {
    fn default() -> Self {
        Self {
            enabled: Cell::new(true),
            garbage: List::new(Vec::new()),
            observer: OnceCell::new(),
            running: Cell::new(false),
        }
    }
}

/// Sets the point of the next collection. After one that found little, the next may wait longer.
pub(crate) fn schedule_next(found_much: bool) {
    let in_use = allocator::bytes_in_use();
    let growth = if found_much { in_use / 4 } else { in_use * 3 / 2 };
    let room = budget::memory_limit().saturating_sub(in_use);
    allocator::set_watermark(in_use + growth.min(room / 2).max(SMALLEST_GROWTH).min(room));
}

pub(crate) fn collect_if_enabled() {
    if state::<Collector>().enabled.get() {
        collect();
    }
    if allocator::is_above_watermark() {
        schedule_next(false);
    }
}

/// Frees unreachable cycles.
pub fn collect() {
    let state = state::<Collector>();
    if state.running.replace(true) {
        return;
    }
    let before = allocator::bytes_in_use();
    let review = |garbage: &[Value], kept: &[Value]| state.observer.get().is_none_or(|it| it.review(garbage, kept));
    let mut collected = collector::collect(abandoned::is_stream, &review);
    while !collected.to_finalize.is_empty() && !budget::is_exhausted() {
        abandoned::close(collected.to_finalize);
        collected = collector::collect(abandoned::is_stream, &review);
    }
    schedule_next(before.saturating_sub(allocator::bytes_in_use()) > before / 16);
    finalizer::run_pending();
    for survivor in collected.uncollectable.iter().filter_map(Weak::upgrade) {
        state.garbage.push(survivor);
    }
    if let Some(observer) = state.observer.get() {
        observer.finish();
    }
    state.running.set(false);
}
