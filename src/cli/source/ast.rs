//! `pyasm ast`.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, ValueEnum};

use crate::cli::failure::Outcome;
use crate::cli::files;
use compiler::{Options, Origin, Outline};

/// Show the syntax tree of Python 2.7 source
#[derive(Args)]
#[command(after_help = "\
Examples:
  echo '12 * 48 + 59' | pyasm ast -
  pyasm ast hello.py --format dot | dot -Tsvg >hello.svg")]
pub struct Ast {
    /// A source file with any name, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The view
    #[arg(short, long, value_enum, default_value_t)]
    format: View,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum View {
    /// One node a line
    #[default]
    Tree,
    /// A graph for Graphviz
    Dot,
}

impl Ast {
    pub fn run(self) -> Outcome {
        let source = files::read(&self.input)?;
        let tree = compiler::parse(&source, &Options { origin: Origin::Str, ..Options::default() }, |_| true)
            .map_err(|error| error.report(&files::display_name(&self.input), &source))?;
        let outline = Outline::of(&tree);
        files::print_with(|out| match self.format {
            View::Tree => write!(out, "{}", outline.text()),
            View::Dot => write!(out, "{}", outline.dot()),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}
