//! What the compiler and the VM must agree on, written once for both.

pub mod arithmetic;
pub mod ast;
mod budget;
pub mod codec;
mod count;
pub mod format;
pub mod limits;
pub mod unicode;

pub use budget::{Budget, Failure};
pub use count::{checked_count, count};
