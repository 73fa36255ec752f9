//! The virtual machine: memory, objects, builtins and the CPUs.
//!
//! It sees only the bytes of a `.pyc`, and asks a [`host::Host`] for all else. [`Run`] is the way in. The other public
//! modules are for writing native modules.

pub mod budget;
pub mod builtins;
pub mod cpu;
pub mod error;
pub mod garbage;
pub mod guest;
pub mod host;
pub mod import;
pub mod inspect;
pub mod invalidation;
pub mod limits;
pub mod loading;
mod machine;
pub mod memory;
pub mod native;
pub mod object;
pub mod output;
pub mod prelude;
pub mod protocol;
pub mod run;
pub mod signal;
mod stack_segments;
mod stacks;
pub mod sys;
pub mod thread;
mod worker;

pub use budget::{Limits, Stop};
pub use run::{CallError, Ending, Program, Run, StartError, hooks, report};
pub use worker::abandon_runs_that_panic;
