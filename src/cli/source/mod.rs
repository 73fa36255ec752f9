//! The commands that read or write Python source.

mod ast;
pub mod compile;
mod decompile;
mod tokens;

use clap::Subcommand;

use super::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    Compile(compile::Compile),
    Tokens(tokens::Tokens),
    Ast(ast::Ast),
    Decompile(decompile::Decompile),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Compile(command) => command.run(),
            Self::Tokens(command) => command.run(),
            Self::Ast(command) => command.run(),
            Self::Decompile(command) => command.run(),
        }
    }
}
