//! The command line: a file for each subcommand, and what they share.

mod asm;
mod batch;
mod completions;
#[cfg(feature = "vm")]
mod debug;
mod dis;
mod failure;
mod files;
mod help;
mod hexdump;
mod input;
mod man;
mod opcodes;
mod reverse;
#[cfg(feature = "vm")]
mod run;
mod source;
mod verify;
#[cfg(feature = "vm")]
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use failure::Outcome;

const EXAMPLES: &str = "\
Examples:
  pyasm asm add.pyasm                 Assemble to add.pyc
  pyasm run add.pyc                   Run it
  pyasm hexdump add.pyc               See what each byte means
  pyasm dis app.pyc -o app.pyasm      Turn bytecode into text that assembles to the same bytes
  pyasm dis --help                    The options of one command, with more examples

Exit status:
  0 success, 1 bad input or an uncaught exception, 2 wrong usage, 3 a limit ended the run";

/// Assembler and sandboxed VM for Python bytecode, with a disassembler, compiler and decompiler
#[derive(Parser)]
#[command(name = "pyasm", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Asm(asm::Asm),
    Dis(dis::Dis),
    Hexdump(hexdump::Hexdump),
    Verify(verify::Verify),
    Opcodes(opcodes::Opcodes),
    #[cfg(feature = "vm")]
    Run(run::Run),
    #[cfg(feature = "vm")]
    Debug(debug::Debug),
    #[command(flatten)]
    Source(source::Command),
    #[command(flatten)]
    Reverse(reverse::Command),
    Completions(completions::Completions),
    Man(man::Man),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    main_with(std::env::args_os())
}

/// The same for other arguments, of which the first is the program's name. It may end the process.
pub fn main_with(arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
    let matches = help::grouped_by_job(Cli::command()).get_matches_from(arguments);
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let outcome: Outcome = match cli.command {
        Command::Asm(command) => command.run(),
        Command::Dis(command) => command.run(),
        Command::Hexdump(command) => crate::allocator::with_spares(|| command.run()),
        Command::Verify(command) => command.run(),
        Command::Source(command) => command.run(),
        Command::Reverse(command) => command.run(),
        Command::Opcodes(command) => command.run(),
        #[cfg(feature = "vm")]
        Command::Run(command) => command.run(),
        #[cfg(feature = "vm")]
        Command::Debug(command) => command.run(),
        Command::Completions(command) => command.run(),
        Command::Man(command) => command.run(),
    };
    outcome.unwrap_or_else(|failure| failure.report())
}
