//! The calls in progress: a stack of frames, and one of registers.
//!
//! A callee's registers begin at its arguments on the caller's value stack, so a call copies nothing.
#![allow(unsafe_code, reason = "both stacks are raw memory that is reserved once and never moves")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, OnceCell, RefCell};
use std::mem::ManuallyDrop;
use std::ptr;
use std::rc::Rc;

use super::cache::{Chunk, Place};
use super::objects::{FrameObject, Generator};
use super::uop::Uop;
use crate::error::Raised;
use crate::limits;
use crate::object::Packed;
use crate::prelude::*;

/// Who gets what a frame returns or yields.
pub enum Exit {
    /// The call instruction of the frame below.
    Caller,
    /// The same, but the frame is an `__init__` and the caller gets this instance.
    Constructor(Ref<Instance>),
    /// The Rust code that started the CPU.
    Native,
    /// The `FOR_ITER` of the frame below, whose stack keeps the generator alive.
    Loop(*const Generator),
    /// The Rust code that resumed the generator.
    Resumer(*const Generator),
}

pub struct Frame {
    /// Null until the frame has saved it.
    pub pc: Cell<*const Uop>,
    pub registers: *mut Value,
    /// Those of the function.
    globals: *const Dict,
    pub function: Ref<Function>,
    /// Holds no count: the function does, or after an assignment to `func_code`, the extras.
    pub code: ManuallyDrop<Ref<Code>>,
    pub exit: Exit,
    pub extras: OnceCell<Box<Extras>>,
}

/// What most frames never need.
#[derive(Default)]
pub struct Extras {
    /// What `LOAD_NAME` and `locals()` use.
    pub namespace: Field<Option<Value>>,
    pub names_are_globals: Cell<bool>,
    pub object: Field<Option<Ref<FrameObject>>>,
    /// What `sys.exc_info()` goes back to when the frame is left.
    pub outer_exception: RefCell<Option<Raised>>,
    /// The code, if the function has been given another.
    pub own_code: Field<Option<Ref<Code>>>,
    /// In step mode: the instruction being executed.
    pub step: RefCell<Option<(Place, Rc<Chunk>)>>,
}

thread_local! {
    static CURRENT: Cell<*mut Frame> = const { Cell::new(ptr::null_mut()) };
    /// One below the first frame, and never read.
    static BOTTOM: Cell<*mut Frame> = const { Cell::new(ptr::null_mut()) };
    static OUTCOME: ManuallyDrop<Cell<Packed>> = const { ManuallyDrop::new(Cell::new(Packed::NOTHING)) };
    static REGISTERS_END: Cell<*mut Value> = const { Cell::new(ptr::null_mut()) };
}

/// The memory of both stacks. The system backs its pages only as they are touched.
struct Reservation {
    start: *mut u8,
    layout: Layout,
}

impl Default for Reservation {
    fn default() -> Self {
        let register_bytes = (budget::memory_limit() / 2).clamp(4 << 20, limits::REGISTER_STACK) & !0xfff;
        const HALF_PAGE: usize = 2048;
        let bytes = register_bytes + HALF_PAGE + (budget::deepest_recursion() as usize + 2) * size_of::<Frame>();
        let layout = Layout::from_size_align(bytes, align_of::<Frame>()).expect("the size is bounded");
        // SAFETY: the layout is not empty. Zero bytes are unbound values.
        let start = unsafe { System.alloc_zeroed(layout) };
        if start.is_null() {
            std::alloc::handle_alloc_error(layout);
        }
        REGISTERS_END.set(start.wrapping_add(register_bytes).cast());
        // Half a page on, so that the first frames and the first registers do not compete for cache sets.
        BOTTOM.set(REGISTERS_END.get().wrapping_byte_add(HALF_PAGE).cast());
        CURRENT.set(BOTTOM.get());
        Self { start, layout }
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        // SAFETY: the run is over.
        unsafe { System.dealloc(self.start, self.layout) };
    }
}

/// What the last frame to exit to Rust code has left for it. Nothing is the end of a generator.
#[inline(always)]
pub fn outcome<'a>() -> &'a Cell<Packed> {
    // SAFETY: the cell has no destructor, and a reference to it cannot leave the thread.
    unsafe { &*OUTCOME.with(|outcome| ptr::from_ref::<Cell<Packed>>(outcome)) }
}

/// The frame whose handler is running.
#[inline(always)]
pub fn current<'a>() -> &'a Frame {
    // SAFETY: handlers run only inside a frame.
    unsafe { &*CURRENT.get() }
}

/// The frames from the innermost outwards. Use them before any is left.
pub fn all<'a>() -> impl Iterator<Item = &'a Frame> {
    // SAFETY: the frames above the bottom are initialized.
    (0..depth()).map(|below| unsafe { &*CURRENT.get().sub(below) })
}

#[inline(always)]
pub fn depth() -> usize {
    (CURRENT.get().addr() - BOTTOM.get().addr()) / size_of::<Frame>()
}

