//! What a run may use up: fuel, time, memory and depth of recursion.
//!
//! Fuel is handed out in slices, one for instructions and one for native work. The end of a slice is the moment to look
//! at the clock and for an interrupt, so the CPUs and native loops pay for all limits with one subtraction.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::Ordering;
use std::time::Duration;

use crate::error::{Error, Result, runtime_error};
use crate::machine::vm;
use crate::memory::{allocator, finalizer, safepoint};
use crate::object::exception::MEMORY_ERROR;
use crate::run::{Run, settings};
use crate::stacks::{self, StackUse};
use crate::{cpu, garbage, limits, signal, stack_segments, thread};

/// The instructions between two safepoints, and the units of native work between two looks at the limits.
pub const SLICE: u64 = 10_000;
/// Machine code gets through this many in a fraction of a millisecond.
const MOST_SPARE_SLICES: u64 = 64;
/// No machine has this much memory, so asking for it is a `MemoryError` as on CPython, whatever the limit.
const ADDRESS_SPACE: u64 = 1 << 47;
/// Native work on this many bytes costs as much fuel as one instruction.
const BYTES_PER_FUEL: usize = 64;
/// Native stack kept free for the work between two checks: a slice of handlers, should none end in a jump.
pub const STACK_MARGIN: usize = 16 << 20;

/// What a run may use. A program cannot catch reaching one.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Instructions to execute; native work counts in proportion.
    pub fuel: Option<u64>,
    /// Time by the wall clock.
    pub timeout: Option<Duration>,
    /// Bytes in use at one time.
    pub memory: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { fuel: None, timeout: None, memory: limits::DEFAULT_MEMORY }
    }
}

/// Why a run was ended from outside the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The fuel ran out.
    Fuel,
    /// The timeout passed.
    Time,
    /// The memory limit was reached.
    Memory,
    /// The program wrote more than it may.
    Output,
    /// The embedder, such as the debugger, ended the run.
    Cancelled,
    /// Nobody reads the output any more, as after `| head`.
    ClosedPipe,
    /// Every thread waits for a lock or a pipe that only another could free.
    Deadlock,
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Stop::Fuel => "the program ran out of fuel (--fuel)",
            Stop::Time => "the program ran out of time (--timeout)",
            Stop::Memory => "the program reached the memory limit (--max-memory)",
            Stop::Output => "the program reached the limit on output (--max-output)",
            Stop::ClosedPipe => "the output was closed",
            Stop::Cancelled => "the run was cancelled",
            Stop::Deadlock => "deadlock: no thread of the program can ever go on",
        })
    }
}

pub(crate) struct Budget {
    /// How many more calls may be in progress.
    pub depth_left: Cell<i64>,
    /// The address down to which the native stack may be used without asking.
    pub stack_floor: Cell<usize>,
    pub stack_use: Cell<StackUse>,
    /// The instructions of all slices so far. What is left of the last one is in the countdown to the safepoint.
    pub instructions_issued: Cell<i64>,
    /// How many further slices machine code may take without coming to a safepoint.
    pub spare_slices: Cell<i64>,
    work_issued: Cell<i64>,
    pub work_left: Cell<i64>,
    fuel: Cell<u64>,
    memory: Cell<usize>,
    recursion_limit: Cell<i64>,
    deepest_recursion: Cell<i64>,
    /// By the host's monotonic clock.
    deadline: Cell<Option<Duration>>,
    stopped: Cell<Option<Stop>>,
}

impl Budget {
    pub const fn new() -> Self {
        Self {
            depth_left: Cell::new(0),
            stack_floor: Cell::new(0),
            stack_use: Cell::new(StackUse::new(0, 0)),
            instructions_issued: Cell::new(0),
            spare_slices: Cell::new(0),
            work_issued: Cell::new(0),
            work_left: Cell::new(0),
            fuel: Cell::new(u64::MAX),
            memory: Cell::new(limits::DEFAULT_MEMORY),
            recursion_limit: Cell::new(0),
            deepest_recursion: Cell::new(limits::MAX_RECURSION),
            deadline: Cell::new(None),
            stopped: Cell::new(None),
        }
    }
}

#[inline(always)]
fn budget() -> &'static Budget {
    &vm().budget
}

pub(crate) fn now() -> Duration {
    vm().host.borrow_mut().as_mut().map_or(Duration::ZERO, |host| host.monotonic_time())
}

/// The size of a run's native stack.
pub(crate) fn native_stack(run: &Run) -> usize {
    (run.address_space.unwrap_or(usize::MAX) / 16).clamp(STACK_MARGIN + STACK_MARGIN / 2, limits::NATIVE_STACK)
}

