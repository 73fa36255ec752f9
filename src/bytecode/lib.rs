//! The format: opcodes, instructions, code objects, marshal and the `.pyc` wrapping.

mod builder;
mod code;
pub mod diagnostic;
pub mod flow;
mod instruction;
pub mod limits;
pub mod line_table;
pub mod literal;
pub mod marshal;
mod object;
mod op;
mod opcode_map;
mod opcodes;
mod pyc;
mod table;
pub mod usual;
mod verify;
mod version;

pub use builder::MAX_SHORT_ARGUMENT;
pub use builder::{Argument, Builder, Built, Label};
pub use code::{Code, Flags, Name};
pub use flow::{Finding, Problem};
pub use instruction::{DecodeError, Instruction};
pub use object::{Constant, Object, Unicode};
pub use op::{COMPARISONS, Control, Effect, Operand};
pub use opcode_map::parse_opcode_number;
pub use opcode_map::{OpcodeMap, OpcodeMapError};
pub use opcodes::{Opcodes, Target};
pub use pyc::{Header, Pyc, PycError};
pub use table::Op;
pub use verify::{CodeFindings, verify};
pub use version::Version;

/// Runs one level of a recursion whose depth a file decides, on a new native stack if this one is running low.
pub fn descend<T>(depth: usize, level: impl FnOnce() -> T) -> T {
    // Asking for the stack's bounds takes time at start-up, and ordinary files are shallow.
    const SHALLOW: usize = 24;
    const HEADROOM: usize = 1 << 20;
    if depth < SHALLOW { level() } else { stacker::maybe_grow(HEADROOM, 4 * HEADROOM, level) }
}
