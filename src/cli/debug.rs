//! `pyasm debug`.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

use clap::Args;

use super::failure::{Failure, Outcome};
use super::files;
use super::run::Launch;
use debugger::{Console, Debugger, Session, Symbols};

const EXAMPLES: &str = "\
Examples:
  pyasm debug asm/countdown.pyasm
  pyasm debug crackme.pyc < guess.txt

Press ? in the debugger for its keys.";

/// Step forwards and backwards through a .pyc, .pyasm or .py file
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("timeout", |option| option.help("Pause a move that takes more than so many seconds")))]
pub struct Debug {
    #[command(flatten)]
    launch: Launch,
}

impl Debug {
    pub fn run(self) -> Outcome {
        let (launch, file) = (&self.launch, self.launch.file());
        let bytes = files::read(file)?;
        let run = launch.prepare(bytes.clone())?;
        if !io::stdout().is_terminal() {
            let advice = "the debugger needs a terminal; `pyasm run --trace` writes each step as text";
            return Err(Failure::Usage(advice.into()));
        }
        let console = match io::stdin().is_terminal() {
            true => Console::default(),
            false => Console::with_input(files::read(Path::new("-"))?),
        };
        let failure = |error| Failure::in_file(file, error);
        let mut symbols = Symbols::new(&run, launch.sandbox(console.streams())?).map_err(failure)?;
        symbols.read_assembly(&run, file, &bytes);
        let opcodes = run.opcodes().map_err(failure)?;
        let session = Session::new(run, launch.sandbox(console.streams())?, console).map_err(failure)?;
        let outcome = Debugger::new(session, symbols, opcodes).take_terminal();
        outcome.map_err(|error| Failure::Message(format!("cannot use the terminal: {error}")))?;
        Ok(ExitCode::SUCCESS)
    }
}
