//! Finds the hot code, and hands it to a compiler to machine code. The VM itself has none.
//!
//! Code that has enough [`heat`](super::heat) is profiled, and an entry point that it then passes often is compiled.
#![allow(unsafe_code, reason = "machine code is entered through a bare address")]

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::cached::Uop;
use super::cached::profile::Site;
use super::frame::Frame;
use super::heat::Window;
use crate::machine::vm;
use crate::memory::safepoint;
use crate::prelude::*;

/// How often profiled code passes an entry point before that is compiled, unless the run says otherwise.
const PASSES: u32 = 300;

/// Runs the innermost frame from an entry point, given its registers. Gives the micro-operation at which the cached CPU
/// is to go on, in whichever frame is innermost then, or [`RETURNED`].
pub type NativeCode = unsafe extern "C" fn(*mut Value) -> *const Uop;

/// The function has released its variables and left its result in the first register. Its frame, which has no extras,
/// is yet to be popped.
pub const RETURNED: *const Uop = std::ptr::without_provenance(1);

/// How a run gets machine code.
#[derive(Clone, Copy, Debug)]
pub struct Jit {
    /// Makes the run's compiler, if this machine can have one.
    pub start: fn(Jit) -> Option<Rc<dyn Compiler>>,
    /// With a number, all code is profiled from the start, and compiled on the spot once it has been passed that often.
    pub after: Option<u32>,
    /// Gets the compiler's account of the run, as that ends.
    pub report: Option<fn(&str)>,
}

pub trait Compiler {
    /// The innermost frame has come to a hot entry point. The compiler may give that machine code, now or at a later
    /// visit, and says when it wants the next. Runs no Python code.
    fn visit(&self, frame: &Frame, site: &Site);

    /// Called now and then, between two instructions.
    fn poll(&self);

    /// Makes all machine code stop at its next chance.
    fn invalidate_all(&self);

    /// The program has ended.
    fn finish(&self);
}

/// A label at which machine code may take over: a function's start, a loop's head, a handler, or the end of a `yield`.
#[derive(Default)]
pub struct EntryPoint {
    native: Cell<Option<NativeCode>>,
    is_active: Cell<bool>,
    is_start: Cell<bool>,
    /// How often it has been passed since the compiler's last visit, and how often that wants it to be.
    passes: Cell<u32>,
    wanted: Cell<Option<u32>>,
}

impl EntryPoint {
    pub(super) fn activate(&self) {
        self.is_active.set(true);
    }

    pub(super) fn mark_as_start(&self) {
        self.activate();
        self.is_start.set(true);
    }

    /// Whether calls of the function begin here.
    pub fn is_start(&self) -> bool {
        self.is_start.get()
    }

    #[inline(always)]
    pub fn native(&self) -> Option<NativeCode> {
        self.native.get()
    }

    /// # Safety
    /// The code does what the micro-operations from here on do, and stays in place until it is taken away again.
    pub unsafe fn set_native(&self, code: Option<NativeCode>) {
        self.native.set(code);
    }

    /// Asks for the next visit after so many passes.
    pub fn visit_after(&self, passes: u32) {
        self.passes.set(0);
        self.wanted.set(Some(passes));
    }

    /// Counts a pass, and says whether the compiler is due.
    #[inline]
    pub(super) fn pass(&self) -> bool {
        self.passes.update(|passes| passes.saturating_add(1));
        self.is_active.get() && self.passes.get() > self.wanted.get().unwrap_or_else(|| vm().tiering.passes())
    }
}

pub(crate) struct Tiering {
    jit: Cell<Option<Jit>>,
    /// Made once some code is hot, so that a short run never pays for it.
    compiler: RefCell<Option<Rc<dyn Compiler>>>,
    is_repeatable: Cell<bool>,
    has_altered_types: Cell<bool>,
    window: Window,
}

impl Tiering {
    pub const fn new() -> Self {
        Self {
            jit: Cell::new(None),
            compiler: RefCell::new(None),
            is_repeatable: Cell::new(false),
            has_altered_types: Cell::new(false),
            window: Window::new(),
        }
    }

