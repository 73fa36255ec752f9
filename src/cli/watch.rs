//! The options of `pyasm run` that trace and count instructions.

use std::io;

use clap::{ArgGroup, Args, ValueEnum};

use crate::vm::host::Host;
use crate::vm::inspect::Observer;
use bytecode::Opcodes;
use debugger::{Filter, Stats, Trace, TraceFormat};

/// The ways to watch a run without stopping it.
#[derive(Args)]
#[command(group = ArgGroup::new("watching").args(["trace", "stats"]))]
pub struct Watch {
    /// Write each instruction and the stack after it to standard error
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    #[arg(help_heading = "Watching")]
    trace: Option<TraceView>,
    /// Count the instructions by opcode and by code object
    #[arg(long, help_heading = "Watching")]
    stats: bool,
    /// Trace or count only the code objects with this name, or from this file
    #[arg(long, value_name = "NAME", requires = "watching", help_heading = "Watching")]
    only: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum TraceView {
    /// Columns, indented by call depth
    Text,
    /// One object a line
    Json,
}

impl Watch {
    /// The observer that the options ask for, and the host to go with it.
    pub fn attach(&self, opcodes: Opcodes, host: Box<dyn Host>) -> (Box<dyn Host>, Option<Box<dyn Observer>>) {
        let filter = Filter(self.only.clone());
        match self.trace {
            Some(view) => {
                let format = match view {
                    TraceView::Text => TraceFormat::Text,
                    TraceView::Json => TraceFormat::Json,
                };
                let trace = Trace::new(format, filter, opcodes, io::stderr());
                (trace.keep_ahead_of(host), Some(Box::new(trace)))
            }
            None if self.stats => (host, Some(Box::new(Stats::new(filter, opcodes, io::stderr())))),
            None => (host, None),
        }
    }
}
