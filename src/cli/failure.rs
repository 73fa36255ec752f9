//! How a command ends when it cannot do its job.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anstyle::AnsiColor;

use super::files::display_name;
use bytecode::diagnostic::{Report, nearest};
use bytecode::literal::printable;

/// The exit status for wrong usage, as clap has it.
const USAGE_STATUS: u8 = 2;

/// How a command ended.
pub type Outcome = Result<ExitCode, Failure>;

/// Why a command stopped.
#[derive(Debug)]
pub enum Failure {
    /// Bad input, or a file that cannot be read or written.
    Message(String),
    /// Errors in a text.
    Source(Report),
    /// The arguments do not go together.
    Usage(String),
    /// Nobody reads the output any more, as after `| head`.
    ClosedPipe,
}

impl Failure {
    /// A failure that names a file and the cause.
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Message(format!("{}: {cause}", display_name(path)))
    }

    /// Tells the user, and gives the exit status.
    pub fn report(&self) -> ExitCode {
        let red = AnsiColor::BrightRed.on_default().bold();
        match self {
            Self::Message(message) | Self::Usage(message) => tell(format_args!("{red}error{red:#}: {message}")),
            Self::Source(report) => tell(report.styled()),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        }
        if matches!(self, Self::Usage(_)) { USAGE_STATUS.into() } else { ExitCode::FAILURE }
    }
}

impl From<Report> for Failure {
    fn from(report: Report) -> Self {
        Self::Source(report)
    }
}

/// Tells the user of each failure, and gives the exit status of the last.
pub fn report_all(failures: &[Failure]) -> ExitCode {
    let mut status = ExitCode::SUCCESS;
    for failure in failures {
        status = failure.report();
    }
    status
}

/// The end of a message about a misspelt word, if a candidate is near enough to suggest.
pub fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let ending = |near: &str| format!("; did you mean `{}`?", printable(near.as_bytes()));
    nearest(word, candidates).map(ending).unwrap_or_default()
}

/// Writes a line to standard error, with colours only on a terminal.
pub fn tell(message: impl Display) {
    // If standard error is gone, there is nowhere left to say so.
    let _ = anstream::stderr().write_all(format!("{message}\n").as_bytes());
}
