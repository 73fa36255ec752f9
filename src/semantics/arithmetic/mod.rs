//! Python's arithmetic where it differs from Rust's, shared by the compiler's constant folder and the VM.

mod complex;
pub mod float;
pub mod integer;

pub use complex::Complex;
