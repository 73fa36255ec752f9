//! The interface for running a program.

pub mod hooks;
mod lifetime;
mod program;
pub mod report;

use std::convert::Infallible;
use std::ffi::OsString;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use self::hooks::{Assembler, Compiler, NewStack};
pub use self::program::{CallError, Program};
use self::report::Reporter;
use super::budget::{self, Limits, Stop};
use super::cpu;
use super::host::Host;
use super::import::library::Library;
use super::inspect::{Explainer, Mapper, Observer, Text};
use super::machine::vm;
use super::worker;
use bytecode::{Code, Opcodes, Pyc, PycError, Target, Version};

/// A program and how to run it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Run {
    /// The bytes of the main module's `.pyc`.
    pub pyc: Vec<u8>,
    /// The Python source that it was compiled from, for tracebacks to quote. No opcode map applies to such code.
    pub source: Option<Vec<u8>>,
    /// The text that it was assembled from, for tracebacks and observers to point at.
    pub text: Option<Arc<Text>>,
    /// `sys.argv`.
    pub arguments: Vec<OsString>,
    /// The main module's `__file__`, if that is not the first argument.
    pub file: Option<OsString>,
    /// With any, the program is imported as a module, and the `repr` of each in its globals is printed.
    pub expressions: Vec<String>,
    /// `sys.path`. The host decides which of the folders may be imported from.
    pub import_path: Vec<PathBuf>,
    /// The missing modules that get a stub, which accepts and logs every use. `*` stands for any.
    pub stubs: Vec<String>,
    /// What the run may use up.
    pub limits: Limits,
    /// How many bytes it may write to streams and files together.
    pub max_output: Option<u64>,
    /// The version and the opcode numbers, where the file does not tell them.
    pub target: Target,
    /// Whether it runs on the plain CPU, which decodes each instruction from its bytes every time.
    pub step_mode: bool,
    /// Without one, hot code stays on the cached CPU.
    pub jit: Option<cpu::tiering::Jit>,
    /// Whether the same answers from the host must give the same run: `id` then numbers objects in the order in which
    /// it meets them, timers count only the time slept, and no signal but an interrupt comes from outside.
    pub is_replayable: bool,
    /// Whether each write to standard output reaches the host at once.
    pub unbuffered: bool,
    /// Another thread can set it to end the run. Clones of this value share it.
    pub cancelled: Arc<AtomicBool>,
    /// Another thread, or a signal handler, can set it to interrupt the program as Ctrl-C does. Clones share it too.
    pub interrupted: Arc<AtomicBool>,
    /// The bytes that the process may map, as after `ulimit -v`. The memory limit and the stacks stay well below it.
    pub address_space: Option<usize>,
    /// Only for WebAssembly. Without one, recursion may overflow the engine's stack before it reaches its limit.
    pub new_stack: Option<NewStack>,
    /// Whether the host is handed each code object that the program unmarshals, compiles or builds.
    pub dumps_code: bool,
    /// Takes what there is to tell about the run beyond its ending. Clones of this value share it.
    pub reporter: Reporter,
    /// Without one, no source can be run or imported, the embedded modules included.
    pub compiler: Option<Compiler>,
    /// Without one, no `.pyasm` file can be imported.
    pub assembler: Option<Assembler>,
    /// Without one, nothing points at the text of an imported `.pyasm` file.
    pub mapper: Option<Mapper>,
    /// Is told where an uncaught exception or a limit ended code that has a text.
    pub explainer: Option<Arc<dyn Explainer>>,
    /// The modules beyond `sys` and `__builtin__` that need no file.
    pub library: Library,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// With this status: 0, 1 after an uncaught exception, or what the program gave `sys.exit`.
    Exited(u8),
    /// From outside the program, as by a limit.
    Stopped(Stop),
}