    pub fn begin(&self, jit: Option<Jit>) {
        self.jit.set(jit);
        self.has_altered_types.set(false);
        self.window.reset();
        self.is_repeatable.set(self.profiles_all() || crate::run::settings().run.is_replayable);
    }

    pub fn end(&self) {
        self.jit.set(None);
        self.compiler.take();
    }

    pub fn profiles_all(&self) -> bool {
        self.jit.get().is_some_and(|jit| jit.after.is_some())
    }

    fn passes(&self) -> u32 {
        self.jit.get().and_then(|jit| jit.after).unwrap_or(PASSES)
    }

    fn existing_compiler(&self) -> Option<Rc<dyn Compiler>> {
        self.compiler.borrow().clone()
    }

    fn compiler(&self) -> Option<Rc<dyn Compiler>> {
        if self.compiler.borrow().is_none() {
            let started = self.jit.get().and_then(|jit| (jit.start)(jit));
            self.jit.update(|jit| jit.filter(|_| started.is_some()));
            self.compiler.replace(started);
        }
        self.existing_compiler()
    }

    /// Notes that a slice of fuel has ended in a code object.
    pub fn sample(&self, code: &Code) {
        if self.jit.get().is_none() {
            return;
        }
        if code.cache.heat.rise(&self.window) {
            code.cache.set_profiled(true);
        }
        self.poll_compiler();
    }

    fn poll_compiler(&self) {
        if let Some(compiler) = self.existing_compiler() {
            compiler.poll();
        }
    }

    pub fn visit(&self, frame: &Frame, site: &Site) {
        // Code that is not hot itself has only been profiled to be inlined.
        let is_hot = frame.code().cache.heat.is_hot() || self.profiles_all();
        match self.compiler().filter(|_| is_hot && is_enabled()) {
            Some(compiler) => compiler.visit(frame, site),
            None => {
                site.entry.visit_after(PASSES);
                frame.code().cache.set_profiled(false);
            }
        }
    }
}

/// Stops all machine code, for a change that it does not look for, such as to the recursion limit.
pub fn invalidate_all() {
    if let Some(compiler) = vm().tiering.existing_compiler() {
        compiler.invalidate_all();
    }
}

/// Has machine code take over at the same instruction in every run from now on, for a program with threads.
pub fn make_repeatable() {
    if !vm().tiering.is_repeatable.replace(true) {
        invalidate_all();
    }
}

/// Whether the program has to wait for the compiler, which otherwise works in the background.
pub fn is_repeatable() -> bool {
    vm().tiering.is_repeatable.get()
}

/// Over how many code objects the run has spread its time, as far as sampling shows.
pub fn spread() -> usize {
    vm().tiering.window.spread() as usize
}

/// Whether machine code may be made. It takes the core types to be as they were defined, so there is none after a
/// program has changed one through its dict.
pub fn is_enabled() -> bool {
    vm().tiering.jit.get().is_some() && !vm().tiering.has_altered_types.get()
}

/// Whether a call of that code may begin in machine code, and not only on the plain CPU.
pub fn can_call(code: &Code) -> bool {
    !super::tracing::needs_plain_cpu(code)
}

pub(crate) fn note_altered_type() {
    vm().tiering.has_altered_types.set(true);
    invalidate_all();
}

/// Gives machine code a new slice of fuel, unless what is due at the safepoint needs its frames. Runs no Python code.
pub fn renew_slice() -> Result<()> {
    let budget = &vm().budget;
    if safepoint::is_requested() || is_repeatable() {
        return Ok(());
    } else if budget.spare_slices.get() > 0 && safepoint::instructions_left() > -(budget::SLICE as i64) {
        budget.spare_slices.update(|slices| slices - 1);
        budget.instructions_issued.update(|issued| issued + budget::SLICE as i64);
        safepoint::count(-(budget::SLICE as i64));
        return Ok(());
    }
    budget::begin_slice();
    vm().tiering.poll_compiler();
    budget::check()
}

/// Lets the compiler give its account, if the run asks for one.
pub(crate) fn finish() {
    let tiering = &vm().tiering;
    if tiering.jit.get().is_some_and(|jit| jit.report.is_some())
        && let Some(compiler) = tiering.compiler()
    {
        compiler.finish();
    }
}
