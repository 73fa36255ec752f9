//! The state of a run, all in one struct. A run has a thread to itself, so the struct need not be passed around.

use std::any::{Any, TypeId};
use std::cell::{Cell, RefCell};
use std::mem::ManuallyDrop;
use std::ptr::NonNull;
use std::rc::Rc;

use foldhash::fast::FixedState;
use hashbrown::HashMap;

use crate::budget::{self, Budget};
use crate::cpu::frame::CallStack;
use crate::cpu::tiering::Tiering;
use crate::cpu::tracing::Tracing;
use crate::host::Host;
use crate::inspect::Observer;
use crate::invalidation::Versions;
use crate::memory::{Value, allocator, collector, finalizer, heap, identity};
use crate::native::BuiltinTypes;
use crate::object::class::NameCache;
use crate::protocol::location::Location;
use crate::run::Settings;

/// Everything that belongs to one run. The thread's heap, its interned strings and its built-in types outlive it.
pub(crate) struct Vm {
    pub budget: Budget,
    pub calls: CallStack,
    pub versions: Versions,
    /// Where a class has an attribute, by the class's version.
    pub class_attributes: NameCache<Option<NonNull<Value>>>,
    /// Where any object has one, by the version of its shape.
    pub attributes: NameCache<Location>,
    pub types: BuiltinTypes,
    pub observer: RefCell<Option<Box<dyn Observer>>>,
    /// What turns hot code into machine code.
    pub tiering: Tiering,
    /// The running thread's trace and profile functions.
    pub tracing: Tracing,
    pub host: RefCell<Option<Box<dyn Host>>>,
    pub settings: RefCell<Option<Rc<Settings>>>,
    /// What the builtins and the native modules keep, by its type.
    states: RefCell<HashMap<TypeId, Rc<dyn Any>, FixedState>>,
    is_running: Cell<bool>,
}

thread_local! {
    static VM: ManuallyDrop<Vm> = const {
        ManuallyDrop::new(Vm {
            budget: Budget::new(),
            calls: CallStack::new(),
            versions: Versions::new(),
            class_attributes: NameCache::new(),
            attributes: NameCache::new(),
            types: BuiltinTypes::new(),
            observer: RefCell::new(None),
            tiering: Tiering::new(),
            tracing: Tracing::new(),
            host: RefCell::new(None),
            settings: RefCell::new(None),
            states: RefCell::new(HashMap::with_hasher(FixedState::with_seed(0))),
            is_running: Cell::new(false),
        })
    };
}

/// This thread's VM.
#[inline(always)]
#[allow(unsafe_code, reason = "spares each use a closure")]
pub(crate) fn vm() -> &'static Vm {
    // SAFETY: it has no destructor, and all its parts are cells, so no reference to one can leave the thread.
    VM.with(|vm| unsafe { &*std::ptr::from_ref::<Vm>(vm) })
}

/// The run's one value of type `T`, made on first use.
#[inline]
pub fn state<T: Default + 'static>() -> Rc<T> {
    let known = vm().states.borrow().get(&TypeId::of::<T>()).cloned();
    known.and_then(|state| state.downcast().ok()).unwrap_or_else(create)
}

#[cold]
fn create<T: Default + 'static>() -> Rc<T> {
    let state = Rc::new(T::default());
    vm().states.borrow_mut().insert(TypeId::of::<T>(), state.clone());
    state
}

impl Vm {
    /// Begins a run on this thread. Call it near the top of a stack of [`budget::native_stack`] bytes.
    pub fn begin(&self, settings: Settings, host: Box<dyn Host>) {
        assert!(!self.is_running.replace(true), "a thread has one run at a time");
        let settings = Rc::new(settings);
        self.host.replace(Some(host));
        self.settings.replace(Some(settings.clone()));
        allocator::restart();
        heap::set_ordered(settings.run.is_replayable);
        identity::restart(settings.run.is_replayable);
        finalizer::set_enabled(true);
        budget::start(&settings.run);
    }

    /// Frees all that the run has made, and leaves the thread ready for another.
    pub fn end(&self) {
        finalizer::set_enabled(false);
        crate::cpu::end();
        // Freeing an object can make a state again, as when a file closes itself.
        loop {
            drop(self.states.take());
            self.types.retire();
            collector::break_up(collector::containers());
            finalizer::run_pending();
            if self.states.borrow().is_empty() && self.types.is_empty() {
                break;
            }
        }
        self.class_attributes.clear();
        self.attributes.clear();
        allocator::restart();
        self.settings.take();
        self.host.take();
        self.is_running.set(false);
    }
}
