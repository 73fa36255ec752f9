//! What the compiler and the VM must agree on, written once for both.

pub mod arithmetic;
pub mod ast;
