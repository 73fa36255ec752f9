//! Commands that take a file or a whole folder.

use std::collections::HashSet;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use rayon::{ThreadBuilder, ThreadPoolBuilder};

use super::failure::{Failure, Outcome, report_all};
use super::files::{self, Search, containers, is_folder};
use crate::allocator;

/// The extensions of compiled Python.
pub const BYTECODE_EXTENSIONS: &[&str] = &["pyc", "pyo"];

/// A command that makes one file from another.
pub struct Conversion<'a> {
    /// The extensions of the files that it takes from a folder.
    pub takes: &'a [&'a str],
    /// The extension of what it makes.
    pub makes: &'a str,
    /// Text goes to standard output by default, and bytecode beside its input.
    pub makes_text: bool,
}

impl Conversion<'_> {
    /// Converts a file, or mirrors a folder. `convert` is given each input's path and bytes.
    pub fn run(
        &self,
        input: &Path,
        output: Option<&Path>,
        convert: impl Fn(&Path, Vec<u8>) -> Result<Vec<u8>, Failure> + Sync,
    ) -> Outcome {
        if is_folder(input) {
            return self.run_on_folder(input, output, convert);
        }
        let output = self.output_of_file(input, output)?;
        let converted = convert(input, files::read(input)?).map_err(|failure| self.redirect(input, failure))?;
        files::write(&output, &converted, input)?;
        Ok(ExitCode::SUCCESS)
    }

    fn run_on_folder(
        &self,
        folder: &Path,
        output: Option<&Path>,
        convert: impl Fn(&Path, Vec<u8>) -> Result<Vec<u8>, Failure> + Sync,
    ) -> Outcome {
        let output = output.or((!self.makes_text).then_some(folder)).filter(|output| !files::is_pipe(output));
        let output = output.ok_or_else(|| Failure::Usage("a folder needs an output folder; name it with -o".into()))?;
        // A copy of a container is made by mirroring it onto itself, and writing the result elsewhere.
        let makes_copy = !self.makes_text && names_copy(folder, output);
        let root = if makes_copy { folder } else { output };
        let mut search = Search { extensions: Some(self.takes), ..Search::default() };
        search.add(folder);
        let Search { found: inputs, mut failures, .. } = search;
        inputs.iter().for_each(|input| files::protect(input));

        let jobs = self.mirror(inputs, folder, root);
        let tree = files::Tree::new(root);
        let results = in_parallel(&jobs, |(input, output)| {
            let member = tree.write(output, convert(input, files::read(input)?)?)?;
            Ok(member.map(|bytes| (output.clone(), bytes)))
        });
        let members: Vec<_> = successes(results, &mut failures).into_iter().flatten().collect();
        let written = if makes_copy && !members.is_empty() {
            containers::with_members(members).and_then(|bytes| files::write_copy(output, &bytes, folder))
        } else {
            containers::write(members)
        };
        failures.extend(written.err());
        Ok(report_all(&failures))
    }

    /// A file that was meant for another command gets that command's name, in place of errors about its text.
    fn redirect(&self, input: &Path, failure: Failure) -> Failure {
        let extension = input.extension().unwrap_or_default().to_ascii_lowercase();
        let advice = match extension.to_str() {
            Some(own) if self.takes == BYTECODE_EXTENSIONS || self.takes.contains(&own) => return failure,
            Some("py") => "this is Python source; use `pyasm compile`",
            Some("pyasm") => "this is assembly text; use `pyasm asm`",
            Some("pyc" | "pyo") => "this is bytecode already; `pyasm dis` turns it into text",
            _ => return failure,
        };
        Failure::in_file(input, advice)
    }

    fn output_of_file(&self, input: &Path, named: Option<&Path>) -> Result<PathBuf, Failure> {
        let beside = input.with_extension(self.makes);
        let output = match (named, beside.file_name()) {
            (Some(folder), Some(name)) if ends_in_separator(folder) || is_folder(folder) => {
                if files::is_pipe(input) {
                    return Err(Failure::Usage("standard input has no name; name a file with -o, not a folder".into()));
                }
                files::make_folder(folder)?;
                folder.join(name)
            }
            (Some(output), _) => output.to_owned(),
            (None, _) if self.makes_text || files::is_pipe(input) => "-".into(),
            (None, _) => beside,
        };
        if named != Some(&output) && !files::is_pipe(&output) {
            files::check_derived_name(&output, None)?;
        }
        if files::is_pipe(&output) && !self.makes_text && io::stdout().is_terminal() {
            return Err(Failure::Usage("bytecode is not written to a terminal; name a file with -o".into()));
        }
        Ok(output)
    }

    /// Pairs each input with its output. Where two would share one, as `a.pyc` and `a.pyo` do, the second keeps its
    /// old extension ahead of the new.
    fn mirror(&self, inputs: Vec<PathBuf>, from: &Path, to: &Path) -> Vec<(PathBuf, PathBuf)> {
        let mut taken = HashSet::new();
        let pair = |input: PathBuf| {
            let mut mirrored = to.join(input.strip_prefix(from).unwrap_or(&input));
            // What makes bytecode of bytecode keeps a `.pyo` a `.pyo`.
            if self.takes.contains(&self.makes) {
                return (input, mirrored);
            }
            while !taken.insert(mirrored.with_extension(self.makes)) {
                mirrored.add_extension(self.makes);
            }
            (input, mirrored.with_extension(self.makes))
        };
        inputs.into_iter().map(pair).collect()
    }
}

