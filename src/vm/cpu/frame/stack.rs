//! The calls in progress: a stack of frames, and one of registers.
//!
//! On the cached CPU a callee's registers begin at its arguments on the caller's value stack, so a call copies nothing.
//! Each thread has stacks of its own.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::ptr;

use super::Frame;
use crate::error::Raised;
use crate::limits;
use crate::machine::vm;
use crate::object::Packed;
use crate::prelude::*;
use crate::thread::{MAIN, ThreadId};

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
    /// Whether an observer or a trace function has to see each instruction.
    pub is_watched: Cell<bool>,
    /// Whose calls these are.
    thread: Cell<ThreadId>,
    parked: RefCell<BTreeMap<ThreadId, Parked>>,
}

/// The same for a thread that is not running.
struct Parked {
    current: *mut Frame,
    bottom: *mut Frame,
    registers_end: *mut Value,
    reservation: Option<Reservation>,
    handled: Raised,
}

/// The memory of both stacks. The system backs its pages only as they are touched.
pub(crate) struct Reservation {
    start: *mut u8,
    register_bytes: usize,
    layout: Layout,
}

/// Lies between the stacks, so that the first frames and the first registers do not compete for cache sets.
const HALF_PAGE: usize = 2048;

impl Reservation {
    /// `None` if the system has no room for it.
    pub fn new(register_bytes: usize, frames: i64) -> Option<Self> {
        let register_bytes = register_bytes & !0xfff;
        let bytes = register_bytes + HALF_PAGE + (frames as usize + 2) * size_of::<Frame>();
        let layout = Layout::from_size_align(bytes, align_of::<Frame>()).ok()?;
        // SAFETY: the layout is not empty. Zero bytes are unbound values.
        let start = unsafe { System.alloc_zeroed(layout) };
        (!start.is_null()).then(|| Self { start, register_bytes, layout })
    }

    fn registers_end(&self) -> *mut Value {
        self.start.wrapping_add(self.register_bytes).cast()
    }

    fn bottom(&self) -> *mut Frame {
        self.start.wrapping_add(self.register_bytes + HALF_PAGE).cast()
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        // SAFETY: the call stack gives one up only when it holds no frame.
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
            is_watched: Cell::new(false),
            thread: Cell::new(MAIN),
            parked: RefCell::new(BTreeMap::new()),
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
        let register_bytes = (budget::memory_limit() / 2).clamp(4 << 20, limits::REGISTER_STACK);
        let Some(reservation) = Reservation::new(register_bytes, budget::deepest_recursion()) else {
            std::alloc::handle_alloc_error(Layout::array::<u8>(register_bytes).expect("the size is bounded"));
        };
        self.registers_end.set(reservation.registers_end());
        self.use_plain_cpu(self.uses_plain_cpu.get());
        self.bottom.set(reservation.bottom());
        self.current.set(self.bottom.get());
        reservation
    }

    /// The reservation has room for as many frames as the thread's budget allows.
    pub fn add_thread(&self, thread: ThreadId, reservation: Reservation) {
        let bottom = reservation.bottom();
        let registers_end = reservation.registers_end();
        let reservation = Some(reservation);
        let handled = Raised::default();
        self.parked
            .borrow_mut()
            .insert(thread, Parked { current: bottom, bottom, registers_end, reservation, handled });
    }

    pub fn remove_thread(&self, thread: ThreadId) -> Option<Reservation> {
        let parked = self.parked.borrow_mut().remove(&thread)?;
        assert_eq!(parked.current, parked.bottom, "no call is in progress");
        parked.reservation
    }

    #[inline]
    pub fn thread(&self) -> ThreadId {
        self.thread.get()
    }

    /// All of them, in the order of their numbers.
    pub fn threads(&self) -> Vec<ThreadId> {
        let mut threads: Vec<_> = self.parked.borrow().keys().copied().chain([self.thread()]).collect();
        threads.sort_unstable();
        threads
    }

    /// Parks the calls of the running thread, and puts those of another in their place.
    ///
    /// # Safety
    /// The next code to use a frame runs on that thread's native stack.
    pub unsafe fn switch(&self, to: ThreadId) {
        let mut parked = self.parked.borrow_mut();
        let next = parked.remove(&to).expect("the thread is parked");
        let previous = Parked {
            current: self.current.replace(next.current),
            bottom: self.bottom.replace(next.bottom),
            registers_end: self.registers_end.replace(next.registers_end),
            reservation: self.reservation.replace(next.reservation),
            handled: self.handled.replace(next.handled),
        };
        parked.insert(self.thread.replace(to), previous);
        self.use_plain_cpu(self.uses_plain_cpu.get());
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

/// The bytes of the running thread's frames and registers.
pub fn bytes_in_use() -> usize {
    match calls().reservation.borrow().as_ref().filter(|_| depth() > 0) {
        Some(reservation) => {
            depth() * size_of::<Frame>() + free_registers().addr().saturating_sub(reservation.start.addr())
        }
        None => 0,
    }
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

/// Lends out the innermost frame of any thread, if it has one. `work` runs no Python code.
pub(in crate::cpu) fn with_innermost_of<T>(thread: ThreadId, work: impl FnOnce(&Frame) -> T) -> Option<T> {
    let parked = calls().parked.borrow();
    match parked.get(&thread) {
        // SAFETY: the frame is initialized, and the borrow keeps its thread from being resumed.
        Some(parked) => (parked.current != parked.bottom).then(|| work(unsafe { &*parked.current })),
        None => with_frame(0, work),
    }
}

/// Visits the frames of all threads, each from the innermost outwards. `visit` runs no Python code.
pub fn for_each_frame(mut visit: impl FnMut(&Frame)) {
    for below in 0..depth() {
        with_frame(below, &mut visit);
    }
    for parked in calls().parked.borrow().values() {
        let mut frame = parked.current;
        while frame != parked.bottom {
            // SAFETY: the frames above the bottom are initialized, and the borrow keeps their thread from being resumed.
            visit(unsafe { &*frame });
            frame = frame.wrapping_sub(1);
        }
    }
}

impl Frame {
    /// The frame that called this one, unless this one belongs to a suspended generator.
    pub fn caller(&self) -> Option<&Frame> {
        let below = ptr::from_ref(self).wrapping_sub(1).addr();
        let holds_it = |[bottom, current]: &[*mut Frame; 2]| (bottom.addr()..current.addr()).contains(&below);
        let of_running = Some([calls().bottom.get(), calls().current.get()]).filter(holds_it);
        let of_parked = || calls().parked.borrow().values().map(|it| [it.bottom, it.current]).find(holds_it);
        let [bottom, current] = of_running.or_else(of_parked)?;
        // SAFETY: the address is that of a frame on a stack, which outlasts the one above it.
        (below != bottom.addr()).then(|| unsafe { &*current.with_addr(below) })
    }

    /// This frame, then the one that called it, and so on.
    pub fn and_callers(&self) -> impl Iterator<Item = &Frame> {
        std::iter::successors(Some(self), |frame| frame.caller())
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
