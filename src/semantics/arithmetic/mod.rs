//! Python's arithmetic, shared by the compiler's constant folder and the VM.

pub mod big;
mod complex;
pub mod float;
pub mod integer;
pub mod machine;
pub mod operate;
mod operator;

pub use complex::Complex;
pub use operator::{BinaryOp, UnaryOp};