/// Starts the accounting. Called near the top of the run's stack.
pub(crate) fn start(run: &Run) {
    let budget = budget();
    safepoint::take_request();
    safepoint::count(safepoint::instructions_left());
    for counter in [&budget.instructions_issued, &budget.spare_slices, &budget.work_issued, &budget.work_left] {
        counter.set(0);
    }
    renew(run.limits);
    budget.stopped.set(None);
    // The rest is for the stacks, and for a table that doubles before the limit is next looked at.
    budget.memory.set(run.limits.memory.min(run.address_space.unwrap_or(usize::MAX) / 3));
    // Machine code does not ask for more stack, so the main thread has a share that it need not ask for.
    let room = native_stack(run) - STACK_MARGIN;
    let free = memory_limit() / 16;
    budget.stack_floor.set(stacks::position().saturating_sub(free.min(room)));
    budget.stack_use.set(StackUse::new(stacks::position().saturating_sub(room), free));
    budget.recursion_limit.set(limits::DEFAULT_RECURSION);
    budget.depth_left.set(limits::DEFAULT_RECURSION);
    // Endless recursion is to end in a `RuntimeError` and not at the memory limit, so the depth shrinks with that.
    budget
        .deepest_recursion
        .set(((memory_limit() / 1024) as i64).clamp(limits::DEFAULT_RECURSION, limits::MAX_RECURSION));
    garbage::schedule_next(false);
}

/// Grants the fuel and the time of the limits from this moment on.
pub(crate) fn renew(limits: Limits) {
    budget().fuel.set(limits.fuel.map_or(u64::MAX, |fuel| fuel.saturating_add(fuel_used())));
    budget().deadline.set(limits.timeout.and_then(|timeout| now().checked_add(timeout)));
}

/// The instructions that have been paid for. Each CPU counts the same ones, though not at the same moments.
pub fn instructions_executed() -> u64 {
    (budget().instructions_issued.get() - safepoint::instructions_left()).max(0) as u64
}

/// The instructions and the native work so far.
pub fn fuel_used() -> u64 {
    let work = budget().work_issued.get().saturating_sub(budget().work_left.get());
    instructions_executed().saturating_add(work as u64)
}

/// The size of a new slice, which ends no later than the fuel.
fn next_slice(wanted: u64) -> i64 {
    wanted.min(budget().fuel.get().saturating_sub(fuel_used())) as i64
}

/// Pays for native work, about one unit for each item handled, and fails if a limit is reached. Runs no Python code.
#[inline]
pub fn charge(fuel: usize) -> Result<()> {
    charge_later(fuel);
    if budget().work_left.get() < 0 || safepoint::is_requested() { end_work_slice() } else { Ok(()) }
}

/// Pays for native work that cannot fail. The next charge or safepoint looks at the limits.
#[inline(always)]
pub fn charge_later(fuel: usize) {
    budget().work_left.update(|left| left.saturating_sub((fuel as u64).min(1 << 60) as i64));
}

#[cold]
fn end_work_slice() -> Result<()> {
    let budget = budget();
    let is_over_memory = allocator::bytes_in_use() > memory_limit();
    if budget.work_left.get() >= 0 && !is_over_memory && !is_exhausted() {
        return Ok(());
    }
    let slice = next_slice(SLICE);
    budget.work_issued.update(|issued| issued.saturating_sub(budget.work_left.replace(slice)).saturating_add(slice));
    check()
}

/// Pays for scanning or copying that many bytes.
#[inline]
pub fn charge_bytes(bytes: usize) -> Result<()> {
    charge(bytes / BYTES_PER_FUEL)
}

#[inline]
pub fn charge_bytes_later(bytes: usize) {
    charge_later(bytes / BYTES_PER_FUEL);
}

/// Call before allocating and filling `count` items whose number the program chose.
#[inline]
pub fn reserve<T>(count: usize) -> Result<()> {
    let bytes = count.saturating_mul(size_of::<T>());
    if bytes as u64 >= ADDRESS_SPACE {
        return Err(MEMORY_ERROR.bare_error());
    }
    if allocator::bytes_in_use().saturating_add(bytes) > memory_limit() {
        return Err(stop(Stop::Memory));
    }
    charge_bytes(bytes)
}

/// Whether that many more bytes fit the memory limit. If not, the run ends at the next check.
pub fn has_room_for(bytes: usize) -> bool {
    let fits = allocator::bytes_in_use().saturating_add(bytes) <= memory_limit();
    if !fits {
        stop(Stop::Memory);
    }
    fits
}

/// Ends the run. Should native code swallow the error, the next check gives it again.
#[cold]
pub fn stop(reason: Stop) -> Error {
    budget().stopped.update(|earlier| earlier.or(Some(reason)));
    finalizer::set_enabled(false);
    safepoint::request();
    Error::stopped()
}

pub fn stopped() -> Option<Stop> {
    budget().stopped.get()
}

pub fn is_exhausted() -> bool {
    stopped().is_some()
}

/// Ends the run if it has used more than its fuel. A last look with this makes the verdict the same on every CPU.
pub fn check_fuel() -> Result<()> {
    if fuel_used() > budget().fuel.get() { Err(stop(Stop::Fuel)) } else { Ok(()) }
}

