//! `pyasm asm`.

use std::path::PathBuf;

use clap::Args;

use super::Outcome;
use super::batch::Conversion;
use super::input::{self, TargetOptions};

/// Assemble .pyasm text to a .pyc file
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm asm add.pyasm                 Write add.pyc
  pyasm asm text/ -o build/           Assemble every .pyasm of a tree")]
pub struct Asm {
    /// A .pyasm file, a folder of them, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write, or - for standard output [default: beside the input]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    target: TargetOptions,
}

impl Asm {
    pub fn run(self) -> Outcome {
        let target = self.target.target()?;
        let conversion = Conversion { takes: &["pyasm"], makes: "pyc", makes_text: false };
        conversion.run(&self.input, self.output.as_deref(), |path, text| input::assemble(path, &text, &target))
    }
}
