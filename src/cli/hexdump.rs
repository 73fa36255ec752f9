//! `pyasm hexdump`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;
use pretty_hex::PrettyHex;

use super::failure::{Failure, Outcome};
use super::files;
use super::input::{Bytecode, InputOptions};
use bytecode::Pyc;
use disassembler::{code_bytes, hexdump};

/// Show every byte of a .pyc file with its meaning
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm hexdump add.pyc               Offset, bytes and meaning
  pyasm hexdump add.pyasm --code      64 00 00 64 01 00 17 53")]
pub struct Hexdump {
    /// A .pyc, .pyasm or .py file, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Give the classic dump of any file, as it is on the disk
    #[arg(long)]
    plain: bool,
    /// Show instruction bytes alone, as `dis --code` reads them
    #[arg(long, conflicts_with = "plain")]
    code: bool,
    #[command(flatten)]
    options: InputOptions,
}

impl Hexdump {
    pub fn run(self) -> Outcome {
        let (path, bytes) = (&self.input, files::read(&self.input)?);
        if self.plain {
            files::print_with(|out| writeln!(out, "{:?}", bytes.hex_dump()))?;
            return Ok(ExitCode::SUCCESS);
        }
        let Bytecode { bytes, target, .. } = Bytecode::convert(path, bytes, &self.options.reading()?)?;
        let (text, damage) = if self.code {
            (code_bytes(&Pyc::read(&bytes, &target).map_err(|error| Failure::in_file(path, error))?.code), None)
        } else {
            let dump = hexdump(&bytes, &target, files::prints_colors());
            (dump.text, dump.damage)
        };
        files::print(text.as_bytes())?;
        damage.map_or(Ok(ExitCode::SUCCESS), |damage| Err(Failure::in_file(path, damage)))
    }
}
