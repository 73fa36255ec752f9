//! `pyasm run`.

mod conclusion;
mod launch;
mod places;
mod report;

use std::path::PathBuf;

use clap::Args;
use vm::cpu::tiering::Jit;

use self::conclusion::Conclusion;
pub use self::launch::Launch;
use super::failure::{Failure, Outcome};
use super::watch::Watch;
use crate::vm::Streams;

const EXAMPLES: &str = "\
Examples:
  pyasm run hello.py
  pyasm run --trace --only check crackme.pyc
  pyasm run --timeout 5 --dump-code layers packed.pyc
  pyasm run --fuel 100000 --call 'gcd(12, 18)' --report result.json homework.pyasm
  pyasm run --path /usr/lib/python2.7 --allow-read data report.pyc data/sales.csv

Options go before FILE: all that follows it belongs to the program.";

/// Run a .pyc, .pyasm or .py file in the sandbox
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// Decode each instruction from its bytes every time it runs
    #[arg(long)]
    no_cache: bool,
    /// Compile no hot code to machine code
    #[arg(long)]
    no_jit: bool,
    /// Compile a loop or a function as soon as it has been entered N times
    #[arg(long, value_name = "N", conflicts_with_all = ["no_cache", "no_jit"])]
    jit_after: Option<u32>,
    /// Write how the run ended, what it used and what it was refused to FILE, as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    launch: Launch,
}

impl Run {
    pub fn run(self) -> Outcome {
        let Err(failure) = self.execute();
        if let Some(path) = &self.report {
            report::write(path, &report::of_failure(&failure), self.launch.file())?;
        }
        Err(failure)
    }

    /// Returns only if the program cannot be started.
    fn execute(&self) -> Result<std::convert::Infallible, Failure> {
        let mut run = self.launch.prepare()?;
        let mut sandbox = self.launch.sandbox(Streams::inherited())?;
        run.step_mode = self.no_cache;
        run.jit = run.jit.filter(|_| !self.no_jit).map(|jit| Jit { after: self.jit_after, ..jit });
        run.reporter.describes_exception = self.report.is_some();
        sandbox.forward_signals(&run.interrupted);
        let conclusion = Conclusion {
            reporter: run.reporter.clone(),
            report_file: self.report.clone(),
            program: self.launch.file().to_owned(),
            late_option: self.launch.late_option(),
        };
        conclusion.await_end(run.limits.timeout);
        let started = run.opcodes().and_then(|opcodes| {
            let (host, observer) = self.watch.attach(&mut run, opcodes, Box::new(sandbox), &self.launch);
            run.execute_and_exit(host, observer, conclusion::exit)
        });
        started.map_err(|error| Failure::in_file(self.launch.file(), error))
    }
}
