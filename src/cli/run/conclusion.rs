//! The end of a run: what the user is told, and the exit of the process.

use std::path::PathBuf;
use std::sync::{Once, OnceLock};
use std::time::Duration;
use std::{process, thread};

use anstyle::AnsiColor;

use super::report;
use crate::cli::failure::{Failure, tell};
use crate::cli::files::display_name;
use crate::vm::report::{Report, Reporter};
use crate::vm::{Ending, Stop};
use bytecode::literal::printable;

/// The exit status when a limit ends the run.
const LIMIT_STATUS: u8 = 3;
/// How long after the timeout the process is ended, should the VM be stuck in one step.
const GRACE: Duration = Duration::from_millis(300);
/// How long it may then take to say so. Standard error may be a pipe that nobody reads.
const LAST_WORDS: Duration = Duration::from_millis(200);

/// The process has one run, which ends either on the VM's thread or on the one that keeps the time.
static CONCLUSION: OnceLock<Conclusion> = OnceLock::new();
static STATUS: OnceLock<u8> = OnceLock::new();

pub struct Conclusion {
    pub reporter: Reporter,
    pub report_file: Option<PathBuf>,
    pub program: PathBuf,
    /// The first of the program's arguments that looks like an option.
    pub late_option: Option<String>,
}

impl Conclusion {
    /// Keeps this for [`exit`], and sees to it that the process outlasts the timeout by no more than a moment.
    pub fn await_end(self, timeout: Option<Duration>) {
        CONCLUSION.get_or_init(|| self);
        if let Some(timeout) = timeout {
            thread::spawn(move || {
                thread::sleep(timeout.saturating_add(GRACE));
                thread::spawn(|| exit(Ending::Stopped(Stop::Time)));
                thread::sleep(LAST_WORDS);
                process::exit((*STATUS.get().unwrap_or(&LIMIT_STATUS)).into())
            });
        }
    }

    /// Fails if the report cannot be written. That comes first, since standard error may block.
    fn announce(&self, ending: Ending) -> Result<(), Failure> {
        let report = self.reporter.report();
        let write = |path: &PathBuf| report::write(path, &report::of_run(ending, &report), &self.program);
        let written = self.report_file.as_ref().map_or(Ok(()), write);
        if let Some(limit) = limit_of(ending) {
            Failure::Message(limit.to_string()).report();
        }
        self.tell_notices(&report);
        written
    }

    fn tell_notices(&self, report: &Report) {
        report.saved.iter().for_each(|path| tell(format_args!("saved {}", printable(path))));
        report.refused.iter().for_each(|refusal| warn(format_args!("the sandbox refused to {refusal}")));
        if report.unlisted_refusals > 0 {
            warn(format_args!("the sandbox refused {} more requests", report.unlisted_refusals));
        }
        report.hints.iter().for_each(|hint| tell(format_args!("hint: {hint}")));
        if let Some(option) = self.late_option.as_ref().filter(|_| !report.names_arguments) {
            let file = display_name(&self.program);
            warn(format_args!(
                "{option} went to the program, which never reads its arguments; options for pyasm go before {file}"
            ));
        }
    }
}

fn warn(message: std::fmt::Arguments) {
    let yellow = AnsiColor::BrightYellow.on_default().bold();
    // The reset undoes whatever colours the program has left on.
    tell(format_args!("{yellow:#}{yellow}warning{yellow:#}: {message}"));
}

pub fn limit_of(ending: Ending) -> Option<Stop> {
    match ending {
        Ending::Exited(_) | Ending::Stopped(Stop::ClosedPipe | Stop::Cancelled) => None,
        Ending::Stopped(limit) => Some(limit),
    }
}

pub fn status_of(ending: Ending) -> u8 {
    match ending {
        Ending::Exited(status) => status,
        Ending::Stopped(_) => limit_of(ending).map_or(0, |_| LIMIT_STATUS),
    }
}

/// Tells the user what there is to tell, and ends the process.
pub fn exit(ending: Ending) -> ! {
    static ANNOUNCED: Once = Once::new();
    ANNOUNCED.call_once(|| {
        let status = *STATUS.get_or_init(|| status_of(ending));
        if let Some(Err(failure)) = CONCLUSION.get().map(|conclusion| conclusion.announce(ending)) {
            failure.report();
            process::exit(status.max(1).into());
        }
    });
    process::exit((*STATUS.get_or_init(|| status_of(ending))).into())
}
