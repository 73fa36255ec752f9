//! Values and the memory behind them: counted references, the heap, weak references and the cycle collector.
//!
//! It knows nothing of Python's types, and imports nothing from the rest of the VM. A heap belongs to a thread, and an
//! object is freed only when its count says so, so no reference to one can dangle.
//!
//! Dropping a value never runs Python code. `__del__` methods and weak reference callbacks wait in a queue, which the
//! CPU empties at its next safepoint.

pub mod allocator;
pub mod collector;
mod contents;
mod field;
pub mod finalizer;
pub(crate) mod heap;
pub mod identity;
mod reference;
pub mod safepoint;
mod trace;
mod value;
pub(crate) mod weak;

use std::mem::ManuallyDrop;

pub use contents::Contents;
pub(crate) use contents::{Kind, contents_of};
pub use field::Field;
pub use reference::{HeapOnly, Ref};
pub use trace::{Trace, Visitor, traced};
pub use value::{Tag, Value};
pub use weak::{Watch, Weak};

/// One thread's objects, and the tables about them.
struct Memory {
    safepoint: safepoint::Countdown,
    usage: allocator::Usage,
    heap: heap::Heap,
    finalizers: finalizer::Queue,
    anchors: weak::Anchors,
    numbers: identity::Numbers,
}

thread_local! {
    static MEMORY: ManuallyDrop<Memory> = const {
        ManuallyDrop::new(Memory {
            safepoint: safepoint::Countdown::new(),
            usage: allocator::Usage::new(),
            heap: heap::Heap::new(),
            finalizers: finalizer::Queue::new(),
            anchors: weak::Anchors::new(),
            numbers: identity::Numbers::new(),
        })
    };
}

#[inline(always)]
#[allow(unsafe_code, reason = "spares each use a closure")]
fn memory() -> &'static Memory {
    // SAFETY: it has no destructor, and all its parts are cells, so no reference to one can leave the thread.
    MEMORY.with(|memory| unsafe { &*std::ptr::from_ref::<Memory>(memory) })
}

/// A hash table that can be made in a constant.
type AddressMap<T> = hashbrown::HashMap<usize, T, foldhash::fast::FixedState>;

const fn address_map<T>() -> AddressMap<T> {
    AddressMap::with_hasher(foldhash::fast::FixedState::with_seed(0))
}
