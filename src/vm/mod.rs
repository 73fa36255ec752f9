//! The virtual machine. It sees only the bytes of a `.pyc`.

pub(crate) mod budget;
mod builtins;
mod compilation;
mod constants;
mod cpu;
mod dump;
mod error;
pub mod host;
mod import;
pub mod inspect;
mod memory;
mod modules;
mod native;
mod object;
mod prelude;
mod printing;
mod protocol;
mod run;
mod sandbox;
mod sources;
mod state;
mod uncaught;
mod unraisable;
mod warning;

pub use budget::{INTERRUPTED, Limits, Stop};
pub use run::{Ending, Run, StartError, hooks};
pub use sandbox::{Right, Sandbox, Streams};
