//! `pyasm decompile`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Mutex;

use clap::Args;

use crate::cli::batch::{BYTECODE_EXTENSIONS, Conversion};
use crate::cli::failure::{Failure, Outcome, tell};
use crate::cli::files;
use crate::cli::input::{Bytecode, InputOptions};
use decompiler::{Decompiled, Options, decompile};

/// No more code objects than this are named for one file. The source marks them all.
const SHOWN_UNPROVED: usize = 20;

/// Decompile bytecode to Python 2.7 source, and prove it by compiling it again
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm decompile app.pyc               Source on standard output
  pyasm decompile lib/ -o source/       Every .pyc and .pyo of a tree

The exit status is 0 only if all the code was proved. What was not is marked in the source.
With --no-optimize, the proof too compiles the source as it is written.")]
pub struct Decompile {
    /// A .pyc, .pyasm or .py file, a folder or container of .pyc files, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: InputOptions,
}

/// What was proved of one file.
struct Verdict {
    file: String,
    code_count: usize,
    unproved: Vec<decompiler::Unproved>,
}

impl Decompile {
    pub fn run(self) -> Outcome {
        let reading = self.options.reading()?;
        let options = Options { is_unoptimized: reading.compiler.no_optimize };
        let verdicts = Mutex::new(Vec::new());
        let writes_beside_input = self.writes_beside_input();
        let convert = |path: &Path, bytes| {
            if writes_beside_input && path.with_extension("py").exists() {
                return Err(Failure::in_file(
                    path,
                    "its source lies beside it and would be lost; name another folder with -o",
                ));
            }
            let Bytecode { bytes, target, .. } = Bytecode::convert(path, bytes, &reading)?;
            let Decompiled { source, code_count, unproved, .. } =
                decompile(&bytes, &target, options).map_err(|error| Failure::in_file(path, error))?;
            let verdict = Verdict { file: files::display_name(path), code_count, unproved };
            verdicts.lock().expect("no thread panics").push(verdict);
            Ok(source.into_bytes())
        };
        let conversion = Conversion { takes: BYTECODE_EXTENSIONS, makes: "py", makes_text: true };
        let outcome = conversion.run(&self.input, self.output.as_deref(), convert);
        let is_proved = report(verdicts.into_inner().expect("no thread panics"));
        match outcome {
            // A reader that has seen enough does not turn a guess into a proof.
            Ok(_) | Err(Failure::ClosedPipe) if !is_proved => Ok(ExitCode::FAILURE),
            outcome => outcome,
        }
    }

    /// Whether the output is the folder that the input is, or is in.
    fn writes_beside_input(&self) -> bool {
        let (Ok(input), Some(Ok(output))) = (self.input.canonicalize(), self.output.as_deref().map(Path::canonicalize))
        else {
            return false;
        };
        output.is_dir() && (input == output || input.is_file() && input.parent() == Some(&output))
    }
}

/// Names what is not proved, and gives the count. Says whether all is.
fn report(mut verdicts: Vec<Verdict>) -> bool {
    let file_count = verdicts.len();
    let code_count = verdicts.iter().map(|verdict| verdict.code_count).sum::<usize>();
    verdicts.retain(|verdict| !verdict.unproved.is_empty());
    verdicts.sort_by(|left, right| left.file.cmp(&right.file));
    for Verdict { file, unproved, .. } in &verdicts {
        unproved.iter().take(SHOWN_UNPROVED).for_each(|code| tell(format_args!("{file}: {code}")));
    }
    let unproved_count: usize = verdicts.iter().map(|verdict| verdict.unproved.len()).sum();
    if unproved_count > 0 {
        let files =
            if file_count > 1 { format!(", in {} of {file_count} files", verdicts.len()) } else { String::new() };
        Failure::Message(format!("{unproved_count} of {code_count} code objects not proved{files}")).report();
    }
    unproved_count == 0
}
