//! Running a program in the sandbox, with its output captured.

use std::ffi::OsString;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use pyasm::bytecode::{Object, Opcodes};
use pyasm::limits::DEFAULT_MEMORY;
use pyasm::toolchain;
use pyasm::vm::report::{Place, Reporter, Uncaught};
use pyasm::vm::{CallError, Ending, Limits, Program, Right, Run, Sandbox, Stop, Streams, path_for_program};
use pyo3::exceptions::{PyOSError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::errors::{ExitError, LimitError, ProgramError};
use crate::limits::DEFAULT_MAX_OUTPUT;
use crate::tools::{not_started, target_of};
use crate::values::Converter;

/// How often a wait looks for Ctrl-C.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

type Captured = Arc<Mutex<Vec<u8>>>;

/// A program with its grants and limits, and then what it has written.
#[pyclass(frozen, module = "pyasm._native")]
pub struct Launch {
    /// Gone once the program has started.
    unstarted: Mutex<Option<(Run, Sandbox)>>,
    opcodes: Arc<Opcodes>,
    streams: [Captured; 2],
    reporter: Reporter,
    cancelled: Arc<AtomicBool>,
}

#[pymethods]
impl Launch {
    #[new]
    #[pyo3(signature = (
        data, *, name = "program".into(), args = vec![], stdin = vec![], python = None, opcode_map = None,
        path = vec![], stubs = vec![], allow_read = vec![], allow_write = vec![], allow_env = false,
        fuel = None, timeout = None, max_memory = DEFAULT_MEMORY, max_output = Some(DEFAULT_MAX_OUTPUT),
    ))]
    #[allow(clippy::too_many_arguments, reason = "they are Python's keywords")]
    fn new(
        data: &[u8],
        name: OsString,
        args: Vec<OsString>,
        stdin: Vec<u8>,
        python: Option<String>,
        opcode_map: Option<String>,
        path: Vec<PathBuf>,
        stubs: Vec<String>,
        allow_read: Vec<PathBuf>,
        allow_write: Vec<PathBuf>,
        allow_env: bool,
        fuel: Option<u64>,
        timeout: Option<f64>,
        max_memory: usize,
        max_output: Option<u64>,
    ) -> PyResult<Self> {
        let timeout = timeout.map(Duration::try_from_secs_f64).transpose();
        let timeout = timeout.map_err(|_| PyValueError::new_err("timeout: expected a number of seconds"))?;
        let path = path.iter().map(std::path::absolute).collect::<Result<Vec<_>, _>>()?;

        let mut run = Run::new(data.to_vec());
        run.target = target_of((python, opcode_map))?;
        run.arguments = [name].into_iter().chain(args).collect();
        run.import_path = path.iter().map(|entry| path_for_program(entry)).collect();
        run.stubs = stubs;
        run.limits = Limits { fuel, timeout, memory: max_memory };
        run.max_output = max_output;
        run.compiler = Some(toolchain::COMPILER);
        run.assembler = Some(toolchain::assemble);
        run.mapper = Some(toolchain::map_text);
        run.reporter.describes_exception = true;

        let streams = [Captured::default(), Captured::default()];
        let mut sandbox = Sandbox::new(Streams::new(Cursor::new(stdin), streams[0].clone(), streams[1].clone()));
        for (right, places) in [(Right::Import, &path), (Right::Read, &allow_read), (Right::Write, &allow_write)] {
            places.iter().try_for_each(|place| grant(&mut sandbox, right, place))?;
        }
        if allow_env {
            sandbox.show_environment();
        }
        Ok(Self {
            opcodes: run.opcodes().map_err(not_started)?.into(),
            streams,
            reporter: run.reporter.clone(),
            cancelled: run.cancelled.clone(),
            unstarted: Mutex::new(Some((run, sandbox))),
        })
    }

    /// Runs the program to its end, and gives its exit status.
    fn execute(&self, py: Python<'_>) -> PyResult<u8> {
        let (run, sandbox) = self.start()?;
        let status = self.status(self.wait_for(py, || run.execute(sandbox))?.map_err(not_started)?)?;
        let report = self.reporter.report();
        match report.exception {
            Some(exception) => Err(raised(exception, report.place)),
            None => Ok(status),
        }
    }

    fn load(this: Bound<'_, Self>) -> PyResult<Loaded> {
        let launch = this.get();
        let (run, sandbox) = launch.start()?;
        let program = launch.wait_for(this.py(), || run.load(sandbox))?.map_err(|error| launch.failed(error))?;
        Ok(Loaded { program: Mutex::new(Some(program)), launch: this.unbind() })
    }

    #[getter]
    fn stdout(&self) -> Vec<u8> {
        lock(&self.streams[0]).clone()
    }

    #[getter]
    fn stderr(&self) -> Vec<u8> {
        lock(&self.streams[1]).clone()
    }

    #[getter]
    fn instructions(&self) -> u64 {
        self.reporter.report().instructions
    }

    #[getter]
    fn refused(&self) -> Vec<String> {
        self.reporter.report().refused.iter().map(ToString::to_string).collect()
    }
}

