//! The virtual machine. It sees only the bytes of a `.pyc`.
#![allow(dead_code, unused_imports, unused_macros, reason = "the built-in types are not all written yet")]

pub(crate) mod budget;
mod builtins;
mod cpu;
mod error;
mod import;
mod memory;
mod modules;
mod native;
mod object;
mod prelude;
mod printing;
mod protocol;
mod state;
mod unraisable;
mod warning;

pub use budget::{Limits, Stop};
