//! A call in progress, on whichever CPU.
#![allow(unsafe_code, reason = "frames and registers are raw memory that is reserved once and never moves")]

mod arguments;
mod enter;
mod namespace;
mod sequel;
mod stack;

use std::cell::{Cell, OnceCell, RefCell};
use std::fmt::Display;
use std::mem::{ManuallyDrop, offset_of};
use std::ptr;

pub(super) use enter::{Started, dismantle, enter_fast, reserve_fast_call, run_plain, start, step_aside};
pub use enter::{call, call_with_owned, execute};
pub(crate) use namespace::keep_builtins;
pub use namespace::{Missing, builtins_of, look_up};
pub(super) use namespace::{named_values, publish};
pub use sequel::Sequel;
pub(super) use stack::with_innermost_of;
pub(crate) use stack::{CallStack, Reservation};
pub use stack::{bytes_in_use, current, depth, for_each_frame, free_registers, has_room, pop, push, with_frame};

use super::cached::Uop;
use super::objects::{FrameObject, Generator};
use super::{faults, plain};
use crate::error::Raised;
use crate::machine::vm;
use crate::prelude::*;

/// Who gets what a frame returns or yields.
#[repr(C, usize)]
pub enum Exit {
    /// The call instruction of the frame below.
    Caller = Layout::EXIT_TO_CALLER,
    /// The Rust code that started the CPU.
    Native,
    /// The instruction of the frame below that has called this special method, and has more to do.
    Special(Sequel) = Layout::EXIT_TO_SPECIAL,
    /// Like `Caller`, but the frame is an `__init__` and the caller gets this instance.
    Constructor(Ref<Instance>) = Layout::EXIT_TO_CONSTRUCTOR,
    /// The `FOR_ITER`, or the call of `next` or `send`, of the frame below, whose stack keeps the generator alive.
    Loop(*const Generator) = Layout::EXIT_TO_LOOP,
    /// The Rust code that resumed the generator.
    Resumer(*const Generator) = Layout::EXIT_TO_RESUMER,
}

#[repr(C)]
pub struct Frame {
    /// On the cached CPU: null until the frame has saved it.
    pc: Cell<*const Uop>,
    /// Its locals, then its cells, and on the cached CPU its value stack.
    registers: *mut Value,
    /// Those of the function.
    globals: *const Dict,
    function: Ref<Function>,
    /// Holds no count: the function does, or after an assignment to `func_code`, the extras.
    code: ManuallyDrop<Ref<Code>>,
    exit: Exit,
    extras: OnceCell<Box<Extras>>,
}

/// Where machine code finds the parts of a frame and of the call stack.
pub struct Layout;

impl Layout {
    pub const SIZE: usize = size_of::<Frame>();
    pub const PC: usize = offset_of!(Frame, pc);
    pub const REGISTERS: usize = offset_of!(Frame, registers);
    pub const GLOBALS: usize = offset_of!(Frame, globals);
    pub const FUNCTION: usize = offset_of!(Frame, function);
    pub const CODE: usize = offset_of!(Frame, code);
    pub const EXIT: usize = offset_of!(Frame, exit);
    /// The sequel, the instance or the generator that the exit names.
    pub const EXIT_OBJECT: usize = Self::EXIT + size_of::<usize>();
    pub const EXTRAS: usize = offset_of!(Frame, extras);
    pub const EXIT_TO_CALLER: usize = 0;
    pub const EXIT_TO_SPECIAL: usize = 2;
    pub const EXIT_TO_CONSTRUCTOR: usize = 3;
    pub const EXIT_TO_LOOP: usize = 4;
    pub const EXIT_TO_RESUMER: usize = 5;

    /// The pointer to the innermost frame.
    pub fn current() -> *mut *mut Frame {
        vm().calls.current.as_ptr()
    }

    /// The end of the registers that a call may use without asking.
    pub fn register_limit() -> *mut *mut Value {
        vm().calls.fast_limit.as_ptr()
    }
}

/// What most frames of the cached CPU never need.
#[derive(Default)]
pub(super) struct Extras {
    /// What `LOAD_NAME` and `locals()` use.
    namespace: Field<Option<Value>>,
    names_are_globals: Cell<bool>,
    /// The builtins that it began with, once its globals name others.
    builtins: Field<Option<Ref<Dict>>>,
    /// The code, if the function has been given another.
    own_code: Field<Option<Ref<Code>>>,
    pub object: Field<Option<Ref<FrameObject>>>,
    /// What `sys.exc_info()` goes back to when the frame is left.
    pub outer_exception: RefCell<Option<Raised>>,
    /// Only a frame of the plain CPU has it.
    plain: OnceCell<plain::State>,
}

