//! Watching the CPU work: the trace, the statistics and the terminal debugger.

mod breakpoint;
mod filter;
mod instruction;
pub mod limits;
mod screen;
mod session;
mod stats;
mod symbols;
mod trace;

pub use breakpoint::Breakpoint;
pub use filter::Filter;
pub use screen::Debugger;
pub use session::{Activity, CallState, Command, Console, Motion, Session, State};
pub use stats::Stats;
pub use symbols::Symbols;
pub use trace::{Trace, TraceFormat};

/// A panic on another thread leaves nothing here half changed, so poisoning is ignored.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
