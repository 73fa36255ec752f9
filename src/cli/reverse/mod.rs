//! The commands for finding one's way through other people's bytecode.

mod list;

use clap::Subcommand;

use super::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    List(list::List),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::List(command) => command.run(),
        }
    }
}
