//! Bytecode to text: `.pyasm` that assembles to the same bytes, three views for reading, and the hex dump.

mod dot;
mod hexdump;
mod json;
mod listing;
mod operand;
mod spell;
mod text;

pub use hexdump::{Hexdump, code_bytes, hexdump};
pub use operand::{brief_name, describe, describe_operand};
pub use spell::hex;

use bytecode::{Pyc, PycError, Target};

/// A way to show bytecode.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Format {
    /// Text to edit, which assembles to the same bytes
    #[default]
    Pyasm,
    /// Columns as Python's dis module prints them
    Listing,
    /// Every field and instruction, for programs
    Json,
    /// A control-flow graph for Graphviz
    Dot,
}

impl Format {
    /// The extension of a file in this format.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Pyasm => "pyasm",
            Self::Listing => "txt",
            Self::Json => "json",
            Self::Dot => "dot",
        }
    }
}

/// Disassembles a `.pyc` file, or raw marshal data. Only damaged marshal data is an error: any bytecode will do.
///
/// ```
/// use pyasm::bytecode::Target;
/// use pyasm::disassembler::Format;
///
/// let target = Target::default();
/// let pyc = pyasm::assemble("LOAD_CONST 'hi'\nRETURN_VALUE", "hi.pyasm", &target)?.bytes;
/// let text = pyasm::disassemble(&pyc, &target, Format::Pyasm)?;
/// assert!(text.contains("LOAD_CONST 'hi'"));
/// assert_eq!(pyasm::assemble(text, "again.pyasm", &target)?.bytes, pyc);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn disassemble(bytes: &[u8], target: &Target, format: Format) -> Result<String, PycError> {
    let pyc = Pyc::read(bytes, target)?;
    let opcodes = target.opcodes(pyc.version)?;
    Ok(match format {
        Format::Pyasm => text::write(&pyc, &pyc.details(bytes)?, &opcodes, bytes.len()),
        Format::Listing => listing::write(&pyc.code, &opcodes),
        Format::Json => json::write(&pyc, &opcodes),
        Format::Dot => dot::write(&pyc.code, &opcodes),
    })
}

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $out, format_args!($($format)*));
    }};
}
use put;
