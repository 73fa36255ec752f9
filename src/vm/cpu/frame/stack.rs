//! The calls in progress: a stack of frames, and one of registers.
//!
//! On the cached CPU a callee's registers begin at its arguments on the caller's value stack, so a call copies nothing.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, RefCell};
use std::ptr;

use super::Frame;
use crate::error::Raised;
use crate::limits;
use crate::machine::vm;
use crate::object::Packed;
use crate::prelude::*;

pub(crate) struct CallStack {
    pub(super) current: Cell<*mut Frame>,
    /// One below the first frame, and never read.
    bottom: Cell<*mut Frame>,
    /// The end of the registers for a call that takes the fast path. It is null while new frames go to the plain CPU.
    pub(super) fast_limit: Cell<*mut Value>,
    registers_end: Cell<*mut Value>,
    reservation: RefCell<Option<Reservation>>,
    uses_plain_cpu: Cell<bool>,
    /// What the last frame of the cached CPU to exit to Rust code has left for it.
    pub outcome: Cell<Packed>,
    /// What `sys.exc_info()` gives.
    pub handled: RefCell<Raised>,
    pub is_observed: Cell<bool>,
}

/// The memory of both stacks. The system backs its pages only as they are touched.
struct Reservation {
    start: *mut u8,
    layout: Layout,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        // SAFETY: `restart` drops it, and only when there is no frame.
        unsafe { System.dealloc(self.start, self.layout) };
    }
}

impl CallStack {
    pub const fn new() -> Self {
        Self {
            current: Cell::new(ptr::null_mut()),
            bottom: Cell::new(ptr::null_mut()),
            fast_limit: Cell::new(ptr::null_mut()),
            registers_end: Cell::new(ptr::null_mut()),
            reservation: RefCell::new(None),
            uses_plain_cpu: Cell::new(false),
            outcome: Cell::new(Packed::NOTHING),
            handled: RefCell::new(Raised { class: Value::NONE, value: Value::NONE, traceback: Value::NONE }),
            is_observed: Cell::new(false),
        }
    }

    /// Gives back the memory of the stacks. The next call reserves what the limits then ask for.
    pub fn restart(&self) {
        assert_eq!(self.current.get(), self.bottom.get(), "no call is in progress");
        self.handled.take();
        self.reservation.take();
    }

    /// Says which CPU new frames go to.
    pub fn use_plain_cpu(&self, is_plain: bool) {
        self.uses_plain_cpu.set(is_plain);
        self.fast_limit.set(if is_plain { ptr::null_mut() } else { self.registers_end.get() });
    }

    #[inline(always)]
    pub fn uses_plain_cpu(&self) -> bool {
        self.uses_plain_cpu.get()
    }

    #[cold]
    fn first_register(&self) -> *mut Value {
        self.reservation.borrow_mut().get_or_insert_with(|| self.reserve()).start.cast()
    }

    fn reserve(&self) -> Reservation {
        // So that the first frames and the first registers do not compete for cache sets.
        const HALF_PAGE: usize = 2048;
        let register_bytes = (budget::memory_limit() / 2).clamp(4 << 20, limits::REGISTER_STACK) & !0xfff;
        let bytes = register_bytes + HALF_PAGE + (budget::deepest_recursion() as usize + 2) * size_of::<Frame>();
        let layout = Layout::from_size_align(bytes, align_of::<Frame>()).expect("the size is bounded");
        // SAFETY: the layout is not empty. Zero bytes are unbound values.
        let start = unsafe { System.alloc_zeroed(layout) };
        if start.is_null() {
            std::alloc::handle_alloc_error(layout);
        }
        self.registers_end.set(start.wrapping_add(register_bytes).cast());
        self.use_plain_cpu(self.uses_plain_cpu.get());
        self.bottom.set(start.wrapping_add(register_bytes + HALF_PAGE).cast());
        self.current.set(self.bottom.get());
        Reservation { start, layout }
    }
}

#[inline(always)]
fn calls() -> &'static CallStack {
    &vm().calls
}

#[inline(always)]
pub fn depth() -> usize {
    (calls().current.get().addr() - calls().bottom.get().addr()) / size_of::<Frame>()
}

/// The innermost frame.
///
/// # Safety
/// There is one, and it is not popped during `'a`.
#[inline(always)]
pub unsafe fn current<'a>() -> &'a Frame {
    unsafe { &*calls().current.get() }
}

/// Lends out the frame that lies `below` calls under the innermost, if there is one.
pub fn with_frame<T>(below: usize, work: impl FnOnce(&Frame) -> T) -> Option<T> {
    // SAFETY: the frames above the bottom are initialized. Each is popped only by the CPU that runs it, and that waits
    // further up the native stack.
    (below < depth()).then(|| work(unsafe { &*calls().current.get().sub(below) }))
}

/// Visits the frames from the innermost outwards.
pub fn for_each_frame(mut visit: impl FnMut(&Frame)) {
    for below in 0..depth() {
        with_frame(below, &mut visit);
    }
}

impl Frame {
    /// The frame that called this one, unless this one belongs to a suspended generator.
    pub fn caller(&self) -> Option<&Frame> {
        let (below, current) = (ptr::from_ref(self).wrapping_sub(1).addr(), calls().current.get());
        let is_on_stack = below > calls().bottom.get().addr() && below < current.addr();
        // SAFETY: the address is that of a frame on the stack, which outlasts the one above it.
        is_on_stack.then(|| unsafe { &*current.with_addr(below) })
    }
}

/// The first register that no frame uses.
#[inline(always)]
pub fn free_registers() -> *mut Value {
    match with_frame(0, |frame| frame.registers.wrapping_add(frame.code.cache.register_count() as usize)) {
        Some(free) => free,
        None => calls().first_register(),
    }
}

#[inline(always)]
pub fn has_room(registers: *mut Value, count: usize) -> bool {
    registers.addr().saturating_add(count.saturating_mul(size_of::<Value>())) <= calls().registers_end.get().addr()
}

/// Like [`has_room`], and new frames go to the cached CPU.
#[inline(always)]
pub fn has_room_for_fast_call(registers: *mut Value, count: u32) -> bool {
    registers.wrapping_add(count as usize) <= calls().fast_limit.get()
}

/// # Safety
/// The call has been counted with `budget::descend`, which bounds the frames. The frame's registers lie above those in
/// use, with room for all that its code may need, and hold its variables.
#[inline(always)]
pub unsafe fn push<'a>(frame: Frame) -> &'a Frame {
    let place = calls().current.get().wrapping_add(1);
    calls().current.set(place);
    unsafe {
        place.write(frame);
        &*place
    }
}

/// # Safety
/// The caller is the CPU that runs the innermost frame, and nothing borrows that.
#[inline(always)]
pub unsafe fn pop() -> Frame {
    budget::ascend();
    unsafe { calls().current.replace(calls().current.get().wrapping_sub(1)).read() }
}
