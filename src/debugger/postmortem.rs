//! After a crash in a `.pyasm` text: the instruction, its operands, and the way to the debugger.
//!
//! The CPU has used the operands up by the time that it fails, and to keep them would slow every run. So the host's
//! answers are kept instead, and a run that crashes is replayed on them under an observer.

use std::fmt;
use std::io::ErrorKind;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::limits::{MAX_POSTMORTEM_SIZE, MAX_POSTMORTEM_TIME};
use crate::session::{kind_of, size_of_answer};
use crate::{Fetched, lock};
use bytecode::Opcodes;
use bytecode::diagnostic::{Diagnostic, Report};
use vm::host::{Answer, Host, Request};
use vm::inspect::{Call, Cause, Crash, Exception, Explainer, Observer, uncounted};
use vm::{Run, budget};

/// Of more operands, those nearest the top are shown.
const MOST_OPERANDS: usize = 8;

/// The kind of each request, and its answer.
type Answers = Vec<(u64, Answer)>;

/// Explains the crash of one run.
pub struct Postmortem {
    run: Run,
    opcodes: Opcodes,
    answers: Arc<Mutex<Answers>>,
    options: Vec<String>,
    tell: fn(&dyn fmt::Display),
}

impl Postmortem {
    /// Becomes the explainer of a run that is otherwise ready, and gives the host to run it with. `options` are
    /// the words with which the debugger repeats the run. `tell` shows a message, which has colours.
    pub fn attach(
        run: &mut Run,
        host: Box<dyn Host>,
        options: Vec<String>,
        tell: fn(&dyn fmt::Display),
    ) -> Box<dyn Host> {
        // A run without opcode numbers does not start.
        let Ok(opcodes) = run.opcodes() else { return host };
        let answers = Arc::new(Mutex::new(Vec::new()));
        run.explainer = Some(Arc::new(Self { run: run.clone(), opcodes, answers: answers.clone(), options, tell }));
        Box::new(Recorder { host, answers, size: 0 })
    }

    /// `None` if the replay does not come to the same crash in time.
    fn operands(&self, crash: &Crash, count: usize) -> Option<Vec<String>> {
        let mut run = self.run.clone();
        let (found, findings) = channel();
        // What the clone shares with the real run must not hear of the replay.
        (run.cancelled, run.reporter) = Default::default();
        run.reporter.describes_exception = self.run.reporter.describes_exception;
        run.limits.timeout = Some(budget::time_left().unwrap_or(MAX_POSTMORTEM_TIME).min(MAX_POSTMORTEM_TIME));
        let answers = std::mem::take(&mut *lock(&self.answers)).into_iter();
        let host = Player { answers, cancelled: run.cancelled.clone() };
        run.observe(host, OperandFinder { crash: crash.clone(), last_stack: None, failed_stack: None, found }).ok()?;
        let mut stack = findings.try_recv().ok()?;
        Some(stack.split_off(stack.len().saturating_sub(count)))
    }

    fn diagnostic(&self, crash: &Crash, span: Range<usize>, line: i32) -> Diagnostic {
        let fetched = Fetched::at(&crash.code, &self.opcodes, crash.offset);
        let name = &crash.code.name;
        let mnemonic = fetched.mnemonic().unwrap_or("the instruction");
        let arguments = self.run.arguments.iter().map(|argument| quoted(&argument.to_string_lossy()));
        let options = self.options.iter().map(|word| quoted(word));
        let program = options.chain(arguments).collect::<Vec<_>>().join(" ");
        if let Cause::Limit(_) = crash.cause {
            let place = quoted(&format!("{}:{line}", String::from_utf8_lossy(crash.code.file())));
            return Diagnostic::error(span, format!("a limit ended the run in `{name}`"))
                .with_help(format!("to step from here: pyasm debug --break {place} --continue {program}"));
        }
        let count = fetched.operand_count();
        let operands = if count > 0 { self.operands(crash, count) } else { None };
        Diagnostic::error(span, format!("{mnemonic} failed in `{name}`"))
            .with_label(operands.and_then(|operands| listed(&operands)))
            .with_help(format!("to look around here: pyasm debug --continue {program}"))
    }
}

