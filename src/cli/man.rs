//! `pyasm man`.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Args, CommandFactory};

use super::failure::{Failure, Outcome};
use super::{Cli, files};

/// Print the manual page
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm man | man -l -
  pyasm man -o ~/.local/share/man/man1")]
pub struct Man {
    /// Write pyasm.1 and a page for each command into this folder
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Outcome {
        match self.output {
            Some(folder) => std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder))
                .map_err(|error| Failure::in_file(&folder, error))?,
            None => files::print_with(io::stdout().lock(), |out| clap_mangen::Man::new(Cli::command()).render(out))?,
        }
        Ok(ExitCode::SUCCESS)
    }
}
