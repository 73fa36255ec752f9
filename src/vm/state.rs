//! State that belongs to one run. Each run has a thread of its own, so nothing has to be passed around.
#![allow(unsafe_code, reason = "lends out what lives until the thread's last act")]

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::mem::ManuallyDrop;

use hashbrown::HashTable;

use super::memory::heap;

type Entry = (TypeId, &'static dyn Any);

thread_local! {
    static STATES: ManuallyDrop<RefCell<HashTable<Entry>>> = const { ManuallyDrop::new(RefCell::new(HashTable::new())) };
}

fn hash(id: TypeId) -> u64 {
    std::hash::BuildHasher::hash_one(&foldhash::fast::FixedState::default(), id)
}

/// The run's one value of type `T`, made on first use.
///
/// Keep objects here and never in a `thread_local!` with a destructor, which would outlive the heap.
#[inline]
pub fn state<T: Default + 'static>() -> &'static T {
    let id = TypeId::of::<T>();
    let known = STATES.with(|states| states.borrow().find(hash(id), |entry| entry.0 == id).map(|entry| entry.1));
    known.and_then(|state| state.downcast_ref()).unwrap_or_else(create)
}

#[cold]
fn create<T: Default + 'static>() -> &'static T {
    let (id, state) = (TypeId::of::<T>(), &*Box::leak(Box::<T>::default()));
    STATES.with(|states| _ = states.borrow_mut().insert_unique(hash(id), (id, state), |entry| hash(entry.0)));
    state
}

/// Runs `work`, then frees all that it left behind. Must be the only use of the VM on its thread.
pub(super) fn with_cleanup<T: Send>(work: impl FnOnce() -> T) -> T {
    let outcome = work();
    // SAFETY: `T` is `Send` and so holds no value or borrowed state, and the thread runs no VM code after this.
    unsafe {
        heap::destroy_all(|| {
            for (_, state) in STATES.with(|states| states.take()) {
                drop(Box::from_raw(std::ptr::from_ref(state).cast_mut()));
            }
        });
    }
    outcome
}
