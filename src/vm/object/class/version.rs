//! The numbers that guard cached lookups.
//!
//! A shape or a dict gets a number when a cache first needs one. Adding a name to a class or to the builtins, or
//! removing one, is rare, and simply takes all those numbers away.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::Shape;
use crate::memory::Weak;
use crate::prelude::*;

thread_local! {
    static LATEST: Cell<u64> = const { Cell::new(0) };
    static LATEST_INVALID: Cell<u64> = const { Cell::new(0) };
    static ANY_IN_USE: Cell<bool> = const { Cell::new(false) };
}

#[derive(Default)]
struct InUse {
    shapes: RefCell<Vec<Rc<Shape>>>,
    globals: RefCell<Vec<(u64, Weak)>>,
}

/// A number that has not been used before, and is not 0.
pub fn fresh() -> u64 {
    LATEST.set(LATEST.get() + 1);
    LATEST.get()
}

/// Whether a shape's number dates from before the last change to a class.
pub fn is_outdated(version: u64) -> bool {
    version <= LATEST_INVALID.get()
}

pub(super) fn register_shape(shape: Rc<Shape>) {
    ANY_IN_USE.set(true);
    state::<InUse>().shapes.borrow_mut().push(shape);
}

/// Has a change to the names in `builtins` take away the version of `globals` too.
pub fn depend_on_builtins(globals: &Dict, builtins: &Dict) {
    ANY_IN_USE.set(true);
    builtins.table.watch();
    let in_use = state::<InUse>();
    let (version, mut known) = (globals.table.version(), in_use.globals.borrow_mut());
    if known.iter().rev().take(4).all(|(other, _)| *other != version) {
        if known.len() == known.capacity() {
            known.retain(|(version, dict)| with_dict(dict, |dict| dict.table.has_version(*version)) == Some(true));
            let living = known.len();
            known.reserve(living);
        }
        known.extend(Weak::new(&globals.to_value()).map(|dict| (version, dict)));
    }
}

fn with_dict<T>(dict: &Weak, action: impl FnOnce(&Dict) -> T) -> Option<T> {
    dict.upgrade()?.exact().map(action)
}

#[cold]
pub fn invalidate_all() {
    if ANY_IN_USE.replace(false) {
        LATEST_INVALID.set(LATEST.get());
        let InUse { shapes, globals } = &*state();
        shapes.take().iter().for_each(|shape| shape.forget_version());
        globals.take().iter().for_each(|(_, dict)| _ = with_dict(dict, |dict| dict.table.forget_version()));
    }
}
