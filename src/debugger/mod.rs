//! Watching the CPU work: the trace, the statistics and the terminal debugger.

mod filter;
mod instruction;
mod stats;
mod trace;

pub use filter::Filter;
pub use stats::Stats;
pub use trace::{Trace, TraceFormat};

/// A panic on another thread leaves nothing here half changed, so poisoning is ignored.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
