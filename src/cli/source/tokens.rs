//! `pyasm tokens`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Args;

use crate::cli::failure::Outcome;
use crate::cli::files;
use bytecode::literal::str_repr;
use compiler::{self, ListedToken};

/// List the tokens of Python 2.7 source, one a line
#[derive(Args)]
#[command(after_help = "Example:\n  echo '12 * 48 + 59' | pyasm tokens -")]
pub struct Tokens {
    /// A source file with any name, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
}

impl Tokens {
    pub fn run(self) -> Outcome {
        let source = files::read(&self.input)?;
        let tokens =
            compiler::tokens(&source).map_err(|error| error.report(&files::display_name(&self.input), &source))?;
        files::print_with(|out| {
            tokens.iter().try_for_each(|ListedToken { kind, text, start, end }| {
                writeln!(out, "{},{}-{},{}:\t{kind}\t{}", start.0, start.1, end.0, end.1, str_repr(text))
            })
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
