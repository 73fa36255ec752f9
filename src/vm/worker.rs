//! The threads on which runs take place. They are kept for further runs, because each has built-in types and interned
//! names that are never freed.

use std::cell::Cell;
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Sender};
use std::sync::{Mutex, PoisonError};

/// Says whether its thread may take another.
type Job = Box<dyn FnOnce() -> bool + Send>;

static IDLE: Mutex<Vec<Sender<Job>>> = Mutex::new(Vec::new());

/// Gives a panic's message to whoever waits for a job.
type PanicReport = Box<dyn FnOnce(String)>;

thread_local! {
    /// That of the job which this thread is running.
    static PANIC_REPORT: Cell<Option<PanicReport>> = const { Cell::new(None) };
}

/// Lets the process outlive any panic in a run. Without this it aborts on one in what machine code has called, because
/// machine code cannot be unwound.
///
/// It wraps the process's panic hook, which must not be replaced afterwards. The run's thread stops for good where it
/// panicked, nothing of the run is freed, and the panic goes on in the thread that waits for the run.
pub fn abandon_runs_that_panic() {
    let earlier_hook = panic::take_hook();
    panic::set_hook(Box::new(move |information| {
        earlier_hook(information);
        if let Ok(Some(report)) = PANIC_REPORT.try_with(Cell::take) {
            report(information.payload_as_str().unwrap_or("a run has panicked").to_owned());
            loop {
                std::thread::park();
            }
        }
    }));
}

/// Runs a job on a new stack, on a thread other than the caller's, and waits for it.
pub fn run<T: Send + 'static>(stack_size: usize, job: impl FnOnce() -> T + Send + 'static) -> io::Result<T> {
    // A browser has no threads to start, and no stack to switch to.
    if cfg!(target_family = "wasm") {
        return Ok(job());
    }
    let idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner).pop();
    let worker = idle.map_or_else(spawn, Ok)?;
    let (report, outcome) = mpsc::channel::<std::thread::Result<T>>();
    let job = move || {
        let early_report = report.clone();
        PANIC_REPORT.set(Some(Box::new(move |message| _ = early_report.send(Err(Box::new(message))))));
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| stacker::grow(stack_size, job)));
        PANIC_REPORT.set(None);
        let is_reusable = outcome.is_ok();
        report.send(outcome).is_ok() && is_reusable
    };
    let gone = || io::Error::other("its thread has ended");
    worker.send(Box::new(job)).map_err(|_| gone())?;
    let result = outcome.recv().map_err(|_| gone())?.unwrap_or_else(|panic| panic::resume_unwind(panic));
    IDLE.lock().unwrap_or_else(PoisonError::into_inner).push(worker);
    Ok(result)
}

fn spawn() -> io::Result<Sender<Job>> {
    let (worker, jobs) = mpsc::channel::<Job>();
    std::thread::Builder::new().name("vm".into()).spawn(move || while jobs.recv().is_ok_and(|job| job()) {})?;
    Ok(worker)
}
