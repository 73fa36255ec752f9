//! The cycle collector: what only other containers refer to, and nothing outside reaches, is garbage.
#![allow(unsafe_code, reason = "walks objects without counting references to them")]

use std::ptr::NonNull;

use super::heap::{self, Header, flag};
use super::{Value, Visitor, Weak, weak};

type Object = NonNull<Header>;

/// What a collection found.
pub struct Collected {
    pub unreachable: usize,
    /// Those that have finalizers, and so were left whole. One that only hung from a cycle has died with it.
    pub uncollectable: Vec<Weak>,
    /// Garbage with finalizers that are safe in any order. If there is any, nothing was freed: finalize it, and collect
    /// again.
    pub to_finalize: Vec<Value>,
}

/// Frees unreachable cycles. `is_safe` says whether an object's finalizer may run though the object is in one.
pub(crate) fn collect(is_safe: fn(&Value) -> bool) -> Collected {
    let unreachable = find_unreachable();
    let count = unreachable.len();
    let has_finalizer = |value: &&Value| {
        // SAFETY: the list keeps each object alive, and the operations are its own.
        let needs_one = value.object().is_some_and(|it| unsafe { (it.as_ref().kind().needs_finalizer)(it) });
        needs_one && value.header().is_some_and(|header| !header.has(flag::FINALIZED))
    };
    let uncollectable: Vec<Value> =
        unreachable.iter().filter(has_finalizer).filter(|it| !is_safe(it)).cloned().collect();
    let garbage = without_reachable(unreachable, &uncollectable);
    let to_finalize: Vec<Value> = garbage.iter().filter(has_finalizer).cloned().collect();
    if !to_finalize.is_empty() {
        to_finalize.iter().filter_map(Value::header).for_each(|header| header.set(flag::FINALIZED, true));
        return Collected { unreachable: count, uncollectable: Vec::new(), to_finalize };
    }
    // All are severed before any watcher is told, so that a watcher which is itself garbage stays silent.
    let weakly_held = garbage.iter().filter_map(Value::header).filter(|header| header.has(flag::WEAKLY_HELD));
    let watchers: Vec<_> = weakly_held.flat_map(weak::sever).collect();
    watchers.iter().for_each(weak::notify);
    break_up(garbage);
    Collected { unreachable: count, uncollectable: uncollectable.iter().filter_map(Weak::new).collect(), to_finalize }
}

/// Empties the containers, which frees those that only the others kept alive.
pub(crate) fn break_up(containers: Vec<Value>) {
    for object in containers.iter().filter_map(Value::object) {
        // SAFETY: the list keeps the object alive, and the operations are its own.
        unsafe { (object.as_ref().kind().clear)(object) };
    }
    drop(containers);
    heap::tidy();
}

/// Calls `action` for each container that `object` refers to.
///
/// # Safety
/// The object is alive, and `action` frees nothing.
unsafe fn for_each_child(object: Object, visitor: &mut Visitor, mut action: impl FnMut(Object, &Header)) {
    unsafe { (object.as_ref().kind().trace)(object, visitor) };
    for child in visitor.found.drain(..) {
        let header = unsafe { child.as_ref() };
        if header.has(flag::TRACED) {
            action(child, header);
        }
    }
}

/// Marks `root` and all that it leads to as reached, adding `restored` to the count at the end of each reference.
///
/// # Safety
/// The object is alive.
unsafe fn reach(root: Object, pending: &mut Vec<Object>, visitor: &mut Visitor, restored: u32) {
    unsafe { root.as_ref() }.set(flag::UNREACHED, false);
    pending.push(root);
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

/// The containers that only other such containers refer to, each still marked as unreached.
fn find_unreachable() -> Vec<Value> {
    let mut objects = heap::objects(flag::TRACED);
    let (visitor, pending) = (&mut Visitor::default(), &mut Vec::new());
    // SAFETY: tracing frees nothing, and each count that is lowered is restored.
    unsafe {
        // With the references among containers taken off, a count that is left comes from outside.
        for &object in &objects {
            object.as_ref().set(flag::UNREACHED, true);
            for_each_child(object, visitor, |_, child| child.count.update(|count| count.wrapping_sub(1)));
        }
        for &object in &objects {
            if object.as_ref().has(flag::UNREACHED) && object.as_ref().count.get() != 0 {
                reach(object, pending, visitor, 1);
            }
        }
        objects.retain(|object| object.as_ref().has(flag::UNREACHED));
        for &object in &objects {
            for_each_child(object, visitor, |_, child| child.count.update(|count| count.wrapping_add(1)));
        }
        objects.into_iter().map(|object| Value::from_object(object)).collect()
    }
}

/// Takes all that `roots` lead to out of the unreached objects, and unmarks the rest.
fn without_reachable(mut unreached: Vec<Value>, roots: &[Value]) -> Vec<Value> {
    let (visitor, pending) = (&mut Visitor::default(), &mut Vec::new());
    for root in roots.iter().filter_map(Value::object) {
        // SAFETY: the list keeps it alive.
        unsafe { reach(root, pending, visitor, 0) };
    }
    unreached.retain(|value| value.header().is_some_and(|header| header.has(flag::UNREACHED)));
    unreached.iter().filter_map(Value::header).for_each(|header| header.set(flag::UNREACHED, false));
    unreached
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
    let Some(object) = value.object() else { return Vec::new() };
    let mut visitor = Visitor::default();
    // SAFETY: the operations are the object's own, and it keeps what it refers to alive.
    unsafe {
        (object.as_ref().kind().trace)(object, &mut visitor);
        visitor.found.into_iter().map(|object| Value::from_object(object)).collect()
    }
}
