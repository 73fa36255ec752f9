//! What the VM itself writes to the standard streams: `print`, warnings and the reports on exceptions.

pub mod printing;
pub mod sources;
pub mod traceback;
pub mod uncaught;
pub mod unraisable;
pub mod warning;
