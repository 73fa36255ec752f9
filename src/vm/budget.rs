//! What a run may use up: fuel, time, memory and depth of recursion.
//!
//! Fuel is handed out in slices. The end of a slice is the moment to look at the clock and for Ctrl-C, so the CPU and
//! native loops pay for all limits with one subtraction.

use std::cell::Cell;
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use rustix::process::{Resource, getrlimit};

use super::error::{Error, Result, runtime_error};
use super::memory::{allocator, collector, finalizer};
use super::object::exception::{KEYBOARD_INTERRUPT, MEMORY_ERROR};
use super::run::settings;
use crate::limits;

const SLICE: i64 = 50_000;
/// No machine has this much memory, so asking for it is a `MemoryError` as on CPython, whatever the limit.
const ADDRESS_SPACE: usize = 1 << 47;
/// Native work on this many bytes costs as much fuel as one instruction.
const BYTES_PER_FUEL: usize = 64;
/// Native stack kept free for the work between two checks.
const STACK_MARGIN: usize = 4 << 20;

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
    /// The embedder, such as the debugger, ended the run.
    Cancelled,
    /// Nobody reads the output any more, as after `| head`.
    ClosedPipe,
}

impl fmt::Display for Stop {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Stop::Fuel => "the program ran out of fuel (--fuel)",
            Stop::Time => "the program ran out of time (--timeout)",
            Stop::Memory => "the program reached the memory limit (--max-memory)",
            Stop::ClosedPipe => "the output was closed",
            Stop::Cancelled => "the run was cancelled",
        })
    }
}

/// Set from outside, as by the handler of Ctrl-C, to interrupt the program.
pub static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

thread_local! {
    static SLICE_LEFT: Cell<i64> = const { Cell::new(0) };
    static FUEL_BEYOND_SLICE: Cell<i64> = const { Cell::new(i64::MAX / 2) };
    static NEEDS_ATTENTION: Cell<bool> = const { Cell::new(false) };
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
    static ALARM: Cell<Option<Instant>> = const { Cell::new(None) };
    static MEMORY_LIMIT: Cell<usize> = const { Cell::new(usize::MAX) };
    static STOPPED: Cell<Option<Stop>> = const { Cell::new(None) };
    static ON_INTERRUPT: Cell<fn(i32) -> Result<()>> = const { Cell::new(|_| Err(KEYBOARD_INTERRUPT.bare_error())) };
    static RECURSION_LIMIT: Cell<i64> = const { Cell::new(limits::DEFAULT_RECURSION) };
    static DEPTH_LEFT: Cell<i64> = const { Cell::new(limits::DEFAULT_RECURSION) };
    static STACK_FLOOR: Cell<usize> = const { Cell::new(0) };
}

#[inline(always)]
fn stack_position() -> usize {
    let marker = 0u8;
    (&raw const marker).addr()
}

/// The bytes that the system lets the process map, as after `ulimit -v`. Past them an allocation would abort it.
fn mappable_bytes() -> usize {
    let limits = [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current);
    limits.min().map_or(usize::MAX, |bytes| bytes as usize)
}

/// The size of a run's native stack.
pub(super) fn native_stack() -> usize {
    (mappable_bytes() / 16).clamp(2 * STACK_MARGIN, limits::NATIVE_STACK)
}

/// Starts the accounting. Called near the top of the run's thread.
pub(super) fn start(limits: Limits) {
    if let Some(fuel) = limits.fuel {
        FUEL_BEYOND_SLICE.set(fuel.min(i64::MAX as u64 / 2) as i64);
    }
    DEADLINE.set(limits.timeout.and_then(|timeout| Instant::now().checked_add(timeout)));
    // The rest is for the stacks, and for a table that doubles before the limit is next looked at.
    MEMORY_LIMIT.set(limits.memory.min(mappable_bytes() / 3));
    STACK_FLOOR.set(stack_position().saturating_sub(native_stack() - STACK_MARGIN));
    collector::schedule_next(false);
}

/// Takes fuel, and says whether the slice has run out.
#[inline(always)]
pub(super) fn spend(fuel: i64) -> bool {
    let left = SLICE_LEFT.get().wrapping_sub(fuel);
    SLICE_LEFT.set(left);
    left < 0
}

fn end_slice() {
    FUEL_BEYOND_SLICE.set(FUEL_BEYOND_SLICE.get().saturating_add(SLICE_LEFT.replace(0)));
}

/// Has the CPU call [`attend`] before its next instruction.
#[inline]
pub fn request_attention() {
    NEEDS_ATTENTION.set(true);
    end_slice();
}

#[inline(always)]
pub(super) fn needs_attention() -> bool {
    NEEDS_ATTENTION.get()
}

/// Pays for native work, about one unit for each item handled, and fails if a limit is reached. Runs no Python code.
#[inline]
pub fn charge(fuel: usize) -> Result<()> {
    if spend(fuel.min(1 << 60) as i64) { check() } else { Ok(()) }
}

/// Pays for scanning or copying that many bytes.
#[inline]
pub fn charge_bytes(bytes: usize) -> Result<()> {
    charge(bytes / BYTES_PER_FUEL)
}

