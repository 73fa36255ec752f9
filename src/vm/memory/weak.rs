//! References that do not keep an object alive, and the watchers that hear of its death.
#![allow(unsafe_code, reason = "revives a pointer that holds no count")]

use std::cell::{Cell, RefCell};
use std::ptr::{self, NonNull};
use std::rc::Rc;

use hashbrown::HashMap;

use super::heap::{Header, flag};
use super::{Value, finalizer};
use crate::state::state;

/// Shared by all weak references to one object.
struct Anchor {
    target: Cell<Option<NonNull<Header>>>,
    watchers: RefCell<Vec<Watcher>>,
}

pub(super) struct Watcher {
    object: Weak,
    on_death: Option<fn(&Value)>,
}

#[derive(Default)]
struct Anchors(RefCell<HashMap<*const Header, Rc<Anchor>>>);

#[derive(Clone)]
pub struct Weak(Rc<Anchor>);

impl Weak {
    /// `None` for an immediate value, which never dies.
    pub fn new(target: &Value) -> Option<Self> {
        let object = target.object()?;
        target.header()?.set(flag::WEAKLY_HELD, true);
        let new = || Rc::new(Anchor { target: Cell::new(Some(object)), watchers: RefCell::default() });
        Some(Self(state::<Anchors>().0.borrow_mut().entry(object.as_ptr()).or_insert_with(new).clone()))
    }

    pub fn upgrade(&self) -> Option<Value> {
        // SAFETY: the target is cleared before the object is freed.
        self.0.target.get().map(|object| unsafe { Value::from_object(object) })
    }

    pub fn is_alive(&self) -> bool {
        self.0.target.get().is_some()
    }

    /// Lists `watcher` with the target. If it outlives the target, `on_death` gets it, newest watcher first.
    pub fn watch(&self, watcher: &Value, on_death: Option<fn(&Value)>) {
        let Some(object) = Weak::new(watcher) else { return };
        let mut watchers = self.0.watchers.borrow_mut();
        if watchers.len() == watchers.capacity() {
            watchers.retain(|watcher| watcher.object.is_alive());
            let living = watchers.len();
            watchers.reserve(living);
        }
        watchers.push(Watcher { object, on_death });
    }

    /// The oldest living watcher that has no `on_death` and is wanted.
    pub fn find_silent_watcher(&self, is_wanted: impl Fn(&Value) -> bool) -> Option<Value> {
        let watchers = self.0.watchers.borrow();
        let silent = watchers.iter().filter(|watcher| watcher.on_death.is_none());
        silent.filter_map(|watcher| watcher.object.upgrade()).find(is_wanted)
    }

    /// The living watchers, oldest first.
    pub fn watchers(&self) -> Vec<Value> {
        self.0.watchers.borrow().iter().filter_map(|watcher| watcher.object.upgrade()).collect()
    }
}

/// Clears the weak references to an object, and gives its watchers in the order in which to tell them.
pub(super) fn sever(object: &Header) -> Vec<Watcher> {
    object.set(flag::WEAKLY_HELD, false);
    let Some(anchor) = state::<Anchors>().0.borrow_mut().remove(&ptr::from_ref(object)) else { return Vec::new() };
    anchor.target.set(None);
    anchor.watchers.take().into_iter().rev().collect()
}

pub(super) fn notify(watcher: &Watcher) {
    if let Some(on_death) = watcher.on_death
        && let Some(object) = watcher.object.upgrade()
    {
        finalizer::schedule(object, on_death);
    }
}
