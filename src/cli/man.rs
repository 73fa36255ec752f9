//! `pyasm man`.

use std::path::{Path, PathBuf};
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
            Some(folder) => {
                let mut command = Cli::command().disable_help_subcommand(true);
                command.build();
                files::make_folder(&folder)?;
                for command in command.get_subcommands().chain([&command]) {
                    write_page(&clap_mangen::Man::new(command.clone()), &folder)?;
                }
            }
            None => files::print_with(|out| clap_mangen::Man::new(Cli::command()).render(out))?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

fn write_page(page: &clap_mangen::Man, folder: &Path) -> Result<(), Failure> {
    let path = folder.join(page.get_filename());
    let mut text = Vec::new();
    page.render(&mut text).map_err(|error| Failure::in_file(&path, error))?;
    files::check_derived_name(&path, Some(folder))?;
    files::write(&path, &text, folder)
}
