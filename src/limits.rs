//! Every limit on size and nesting. `docs/limits.md` lists them for users.

#[cfg(feature = "vm")]
pub use ::vm::limits::*;
pub use analysis::limits::*;
pub use archive::limits::*;
pub use assembler::limits::*;
pub use bytecode::limits::*;
pub use compiler::limits::*;
#[cfg(feature = "vm")]
pub use debugger::limits::*;
pub use decompiler::limits::*;
#[cfg(feature = "vm")]
pub use library::limits::*;
#[cfg(feature = "vm")]
pub use sandbox::limits::*;
