//! `pyasm compile`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use clap::Args;

use crate::cli::batch::Conversion;
use crate::cli::failure::{Failure, Outcome, tell};
use crate::cli::files;
use bytecode::{Header, Pyc, Version};
use compiler::{self, Compiled, Options, Origin, Warning};

/// No more warnings than this are shown for one file.
const SHOWN_WARNINGS: usize = 20;

/// Compile Python 2.7 source to a .pyc file
#[derive(Args)]
#[command(after_help = "Examples:\n  pyasm compile hello.py\n  pyasm compile src -o build")]
pub struct Compile {
    /// A source file, a folder of .py files, or - for standard input
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// Where to write, or - for standard output [default: beside the input]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    options: CompilerOptions,
}

/// The options of every command that compiles source.
#[derive(Args, Clone, Copy)]
pub struct CompilerOptions {
    /// Compile source as it is written: fold no constants and shorten no jumps
    #[arg(long)]
    pub no_optimize: bool,
}

impl Compile {
    pub fn run(self) -> Outcome {
        let conversion = Conversion { takes: &["py"], makes: "pyc", makes_text: false };
        conversion
            .run(&self.input, self.output.as_deref(), |path, source| to_pyc(path, &source, Origin::Str, self.options))
    }
}

/// The `.pyc` of a source file, which `py_compile` reads as a `str` and `python` as a file. Warnings are shown.
pub fn to_pyc(path: &Path, source: &[u8], origin: Origin, options: CompilerOptions) -> Result<Vec<u8>, Failure> {
    let name = files::display_name(path);
    let filename = if files::is_pipe(path) { name.as_bytes() } else { path.as_os_str().as_encoded_bytes() };
    let flags = if options.no_optimize { compiler::DONT_OPTIMIZE } else { 0 };
    let compiled = compiler::compile(source, &Options { filename, origin, flags, ..Options::default() });
    let Compiled { code, warnings } = compiled.map_err(|error| error.report(&name, source))?;

    let warnings = compiler::missing_declaration(source).into_iter().chain(warnings);
    let warnings: Vec<_> = warnings.take(SHOWN_WARNINGS).collect();
    if !warnings.is_empty() {
        tell(Warning::report(&warnings, &name, source).styled());
    }
    let header = Header { timestamp: modification_time(path).unwrap_or(0), ..Header::new(Version::V2_7) };
    let pyc = Pyc { header: header.to_bytes(Version::V2_7), ..Pyc::new(code, Version::V2_7) };
    pyc.to_bytes().map_err(|error| Failure::in_file(path, error))
}

/// CPython keeps the low 32 bits of the seconds.
fn modification_time(path: &Path) -> Option<u32> {
    let modified = fs::metadata(path).ok().filter(|_| !files::is_pipe(path))?.modified().ok()?;
    Some(modified.duration_since(UNIX_EPOCH).ok()?.as_secs() as u32)
}