impl Launch {
    fn start(&self) -> PyResult<(Run, Sandbox)> {
        lock(&self.unstarted).take().ok_or_else(|| PyValueError::new_err("the program has been started"))
    }

    /// Waits without the GIL. An exception from a signal handler, as after Ctrl-C, ends the program and is passed on.
    fn wait_for<T: Send>(&self, py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
        py.detach(|| {
            std::thread::scope(|scope| {
                let (working, finished) = mpsc::channel::<()>();
                let worker = std::thread::Builder::new().spawn_scoped(scope, move || {
                    let _until_the_end = working;
                    work()
                })?;
                while finished.recv_timeout(SIGNAL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    if let Err(interrupt) = Python::attach(|py| py.check_signals()) {
                        self.cancel();
                        return Err(interrupt);
                    }
                }
                Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
        })
    }

    fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    fn status(&self, ending: Ending) -> PyResult<u8> {
        let (limit, message) = match ending {
            Ending::Exited(status) => return Ok(status),
            Ending::Stopped(Stop::Fuel) => ("fuel", "the program ran out of fuel"),
            Ending::Stopped(Stop::Time) => ("timeout", "the program ran out of time"),
            Ending::Stopped(Stop::Memory) => ("max_memory", "the program reached the memory limit"),
            Ending::Stopped(Stop::Output) => ("max_output", "the program reached the limit on output"),
            Ending::Stopped(Stop::Deadlock) => ("deadlock", "no thread of the program can ever go on"),
            Ending::Stopped(Stop::Cancelled | Stop::ClosedPipe) => ("cancelled", "the run was cancelled"),
        };
        Err(LimitError::new_err((message, limit, self.reporter.report().place.map(place_fields))))
    }

    fn failed(&self, error: CallError) -> PyErr {
        match error {
            CallError::Start(error) => not_started(error),
            CallError::Raised { exception, place } => raised(exception, place),
            CallError::NotPlain(_) => PyTypeError::new_err(error.to_string()),
            CallError::Ended(ending) => match self.status(ending) {
                Ok(status) => ExitError::new_err((format!("the program has exited with status {status}"), status)),
                Err(limit) => limit,
            },
        }
    }
}

/// A program that has been imported, and waits to be called.
#[pyclass(frozen, module = "pyasm._native")]
pub struct Loaded {
    /// Gone once it is closed.
    program: Mutex<Option<Program>>,
    launch: Py<Launch>,
}

#[pymethods]
impl Loaded {
    fn call<'py>(&self, py: Python<'py>, name: &str, values: Vec<Bound<'py, PyAny>>) -> PyResult<Bound<'py, PyAny>> {
        let converter = Converter::new(py, &self.launch.get().opcodes);
        let arguments = values.iter().map(|value| converter.to_object(value)).collect::<PyResult<Vec<_>>>()?;
        self.ask(py, |program| program.call(name, &arguments))
    }

    fn evaluate<'py>(&self, py: Python<'py>, expression: &str) -> PyResult<Bound<'py, PyAny>> {
        self.ask(py, |program| program.evaluate(expression))
    }

    fn close(&self, py: Python<'_>) -> PyResult<()> {
        self.launch.get().wait_for(py, || drop(lock(&self.program).take()))
    }
}

impl Loaded {
    fn ask<'py>(
        &self,
        py: Python<'py>,
        question: impl FnOnce(&mut Program) -> Result<Object, CallError> + Send,
    ) -> PyResult<Bound<'py, PyAny>> {
        let launch = self.launch.get();
        match launch.wait_for(py, || lock(&self.program).as_mut().map(question))? {
            Some(Ok(answer)) => Converter::new(py, &launch.opcodes).to_python(&answer),
            Some(Err(error)) => Err(launch.failed(error)),
            None => Err(PyValueError::new_err("the program has been closed")),
        }
    }
}

impl Drop for Loaded {
    /// The program's exit functions could keep the garbage collector waiting for ever.
    fn drop(&mut self) {
        self.launch.get().cancel();
    }
}

/// A file can be on the import path, as a container.
fn grant(sandbox: &mut Sandbox, right: Right, place: &Path) -> PyResult<()> {
    let is_container = right == Right::Import && place.is_file();
    let granted = if is_container { sandbox.grant_file(place) } else { sandbox.grant(right, place) };
    granted.map_err(|error| PyOSError::new_err(format!("cannot use {place:?} as a folder: {error}")))
}

fn raised(Uncaught { class, message }: Uncaught, place: Option<Place>) -> PyErr {
    ProgramError::new_err((class, message, place.map(place_fields)))
}

fn place_fields(Place { file, function, line, offset }: Place) -> (String, String, Option<i32>, usize) {
    (file, function, line, offset)
}

/// After a panic, which has become an exception, the data is still of use.
fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
