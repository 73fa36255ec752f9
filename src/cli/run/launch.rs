//! The options that `run` and `debug` share: the program, its grants and its limits.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use super::places;
use crate::cli::failure::Failure;
use crate::cli::files;
use crate::cli::input::{Bytecode, InputOptions};
use crate::limits::DEFAULT_MEMORY;
use crate::toolchain;
use crate::vm::{self, Limits, Right, Sandbox, Streams, path_for_program};
use bytecode::literal::printable;

/// A program with its arguments, grants and limits.
#[derive(Args)]
pub struct Launch {
    /// Also import modules from DIR or a container, such as a Python 2.7 library [also from PYASM_PATH]
    #[arg(long, value_name = "DIR")]
    path: Vec<PathBuf>,
    /// Stand in for a missing MODULE with one that accepts and logs every use; '*' for any
    #[arg(long, value_name = "MODULE")]
    stub: Vec<String>,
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
    /// The program, a container, or - for standard input, and the arguments that it gets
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

    /// The options without which the program would run otherwise, as the words of a command line. A debugger needs
    /// none of those that only end the run.
    pub fn options_to_repeat(&self) -> Vec<String> {
        let mut words = self.options.to_words();
        for (option, folders) in
            [("--path", &self.path), ("--allow-read", &self.allow_read), ("--allow-write", &self.allow_write)]
        {
            words.extend(folders.iter().flat_map(|folder| [option.into(), folder.display().to_string()]));
        }
        for (option, values) in [("--stub", &self.stub), ("--call", &self.call)] {
            words.extend(values.iter().flat_map(|value| [option.into(), value.clone()]));
        }
        if self.allow_env {
            words.push("--allow-env".into());
        }
        words
    }

    /// The run of the program, which is compiled or assembled if it is text.
    pub fn prepare(&self) -> Result<vm::Run, Failure> {
        let main = places::main_module(self.file());
        let bytes = files::read(&main)?;
        let reading = self.options.reading()?;
        let bytecode = Bytecode::of_program(&main, bytes.clone(), &reading)?;
        let mut run = vm::Run::new(bytecode.bytes);
        if bytecode.is_compiled_source {
            run.source = Some(bytes);
        } else if run.pyc != bytes {
            let name = files::display_name(&main).into_bytes();
            run.text = Some(vm::inspect::Text::new(name, bytes, reading.target.clone(), toolchain::map_text));
        }
        run.target = reading.target;
        run.assembler = Some(toolchain::assemble);
        run.mapper = Some(toolchain::map_text);
        run.arguments = self.command.clone();
        run.arguments[0] = path_for_program(self.file()).into();
        run.file = Some(path_for_program(&main).into());
        run.stubs = self.stub.clone();
        run.expressions = self.call.clone();
        run.import_path = places::import_path(&main, &self.path)?.iter().map(|entry| path_for_program(entry)).collect();
        run.limits =
            Limits { fuel: self.fuel, timeout: self.timeout, memory: self.max_memory.unwrap_or(DEFAULT_MEMORY) };
        run.max_output = self.max_output.map(|size| size as u64);
        run.dumps_code = self.dump_code.is_some();
        run.compiler = Some(toolchain::COMPILER);
        Ok(run)
    }

    pub fn sandbox(&self, streams: Streams) -> Result<Sandbox, Failure> {
        let mut sandbox = Sandbox::new(streams);
        let main = places::main_module(self.file());
        let import_path = places::import_path(&main, &self.path)?;
        let (containers, folders): (Vec<_>, Vec<_>) =
            import_path.into_iter().partition(|entry| places::split_at_file(entry).is_some());
        for (file, _) in containers.iter().chain([&main]).filter_map(|path| places::split_at_file(path)) {
            sandbox.grant_file(file).map_err(|error| Failure::in_file(file, error))?;
        }
        for (right, folders) in
            [(Right::Import, &folders), (Right::Read, &self.allow_read), (Right::Write, &self.allow_write)]
        {
            for folder in folders {
                let unusable = |error| Failure::in_file(folder, format_args!("cannot use as a folder: {error}"));
                sandbox.grant(right, folder).map_err(unusable)?;
            }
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
