//! Watching the CPU work: the trace, the statistics and the debugger.
//!
//! Only the features `screen` and `sandbox` know the operating system.

mod breakpoint;
mod expression;
mod filter;
mod instruction;
pub mod limits;
mod postmortem;
#[cfg(feature = "screen")]
mod screen;
mod session;
mod stats;
mod symbols;
mod trace;
mod watchpoint;

pub use breakpoint::Breakpoint;
pub use expression::{Condition, Path};
pub use filter::Filter;
pub use instruction::Fetched;
pub use postmortem::Postmortem;
#[cfg(feature = "screen")]
pub use screen::Debugger;
pub use session::{Activity, Aliases, CallState, Command, Console, Motion, Question, Session, State};
pub use stats::Stats;
pub use symbols::{Source, Symbols};
pub use trace::{Trace, TraceFormat};
pub use watchpoint::Watchpoint;

/// A panic on another thread leaves nothing here half changed, so poisoning is ignored.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
