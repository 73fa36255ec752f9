//! Running a program with the standard modules.

use std::convert::Infallible;
use std::ops::{Deref, DerefMut};

pub use ::vm::{
    CallError, Ending, Limits, Program, StartError, Stop, abandon_runs_that_panic, guest, hooks, host, inspect, report,
};
pub use sandbox::{Right, Sandbox, Streams, path_for_program};

use self::host::Host;
use self::inspect::Observer;

/// A program and how to run it, with the standard modules registered. Its fields are those of [`::vm::Run`].
///
/// ```
/// use std::sync::{Arc, Mutex};
///
/// use pyasm::bytecode::{Pyc, Version};
/// use pyasm::vm::{Ending, Run, Sandbox, Streams};
///
/// let code = pyasm::compiler::compile(b"print eval(raw_input())", &Default::default())?.code;
/// let mut run = Run::new(Pyc::new(code, Version::V2_7).to_bytes()?);
/// run.compiler = Some(pyasm::toolchain::COMPILER);
/// run.limits.fuel = Some(10_000);
///
/// let output = Arc::new(Mutex::new(Vec::new()));
/// let sandbox = Sandbox::new(Streams::new(&b"7 + 5\n"[..], output.clone(), output.clone()));
/// assert_eq!(run.execute(sandbox)?, Ending::Exited(0));
/// assert_eq!(*output.lock().unwrap(), b"12\n");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Run(::vm::Run);

impl Run {
    /// A run of that `.pyc` with no arguments, no hooks and the default limits.
    pub fn new(pyc: Vec<u8>) -> Self {
        let mut run = ::vm::Run::new(pyc);
        run.library = library::LIBRARY;
        run.address_space = sandbox::address_space();
        #[cfg(feature = "jit")]
        {
            run.jit = Some(jit::settings());
        }
        Self(run)
    }

    /// Runs the program on a thread of its own, waits for it, and frees all that it made.
    ///
    /// # Errors
    /// If the program cannot be started. What goes wrong later is an [`Ending`].
    pub fn execute(self, host: impl Host + 'static) -> Result<Ending, StartError> {
        self.0.execute(host)
    }

    /// Imports the program as a module on a thread of its own, so that its functions can be called with plain values.
    ///
    /// ```
    /// use std::sync::{Arc, Mutex};
    ///
    /// use pyasm::bytecode::{Object, Pyc, Version};
    /// use pyasm::vm::{Run, Sandbox, Streams};
    ///
    /// let code = pyasm::compiler::compile(b"def add(a, b): return a + b", &Default::default())?.code;
    /// let output = Arc::new(Mutex::new(Vec::new()));
    /// let sandbox = Sandbox::new(Streams::new(std::io::empty(), output.clone(), output));
    /// let mut program = Run::new(Pyc::new(code, Version::V2_7).to_bytes()?).load(sandbox)?;
    /// assert_eq!(program.call("add", &[Object::Int(7), Object::Int(5)])?, Object::Int(12));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If it cannot be started, or the import raises an exception or reaches a limit.
    pub fn load(self, host: impl Host + 'static) -> Result<Program, CallError> {
        self.0.load(host)
    }

    /// Like [`execute`](Self::execute), one instruction at a time under the eyes of an observer.
    ///
    /// # Errors
    /// If the program cannot be started.
    pub fn observe(self, host: impl Host + 'static, observer: impl Observer + 'static) -> Result<Ending, StartError> {
        self.0.observe(host, observer)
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
        crate::allocator::with_spares(|| self.0.execute_and_exit(host, observer, exit))
    }
}

impl Default for Run {
    fn default() -> Self {
        Self::new(Vec::new())
    }
}

impl Deref for Run {
    type Target = ::vm::Run;

    fn deref(&self) -> &::vm::Run {
        &self.0
    }
}

impl DerefMut for Run {
    fn deref_mut(&mut self) -> &mut ::vm::Run {
        &mut self.0
    }
}

impl From<Run> for ::vm::Run {
    fn from(run: Run) -> Self {
        run.0
    }
}