fn ends_in_separator(path: &Path) -> bool {
    path.to_string_lossy().ends_with(std::path::is_separator)
}

/// Whether the output is a new file with the extension of the container that is the input, as in `a.zip -o b.zip`.
fn names_copy(input: &Path, output: &Path) -> bool {
    let has_same_extension = input.extension().is_some() && input.extension() == output.extension();
    has_same_extension && input.is_file() && !output.exists() && !ends_in_separator(output)
}

/// Does the jobs on all cores, with a progress bar on a terminal. The results keep the order of the jobs.
pub fn in_parallel<Job: Sync, Done: Send>(jobs: &[Job], work: impl Fn(&Job) -> Done + Sync) -> Vec<Done> {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} files").expect("the template is well formed");
    let progress = ProgressBar::new(jobs.len() as u64).with_style(style);
    let step = |job| {
        let done = work(job);
        progress.inc(1);
        done
    };
    // What one file frees, the next needs again.
    let serve = |thread: ThreadBuilder| allocator::with_spares(|| thread.run());
    let pooled =
        ThreadPoolBuilder::new().build_scoped(serve, |pool| pool.install(|| jobs.par_iter().map(step).collect()));
    // The system may allow no more threads.
    let results = pooled.unwrap_or_else(|_| jobs.iter().map(step).collect());
    progress.finish_and_clear();
    results
}

/// The results of the jobs that went well. The others are added to `failures`.
pub fn successes<Done>(results: Vec<Result<Done, Failure>>, failures: &mut Vec<Failure>) -> Vec<Done> {
    let mut done = Vec::with_capacity(results.len());
    for result in results {
        match result {
            Ok(result) => done.push(result),
            Err(failure) => failures.push(failure),
        }
    }
    done
}

/// Prints a command's results and its failures. A reader that has seen enough does not change the exit status.
pub fn conclude(text: &str, failures: &[Failure], is_success: bool) -> Outcome {
    let printed = files::print(text.as_bytes());
    report_all(failures);
    match printed {
        Ok(()) | Err(Failure::ClosedPipe) if is_success && failures.is_empty() => Ok(ExitCode::SUCCESS),
        Ok(()) | Err(Failure::ClosedPipe) => Ok(ExitCode::FAILURE),
        Err(failure) => Err(failure),
    }
}
