//! `pyasm verify`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use super::batch::{self, BYTECODE_EXTENSIONS};
use super::failure::{Failure, Outcome};
use super::files;
use super::input::{Bytecode, InputOptions, Reading};
use bytecode::{CodeFindings, verify};
use disassembler::brief_name;

/// Check bytecode for faults, without running it
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm verify app.pyc
  pyasm verify lib/ extra.pyo

A fault gives exit status 1. What is odd but sound is a note.")]
pub struct Verify {
    /// .pyc, .pyasm or .py files, folders of .pyc and .pyasm files, or - for standard input
    #[arg(value_name = "IN", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    options: InputOptions,
}

struct Verdict {
    text: String,
    is_sound: bool,
}

impl Verify {
    pub fn run(self) -> Outcome {
        let reading = self.options.reading()?;
        let (mut paths, mut failures) = (Vec::new(), Vec::new());
        for input in self.inputs {
            let (found, unreadable) = if batch::is_folder(&input) {
                batch::find_files(&input, &[BYTECODE_EXTENSIONS, &["pyasm"]].concat())
            } else {
                (vec![input], Vec::new())
            };
            paths.extend(found);
            failures.extend(unreadable);
        }
        let (mut text, mut sound) = (String::new(), 0);
        for result in batch::in_parallel(&paths, |path| check(path, &reading)) {
            match result {
                Ok(verdict) => {
                    text.push_str(&verdict.text);
                    sound += usize::from(verdict.is_sound);
                }
                Err(failure) => failures.push(failure),
            }
        }
        match &paths[..] {
            [only] if sound == 1 => text += &format!("{}: ok\n", files::display_name(only)),
            [] | [_] => {}
            _ => text += &format!("{sound} of {} files ok\n", paths.len()),
        }
        let is_all_sound = sound == paths.len() && failures.is_empty();
        for failure in &failures {
            failure.report();
        }
        match files::print(text.as_bytes()) {
            // A reader that has seen enough does not turn faults into success.
            Ok(()) | Err(Failure::ClosedPipe) => Ok(if is_all_sound { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
            Err(failure) => Err(failure),
        }
    }
}

fn check(path: &Path, reading: &Reading) -> Result<Verdict, Failure> {
    let Bytecode { bytes, target, .. } = Bytecode::load(path, reading)?;
    let (file, mut verdict) = (files::display_name(path), Verdict { text: String::new(), is_sound: true });
    for CodeFindings { code, findings } in verify(&bytes, &target).map_err(|error| Failure::in_file(path, error))? {
        let place = format!("{file}: {} (line {})", brief_name(&code.name), code.first_line);
        for finding in findings {
            let level = if finding.problem.is_fault() { "error" } else { "note" };
            verdict.text += &format!("{place}, offset {}: {level}: {}\n", finding.offset, finding.problem);
            verdict.is_sound &= !finding.problem.is_fault();
        }
    }
    Ok(verdict)
}