/// Looks at every limit and for an interrupt, now. Runs no Python code.
#[cold]
pub fn check() -> Result<()> {
    let run = &settings().run;
    check_fuel()?;
    stacks::measure();
    match stopped() {
        Some(reason) => Err(stop(reason)),
        None if allocator::bytes_in_use() > memory_limit() => Err(stop(Stop::Memory)),
        None if time_left() == Some(Duration::ZERO) => Err(stop(Stop::Time)),
        None if run.cancelled.load(Ordering::Relaxed) => Err(stop(Stop::Cancelled)),
        None if thread::is_main() => signal::look(),
        None => Ok(()),
    }
}

/// Gives the CPU a new slice of instructions. The caller, or the native code around it, looks at the limits.
pub(crate) fn begin_slice() {
    // A thread's turn can end only at a safepoint.
    let slices = if thread::count() == 0 { MOST_SPARE_SLICES } else { 1 };
    budget().spare_slices.set(next_slice(SLICE * slices) / SLICE as i64 - 1);
    // Slices of one length could all end at the same place of a loop, and the rest of it would never be sampled.
    let shortening = instructions_executed() / SLICE * 617 % 1000;
    let added = next_slice(SLICE - shortening) - safepoint::instructions_left();
    budget().instructions_issued.update(|issued| issued + added);
    safepoint::count(-added);
}

/// Takes back the rest of the CPU's slice, so that it soon comes to a safepoint.
pub(crate) fn cut_slice_short() {
    let taken = (safepoint::instructions_left() + 1).max(0);
    budget().instructions_issued.update(|issued| issued - taken);
    safepoint::count(taken);
}

/// Does what has waited for a moment between instructions: finalizers, the collector, the limits and other threads.
#[cold]
pub(crate) fn reach_safepoint() -> Result<()> {
    let was_requested = safepoint::take_request();
    let has_slice_ended = safepoint::instructions_left() < 0;
    if has_slice_ended {
        begin_slice();
    }
    if was_requested {
        finalizer::run_pending();
        // An observer chooses the moments for the collector itself.
        if allocator::is_above_watermark() && !cpu::is_observed() {
            garbage::collect_if_enabled();
        }
    }
    check()?;
    if has_slice_ended { thread::preempt() } else { Ok(()) }
}

/// Interrupts the program as Ctrl-C does, before its next instruction.
pub fn request_interrupt() {
    settings().run.interrupted.store(true, Ordering::Relaxed);
    safepoint::request();
}

pub fn time_left() -> Option<Duration> {
    budget().deadline.get().map(|deadline| deadline.saturating_sub(now()))
}

#[inline]
pub fn memory_limit() -> usize {
    budget().memory.get()
}

pub fn recursion_limit() -> i64 {
    budget().recursion_limit.get()
}

pub fn set_recursion_limit(limit: i64) {
    let [new, old] = [limit, budget().recursion_limit.replace(limit)].map(|limit| limit.min(deepest_recursion()));
    budget().depth_left.update(|left| left + new - old);
    cpu::tiering::invalidate_all();
}

/// The depth that no recursion limit lifts in the running thread.
pub(crate) fn deepest_recursion() -> i64 {
    budget().deepest_recursion.get()
}

/// How deep a thread is, and how deep its stacks let it go.
#[derive(Clone, Copy)]
pub(crate) struct Depth {
    pub used: i64,
    pub most: i64,
    pub stack_floor: usize,
    pub stack_use: StackUse,
}

/// Puts the depth of another thread in place of the running one's.
pub(crate) fn replace_depth(new: Depth) -> Depth {
    let budget = budget();
    let most = budget.deepest_recursion.replace(new.most);
    let left = budget.depth_left.replace(recursion_limit().min(new.most) - new.used);
    let stack_floor = budget.stack_floor.replace(new.stack_floor);
    let stack_use = budget.stack_use.replace(new.stack_use);
    Depth { used: recursion_limit().min(most) - left, most, stack_floor, stack_use }
}

/// Goes one level deeper, unless that passes the recursion limit.
#[inline(always)]
pub(crate) fn descend() -> bool {
    let left = budget().depth_left.get();
    if left > 0 {
        budget().depth_left.set(left - 1);
    }
    left > 0
}

#[inline(always)]
pub(crate) fn ascend() {
    budget().depth_left.update(|left| left + 1);
}

#[cold]
pub(crate) fn too_deep(place: &str) -> Error {
    stacks::measure();
    runtime_error!("maximum recursion depth exceeded{place}")
}

/// Fails if the native stack is nearly full. For native recursion that CPython does not count.
#[inline(always)]
pub fn check_stack() -> Result<()> {
    if stacks::position() < budget().stack_floor.get() { stacks::deepen() } else { Ok(()) }
}

/// Runs `work` one level deeper. `place` ends the error's message, as in `" in cmp"`.
#[inline]
pub fn recurse<T>(place: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    check_stack()?;
    charge(1)?;
    if !descend() {
        return Err(too_deep(place));
    }
    let outcome = stack_segments::enter_level(work);
    ascend();
    outcome
}
