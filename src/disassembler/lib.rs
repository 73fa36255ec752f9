//! Bytecode to text: `.pyasm` that assembles to the same bytes, three views for reading, and the hex dump.

mod bare;
mod dot;
mod hexdump;
mod json;
mod listing;
mod operand;
mod select;
mod sink;
mod source;
mod spell;
mod spelt_bytes;
mod text;

use std::io;

pub use bare::disassemble_code;
pub use hexdump::{Hexdump, code_bytes, hexdump};
pub use operand::{brief_name, describe, describe_constant, describe_operand};
pub use select::names_path;
pub use spell::hex;
pub use spelt_bytes::{NotBytes, read_code_bytes};

use self::sink::Sink;
use self::source::SourceLines;
use bytecode::marshal::Detail;
use bytecode::{Code, Opcodes, Pyc, PycError, Target};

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
    Ok(Disassembly::new(bytes, target, format)?.to_text())
}

/// A file that has been read, and how it is to be shown.
pub struct Disassembly<'a> {
    pyc: Pyc,
    opcodes: Opcodes,
    format: Format,
    details: Vec<Detail>,
    file_size: usize,
    only: &'a [String],
    source: SourceLines<'a>,
}

impl<'a> Disassembly<'a> {
    /// Reads a `.pyc` file, or raw marshal data.
    pub fn new(bytes: &[u8], target: &Target, format: Format) -> Result<Self, PycError> {
        let pyc = Pyc::read(bytes, target)?;
        let opcodes = target.opcodes(pyc.version)?;
        let details = if format == Format::Pyasm { pyc.details(bytes)? } else { Vec::new() };
        Ok(Self { pyc, opcodes, format, details, file_size: bytes.len(), only: &[], source: SourceLines::default() })
    }

    /// Keeps to the code objects with these names or paths, such as `method` or `Class.method`. No names mean all.
    pub fn only(self, names: &'a [String]) -> Self {
        Self { only: names, ..self }
    }

    /// Shows each line of this source ahead of its instructions, in `.pyasm` text and in a listing.
    pub fn with_source(self, text: &'a [u8]) -> Self {
        Self { source: SourceLines::new(text), ..self }
    }

    /// The module's code.
    pub fn module(&self) -> &Code {
        &self.pyc.code
    }

    /// The code objects that a name or a path means.
    pub fn find(&self, name: &str) -> Vec<&Code> {
        select::by_name(&self.pyc.code, &[name.to_owned()])
    }

    /// The view.
    pub fn to_text(&self) -> String {
        let mut sink = Sink::new(None);
        self.fill(&mut sink);
        sink.text
    }

    /// Writes the view, holding little of it in memory.
    pub fn write_to(&self, stream: &mut dyn io::Write) -> io::Result<()> {
        let mut sink = Sink::new(Some(stream));
        self.fill(&mut sink);
        sink.finish()
    }

    fn fill(&self, sink: &mut Sink<'_>) {
        let Self { pyc, opcodes, source, .. } = self;
        let codes =
            || if self.only.is_empty() { pyc.code.walk().collect() } else { select::by_name(&pyc.code, self.only) };
        match self.format {
            Format::Pyasm if self.only.is_empty() => {
                sink.text = text::write(pyc, &self.details, opcodes, source, self.file_size)
            }
            Format::Pyasm => sink.text = text::write_excerpt(&pyc.code, &codes(), opcodes, source),
            Format::Listing => listing::write(sink, &pyc.code, &codes(), opcodes, source),
            Format::Json => json::write(sink, pyc, &codes(), opcodes),
            Format::Dot => dot::write(sink, &codes(), opcodes),
        }
    }
}

/// Appends formatted text to a `String`, which cannot fail.
macro_rules! put {
    ($out:expr, $($format:tt)*) => {{
        let _ = std::fmt::Write::write_fmt(&mut $out, format_args!($($format)*));
    }};
}
use put;
