//! A line for each instruction, written when it has finished.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex};

use serde_json::json;

use super::instruction::Fetched;
use super::{Filter, lock};
use bytecode::Opcodes;
use vm::Ending;
use vm::host::{Answer, Host, Request};
use vm::inspect::{Call, Exception, Observer};

/// Deeper calls are indented no further, or a recursion would take quadratic room.
const DEEPEST_INDENTATION: usize = 40;

/// How the lines of a trace are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraceFormat {
    /// Columns, indented by call depth
    Text,
    /// One object a line
    Json,
}

type Output = Arc<Mutex<BufWriter<Box<dyn Write + Send>>>>;

/// An observer that writes a trace. It cancels the run if the output fails.
pub struct Trace {
    format: TraceFormat,
    filter: Filter,
    opcodes: Opcodes,
    output: Output,
    has_failed: bool,
    /// For each call in progress, the instruction whose line is still to be written.
    unfinished: Vec<Option<Unfinished>>,
}

struct Unfinished {
    offset: usize,
    exception: Option<String>,
}

impl Trace {
    /// A trace of the code that `filter` admits, in a run with these opcode numbers.
    pub fn new(format: TraceFormat, filter: Filter, opcodes: Opcodes, output: impl Write + Send + 'static) -> Self {
        let output = Arc::new(Mutex::new(BufWriter::new(Box::new(output) as _)));
        Self { format, filter, opcodes, output, has_failed: false, unfinished: Vec::new() }
    }

    /// Wraps the run's host, so that the trace is up to date whenever the program writes or waits.
    pub fn keep_ahead_of(&self, host: Box<dyn Host>) -> Box<dyn Host> {
        Box::new(Flushing { output: self.output.clone(), host })
    }

    fn slot(&mut self, call: Call<'_>) -> &mut Option<Unfinished> {
        self.unfinished.resize_with(call.depth(), || None);
        &mut self.unfinished[call.depth() - 1]
    }

    fn finish(&mut self, call: Call<'_>, stack: impl FnOnce() -> Vec<String>) {
        if let Some(step) = self.slot(call).take() {
            self.has_failed |= self.write(call, step, stack()).is_err();
        }
    }

    fn write(
        &self,
        call: Call<'_>,
        Unfinished { offset, exception }: Unfinished,
        stack: Vec<String>,
    ) -> io::Result<()> {
        let (name, fetched) = (&call.code().name, Fetched::at(call.code(), &self.opcodes, offset));
        let (bytes, mut out) = (fetched.hex(), lock(&self.output));
        if self.format == TraceFormat::Json {
            let (name, op, arg, stack) =
                (json!(name), json!(fetched.mnemonic()), json!(fetched.argument()), json!(stack));
            return writeln!(
                out,
                r#"{{"code":{name},"offset":{offset},"bytes":"{bytes}","op":{op},"arg":{arg},"stack":{stack}}}"#
            );
        }
        let (indent, text) = (2 * (call.depth() - 1).min(DEEPEST_INDENTATION), fetched.text(fetched.meaning()));
        write!(out, "{:indent$}{name} {offset:4}  {bytes:8}  {text:28} [{}]", "", stack.join(", "))?;
        match exception {
            Some(exception) => writeln!(out, "  raised {exception}"),
            None => writeln!(out),
        }
    }
}

impl Observer for Trace {
    fn before_instruction(&mut self, call: Call<'_>) -> ControlFlow<()> {
        self.finish(call, || call.stack());
        if self.filter.admits(call.code()) {
            *self.slot(call) = Some(Unfinished { offset: call.offset(), exception: None });
        }
        if self.has_failed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn on_exception(&mut self, call: Call<'_>, exception: Exception<'_>) {
        if let Some(step) = self.slot(call) {
            step.exception = Some(exception.describe());
        }
    }

    fn on_exit(&mut self, call: Call<'_>) {
        self.finish(call, Vec::new);
    }

    fn on_end(&mut self, _: Ending) {
        _ = lock(&self.output).flush();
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
}