impl Explainer for Postmortem {
    fn explain(&self, crash: &Crash) {
        let (Some(origin), Some(line)) = (&crash.code.origin, crash.code.line_at(crash.offset)) else { return };
        if let Cause::Limit(traceback) = &crash.cause {
            (self.tell)(&traceback.trim_end());
        }
        let map = origin.text.map();
        let (start, text) = map.line(line).unwrap_or_default();
        let diagnostic = self.diagnostic(crash, mnemonic_span(start, text), line);
        let report = Report::new(&String::from_utf8_lossy(crash.code.file()), &map.source, [diagnostic]);
        (self.tell)(&format_args!("\n{}", report.styled()));
    }
}

impl fmt::Debug for Postmortem {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("Postmortem").finish_non_exhaustive()
    }
}

/// The mnemonic on the line that begins at `start`. It may follow a label or the numbers of a listing.
fn mnemonic_span(mut start: usize, text: &str) -> Range<usize> {
    for part in text.split_inclusive(|character: char| character.is_whitespace() || character == ':') {
        if part.starts_with(|first: char| first.is_alphabetic() || first == '.') && !part.ends_with(':') {
            return start..start + part.trim_end().len();
        }
        start += part.len();
    }
    start..start
}

fn listed(operands: &[String]) -> Option<String> {
    let (top, below) = operands.split_last()?;
    let (hidden, shown) = below.split_at(operands.len().saturating_sub(MOST_OPERANDS));
    let gap = if hidden.is_empty() { "" } else { "..., " };
    Some(match shown {
        [] => format!("its operand is {top}"),
        _ => format!("its operands are {gap}{} and {top}", shown.join(", ")),
    })
}

/// As one word for a shell.
fn quoted(word: &str) -> String {
    let is_plain = |character: char| character.is_alphanumeric() || "_-+=.,:/@".contains(character);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

struct Recorder {
    host: Box<dyn Host>,
    answers: Arc<Mutex<Answers>>,
    size: usize,
}

impl Host for Recorder {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        let answer = self.host.answer(request);
        self.size = self.size.saturating_add(size_of_answer(&answer));
        if self.size <= MAX_POSTMORTEM_SIZE {
            uncounted(|| lock(&self.answers).push((kind_of(request), answer.clone())));
        }
        answer
    }

    fn monotonic_time(&mut self) -> Duration {
        self.host.monotonic_time()
    }
}

/// Has no effect on the world, and cancels a replay that asks for something new.
struct Player {
    answers: <Answers as IntoIterator>::IntoIter,
    cancelled: Arc<AtomicBool>,
}

impl Host for Player {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        match self.answers.next() {
            Some((kind, answer)) if kind == kind_of(request) => answer,
            _ => {
                self.answers = Vec::new().into_iter();
                self.cancelled.store(true, Relaxed);
                Err(std::io::Error::from(ErrorKind::Other).into())
            }
        }
    }
}

/// Keeps the stack that the instruction of the crash found when it last failed.
struct OperandFinder {
    crash: Crash,
    last_stack: Option<Vec<String>>,
    failed_stack: Option<Vec<String>>,
    found: Sender<Vec<String>>,
}

impl OperandFinder {
    fn is_at_crash(&self, call: Call<'_>) -> bool {
        let Crash { code, offset, depth, .. } = &self.crash;
        call.offset() == *offset && call.depth() == *depth && call.code().origin == code.origin
    }
}

impl Observer for OperandFinder {
    fn before_instruction(&mut self, call: Call<'_>) -> ControlFlow<()> {
        if self.is_at_crash(call) {
            self.last_stack = Some(call.stack());
        }
        ControlFlow::Continue(())
    }

    fn on_exception(&mut self, call: Call<'_>, _: Exception<'_>) {
        if self.is_at_crash(call) {
            self.failed_stack = self.last_stack.take();
        }
    }

    fn on_uncaught(&mut self, exception: Exception<'_>) {
        if let Some(stack) = self.failed_stack.take()
            && self.crash.cause == Cause::Exception(exception.describe())
        {
            // The receiver waits for the end of the replay.
            _ = self.found.send(stack);
        }
    }
}
