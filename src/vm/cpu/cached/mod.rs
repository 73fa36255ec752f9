//! The cached CPU: it decodes each instruction once, as a processor with a cache of decoded instructions does.
//!
//! [`decode`] turns bytes into [`micro_op`]s on registers, and [`lower`] gives each of those one of the [`handlers`].
//! A code object's [`cache`] keeps the result. Hot code is lowered again with the probes of [`profile`].

mod cache;
mod decode;
mod display;
mod handlers;
mod listing;
mod lower;
mod machine;
pub mod micro_op;
pub mod profile;
mod uop;

pub use cache::CodeCache;
pub(super) use handlers::exit::run_to_exit;
pub(super) use handlers::jump::beginning;
pub use listing::{ListedOp, list_micro_ops};
pub use lower::Detached;
pub use machine::{Cpu, Flow};
pub use uop::Uop;
