//! What there is to tell about a run beyond its [`Ending`](super::Ending).

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::settings;
use crate::cpu;
use crate::host::ask;
pub use crate::host::refusal::Refusal;
use crate::output::uncaught;
use crate::prelude::*;

/// The account of one run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// How the program's own code came to an end, unless a limit ended it.
    pub cause: Cause,
    /// The exception that nothing caught.
    pub exception: Option<Uncaught>,
    /// The instruction at which an exception, an exit or a limit ended it.
    pub place: Option<Place>,
    /// How many instructions it executed.
    pub instructions: u64,
    /// Those, and its native work.
    pub fuel: u64,
    /// How many bytes it wrote to streams and files.
    pub output: u64,
    /// The `repr` of each of the run's [`expressions`](super::Run::expressions) that was reached.
    pub results: Vec<Vec<u8>>,
    /// What it was refused, in order and each once.
    pub refused: Vec<Refusal>,
    /// How many more refusals there were once that list was full.
    pub unlisted_refusals: u64,
    /// The paths of the files in which its code was saved.
    pub saved: Vec<Vec<u8>>,
    /// Advice for the user, a line each.
    pub hints: Vec<String>,
    /// Whether any code that it loaded names `sys.argv`.
    pub names_arguments: bool,
}

/// How a program's code came to an end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Cause {
    /// It reached its end.
    #[default]
    Returned,
    /// It called `sys.exit` or `os._exit`, or a signal ended it.
    Exit,
    /// Nothing caught an exception.
    Exception,
}

/// An exception as text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Uncaught {
    /// The name of its class, with the module unless it is built in.
    pub class: String,
    /// Its `str`.
    pub message: String,
}

/// An instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The file of its source or its assembly text.
    pub file: String,
    /// The name of its code object.
    pub function: String,
    /// Its line in the file, if that is known.
    pub line: Option<i32>,
    /// Its offset in the code.
    pub offset: usize,
}

/// Shares a [`Report`] between a run and the embedder, who may read it at any time.
#[derive(Clone, Debug, Default)]
pub struct Reporter {
    report: Arc<Mutex<Report>>,
    /// Whether the report has an uncaught exception. That calls its `__str__` once more than CPython does.
    pub describes_exception: bool,
}

impl Reporter {
    /// The report so far. Its counts are filled in at the end.
    pub fn report(&self) -> Report {
        self.lock().clone()
    }

    fn lock(&self) -> MutexGuard<'_, Report> {
        self.report.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn update(change: impl FnOnce(&mut Report)) {
    change(&mut settings().run.reporter.lock());
}

pub(super) fn begin() {
    update(|report| *report = Report::default());
}

pub(super) fn count() {
    let counts = (budget::instructions_executed(), budget::fuel_used(), ask::bytes_written());
    update(|report| (report.instructions, report.fuel, report.output) = counts);
}

pub(crate) fn hint(advice: String) {
    update(|report| {
        if !report.hints.contains(&advice) {
            report.hints.push(advice);
        }
    });
}

/// Looks through code that is about to run for the name `argv`, if the program has any arguments to read.
pub fn note_code(code: &Ref<Code>) {
    if settings().run.arguments.len() < 2 {
        return;
    }
    let mut pending = vec![code.clone()];
    while let Some(code) = pending.pop().filter(|code| budget::charge(code.names.len() + code.consts.len()).is_ok()) {
        if code.names.iter().any(|name| ***name == *b"argv") || code.consts.iter().any(|it| it.spells("argv")) {
            return update(|report| report.names_arguments = true);
        }
        pending.extend(code.consts.iter().filter_map(Value::exact_ref));
    }
}

/// Takes down the error that ended the main module.
pub(super) fn note_failure(error: &mut Error) {
    let place = place_of(error);
    update(|report| report.place = place);
    if error.stop().is_some() {
        return;
    }
    let cause = if error.is(&SYSTEM_EXIT) { Cause::Exit } else { Cause::Exception };
    let exception = (cause == Cause::Exception && settings().run.reporter.describes_exception).then(|| describe(error));
    update(|report| (report.cause, report.exception) = (cause, exception));
}

pub(super) fn place_of(error: &Error) -> Option<Place> {
    let (code, offset) = cpu::traceback_places(&error.raised().traceback).last()?;
    let file = String::from_utf8_lossy(code.view().file()).into_owned();
    let line = code.view().line_at(offset);
    Some(Place { file, function: code.name.to_string(), line, offset })
}

pub(super) fn describe(error: &mut Error) -> Uncaught {
    let message =
        error.instance().str().map_or_else(|_| "<exception str() failed>".to_owned(), |text| text.to_string());
    Uncaught { class: String::from_utf8_lossy(&uncaught::class_name(&error.raised().class)).into_owned(), message }
}
