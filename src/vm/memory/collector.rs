//! The cycle collector: what only other containers refer to, and nothing outside reaches, is garbage.
//!
//! It runs when the bytes in use have grown by a share of what survived the last run, so its total cost is
//! proportional to the allocation, however large the live heap.
#![allow(unsafe_code, reason = "walks objects without counting references to them")]

use std::cell::Cell;
use std::ptr::NonNull;

use super::heap::{self, Header, flag};
use super::{Ref, Value, Visitor, allocator, finalizer, weak};
use crate::object::List;
use crate::state::state;
use crate::{budget, cpu};

const SMALLEST_GROWTH: usize = 1 << 20;

type Object = NonNull<Header>;

pub struct Collector {
    /// Whether collections start by themselves.
    pub enabled: Cell<bool>,
    /// Unreachable objects with finalizers, which 2.7 keeps in `gc.garbage` for want of a safe order to run them in.
    pub garbage: Ref<List>,
    running: Cell<bool>,
}

impl Default for Collector {
    fn default() -> Self {
        Self { enabled: Cell::new(true), garbage: List::new(Vec::new()), running: Cell::new(false) }
    }
}

/// Sets the point of the next collection. After one that found little, the next may wait longer.
pub fn schedule_next(found_much: bool) {
    let in_use = allocator::bytes_in_use();
    let growth = if found_much { in_use / 4 } else { in_use * 3 / 2 };
    let room = budget::memory_limit().saturating_sub(in_use);
    allocator::set_watermark(in_use + growth.min(room / 2).max(SMALLEST_GROWTH).min(room));
}

pub fn collect_if_due() {
    if allocator::is_above_watermark() && !cpu::is_observed() {
        collect_if_enabled();
    }
}

pub fn collect_if_enabled() {
    if state::<Collector>().enabled.get() {
        collect();
    }
    if allocator::is_above_watermark() {
        schedule_next(false);
    }
}

/// Frees unreachable cycles, and says how many objects were unreachable.
pub fn collect() -> usize {
    let collector = state::<Collector>();
    if collector.running.replace(true) {
        return 0;
    }
    let before = allocator::bytes_in_use();
    // SAFETY: no object is freed before `find_garbage` has returned counted references.
    let (garbage, uncollectable, unreachable) = unsafe { find_garbage() };
    // All are severed before any watcher is told, so that a watcher which is itself garbage stays silent.
    let weakly_held = garbage.iter().filter_map(Value::header).filter(|header| header.has(flag::WEAKLY_HELD));
    weakly_held.flat_map(weak::sever).collect::<Vec<_>>().iter().for_each(weak::notify);
    // SAFETY: the list keeps each object alive, and the table is its own.
    garbage.iter().filter_map(Value::object).for_each(|object| unsafe { (object.as_ref().kind.clear)(object) });
    // One with a finalizer may only have hung from a cycle, and then it dies with that.
    let survivors: Vec<_> = uncollectable.iter().filter_map(weak::Weak::new).collect();
    drop((garbage, uncollectable));
    heap::tidy();
    schedule_next(before.saturating_sub(allocator::bytes_in_use()) > before / 16);
    finalizer::run_pending();
    survivors.iter().filter_map(weak::Weak::upgrade).for_each(|object| collector.garbage.push(object));
    collector.running.set(false);
    unreachable
}

/// Calls `action` for each container that `object` refers to.
unsafe fn for_each_child(object: Object, visitor: &mut Visitor, mut action: impl FnMut(Object, &Header)) {
    unsafe { (object.as_ref().kind.trace)(object, visitor) };
    for child in visitor.found.drain(..) {
        let header = unsafe { child.as_ref() };
        if header.has(flag::TRACED) {
            action(child, header);
        }
    }
}

/// Marks all that `pending` leads to as reached, adding `restored` to the count at the end of each reference.
unsafe fn reach(pending: &mut Vec<Object>, visitor: &mut Visitor, restored: u32) {
    while let Some(object) = pending.pop() {
        let visit = |child, header: &Header| {
            header.count.update(|count| count.wrapping_add(restored));
            if header.has(flag::UNREACHED) {
                header.set(flag::UNREACHED, false);
                pending.push(child);
            }
        };
        unsafe { for_each_child(object, visitor, visit) };
    }
}

/// The objects to free, those kept for their finalizers, and the number of all unreachable ones.
unsafe fn find_garbage() -> (Vec<Value>, Vec<Value>, usize) {
    let mut objects = heap::objects(flag::TRACED);
    let (visitor, mut pending) = (&mut Visitor::default(), Vec::new());
    unsafe {
        // With the references among containers taken off, a count that is left comes from outside.
        for &object in &objects {
            object.as_ref().set(flag::UNREACHED, true);
            for_each_child(object, visitor, |_, child| child.count.update(|count| count.wrapping_sub(1)));
        }
        for &object in &objects {
            if object.as_ref().has(flag::UNREACHED) && object.as_ref().count.get() != 0 {
                object.as_ref().set(flag::UNREACHED, false);
                pending.push(object);
                reach(&mut pending, visitor, 1);
            }
        }
        objects.retain(|object| object.as_ref().has(flag::UNREACHED));
        let unreachable = objects.len();
        for &object in &objects {
            for_each_child(object, visitor, |_, child| child.count.update(|count| count.wrapping_add(1)));
        }
        // Asking for a finalizer counts references, so all counts must be right again by now.
        for &object in &objects {
            if (object.as_ref().kind.needs_finalizer)(object) {
                object.as_ref().set(flag::UNREACHED, false);
                pending.push(object);
            }
        }
        let uncollectable = pending.iter().map(|&object| Value::from_object(object)).collect();
        reach(&mut pending, visitor, 0);
        objects.retain(|object| object.as_ref().has(flag::UNREACHED));
        objects.iter().for_each(|object| object.as_ref().set(flag::UNREACHED, false));
        (objects.into_iter().map(|object| Value::from_object(object)).collect(), uncollectable, unreachable)
    }
}

/// Every object that can hold others.
pub fn containers() -> Vec<Value> {
    // SAFETY: the objects are alive, and nothing is freed meanwhile.
    heap::objects(flag::TRACED).into_iter().map(|object| unsafe { Value::from_object(object) }).collect()
}

pub fn is_container(value: &Value) -> bool {
    value.header().is_some_and(|header| header.has(flag::TRACED))
}

/// The objects that `value` refers to.
pub fn referents(value: &Value) -> Vec<Value> {
    let mut visitor = Visitor::default();
    // SAFETY: the table is the object's own, and the object keeps what it refers to alive.
    unsafe {
        value.object().inspect(|&object| (object.as_ref().kind.trace)(object, &mut visitor));
        visitor.found.into_iter().map(|object| Value::from_object(object)).collect()
    }
}
