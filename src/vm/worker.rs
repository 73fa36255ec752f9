//! The threads on which runs take place.

use std::io;

/// Runs a job on a thread other than the caller's, and waits for it.
pub fn run<T: Send + 'static>(stack_size: usize, job: impl FnOnce() -> T + Send + 'static) -> io::Result<T> {
    let thread = std::thread::Builder::new().name("vm".into()).stack_size(stack_size).spawn(job)?;
    Ok(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