/// Why a run did not begin.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// The bytes are no `.pyc` file.
    #[error(transparent)]
    Unreadable(#[from] PycError),
    /// The bytecode is not that of 2.3 to 2.7.
    #[error("this is bytecode of Python {}, and the VM runs only 2.3 to 2.7{}", .0.name(), advice(*.0))]
    OtherVersion(Version),
    /// The system has no thread or stack to spare.
    #[error("cannot start the VM: {0}")]
    Thread(#[from] std::io::Error),
}

/// Names the interpreter for a version that people have.
pub(crate) fn advice(version: Version) -> String {
    match version.name() {
        name if name.starts_with("pypy3") => format!("; run it with {name}"),
        name if name.starts_with('3') => format!("; run it with python{name}"),
        _ => String::new(),
    }
}

impl Run {
    /// A run of that `.pyc` with no arguments, no hooks and the default limits.
    pub fn new(pyc: Vec<u8>) -> Self {
        Self { pyc, ..Self::default() }
    }

    /// Runs the program on a thread of its own, waits for it, and frees all that it made.
    ///
    /// # Errors
    /// If the program cannot be started. What goes wrong later is an [`Ending`].
    pub fn execute(self, host: impl Host + 'static) -> Result<Ending, StartError> {
        self.execute_on_new_thread(Box::new(host), None)
    }

    /// Like [`execute`](Self::execute), one instruction at a time under the eyes of an observer.
    ///
    /// # Errors
    /// If the program cannot be started.
    pub fn observe(self, host: impl Host + 'static, observer: impl Observer + 'static) -> Result<Ending, StartError> {
        self.execute_on_new_thread(Box::new(host), Some(Box::new(observer)))
    }

    /// The main module's `__file__`.
    pub(crate) fn main_file(&self) -> Option<&[u8]> {
        self.file.as_ref().or(self.arguments.first()).map(|path| path.as_encoded_bytes())
    }

    /// The opcode numbers of its main program.
    ///
    /// # Errors
    /// If the VM cannot run that, or the opcode map does not fit its version.
    pub fn opcodes(&self) -> Result<Opcodes, StartError> {
        let named = self.target.version.or_else(|| Pyc::named_version(&self.pyc).ok().flatten());
        let version = match named.filter(|&version| cpu::version::can_run(version)) {
            Some(version) => version,
            None => read_code(&self.pyc, &self.target)?.1,
        };
        Ok(self.target.opcodes(version).map_err(PycError::from)?)
    }

    /// Like [`execute`](Self::execute) for a process that ends with the program. It starts no thread and frees nothing.
    ///
    /// # Errors
    /// If the program cannot be started.
    pub fn execute_and_exit(
        self,
        host: Box<dyn Host>,
        observer: Option<Box<dyn Observer>>,
        exit: fn(Ending) -> !,
    ) -> Result<Infallible, StartError> {
        let stack_size = budget::native_stack(&self);
        exit(stacker::grow(stack_size, self.prepare(host, observer, Some(exit), lifetime::run_main)?))
    }

    fn execute_on_new_thread(
        self,
        host: Box<dyn Host>,
        observer: Option<Box<dyn Observer>>,
    ) -> Result<Ending, StartError> {
        let stack_size = budget::native_stack(&self);
        Ok(worker::run(stack_size, self.prepare(host, observer, None, lifetime::run_main)?)?)
    }

    /// The whole run, for a thread that has no other. `exit` is called before anything is freed.
    fn prepare(
        self,
        host: Box<dyn Host>,
        observer: Option<Box<dyn Observer>>,
        exit: Option<fn(Ending) -> !>,
        main: impl FnOnce(&Code) -> crate::error::Result<()> + Send + 'static,
    ) -> Result<impl FnOnce() -> Ending + Send + 'static, StartError> {
        let (code, version) = read_code(&self.pyc, &self.target)?;
        let opcodes = self.target.opcodes(version).map_err(PycError::from)?;
        Ok(move || {
            vm().begin(Settings { run: self, opcodes }, host);
            cpu::begin(observer);
            let ending = lifetime::live(|| main(&code));
            cpu::tiering::finish();
            cpu::observe(|observer| observer.on_end(ending));
            if let Some(exit) = exit {
                exit(ending);
            }
            vm().end();
            ending
        })
    }
}

/// The module's code in a `.pyc` that the VM can run, and its version.
pub(super) fn read_code(pyc: &[u8], target: &Target) -> Result<(Arc<Code>, Version), StartError> {
    let pyc = Pyc::read(pyc, target)?;
    if cpu::version::can_run(pyc.version) {
        Ok((pyc.code, pyc.version))
    } else {
        Err(StartError::OtherVersion(pyc.version))
    }
}

/// What holds for the whole of a run.
pub struct Settings {
    pub run: Run,
    /// The opcode numbers of the main program, and of all other code of its version.
    pub opcodes: Opcodes,
}

impl Settings {
    /// An opcode map is for the main program's version only.
    pub fn opcodes_of(&self, version: Version) -> &Opcodes {
        if version == self.opcodes.version() { &self.opcodes } else { Opcodes::of(version) }
    }
}

pub fn settings() -> Rc<Settings> {
    let standard = || Rc::new(Settings { run: Run::default(), opcodes: Opcodes::of(Version::V2_7).clone() });
    vm().settings.borrow_mut().get_or_insert_with(standard).clone()
}
