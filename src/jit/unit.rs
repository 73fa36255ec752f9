//! The machine code for one entry point, with all that has to live as long as it may run.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use vm::cpu::cached::Detached;
use vm::cpu::cached::profile::{Site, SiteId};
use vm::cpu::reentry;
use vm::cpu::tiering::NativeCode;
use vm::invalidation::Assumptions;
use vm::object::class::Shape;
use vm::prelude::*;

use crate::compiler::NativeCompiler;
use crate::exit::Exit;

/// A site, kept alive.
#[derive(Clone)]
pub struct SiteRef {
    pub code: Ref<Code>,
    pub chunk: Rc<[Site]>,
    pub index: usize,
}

impl SiteRef {
    pub fn new(code: &Code, id: SiteId) -> Self {
        Self { code: code.to_ref(), chunk: code.cache.sites(id.chunk), index: id.index as usize }
    }

    pub fn following(&self) -> Option<Self> {
        (self.index + 1 < self.chunk.len()).then(|| Self { index: self.index + 1, ..self.clone() })
    }

    /// Tells it from all other sites.
    pub fn address(&self) -> usize {
        std::ptr::from_ref::<Site>(self).addr()
    }
}

impl std::ops::Deref for SiteRef {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.chunk[self.index]
    }
}

/// A label that has become hot, and what has become of it so far.
pub struct Entry {
    pub site: SiteRef,
    pub globals: vm::memory::Weak,
    pub names_are_globals: bool,
    pub postponements: Cell<u32>,
    pub versions: Cell<u32>,
    pub is_compiling: Cell<bool>,
    /// The version that is installed.
    pub current: RefCell<Weak<Unit>>,
}

impl Entry {
    pub fn new(site: SiteRef, globals: vm::memory::Weak, names_are_globals: bool) -> Rc<Self> {
        Rc::new(Self {
            site,
            globals,
            names_are_globals,
            postponements: Cell::new(0),
            versions: Cell::new(0),
            is_compiling: Cell::new(false),
            current: RefCell::default(),
        })
    }

    /// # Safety
    /// The code was compiled for this entry, and stays in place until it is taken away again.
    pub unsafe fn install(&self, code: Option<NativeCode>) {
        unsafe { self.site.entry.set_native(code) };
        if self.site.entry.is_start() {
            unsafe { self.site.code.cache.native_start().write(code.unwrap_or(reentry::start_interpreting)) };
        }
    }

    pub fn is_installed(&self) -> bool {
        self.current.borrow().strong_count() != 0
    }

    pub fn uninstall(&self) {
        self.current.take();
        // SAFETY: it installs no code.
        unsafe { self.install(None) };
    }
}

pub struct Unit {
    pub entry: Rc<Entry>,
    pub compiler: Weak<NativeCompiler>,
    pub assumptions: Rc<Assumptions>,
    pub kept: RefCell<Kept>,
    /// How often an exit is taken before it asks for a new version.
    pub patience: Cell<u32>,
}

/// What machine code has the addresses of.
#[derive(Default)]
pub struct Kept {
    pub exits: Vec<Rc<Exit>>,
    pub detached: Vec<Detached>,
    pub shapes: Vec<Rc<Shape>>,
    pub values: Vec<Value>,
    /// For each lookup of a constant name in a dict: the position at which it was last found.
    pub hints: Vec<Rc<Cell<usize>>>,
}

impl Unit {
    pub fn new(entry: &Rc<Entry>, compiler: &Weak<NativeCompiler>) -> Rc<Self> {
        let assumptions = Rc::new(Assumptions { hold: Cell::new(true), builtin_names: RefCell::default() });
        Rc::new(Self {
            entry: entry.clone(),
            compiler: compiler.clone(),
            assumptions,
            kept: RefCell::default(),
            patience: Cell::new(0),
        })
    }

    pub fn is_current(&self) -> bool {
        std::ptr::eq(self.entry.current.borrow().as_ptr(), self)
    }
}