/// Lets the calls of a function that are in progress outlive its `func_code`. A generator has a count of its own.
pub fn keep_running_code(function: &Function) {
    for frame in all().filter(|frame| frame.function.is(function)) {
        frame.extras().own_code.set(Some(frame.code()));
    }
}

/// The first register that no frame uses.
#[inline(always)]
pub fn free_registers() -> *mut Value {
    if CURRENT.get() == BOTTOM.get() {
        return state::<Reservation>().start.cast();
    }
    current().registers.wrapping_add(current().code.cache.register_count.get() as usize)
}

#[inline(always)]
pub fn has_room(registers: *mut Value, count: usize) -> bool {
    registers.addr() + count * size_of::<Value>() <= REGISTERS_END.get().addr()
}

/// The registers from `first` on, if there is room for them.
#[inline(always)]
pub fn window<'a>(first: *mut Value, count: usize) -> Result<&'a mut [Value]> {
    // SAFETY: all registers are initialized, and the caller is the only one to use these.
    if has_room(first, count) {
        Ok(unsafe { std::slice::from_raw_parts_mut(first, count) })
    } else {
        Err(budget::too_deep(""))
    }
}

/// The caller has counted the call with `budget::descend`, which bounds the frames, and has checked for room.
#[inline(always)]
pub fn push<'a>(frame: Frame) -> &'a Frame {
    CURRENT.set(CURRENT.get().wrapping_add(1));
    // SAFETY: see above.
    unsafe { CURRENT.get().write(frame) };
    current()
}

#[inline(always)]
pub fn pop() -> Frame {
    budget::ascend();
    // SAFETY: the frame is not read again.
    unsafe { CURRENT.replace(CURRENT.get().wrapping_sub(1)).read() }
}

impl Frame {
    #[inline(always)]
    pub fn new(function: Ref<Function>, registers: *mut Value, exit: Exit) -> Self {
        // SAFETY: the copy is never dropped, and `keep_running_code` is called before the original is.
        let code = ManuallyDrop::new(unsafe { ptr::read(function.code.peek()) });
        let globals = &raw const *function.globals;
        Self { pc: Cell::new(ptr::null()), registers, globals, function, code, exit, extras: OnceCell::new() }
    }

    /// A generator's frame in a new place. Its old exit owns nothing.
    #[inline(always)]
    pub fn moved(self, registers: *mut Value, exit: Exit) -> Self {
        let Self { pc, globals, function, code, extras, exit: old_exit, .. } = self;
        std::mem::forget(old_exit);
        Self { pc, registers, globals, function, code, exit, extras }
    }

    #[inline(always)]
    pub fn globals(&self) -> &Dict {
        // SAFETY: the function keeps them alive.
        unsafe { &*self.globals }
    }

    /// Drops a frame that shares its function with others, and owns nothing else.
    #[inline(always)]
    pub fn release_shared(self) {
        drop(self.function);
        std::mem::forget((self.exit, self.extras));
    }

    #[inline(always)]
    pub fn unbind_locals_from(&self, first: usize) {
        for local in first..self.code.cache.local_count as usize {
            // SAFETY: a frame has at least that many registers.
            unsafe { &mut *self.registers.add(local) }.overwrite(Value::UNBOUND);
        }
    }

    /// Counts the registers up to `end` as its own, if they are within its limit.
    #[inline]
    pub fn extend_to(&self, end: *mut Value) -> bool {
        let (count, cache) = ((end.addr() - self.registers.addr()) / size_of::<Value>(), &self.code.cache);
        let fits = count <= cache.register_limit;
        cache.register_count.update(|known| if fits { known.max(count as u32) } else { known });
        fits
    }

    pub fn code(&self) -> Ref<Code> {
        Ref::clone(&self.code)
    }

    pub fn extras(&self) -> &Extras {
        self.extras.get_or_init(Box::default)
    }

    pub fn uop(&self) -> Option<&Uop> {
        // SAFETY: the frame keeps its micro-operations alive.
        unsafe { self.pc.get().as_ref() }
    }

    pub fn names_are_globals(&self) -> bool {
        self.extras.get().is_some_and(|extras| extras.names_are_globals.get())
    }

    /// Its locals, then its cells. Run no Python code while the borrow lasts.
    pub fn variables(&self) -> &[Value] {
        // SAFETY: a frame has at least that many registers.
        unsafe { std::slice::from_raw_parts(self.registers, self.code.cache.variable_count as usize) }
    }

    /// The frame that called this one, unless this one belongs to a suspended generator.
    pub fn caller(&self) -> Option<&Frame> {
        let below = ptr::from_ref(self).wrapping_sub(1).addr();
        // SAFETY: the address is that of a frame on the stack.
        (below > BOTTOM.get().addr() && below < CURRENT.get().addr())
            .then(|| unsafe { &*CURRENT.get().with_addr(below) })
    }

    /// The generator that this frame belongs to.
    #[inline(always)]
    pub fn generator<'a>(&self) -> Option<&'a Generator> {
        match self.exit {
            // SAFETY: whoever resumed it keeps it alive.
            Exit::Loop(generator) | Exit::Resumer(generator) => Some(unsafe { &*generator }),
            _ => None,
        }
    }
}
