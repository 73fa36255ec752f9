//! The options of `pyasm run` that trace and count instructions.

use std::io;

use clap::{ArgGroup, Args, ValueEnum};

use super::failure::tell;
use super::run::Launch;
use crate::vm::Run;
use crate::vm::host::Host;
use crate::vm::inspect::{Detail, Observer};
use bytecode::Opcodes;
use debugger::{Filter, Postmortem, Stats, Trace, TraceFormat};

/// The ways to watch a run without stopping it.
#[derive(Args)]
#[command(group = ArgGroup::new("watching").args(["trace", "stats"]))]
pub struct Watch {
    /// Write each instruction and the stack after it to standard error
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    #[arg(help_heading = "Watching")]
    trace: Option<Format>,
    /// Show each value of the trace in full
    #[arg(long, requires = "trace", help_heading = "Watching")]
    whole_values: bool,
    /// Count the instructions by opcode and by code object, or those that ran as machine code
    #[arg(long, value_name = "FORMAT", num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    #[arg(help_heading = "Watching")]
    stats: Option<Statistics>,
    /// Keep to the code objects with this name, or from this file
    #[arg(long, value_name = "NAME", requires = "watching", help_heading = "Watching")]
    only: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// Columns to read
    Text,
    /// One object a line
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Statistics {
    /// Columns to read
    Text,
    /// One object
    Json,
    /// How much ran as machine code, and why that was left
    Jit,
}

impl From<Format> for TraceFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Text => Self::Text,
            Format::Json => Self::Json,
        }
    }
}

impl Watch {
    /// The observer that the options ask for, and the host to go with it. It also has a crash of `run` explained.
    pub fn attach(
        &self,
        run: &mut Run,
        opcodes: Opcodes,
        host: Box<dyn Host>,
        launch: &Launch,
    ) -> (Box<dyn Host>, Option<Box<dyn Observer>>) {
        let host = Postmortem::attach(run, host, launch.options_to_repeat(), |message| tell(message));
        let filter = Filter(self.only.clone());
        match (self.trace, self.stats) {
            (Some(format), _) => {
                let detail = if self.whole_values { Detail::Whole } else { Detail::Brief };
                let trace = Trace::new(format.into(), filter, opcodes, io::stderr()).with_detail(detail);
                (trace.keep_ahead_of(host), Some(Box::new(trace)))
            }
            (_, Some(Statistics::Jit)) => {
                match &mut run.jit {
                    Some(jit) => jit.report = Some(|account| tell(account.trim_end())),
                    None => tell("no instructions run as machine code"),
                }
                (host, None)
            }
            (_, Some(statistics)) => {
                let format = if let Statistics::Json = statistics { Format::Json } else { Format::Text };
                (host, Some(Box::new(Stats::new(filter, opcodes, io::stderr()).with_format(format.into()))))
            }
            _ => (host, None),
        }
    }
}
