//! `pyasm dis`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::batch::{BYTECODE_EXTENSIONS, Conversion};
use super::failure::{Failure, Outcome};
use super::input::{Bytecode, InputOptions};
use disassembler::{Format, disassemble};

/// Disassemble a .pyc file to text that assembles to the same bytes
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm dis app.pyc -o app.pyasm                        Text to edit and assemble again
  pyasm dis script.py --format listing                  What source compiles to
  pyasm dis app.pyc --format dot | dot -Tsvg >app.svg   A control-flow graph
  pyasm dis lib/ -o text/                               Every .pyc and .pyo of a tree")]
pub struct Dis {
    /// A .pyc, .pyasm or .py file, a folder of .pyc files, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The view
    #[arg(short, long, value_enum, default_value_t)]
    format: View,
    #[command(flatten)]
    options: InputOptions,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum View {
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

impl View {
    fn format(self) -> Format {
        match self {
            Self::Pyasm => Format::Pyasm,
            Self::Listing => Format::Listing,
            Self::Json => Format::Json,
            Self::Dot => Format::Dot,
        }
    }
}

impl Dis {
    pub fn run(self) -> Outcome {
        let reading = self.options.reading()?;
        let format = self.format.format();
        let conversion = Conversion { takes: BYTECODE_EXTENSIONS, makes: format.extension(), makes_text: true };
        conversion.run(&self.input, self.output.as_deref(), |path, bytes| {
            let Bytecode { bytes, target, .. } = Bytecode::convert(path, bytes, &reading)?;
            let text = disassemble(&bytes, &target, format).map_err(|error| Failure::in_file(path, error))?;
            Ok(text.into_bytes())
        })
    }
}
