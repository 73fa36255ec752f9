//! `pyasm verify`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::batch::{self, BYTECODE_EXTENSIONS};
use super::failure::{Failure, Outcome};
use super::files::{self, Search};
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
    /// .pyc, .pyasm or .py files, folders or containers of .pyc and .pyasm files, or - for standard input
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
        let extensions = [BYTECODE_EXTENSIONS, &["pyasm"]].concat();
        let mut search = Search { extensions: Some(&extensions), ..Search::default() };
        self.inputs.iter().for_each(|input| search.add(input));
        let Search { found: paths, mut failures, .. } = search;

        let verdicts = batch::successes(batch::in_parallel(&paths, |path| check(path, &reading)), &mut failures);
        let sound = verdicts.iter().filter(|verdict| verdict.is_sound).count();
        let mut text: String = verdicts.into_iter().map(|verdict| verdict.text).collect();
        match &paths[..] {
            [only] if sound == 1 => text += &format!("{}: ok\n", files::display_name(only)),
            [] | [_] => {}
            _ => text += &format!("{sound} of {} files ok\n", paths.len()),
        }
        batch::conclude(&text, &failures, sound == paths.len())
    }
}

fn check(path: &Path, reading: &Reading) -> Result<Verdict, Failure> {
    let Bytecode { bytes, target, .. } = Bytecode::load(path, reading)?;
    let file = files::display_name(path);
    let mut verdict = Verdict { text: String::new(), is_sound: true };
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
