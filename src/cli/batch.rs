//! Commands that take a file or a whole folder.

use std::collections::HashSet;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressStyle};
use rayon::prelude::*;
use walkdir::WalkDir;

use super::failure::{Failure, Outcome};
use super::files;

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
        if !is_folder(input) {
            let output = self.output_of_file(input, output)?;
            let converted = convert(input, files::read(input)?).map_err(|failure| self.redirect(input, failure))?;
            files::write(&output, &converted, input)?;
            return Ok(ExitCode::SUCCESS);
        }
        let output = output.or((!self.makes_text).then_some(input)).filter(|output| !files::is_pipe(output));
        let output = output.ok_or_else(|| Failure::Usage("a folder needs an output folder; name it with -o".into()))?;
        let (inputs, unreadable) = find_files(input, self.takes);
        let jobs = self.mirror(inputs, input, output);
        let results = in_parallel(&jobs, |(input, output)| {
            let bytes = convert(input, files::read(input)?)?;
            let folder = output.parent().unwrap_or(output);
            if !folder.is_dir() {
                fs::create_dir_all(folder).map_err(|error| Failure::in_file(folder, error))?;
            }
            files::write(output, &bytes, input)
        });
        let failures: Vec<_> = unreadable.into_iter().chain(results.into_iter().filter_map(Result::err)).collect();
        Ok(failures.iter().map(Failure::report).fold(ExitCode::SUCCESS, |_, status| status))
    }

    /// A file that was meant for another command gets that command's name, in place of errors about its text.
    fn redirect(&self, input: &Path, failure: Failure) -> Failure {
        let extension = input.extension().unwrap_or_default().to_ascii_lowercase();
        let advice = match extension.to_str() {
            Some(own) if self.makes_text || self.takes.contains(&own) => return failure,
            Some("py") => "this is Python source; use `pyasm compile`",
            Some("pyasm") => "this is assembly text; use `pyasm asm`",
            Some("pyc" | "pyo") => "this is bytecode already; `pyasm dis` turns it into text",
            _ => return failure,
        };
        Failure::in_file(input, advice)
    }

    fn output_of_file(&self, input: &Path, output: Option<&Path>) -> Result<PathBuf, Failure> {
        let beside = input.with_extension(self.makes);
        let output = match (output, beside.file_name()) {
            (Some(folder), Some(name)) if is_folder(folder) && !files::is_pipe(input) => folder.join(name),
            (Some(output), _) => output.to_owned(),
            (None, _) if self.makes_text || files::is_pipe(input) => "-".into(),
            (None, _) => beside,
        };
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
            while !taken.insert(mirrored.with_extension(self.makes)) {
                mirrored.add_extension(self.makes);
            }
            (input, mirrored.with_extension(self.makes))
        };
        inputs.into_iter().map(pair).collect()
    }
}

/// Whether the path names a folder.
pub fn is_folder(path: &Path) -> bool {
    !files::is_pipe(path) && path.is_dir()
}

/// The files under a folder that have one of the extensions, sorted, and a failure for each part that cannot be read.
pub fn find_files(folder: &Path, extensions: &[&str]) -> (Vec<PathBuf>, Vec<Failure>) {
    let is_wanted = |path: &Path| {
        path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
    };
    let (mut found, mut failures) = (Vec::new(), Vec::new());
    for entry in WalkDir::new(folder).sort_by_file_name() {
        match entry {
            Ok(entry) if is_wanted(entry.path()) && (entry.file_type().is_file() || entry.path().is_file()) => {
                found.push(entry.into_path());
            }
            Ok(_) => {}
            Err(error) => {
                let cause = error.io_error().map_or_else(String::new, io::Error::to_string);
                failures.push(Failure::in_file(error.path().unwrap_or(folder), cause));
            }
        }
    }
    if found.is_empty() && failures.is_empty() {
        failures.push(Failure::in_file(folder, format_args!("the folder holds no .{} file", extensions.join(" or ."))));
    }
    (found, failures)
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
    let results = jobs.par_iter().map(|job| crate::allocator::with_spares(|| step(job))).collect();
    progress.finish_and_clear();
    results
}
