//! The cycle collector: what only other containers refer to, and nothing outside reaches, is garbage.
#![allow(unsafe_code, reason = "walks objects without counting references to them")]

use std::ptr::NonNull;

use super::heap::{self, Header, flag};
use super::trace::Gather;
use super::{Value, Visitor, Weak, weak};

type Object = NonNull<Header>;

/// What a collection found.
pub struct Collected {
    /// Those that have finalizers, and so were left whole. One that only hung from a cycle has died with it.
    pub uncollectable: Vec<Weak>,
    /// Garbage with finalizers that are safe in any order. If there is any, nothing was freed: finalize it, and collect
    /// again.
    pub to_finalize: Vec<Value>,
}

/// Frees unreachable cycles. `is_safe` says whether an object's finalizer may run though the object is in one.
///
/// `review` sees the garbage, and what finalizers keep from being garbage, before anything is freed. If it says `false`,
/// all counts as uncollectable.
pub(crate) fn collect(is_safe: fn(&Value) -> bool, review: &dyn Fn(&[Value], &[Value]) -> bool) -> Collected {
    let mut garbage = find_unreachable();
    let finalizable = garbage.iter().filter(|value| awaits_finalizer(value)).cloned();
    let (mut to_finalize, uncollectable): (Vec<_>, Vec<_>) = finalizable.partition(is_safe);
    let kept = remove_reachable(&mut garbage, &uncollectable);
    to_finalize.retain(is_unreached);
    if !to_finalize.is_empty() {
        set_flag(&garbage, flag::UNREACHED, false);
        set_flag(&to_finalize, flag::FINALIZED, true);
        return Collected { uncollectable: Vec::new(), to_finalize };
    }
    if !review(&garbage, &kept) {
        set_flag(&garbage, flag::UNREACHED, false);
        return Collected { uncollectable: garbage.iter().chain(&kept).filter_map(Weak::new).collect(), to_finalize };
    }
    drop(kept);
    let weakly_held = garbage.iter().filter_map(Value::header).filter(|header| header.has(flag::WEAKLY_HELD));
    weakly_held.for_each(weak::announce_death);
    set_flag(&garbage, flag::UNREACHED, false);
    break_up(garbage);
    Collected { uncollectable: uncollectable.iter().filter_map(Weak::new).collect(), to_finalize }
}

fn set_flag(objects: &[Value], flag: u16, is_set: bool) {
    objects.iter().filter_map(Value::header).for_each(|header| header.set(flag, is_set));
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

/// # Safety
/// The object is alive.
#[inline(always)]
unsafe fn trace(object: Object, visitor: &mut Visitor) {
    unsafe { (object.as_ref().kind().trace)(object, visitor) };
}

/// Marks `root` and all that it leads to as reached, unless it has been.
///
/// # Safety
/// The object is alive, and the visitor gathers the unreached.
unsafe fn reach(root: Object, visitor: &mut Visitor) {
    let header = unsafe { root.as_ref() };
    if header.has(flag::UNREACHED) {
        header.set(flag::UNREACHED, false);
        visitor.found.push(root);
    }
    while let Some(object) = visitor.found.pop() {
        unsafe { trace(object, visitor) };
    }
}

/// The containers that only other such containers refer to, each still marked as unreached.
fn find_unreachable() -> Vec<Value> {
    let mut objects = heap::objects(flag::TRACED);
    // SAFETY: tracing frees nothing, and each count that is lowered is restored.
    unsafe {
        // With the references among containers taken off, a count that is left comes from outside.
        let lowering = &mut Visitor::new(-1, Gather::None);
        for &object in &objects {
            object.as_ref().set(flag::UNREACHED, true);
            trace(object, lowering);
        }
        let reaching = &mut Visitor::new(1, Gather::Unreached);
        for &object in objects.iter().filter(|object| object.as_ref().count.get() != 0) {
            reach(object, reaching);
        }
        objects.retain(|object| object.as_ref().has(flag::UNREACHED));
        let restoring = &mut Visitor::new(1, Gather::None);
        let restore = |object| {
            trace(object, restoring);
            Value::from_object(object)
        };
        objects.into_iter().map(restore).collect()
    }
}

/// Takes all that `roots` lead to out of the unreached objects, and gives that.
fn remove_reachable(unreached: &mut Vec<Value>, roots: &[Value]) -> Vec<Value> {
    for root in roots.iter().filter_map(Value::object) {
        // SAFETY: the list keeps it alive, and no count changes.
        unsafe { reach(root, &mut Visitor::new(0, Gather::Unreached)) };
    }
    if roots.is_empty() { Vec::new() } else { unreached.extract_if(.., |value| !is_unreached(value)).collect() }
}

pub(super) fn is_unreached(value: &Value) -> bool {
    value.header().is_some_and(|header| header.has(flag::UNREACHED))
}

fn awaits_finalizer(value: &Value) -> bool {
    // SAFETY: the value keeps the object alive, and the operations are its own.
    let needs_one = value.object().is_some_and(|it| unsafe { (it.as_ref().kind().needs_finalizer)(it) });
    needs_one && value.header().is_some_and(|header| !header.has(flag::FINALIZED))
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
    // SAFETY: no count changes, and the object keeps what it refers to alive.
    unsafe {
        let mut visitor = Visitor::new(0, Gather::All);
        trace(object, &mut visitor);
        visitor.found.into_iter().map(|object| Value::from_object(object)).collect()
    }
}
