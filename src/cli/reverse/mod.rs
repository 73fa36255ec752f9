//! The commands for finding one's way through other people's bytecode.

use clap::Subcommand;

use super::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self) -> Outcome {
        match self {}
    }
}
