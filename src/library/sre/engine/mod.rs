//! A backtracking matcher for the code words that Python 2.7's `re` compiles a pattern to.
//!
//! The words are checked and decoded once into a [`Program`]. An analysis then works out which
//! characters each instruction can go on with, so that the [`Matcher`] seldom has to remember a
//! choice. Nothing here knows about the VM.

mod analysis;
mod class;
mod decode;
mod leading;
mod marks;
mod matcher;
mod program;
mod search;
mod text;

pub use class::{Unicode, lowercase_rule};
pub use decode::InvalidCode;
pub use matcher::Matcher;
pub use program::Program;
pub use text::Character;
