//! `pyasm clean`.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use clap::Args;

use super::Module;
use crate::cli::batch::{BYTECODE_EXTENSIONS, Conversion};
use crate::cli::failure::{Failure, Outcome, tell};
use crate::cli::files;
use crate::cli::input::InputOptions;
use analysis::clean::{Cleaned, Report, clean};
use bytecode::Pyc;

/// Write an equivalent .pyc file without the obfuscation
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm clean packed.pyc -o plain.pyc
  pyasm clean mod.zip -o plain/       Every module, into a folder
  pyasm clean mod.zip -o plain.zip    A copy of the container

What was done, and what was left alone, is said on standard error.")]
pub struct Clean {
    /// A .pyc, .pyasm or .py file, a folder, a container, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    options: InputOptions,
}

impl Clean {
    pub fn run(self) -> Outcome {
        let reading = self.options.reading()?;
        let reports = Mutex::new(BTreeMap::new());
        let conversion = Conversion { takes: BYTECODE_EXTENSIONS, makes: "pyc", makes_text: false };
        let status = conversion.run(&self.input, Some(&self.output), |path, bytes| {
            let Module { bytes, pyc, opcodes } = Module::convert(path, bytes, &reading)?;
            let Cleaned { code, report } = clean(&pyc.code, &opcodes);
            reports.lock().expect("no thread panics").insert(path.to_owned(), report);
            if Arc::ptr_eq(&code, &pyc.code) {
                return Ok(bytes);
            }
            Pyc { code, ..pyc }.to_bytes().map_err(|error| Failure::in_file(path, error))
        })?;
        tell_reports(&reports.into_inner().expect("no thread panics"));
        Ok(status)
    }
}

fn tell_reports(reports: &BTreeMap<PathBuf, Report>) {
    for (path, report) in reports {
        let file = files::display_name(path);
        if report.changed_code_objects > 0 || reports.len() == 1 {
            tell(format_args!("{file}: {report}"));
        }
        for (function, obstacle) in &report.left_alone {
            tell(format_args!("{file}: {function}: left alone: {obstacle}"));
        }
    }
    if reports.len() > 1 {
        let changed = reports.values().filter(|report| report.changed_code_objects > 0).count();
        tell(format_args!("{changed} of {} files changed", reports.len()));
    }
}
