//! Values and the memory behind them: counted references, the heap, weak references and the cycle collector.
//!
//! Dropping a value never runs Python code. `__del__` methods and weak reference callbacks wait in a queue, which the
//! CPU empties before its next instruction.

pub mod allocator;
pub mod collector;
mod field;
pub mod finalizer;
pub(super) mod heap;
pub mod identity;
mod packed;
mod payload;
mod reference;
mod trace;
mod value;
mod weak;

pub use field::Field;
pub use packed::Packed;
pub use payload::Payload;
pub use payload::payload;
pub use reference::{HeapOnly, Ref};
pub use trace::{Trace, Visitor};
pub use value::{Tag, Value};
pub use weak::Weak;
