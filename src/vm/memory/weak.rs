//! References that do not keep an object alive, and the watchers that hear of its death.
#![allow(unsafe_code, reason = "revives a pointer that holds no count")]

use std::cell::{Cell, OnceCell, RefCell};
use std::ptr::{self, NonNull};
use std::rc::Rc;

use super::heap::{Header, flag};
use super::{AddressMap, Value, address_map, finalizer, memory};

/// Shared by all weak references to one object.
struct Anchor {
    target: Cell<Option<NonNull<Header>>>,
    /// Most anchors have none.
    watchers: OnceCell<Box<Watchers>>,
}

#[derive(Default)]
struct Watchers {
    all: RefCell<Vec<Watcher>>,
    /// Those without `on_death` once more, since there are few of them and they are searched often.
    silent: RefCell<Vec<Weak>>,
}

pub(super) struct Watcher {
    object: Weak,
    on_death: Option<fn(&Value)>,
}

pub(super) struct Anchors(RefCell<AddressMap<Rc<Anchor>>>);

impl Anchors {
    pub const fn new() -> Self {
        Self(RefCell::new(address_map()))
    }
}

#[derive(Clone)]
pub struct Weak(Rc<Anchor>);

impl Weak {
    /// `None` for an immediate value, which never dies.
    pub fn new(target: &Value) -> Option<Self> {
        let object = target.object()?;
        target.header()?.set(flag::WEAKLY_HELD, true);
        let new = || Rc::new(Anchor { target: Cell::new(Some(object)), watchers: OnceCell::new() });
        Some(Self(memory().anchors.0.borrow_mut().entry(object.addr().get()).or_insert_with(new).clone()))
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
        let watchers = self.0.watchers.get_or_init(Box::default);
        if on_death.is_none() {
            push_pruning(&mut watchers.silent.borrow_mut(), object.clone(), Weak::is_alive);
        }
        push_pruning(&mut watchers.all.borrow_mut(), Watcher { object, on_death }, |it| it.object.is_alive());
    }

    /// The oldest living watcher that has no `on_death` and is wanted.
    pub fn find_silent_watcher(&self, is_wanted: impl Fn(&Value) -> bool) -> Option<Value> {
        let mut silent = self.0.watchers.get()?.silent.borrow_mut();
        while silent.pop_if(|watcher| !watcher.is_alive()).is_some() {}
        silent.iter().filter_map(Weak::upgrade).find(is_wanted)
    }

    /// The living watchers, oldest first.
    pub fn watchers(&self) -> Vec<Value> {
        let Some(watchers) = self.0.watchers.get() else { return Vec::new() };
        watchers.all.borrow().iter().filter_map(|watcher| watcher.object.upgrade()).collect()
    }
}

/// Clears the weak references to an object, and gives its watchers in the order in which to tell them.
pub(super) fn sever(object: &Header) -> Vec<Watcher> {
    object.set(flag::WEAKLY_HELD, false);
    let Some(anchor) = memory().anchors.0.borrow_mut().remove(&ptr::from_ref(object).addr()) else { return Vec::new() };
    anchor.target.set(None);
    anchor.watchers.get().into_iter().flat_map(|watchers| watchers.all.take()).rev().collect()
}

pub(super) fn notify(watcher: &Watcher) {
    if let Some(on_death) = watcher.on_death
        && let Some(object) = watcher.object.upgrade()
    {
        finalizer::schedule(object, on_death);
    }
}

/// Clears the weak references to a dying object, and tells its watchers.
#[cold]
pub(crate) fn announce_death(object: &Header) {
    sever(object).iter().for_each(notify);
}

/// Adds to a list whose entries can die. The dead ones go whenever it would grow, which keeps the cost constant.
pub(crate) fn push_pruning<T>(list: &mut Vec<T>, entry: T, is_alive: impl Fn(&T) -> bool) {
    if list.len() == list.capacity() {
        list.retain(is_alive);
        list.reserve(list.len());
    }
    list.push(entry);
}