/// Call before allocating and filling `count` items whose number the program chose.
#[inline]
pub fn reserve<T>(count: usize) -> Result<()> {
    let bytes = count.saturating_mul(size_of::<T>());
    if bytes >= ADDRESS_SPACE {
        return Err(MEMORY_ERROR.bare_error());
    }
    if allocator::bytes_in_use() + bytes > memory_limit() {
        return Err(stop(Stop::Memory));
    }
    charge_bytes(bytes)
}

/// Ends the run. Should native code swallow the error, the next check gives it again.
#[cold]
pub fn stop(reason: Stop) -> Error {
    STOPPED.set(STOPPED.get().or(Some(reason)));
    request_attention();
    Error::stopped()
}

pub fn stopped() -> Option<Stop> {
    STOPPED.get()
}

pub fn is_exhausted() -> bool {
    stopped().is_some()
}

/// Looks at every limit and for an interrupt, now. Runs no Python code.
#[cold]
pub fn check() -> Result<()> {
    end_slice();
    let fuel = FUEL_BEYOND_SLICE.get();
    let reached = stopped()
        .or((fuel < 0).then_some(Stop::Fuel))
        .or((allocator::bytes_in_use() > memory_limit()).then_some(Stop::Memory))
        .or((time_left() == Some(Duration::ZERO)).then_some(Stop::Time))
        .or(settings().run.cancelled.load(Ordering::Relaxed).then_some(Stop::Cancelled));
    if let Some(reason) = reached {
        return Err(stop(reason));
    }
    SLICE_LEFT.set(fuel.min(SLICE));
    FUEL_BEYOND_SLICE.set(fuel - fuel.min(SLICE));
    if INTERRUPTED.load(Ordering::Relaxed) && INTERRUPTED.swap(false, Ordering::Relaxed) {
        return ON_INTERRUPT.get()(libc::SIGINT);
    }
    if ALARM.get().is_some_and(|moment| moment <= Instant::now()) {
        ALARM.set(None);
        return ON_INTERRUPT.get()(libc::SIGALRM);
    }
    Ok(())
}

/// Does what has waited for a moment between instructions: finalizers, the collector and the limits.
#[cold]
pub fn attend() -> Result<()> {
    if NEEDS_ATTENTION.replace(false) {
        finalizer::run_pending();
        collector::collect_if_due();
    }
    check()
}

/// Sets what an interrupt does in place of raising `KeyboardInterrupt`. The handler must run no Python code.
pub fn on_interrupt(handler: fn(i32) -> Result<()>) {
    ON_INTERRUPT.set(handler);
}

/// Has the program interrupted with `SIGALRM` after `delay`, or never. Gives what was left of the last delay.
pub fn set_alarm(delay: Option<Duration>) -> Option<Duration> {
    let now = Instant::now();
    ALARM.replace(delay.and_then(|delay| now.checked_add(delay))).map(|moment| moment.saturating_duration_since(now))
}

pub fn time_left() -> Option<Duration> {
    DEADLINE.get().map(|deadline| deadline.saturating_duration_since(Instant::now()))
}

#[inline]
pub fn memory_limit() -> usize {
    MEMORY_LIMIT.get()
}

pub fn recursion_limit() -> i64 {
    RECURSION_LIMIT.get()
}

pub fn set_recursion_limit(limit: i64) {
    let [new, old] = [limit, RECURSION_LIMIT.replace(limit)].map(|limit| limit.min(deepest_recursion()));
    DEPTH_LEFT.set(DEPTH_LEFT.get() + new - old);
}

/// The depth that no recursion limit lifts. Frames are not counted as memory in use, so it shrinks with that limit.
pub(super) fn deepest_recursion() -> i64 {
    ((memory_limit() / 1024) as i64).clamp(limits::DEFAULT_RECURSION, limits::MAX_RECURSION)
}

/// Goes one level deeper, unless that passes the recursion limit.
#[inline(always)]
pub(super) fn descend() -> bool {
    let left = DEPTH_LEFT.get();
    if left > 0 {
        DEPTH_LEFT.set(left - 1);
    }
    left > 0
}

#[inline(always)]
pub(super) fn ascend() {
    DEPTH_LEFT.set(DEPTH_LEFT.get() + 1);
}

#[cold]
pub(super) fn too_deep(place: &str) -> Error {
    runtime_error!("maximum recursion depth exceeded{place}")
}

/// Fails if the native stack is nearly full. For native recursion that CPython does not count.
#[inline(always)]
pub fn check_stack() -> Result<()> {
    if stack_position() < STACK_FLOOR.get() { Err(too_deep("")) } else { Ok(()) }
}

/// Runs `work` one level deeper. `place` ends the error's message, as in `" in cmp"`.
#[inline]
pub fn recurse<T>(place: &str, work: impl FnOnce() -> Result<T>) -> Result<T> {
    check_stack()?;
    charge(1)?;
    if !descend() {
        return Err(too_deep(place));
    }
    let outcome = work();
    ascend();
    outcome
}
