//! The objects through which a program sees the CPU's state.

mod frame;
mod generator;
mod traceback;

pub use frame::{FRAME, FrameObject};
pub use generator::{GENERATOR, Generator, GeneratorLayout, State as GeneratorState};
pub use traceback::{TRACEBACK, Traceback};
