//! The end of a run in which no thread can ever go on.

use super::{MAIN, ThreadId};
use crate::host::ask;
use crate::limits::MAX_LISTED_THREADS;
use crate::output::traceback;
use crate::prelude::*;
use crate::{Stop, cpu};

/// Shows where the threads wait, and gives the error that ends the run.
pub fn report(threads: &[ThreadId]) -> Error {
    let mut text = Vec::new();
    for &thread in threads.iter().take(MAX_LISTED_THREADS) {
        let name = if thread == MAIN { "The main thread".to_owned() } else { format!("Thread {thread}") };
        text.extend(format!("{name} waits here:\n").as_bytes());
        text.extend(traceback::format(&cpu::calls_as_traceback(thread)));
    }
    if threads.len() > MAX_LISTED_THREADS {
        text.extend(format!("{} more threads wait.\n", threads.len() - MAX_LISTED_THREADS).as_bytes());
    }
    // Not through `sys.stderr`, which could run Python code.
    ask::write_quietly(2, &text);
    budget::stop(Stop::Deadlock)
}
