//! What can be done with any value, as methods of [`Value`](super::memory::Value).
//!
//! Each operation takes a short way for the commonest built-in types, and otherwise looks up a special method. The
//! built-in types define theirs as any class does.

mod attribute;
mod buffer;
mod call;
mod compare;
mod convert;
pub mod hash;
mod item;
mod iterate;
pub mod location;
mod number;
mod sink;
mod subclass;
mod text;

pub use attribute::missing_attribute;
pub use buffer::{Buffer, BufferKind};
pub(crate) use compare::order_by_cmp;
pub use compare::{Comparer, Comparison, compare_sequences};
pub use iterate::Iter;
pub use number::OperatorMethods;
pub use semantics::arithmetic::{BinaryOp, UnaryOp, machine};
pub use sink::Sink;
pub use subclass::class_of;
pub use text::guard_repr;
