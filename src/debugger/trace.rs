//! A line for each instruction, written when it has finished.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use hashbrown::HashMap;
use serde_json::json;
use vm::thread::{MAIN, ThreadId};

use super::filter::Matcher;
use super::{Fetched, Filter, lock};
use bytecode::literal::printable;
use bytecode::{Op, Opcodes};
use vm::Ending;
use vm::host::{Answer, Host, Request};
use vm::inspect::{Call, CodeView, Detail, Exception, Observer};

/// Deeper calls are indented no further, or a recursion would take quadratic room.
const DEEPEST_INDENTATION: usize = 40;

/// How a trace or statistics are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceFormat {
    /// For people
    Text,
    /// For programs
    Json,
}

type Output = Arc<Mutex<BufWriter<Box<dyn Write + Send>>>>;

/// An observer that writes a trace. It cancels the run if the output fails.
pub struct Trace {
    format: TraceFormat,
    detail: Detail,
    matcher: Matcher,
    opcodes: Opcodes,
    output: Output,
    has_failed: bool,
    /// For each call in progress, by its thread and depth, the instruction whose line is still to be written.
    unfinished: HashMap<(ThreadId, usize), Unfinished>,
    /// That of the last line.
    thread: ThreadId,
}

struct Unfinished {
    offset: usize,
    exception: Option<String>,
    /// What stays on the stack if it suspends its call.
    kept: Vec<String>,
}

impl Trace {
    /// A trace of the code that `filter` admits, in a run with these opcode numbers.
    pub fn new(format: TraceFormat, filter: Filter, opcodes: Opcodes, output: impl Write + Send + 'static) -> Self {
        let output = Arc::new(Mutex::new(BufWriter::new(Box::new(output) as _)));
        let (detail, matcher) = (Detail::Brief, Matcher::new(filter));
        Self { format, detail, matcher, opcodes, output, has_failed: false, unfinished: HashMap::new(), thread: MAIN }
    }

    /// Chooses how much of each value is shown.
    pub fn with_detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// Wraps the run's host, so that the trace is up to date whenever the program writes or waits.
    pub fn keep_ahead_of(&self, host: Box<dyn Host>) -> Box<dyn Host> {
        Box::new(Flushing { output: self.output.clone(), host })
    }

    fn finish(&mut self, call: Call<'_>, is_leaving: bool) {
        let Some(Unfinished { offset, exception, kept }) = self.unfinished.remove(&key(call)) else { return };
        let (code, depth) = (call.code(), call.depth());
        let fetched = Fetched::at(code, &self.opcodes, offset);
        let label = code.map().and_then(|map| map.label_at(offset)).map(|label| printable(label.as_bytes()));
        let stack = if is_leaving { kept } else { call.show_stack(self.detail) };
        let thread = call.thread();
        let previous = std::mem::replace(&mut self.thread, call.thread());
        let step = Step { code, thread, depth, offset, fetched, label, stack, exception };
        let written = match self.format {
            TraceFormat::Text => step.write_text(&mut *lock(&self.output), previous),
            TraceFormat::Json => step.write_json(&mut *lock(&self.output)),
        };
        self.has_failed |= written.is_err();
    }
}

fn key(call: Call<'_>) -> (ThreadId, usize) {
    (call.thread(), call.depth())
}

/// An instruction that has finished.
struct Step<'a> {
    code: &'a CodeView,
    thread: ThreadId,
    depth: usize,
    offset: usize,
    fetched: Fetched<'a>,
    label: Option<String>,
    stack: Vec<String>,
    exception: Option<String>,
}

impl Step<'_> {
    fn write_text(self, out: &mut dyn Write, previous_thread: ThreadId) -> io::Result<()> {
        let Self { code, thread, depth, offset, fetched, label, stack, exception } = self;
        if thread != previous_thread {
            writeln!(out, "-- thread {thread} --")?;
        }
        write!(out, "{:1$}{2}", "", 2 * (depth - 1).min(DEEPEST_INDENTATION), code.name)?;
        if let Some(line) = code.line_at(offset) {
            write!(out, ":{line:<3}")?;
        }
        let text = label.map(|label| label + ": ").unwrap_or_default() + &fetched.text(fetched.meaning());
        write!(out, " {offset:4}  {:8}  {text:28} [{}]", fetched.hex(), stack.join(", "))?;
        match exception {
            Some(exception) => writeln!(out, "  raised {exception}"),
            None => writeln!(out),
        }
    }

    fn write_json(self, out: &mut dyn Write) -> io::Result<()> {
        let Self { code, thread, depth, offset, fetched, label, stack, exception } = self;
        let members = [
            ("code", json!(code.name)),
            ("offset", json!(offset)),
            ("bytes", json!(fetched.hex())),
            ("op", json!(fetched.mnemonic())),
            ("arg", json!(fetched.argument())),
            ("stack", json!(stack)),
            ("depth", json!(depth)),
            ("file", json!(printable(code.file()))),
            ("line", json!(code.line_at(offset))),
            ("label", json!(label)),
            ("exception", json!(exception)),
        ];
        let thread = (thread != MAIN).then(|| ("thread", json!(thread)));
        // An object of serde_json would sort its keys.
        for (index, (key, value)) in members.iter().chain(&thread).enumerate() {
            write!(out, "{}\"{key}\":{value}", if index == 0 { '{' } else { ',' })?;
        }
        writeln!(out, "}}")
    }
}

impl Observer for Trace {
    fn before_instruction(&mut self, call: Call<'_>) -> ControlFlow<()> {
        self.finish(call, false);
        if self.matcher.admits(call.code()) {
            let next = Fetched::at(call.code(), &self.opcodes, call.offset()).instruction;
            let mut kept =
                if next.is_ok_and(|it| it.op == Op::YieldValue) { call.show_stack(self.detail) } else { Vec::new() };
            kept.pop();
            self.unfinished.insert(key(call), Unfinished { offset: call.offset(), exception: None, kept });
        }
        if self.has_failed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn on_exception(&mut self, call: Call<'_>, exception: Exception<'_>) {
        if let Some(step) = self.unfinished.get_mut(&key(call)) {
            step.exception = Some(exception.describe());
        }
    }

    fn on_exit(&mut self, call: Call<'_>) {
        self.finish(call, true);
    }

    fn on_end(&mut self, _: Ending) {
        let mut out = lock(&self.output);
        // With the output gone there is nobody left to tell.
        _ = self.matcher.warn_of_unmatched(&mut *out).and_then(|()| out.flush());
    }
}

struct Flushing {
    output: Output,
    host: Box<dyn Host>,
}

impl Host for Flushing {
    fn answer(&mut self, request: Request<'_>) -> Answer {
        if matches!(request, Request::Write(..) | Request::Read(..) | Request::Sleep(_)) {
            // A failure shows again when the buffer is full.
            _ = lock(&self.output).flush();
        }
        self.host.answer(request)
    }

    fn monotonic_time(&mut self) -> Duration {
        self.host.monotonic_time()
    }
}
