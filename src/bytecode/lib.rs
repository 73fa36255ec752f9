//! The format: opcodes, instructions, code objects, marshal and the `.pyc` wrapping.

mod builder;
mod changes;
mod choices;
mod code;
pub mod diagnostic;
pub mod edit;
pub mod exception_table;
mod flags;
pub mod flow;
mod header;
mod instruction;
pub mod limits;
pub mod line_table;
pub mod literal;
pub mod marshal;
mod object;
mod op;
mod opcodes;
pub mod positions;
mod pyc;
mod summary;
mod table;
pub mod usual;
mod verify;
mod version;

pub use builder::{Argument, Builder, Built, Label, MAX_SHORT_ARGUMENT};
pub use code::{Code, Name, VariableKind};
pub use flags::Flags;
pub use flow::{Finding, Problem};
pub use header::Header;
pub use instruction::{DecodeError, Instruction};
pub use object::{Constant, Object, Unicode};
pub use op::{COMPARISONS, Control, Effect, Operand};
pub use opcodes::{OpcodeMap, OpcodeMapError, Opcodes, Target, parse_opcode_number};
pub use pyc::{Pyc, PycError};
pub use table::Op;
pub use verify::{CodeFindings, verify};
pub use version::{Encoding, Version};

/// Runs one level of a recursion whose depth a file decides, on a new native stack if this one is running low.
pub fn descend<T>(depth: usize, level: impl FnOnce() -> T) -> T {
    // Asking for the stack's bounds takes time at start-up, and ordinary files are shallow.
    const SHALLOW: usize = 24;
    const HEADROOM: usize = 1 << 20;
    if depth < SHALLOW { level() } else { stacker::maybe_grow(HEADROOM, 4 * HEADROOM, level) }
}
