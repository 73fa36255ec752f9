//! The classes that an instance had before `__class__` was assigned. They live as long as it does, because native code
//! may have borrowed one from it.

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use hashbrown::HashMap;

use crate::memory::heap::flag;
use crate::prelude::*;

type ByInstance = HashMap<*const Instance, Vec<Ref<Type>>, foldhash::fast::FixedState>;

thread_local! {
    static KEPT: ManuallyDrop<RefCell<ByInstance>> =
        const { ManuallyDrop::new(RefCell::new(HashMap::with_hasher(foldhash::fast::FixedState::with_seed(0)))) };
}

pub fn keep(instance: &Instance, former: Ref<Type>) {
    instance.header().set(flag::HAS_FORMER_CLASS, true);
    KEPT.with(|kept| {
        let mut kept = kept.borrow_mut();
        let classes = kept.entry(instance).or_default();
        // An instance that moves among a few classes needs each of them once.
        if !classes.iter().rev().take(64).any(|class| class.is(&former)) {
            classes.push(former);
        }
    });
}

#[cold]
pub fn trace(instance: &Instance, visitor: &mut Visitor) {
    KEPT.with(|kept| {
        if let Some(classes) = kept.borrow().get(&std::ptr::from_ref(instance)) {
            classes.trace(visitor);
        }
    });
}

#[cold]
pub fn release(instance: *const Instance) {
    let classes = KEPT.with(|kept| kept.borrow_mut().remove(&instance));
    drop(classes);
}
