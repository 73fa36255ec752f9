//! What the instructions mean, where that is more than one method of [`Value`](crate::memory::Value). All CPUs call
//! these.

pub mod call;
pub mod compare;
pub mod containers;
pub mod definitions;
pub(super) mod exceptions;
pub mod text;
pub mod variables;
