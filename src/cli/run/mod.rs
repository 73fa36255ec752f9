//! `pyasm run`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use clap::Args;
use signal_hook::consts::SIGINT;

use super::failure::{Failure, Outcome};
use super::files;
use super::input::{Bytecode, InputOptions};
use super::watch::Watch;
use crate::limits::DEFAULT_MEMORY;
use crate::toolchain;
use crate::vm::{self, Ending, Limits, Right, Sandbox, Stop, Streams};

/// The exit status when a limit ends the run.
const LIMIT_STATUS: u8 = 3;
/// The status by which shells know a process that Ctrl-C killed.
const INTERRUPT_STATUS: i32 = 128 + SIGINT;
/// How long after the timeout the process is ended, should the VM be stuck in one step.
const GRACE: Duration = Duration::from_millis(500);

const EXAMPLES: &str = "\
Examples:
  pyasm run hello.py
  pyasm run --trace --only check crackme.pyc
  pyasm run --timeout 5 --dump-code layers packed.pyc
  pyasm run --path /usr/lib/python2.7 --allow-read data report.pyc data/sales.csv

Options go before FILE: all that follows it belongs to the program.";

/// Run a .pyc, .pyasm or .py file in the sandbox
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// Decode each instruction from its bytes every time it runs
    #[arg(long)]
    no_cache: bool,
    #[command(flatten)]
    watch: Watch,
    #[command(flatten)]
    launch: Launch,
}

/// A program with its arguments, grants and limits.
#[derive(Args)]
pub struct Launch {
    /// Also import modules from DIR, such as a Python 2.7 library
    #[arg(long, value_name = "DIR")]
    path: Vec<PathBuf>,
    /// Save each code object that the program unmarshals, compiles or builds as a .pyc in DIR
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
    /// The program, or - for standard input, and the arguments that it gets
    #[arg(value_names = ["FILE", "ARGS"], required = true, trailing_var_arg = true, num_args = 1..)]
    command: Vec<OsString>,
}

impl Run {
    pub fn run(self) -> Outcome {
        let mut run = self.launch.prepare(files::read(self.launch.file())?)?;
        let sandbox = self.launch.sandbox(Streams::inherited())?;
        run.step_mode = self.no_cache;
        forward_interrupts(&run.interrupted);
        if let Some(timeout) = run.limits.timeout {
            std::thread::spawn(move || {
                std::thread::sleep(timeout.saturating_add(GRACE));
                process::exit(conclude(Ending::Stopped(Stop::Time)).into())
            });
        }
        let Err(error) = run.opcodes().and_then(|opcodes| {
            let (host, observer) = self.watch.attach(&mut run, opcodes, Box::new(sandbox));
            run.execute_and_exit(host, observer, |ending| process::exit(conclude(ending).into()))
        });
        Err(Failure::in_file(self.launch.file(), error))
    }
}

/// Ctrl-C raises `KeyboardInterrupt`. A second one, before the VM has seen the first, ends the process.
fn forward_interrupts(interrupted: &Arc<AtomicBool>) {
    // Without the handlers Ctrl-C still ends the process.
    _ = signal_hook::flag::register_conditional_shutdown(SIGINT, INTERRUPT_STATUS, interrupted.clone());
    _ = signal_hook::flag::register(SIGINT, interrupted.clone());
}

/// Says which limit ended a run, if one did, and gives the exit status.
pub fn conclude(ending: Ending) -> u8 {
    match ending {
        Ending::Exited(status) => status,
        Ending::Stopped(Stop::ClosedPipe | Stop::Cancelled) => 0,
        Ending::Stopped(limit) => {
            Failure::Message(limit.to_string()).report();
            LIMIT_STATUS
        }
    }
}

impl Launch {
    pub fn file(&self) -> &Path {
        Path::new(&self.command[0])
    }

    /// The folder of the program's real file, and each `--path`.
    fn import_path(&self) -> Result<Vec<PathBuf>, Failure> {
        let file = self.file().canonicalize().ok().filter(|file| !files::is_pipe(self.file()) && file.is_file());
        let own_folder = file.and_then(|file| Some(Ok(file.parent()?.to_owned())));
        let further =
            self.path.iter().map(|path| std::path::absolute(path).map_err(|error| Failure::in_file(path, error)));
        own_folder.into_iter().chain(further).collect()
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
        run.import_path = self.import_path()?;
        run.limits =
            Limits { fuel: self.fuel, timeout: self.timeout, memory: self.max_memory.unwrap_or(DEFAULT_MEMORY) };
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
