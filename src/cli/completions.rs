//! `pyasm completions`.

use std::process::ExitCode;

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Outcome, files};

/// Print the completion script for a shell
#[derive(Args)]
#[command(after_help = "Example:\n  pyasm completions bash > ~/.local/share/bash-completion/completions/pyasm")]
pub struct Completions {
    /// The shell to complete in
    shell: Shell,
}

impl Completions {
    pub fn run(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "pyasm", &mut script);
        files::print(&script)?;
        Ok(ExitCode::SUCCESS)
    }
}
