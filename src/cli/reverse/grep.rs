//! `pyasm grep`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::Module;
use crate::cli::batch::{self, BYTECODE_EXTENSIONS};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::files::{self, Search};
use crate::cli::input::{InputOptions, Reading};
use analysis::grep::{Match, Options, Pattern};

/// Find strings, numbers and names, and where they are used
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm grep -i password app.exe      FILE:FUNCTION:OFFSET: TEXT for each use
  pyasm grep '^1337$' lib/            One number, and not those with these digits in them
  pyasm grep 0xdeadbeef mod.zip       A number in hexadecimal

Exit status 1 means that nothing matched, or that a file could not be read.")]
pub struct Grep {
    /// A regular expression
    #[arg(value_name = "PATTERN")]
    pattern: String,
    /// .pyc, .pyasm or .py files, folders, containers, or - for standard input
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    /// Take the pattern as plain text
    #[arg(short = 'F', long)]
    fixed_strings: bool,
    /// Let capital and small letters match each other
    #[arg(short, long)]
    ignore_case: bool,
    /// Print only the names of the files that match
    #[arg(short = 'l', long)]
    files_with_matches: bool,
    #[command(flatten)]
    options: InputOptions,
}

impl Grep {
    pub fn run(self) -> Outcome {
        let options = Options { is_literal: self.fixed_strings, ignores_case: self.ignore_case };
        let pattern = Pattern::new(&self.pattern, options)
            .map_err(|error| Failure::Usage(format!("{error}\n-F takes the pattern as plain text")))?;
        let reading = self.options.reading()?;
        let mut search = Search { extensions: Some(BYTECODE_EXTENSIONS), opens_containers: true, ..Search::default() };
        self.inputs.iter().for_each(|input| search.add(input));

        let results = batch::in_parallel(&search.found, |path| self.search(path, &pattern, &reading));
        let text = batch::successes(results, &mut search.failures).concat();
        batch::conclude(&text, &search.failures, !text.is_empty())
    }

    fn search(&self, path: &Path, pattern: &Pattern, reading: &Reading) -> Result<String, Failure> {
        let Module { pyc, opcodes, .. } = Module::load(path, reading)?;
        let matches = pattern.search(&pyc.code, &opcodes);
        let file = files::display_name(path);
        if self.files_with_matches && !matches.is_empty() {
            return Ok(format!("{file}\n"));
        }
        let mut lines = String::new();
        for Match { function, offset, text } in matches {
            let offset = offset.map_or_else(|| "-".to_owned(), |offset| offset.to_string());
            lines.extend([&file, ":", &function, ":", &offset, ": ", &text, "\n"]);
        }
        Ok(lines)
    }
}
