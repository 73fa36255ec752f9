//! The virtual machine. It sees only the bytes of a `.pyc`.

pub(crate) mod budget;
mod builtins;
mod cpu;
mod error;
pub mod host;
mod import;
pub mod inspect;
mod loading;
mod memory;
mod modules;
mod native;
mod object;
mod output;
mod prelude;
mod protocol;
mod run;
mod sandbox;
mod state;

pub use budget::{INTERRUPTED, Limits, Stop};
pub(crate) use memory::allocator::with_spares;
pub use run::{Ending, Run, StartError, hooks};
pub use sandbox::{Right, Sandbox, Streams};
