//! The options that `run` and `debug` share: the program, its grants and its limits.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use crate::cli::failure::Failure;
use crate::cli::files;
use crate::cli::input::{Bytecode, InputOptions};
use crate::limits::DEFAULT_MEMORY;
use crate::toolchain;
use crate::vm::{self, Limits, Right, Sandbox, Streams, path_for_program};
use bytecode::literal::printable;

/// The environment variable whose entries act as `--path`.
const PATH_VARIABLE: &str = "PYASM_PATH";

/// A program with its arguments, grants and limits.
#[derive(Args)]
pub struct Launch {
    /// Also import modules from DIR, such as a Python 2.7 library [also from PYASM_PATH]
    #[arg(long, value_name = "DIR")]
    path: Vec<PathBuf>,
    /// Import the program instead of running it, and print the repr of EXPR in its globals
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    call: Vec<String>,
    /// Save the source and the bytecode that the program compiles, unmarshals or builds in DIR
    #[arg(long, value_name = "DIR")]
    dump_code: Option<PathBuf>,
    #[command(flatten)]
    options: InputOptions,
    /// Let the program read the files in and below DIR
    #[arg(long, value_name = "DIR", help_heading = "Sandbox")]
    allow_read: Vec<PathBuf>,
    /// Let the program make, change and remove files in and below DIR
    #[arg(long, value_name = "DIR", help_heading = "Sandbox")]
    allow_write: Vec<PathBuf>,
    /// Let the program see the environment variables
    #[arg(long, help_heading = "Sandbox")]
    allow_env: bool,
    /// End the run after about N instructions
    #[arg(long, value_name = "N", help_heading = "Limits")]
    fuel: Option<u64>,
    /// End the run after so many seconds
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, help_heading = "Limits")]
    timeout: Option<Duration>,
    /// End the run if it needs more memory than SIZE, such as 64M [default: 4G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Limits")]
    max_memory: Option<usize>,
    /// End the run if it writes more than SIZE to its streams and files together
    #[arg(long, value_name = "SIZE", value_parser = parse_size, help_heading = "Limits")]
    max_output: Option<usize>,
    /// The program, or - for standard input, and the arguments that it gets
    #[arg(value_names = ["FILE", "ARGS"], required = true, trailing_var_arg = true, num_args = 1..)]
    command: Vec<OsString>,
}

impl Launch {
    pub fn file(&self) -> &Path {
        Path::new(&self.command[0])
    }

    /// The first of the program's arguments that the user may have meant as an option of ours.
    pub fn late_option(&self) -> Option<String> {
        let is_option =
            |word: &&[u8]| matches!(word, [b'-', b'-', first, ..] | [b'-', first] if first.is_ascii_alphabetic());
        self.command[1..].iter().map(|word| word.as_encoded_bytes()).find(is_option).map(printable)
    }

    /// The program's file behind any links, unless it comes from a stream.
    fn real_file(&self) -> Option<PathBuf> {
        self.file().canonicalize().ok().filter(|file| !files::is_pipe(self.file()) && file.is_file())
    }

    /// The folder of the program's real file, each `--path`, and each entry of `PYASM_PATH`.
    fn import_path(&self) -> Result<Vec<PathBuf>, Failure> {
        let mut import_path = Vec::from_iter(self.real_file().and_then(|file| Some(file.parent()?.to_owned())));
        let variable = std::env::var_os(PATH_VARIABLE).unwrap_or_default();
        let inherited: Vec<_> = std::env::split_paths(&variable).filter(|path| !path.as_os_str().is_empty()).collect();
        if let Some(missing) = inherited.iter().find(|path| !path.exists()) {
            return Err(Failure::in_file(missing, format_args!("{PATH_VARIABLE} names it, but it does not exist")));
        }
        for path in self.path.iter().chain(&inherited) {
            import_path.push(std::path::absolute(path).map_err(|error| Failure::in_file(path, error))?);
        }
        Ok(import_path)
    }

    /// The run of the file that holds these bytes, which are compiled or assembled if they are text.
    pub fn prepare(&self, bytes: Vec<u8>) -> Result<vm::Run, Failure> {
        let reading = self.options.reading()?;
        let bytecode = Bytecode::of_program(self.file(), bytes.clone(), &reading)?;
        let mut run = vm::Run::new(bytecode.bytes);
        if bytecode.is_compiled_source {
            run.source = Some(bytes);
        } else if run.pyc != bytes {
            let name = files::display_name(self.file()).into_bytes();
            run.text = Some(vm::inspect::Text::new(name, bytes, reading.target.clone(), toolchain::map_text));
        }
        run.target = reading.target;
        run.assembler = Some(toolchain::assemble);
        run.mapper = Some(toolchain::map_text);
        run.arguments = self.command.clone();
        run.arguments[0] = path_for_program(self.file()).into();
        run.expressions = self.call.clone();
        run.import_path = self.import_path()?.iter().map(|entry| path_for_program(entry)).collect();
        run.limits =
            Limits { fuel: self.fuel, timeout: self.timeout, memory: self.max_memory.unwrap_or(DEFAULT_MEMORY) };
        run.max_output = self.max_output.map(|size| size as u64);
        run.dumps_code = self.dump_code.is_some();
        run.compiler = Some(toolchain::COMPILER);
        Ok(run)
    }

    pub fn sandbox(&self, streams: Streams) -> Result<Sandbox, Failure> {
        let (mut sandbox, import_path) = (Sandbox::new(streams), self.import_path()?);
        let grants =
            [(Right::Import, &import_path), (Right::Read, &self.allow_read), (Right::Write, &self.allow_write)];
        for (right, folder) in
            grants.into_iter().flat_map(|(right, folders)| folders.iter().map(move |folder| (right, folder)))
        {
            sandbox
                .grant(right, folder)
                .map_err(|error| Failure::in_file(folder, format_args!("cannot use as a folder: {error}")))?;
        }
        if let Some(file) = self.real_file() {
            sandbox.grant_file(self.file()).map_err(|error| Failure::in_file(&file, error))?;
        }
        if self.allow_env {
            sandbox.show_environment();
        }
        if let Some(folder) = &self.dump_code {
            sandbox.save_code_in(folder).map_err(|error| Failure::in_file(folder, error))?;
        }
        Ok(sandbox)
    }
}

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds, such as 5 or 0.5")
}

/// Bytes, or with `K`, `M`, `G` or `T` a multiple of that power of 1024.
fn parse_size(text: &str) -> Result<usize, &'static str> {
    let text = text.to_ascii_uppercase();
    let text = text.strip_suffix("IB").or(text.strip_suffix('B')).unwrap_or(&text);
    let scaled = (1..).zip(['K', 'M', 'G', 'T']).find_map(|(power, unit)| Some((text.strip_suffix(unit)?, power)));
    let (number, power) = scaled.unwrap_or((text, 0));
    let number = number.trim().parse::<f64>().ok().filter(|number| number.is_finite() && *number > 0.0);
    number.map(|number| (number * 1024f64.powi(power)) as usize).ok_or("expected a size such as 512K, 64M or 2G")
}
