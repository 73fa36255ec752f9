//! References that do not keep an object alive, and the watchers that hear of its death.
#![allow(unsafe_code, reason = "revives a pointer that holds no count")]

use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Deref;
use std::ptr::{self, NonNull};
use std::rc::Rc;

use super::heap::{Header, flag};
use super::{AddressMap, Value, address_map, finalizer, memory};

/// Is called with a watcher at the safepoint after its target has died.
pub type OnDeath = fn(&Value);

/// Shared by all weak references to one object.
struct Anchor {
    target: Cell<Option<NonNull<Header>>>,
    /// Most anchors have none.
    watchers: OnceCell<Box<RefCell<Watchers>>>,
}

/// Each list is in the order of the serial numbers.
#[derive(Default)]
struct Watchers {
    /// The one or two that programs share. They are kept apart, since they are searched often.
    shared: Vec<Watcher>,
    others: Vec<Watcher>,
    last_serial: u64,
}

struct Watcher {
    serial: u64,
    link: Link,
    on_death: Option<OnDeath>,
}

/// Leads to a watcher without keeping it alive.
enum Link {
    Weak(Weak),
    /// To an object that holds a [`Watch`], and so needs no anchor of its own.
    Direct(NonNull<Header>),
    /// That watch has been dropped.
    Broken,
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
    pub fn watch(&self, watcher: &Value, on_death: Option<OnDeath>) {
        if let Some(watcher) = Weak::new(watcher) {
            self.add_watcher(Link::Weak(watcher), on_death);
        }
    }

    /// Gives its serial number.
    fn add_watcher(&self, link: Link, on_death: Option<OnDeath>) -> u64 {
        let watchers = &mut *self.0.watchers.get_or_init(Box::default).borrow_mut();
        watchers.last_serial += 1;
        let is_shared = on_death.is_none() && matches!(link, Link::Direct(_));
        let list = if is_shared { &mut watchers.shared } else { &mut watchers.others };
        if list.is_empty() {
            list.reserve_exact(1);
        }
        push_pruning(list, Watcher { serial: watchers.last_serial, link, on_death }, |it| it.link.is_alive());
        watchers.last_serial
    }

    /// The first wanted one of the watchers that hold a [`Watch`] with no `on_death`.
    pub fn find_shared_watcher(&self, is_wanted: impl Fn(&Value) -> bool) -> Option<Value> {
        let watchers = self.0.watchers.get()?;
        let link_at = |position: usize| Some(watchers.borrow().shared.get(position)?.link.upgrade());
        (0..).map_while(link_at).flatten().find(is_wanted)
    }

    /// All living watchers but those, newest first.
    pub fn other_watchers(&self) -> Vec<Value> {
        let Some(watchers) = self.0.watchers.get() else { return Vec::new() };
        watchers.borrow().others.iter().rev().filter_map(|watcher| watcher.link.upgrade()).collect()
    }
}

impl Link {
    fn is_alive(&self) -> bool {
        match self {
            Self::Weak(watcher) => watcher.is_alive(),
            // SAFETY: the link is broken before the object is freed. With a count of 0 it is waiting for that.
            Self::Direct(object) => unsafe { object.as_ref() }.count.get() != 0,
            Self::Broken => false,
        }
    }

    fn upgrade(&self) -> Option<Value> {
        match self {
            Self::Weak(watcher) => watcher.upgrade(),
            // SAFETY: it is alive.
            Self::Direct(object) if self.is_alive() => Some(unsafe { Value::from_object(*object) }),
            _ => None,
        }
    }
}

/// A weak reference that lies inside a watcher, and takes that off the target's list as it is dropped.
pub struct Watch {
    target: Weak,
    /// 0, which no watcher has, until it is started.
    serial: Cell<u64>,
}

impl Watch {
    pub fn new(target: Weak) -> Self {
        Self { target, serial: Cell::new(0) }
    }

    /// Like [`Weak::watch`], in far less memory.
    ///
    /// # Safety
    /// The watch is a field of the payload of `holder`, and is started only once.
    pub(crate) unsafe fn start(&self, holder: &Value, on_death: Option<OnDeath>) {
        if let Some(holder) = holder.object() {
            self.serial.set(self.target.add_watcher(Link::Direct(holder), on_death));
        }
    }
}

impl Deref for Watch {
    type Target = Weak;

    fn deref(&self) -> &Weak {
        &self.target
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let Some(watchers) = self.target.0.watchers.get() else { return };
        let Watchers { shared, others, .. } = &mut *watchers.borrow_mut();
        for list in [shared, others] {
            if let Ok(position) = list.binary_search_by_key(&self.serial.get(), |watcher| watcher.serial) {
                // Closing a gap would take time, so only those at the end go now.
                list[position].link = Link::Broken;
                while list.pop_if(|last| !last.link.is_alive()).is_some() {}
                return;
            }
        }
    }
}

/// Clears the weak references to a dying object, and tells its watchers. One that the collector has marked as
/// unreached is garbage itself, and is not told.
#[cold]
pub(crate) fn announce_death(object: &Header) {
    object.set(flag::WEAKLY_HELD, false);
    let Some(anchor) = memory().anchors.0.borrow_mut().remove(&ptr::from_ref(object).addr()) else { return };
    anchor.target.set(None);
    let Some(watchers) = anchor.watchers.get() else { return };
    // These links can no longer be broken, but nothing is freed before they are gone.
    let others = std::mem::take(&mut watchers.borrow_mut().others);
    for watcher in others.into_iter().rev() {
        if let Some(on_death) = watcher.on_death
            && let Some(watcher) = watcher.link.upgrade().filter(|watcher| !super::collector::is_unreached(watcher))
        {
            finalizer::schedule(watcher, on_death);
        }
    }
}

/// Adds to a list whose entries can die. The dead ones go whenever it would grow, which keeps the cost constant.
pub(crate) fn push_pruning<T>(list: &mut Vec<T>, entry: T, is_alive: impl Fn(&T) -> bool) {
    if list.len() == list.capacity() {
        list.retain(is_alive);
        list.reserve(list.len());
    }
    list.push(entry);
}
