//! `pyasm opcode-map`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;

use super::{Module, files_by_name};
use crate::cli::batch::{self, BYTECODE_EXTENSIONS};
use crate::cli::failure::{Failure, Outcome, report_all, tell};
use crate::cli::files;
use crate::cli::input::{PYTHON_HELP, Reading};
use crate::cli::source::compile::CompilerOptions;
use analysis::opcode_map::{Recovered, Recovery};
use bytecode::{Pyc, Target, Version};

/// Recover shuffled opcodes from modules that were compiled both ways
#[derive(Args)]
#[command(after_help = "\
Examples:
  pyasm opcode-map /usr/lib/python2.7 game/library.zip -o game.map
  pyasm dis game/main.pyc --opcode-map game.map")]
pub struct OpcodeMap {
    /// A module, folder or container from the stock interpreter. Source is compiled as 2.7
    #[arg(value_name = "STOCK")]
    stock: PathBuf,
    /// The same modules from the interpreter with shuffled opcodes
    #[arg(value_name = "CHANGED")]
    changed: PathBuf,
    /// Where to write [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[arg(long, value_name = "VERSION", help = PYTHON_HELP)]
    python: Option<Version>,
    #[command(flatten)]
    compiler: CompilerOptions,
}

impl OpcodeMap {
    pub fn run(self) -> Outcome {
        let mut failures = Vec::new();
        let pairs = self.pairs(&mut failures)?;
        let mut recovery: Option<(Version, Recovery)> = None;
        for (result, [path, _]) in batch::in_parallel(&pairs, |pair| self.load(pair)).into_iter().zip(&pairs) {
            match result {
                Ok([stock, changed]) => {
                    match recovery.get_or_insert_with(|| (stock.version, Recovery::new(stock.version))) {
                        (version, recovery) if *version == stock.version => recovery.add(&stock.code, &changed.code),
                        (version, _) => {
                            let cause = format_args!("this is Python {}, and the others are {version}", stock.version);
                            failures.push(Failure::in_file(path, cause));
                        }
                    }
                }
                Err(failure) => failures.push(failure),
            }
        }
        match recovery.map(|(_, recovery)| recovery.finish()).filter(|recovered| recovered.compared > 0) {
            Some(recovered) => {
                files::write(
                    self.output.as_deref().unwrap_or(Path::new("-")),
                    recovered.to_string().as_bytes(),
                    &self.stock,
                )?;
                tell_summary(&recovered);
            }
            None => {
                let cause = "no code here lines up with the stock modules; both need the same source and version";
                failures.push(Failure::in_file(&self.changed, cause));
            }
        }
        Ok(report_all(&failures))
    }

    /// The two files, or each changed module of a folder with its stock one.
    fn pairs(&self, failures: &mut Vec<Failure>) -> Result<Vec<[PathBuf; 2]>, Failure> {
        match [&self.stock, &self.changed].map(|input| files::is_folder(input)) {
            [true, true] => {}
            [false, false] => return Ok(vec![[self.stock.clone(), self.changed.clone()]]),
            _ => return Err(Failure::Usage("name two modules, or two folders or containers".into())),
        }
        let stock = files_by_name(&self.stock, &["pyc", "pyo", "py"], failures);
        let changed = files_by_name(&self.changed, BYTECODE_EXTENSIONS, failures);
        let mut by_module: HashMap<PathBuf, &PathBuf> = HashMap::new();
        for (name, path) in &stock {
            let best = by_module.entry(module_of(name)).or_insert(path);
            *best = std::cmp::min_by_key(*best, path, |path| preference(path));
        }
        let pair = |(name, changed): (PathBuf, PathBuf)| {
            let stock = stock.get(&name).or_else(|| by_module.get(&module_of(&name)).copied())?;
            Some([stock.clone(), changed])
        };
        Ok(changed.into_iter().filter_map(pair).collect())
    }

    /// A changed interpreter often has a magic number of its own, so its file is read as the stock one's version.
    fn load(&self, [stock, changed]: &[PathBuf; 2]) -> Result<[Pyc; 2], Failure> {
        let reading = Reading { target: Target { version: self.python, opcode_map: None }, compiler: self.compiler };
        let stock = Module::load(stock, &reading)?.pyc;
        let target = Target { version: Some(stock.version), opcode_map: None };
        Ok([stock, Pyc::read(&files::read(changed)?, &target).map_err(|error| Failure::in_file(changed, error))?])
    }
}

/// `a/b` for `a/b.py`, `library.zip/a/b.pyo` and `a/__pycache__/b.cpython-311.pyc`.
fn module_of(path: &Path) -> PathBuf {
    let is_package = |folder: &&std::ffi::OsStr| *folder != "__pycache__" && Path::new(folder).extension().is_none();
    let folders = path.parent().into_iter().flatten().filter(is_package);
    folders.chain(path.file_prefix()).collect()
}

/// Bytecode comes before source, and then the name without `.opt-1`.
fn preference(path: &Path) -> (bool, usize) {
    (path.extension().is_some_and(|extension| extension == "py"), path.as_os_str().len())
}

fn tell_summary(Recovered { known, unknown, compared, skipped, .. }: &Recovered) {
    let (count, total) = (known.len(), known.len() + unknown.len());
    tell(format_args!("{count} of {total} opcodes recovered from {compared} of {} code objects", compared + skipped));
    if !unknown.is_empty() {
        tell(format_args!("unknown: {}", unknown.iter().map(|op| op.name()).collect::<Vec<_>>().join(" ")));
    }
}