/// Lets the calls of a function that are in progress outlive its `func_code`. A generator has a count of its own.
pub fn keep_running_code(function: &Function) {
    super::tiering::invalidate_all();
    for_each_frame(|frame| {
        if frame.function.is(function) {
            frame.extras().own_code.set(Some(frame.code().to_ref()));
        }
    });
}

impl Frame {
    /// # Safety
    /// The registers, and the generator that the exit may name, outlast the frame. It is pushed before the function
    /// can get other code.
    #[inline(always)]
    pub unsafe fn new(function: Ref<Function>, registers: *mut Value, exit: Exit) -> Self {
        // The copy is never dropped, and `keep_running_code` is called before the original is.
        let code = ManuallyDrop::new(unsafe { ptr::read(function.peek_code()) });
        let globals = &raw const *function.globals;
        Self { pc: Cell::new(ptr::null()), registers, globals, function, code, exit, extras: OnceCell::new() }
    }

    /// A generator's frame in a new place.
    ///
    /// # Safety
    /// As for [`new`](Self::new). Its old exit owns nothing.
    #[inline(always)]
    pub(super) unsafe fn moved(self, registers: *mut Value, exit: Exit) -> Self {
        let Self { pc, globals, function, code, extras, exit: old_exit, .. } = self;
        std::mem::forget(old_exit);
        Self { pc, registers, globals, function, code, exit, extras }
    }

    #[inline(always)]
    pub fn code(&self) -> &Code {
        &self.code
    }

    #[inline(always)]
    pub fn function(&self) -> &Ref<Function> {
        &self.function
    }

    #[inline(always)]
    pub fn globals(&self) -> &Dict {
        // SAFETY: the function keeps them alive.
        unsafe { &*self.globals }
    }

    #[inline(always)]
    pub fn registers(&self) -> *mut Value {
        self.registers
    }

    #[inline(always)]
    pub(super) fn exit(&self) -> &Exit {
        &self.exit
    }

    #[inline(always)]
    pub fn pc(&self) -> *const Uop {
        self.pc.get()
    }

    /// # Safety
    /// The micro-operation was made for this frame's code, and lives as long as that.
    #[inline(always)]
    pub unsafe fn set_pc(&self, pc: *const Uop) {
        self.pc.set(pc);
    }

    /// The micro-operation from which it last called out.
    #[inline(always)]
    pub(super) fn uop(&self) -> Option<&Uop> {
        // SAFETY: `set_pc` was given one that lives as long as the code.
        unsafe { self.pc.get().as_ref() }
    }

    /// The offset of the instruction that it is executing, unless it has not begun.
    pub fn offset(&self) -> Option<u32> {
        match self.plain_state() {
            Some(state) => state.offset.get(),
            None => self.uop().map(|uop| self.code.cache.origin_of(uop).offset),
        }
    }

    /// The error for bytecode that would crash CPython.
    #[cold]
    pub fn fault(&self, cause: impl Display) -> Error {
        faults::bad_bytecode(&self.code, self.offset().unwrap_or(0), cause)
    }

    #[inline(always)]
    pub fn has_extras(&self) -> bool {
        self.extras.get().is_some()
    }

    #[inline(always)]
    pub(super) fn existing_extras(&self) -> Option<&Extras> {
        self.extras.get().map(|extras| &**extras)
    }

    pub(super) fn extras(&self) -> &Extras {
        self.extras.get_or_init(Box::default)
    }

    #[inline(always)]
    pub(super) fn plain_state(&self) -> Option<&plain::State> {
        self.extras.get()?.plain.get()
    }

    /// Its locals, then its cells.
    ///
    /// # Safety
    /// Only the CPU that runs the frame, or whoever ends it, writes to them.
    #[inline(always)]
    pub(super) unsafe fn variables(&self) -> &[Field] {
        unsafe { std::slice::from_raw_parts(self.registers.cast(), self.code.cache.variable_count as usize) }
    }

    /// The generator that this frame belongs to, while it runs.
    #[inline(always)]
    pub(super) fn generator(&self) -> Option<&Generator> {
        match self.exit {
            // SAFETY: whoever resumed it keeps it alive.
            Exit::Loop(generator) | Exit::Resumer(generator) => Some(unsafe { &*generator }),
            _ => None,
        }
    }

    /// Drops a frame with no call to provide for.
    ///
    /// # Safety
    /// It has no extras, its exit owns nothing, and something else refers to its function too.
    #[inline(always)]
    pub(super) unsafe fn release_shared(self) {
        self.function.header().count.update(|count| count - 1);
        std::mem::forget(self);
    }

    /// Visits what a suspended frame owns, apart from its registers.
    pub(super) fn trace(&self, visitor: &mut Visitor) {
        self.function.trace(visitor);
        if let Some(extras) = self.extras.get() {
            extras.object.trace(visitor);
            extras.namespace.trace(visitor);
        }
        if let Some(state) = self.plain_state() {
            state.stack.trace(visitor);
        }
    }
}
