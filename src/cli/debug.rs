//! `pyasm debug`.

use std::io::{self, IsTerminal};
use std::path::Path;
use std::process::ExitCode;

use clap::Args;

use super::failure::{Failure, Outcome};
use super::files;
use super::run::Launch;
use debugger::{Command, Console, Debugger, Motion, Session, Symbols};

const EXAMPLES: &str = "\
Examples:
  pyasm debug asm/countdown.pyasm
  pyasm debug --break 'countdown*0 if n == 2' --continue asm/countdown.pyasm
  pyasm debug crackme.pyc < guess.txt

Press ? in the debugger for its keys.";

/// Step forwards and backwards through a .pyc, .pyasm or .py file
#[derive(Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("timeout", |option| option.help("Pause a move that takes more than so many seconds")))]
pub struct Debug {
    /// Set a breakpoint, as :break does
    #[arg(long = "break", value_name = "PLACE")]
    breakpoints: Vec<String>,
    /// Start at the first breakpoint, or where an uncaught exception is raised
    #[arg(long = "continue")]
    continues: bool,
    #[command(flatten)]
    launch: Launch,
}

impl Debug {
    pub fn run(self) -> Outcome {
        let (launch, file) = (&self.launch, self.launch.file());
        let run = launch.prepare()?;
        if !io::stdout().is_terminal() {
            let advice = "the debugger needs a terminal; `pyasm run --trace` writes each step as text";
            return Err(Failure::Usage(advice.into()));
        }
        let console = match io::stdin().is_terminal() {
            true => Console::default(),
            false => Console::with_input(files::read(Path::new("-"))?),
        };
        let failure = |error| Failure::in_file(file, error);
        let symbols = Symbols::new(&run, launch.sandbox(console.streams())?).map_err(failure)?;
        let opcodes = run.opcodes().map_err(failure)?;
        let session = Session::new(run, launch.sandbox(console.streams())?, console).map_err(failure)?;
        let mut debugger = Debugger::new(session, symbols, opcodes);
        for place in &self.breakpoints {
            debugger.add_breakpoint(place).map_err(|complaint| Failure::Usage(format!("--break: {complaint}")))?;
        }
        if self.continues {
            debugger.begin(Command::Forward(Motion::Continue));
        }
        let outcome = debugger.take_terminal();
        outcome.map_err(|error| Failure::Message(format!("cannot use the terminal: {error}")))?;
        Ok(ExitCode::SUCCESS)
    }
}
