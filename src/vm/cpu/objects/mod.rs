//! The objects through which a program sees the CPU's state.

mod frame;
mod generator;
mod traceback;

pub use frame::FrameObject;
pub use generator::Generator;
pub use traceback::Traceback;
