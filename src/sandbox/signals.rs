//! Catches the process's signals for a program that handles them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use vm::guest::signals::SIGINT;

use crate::error::Result;
use crate::system;

/// The status by which shells know a process that Ctrl-C killed.
const INTERRUPT_STATUS: i32 = 128 + SIGINT;

/// Each caught signal by the program's number for it, and whether it has come.
pub struct Signals(Vec<(i32, Arc<AtomicBool>)>);

impl Signals {
    /// Ctrl-C sets `interrupted`. A second one, before the VM has seen the first, ends the process.
    pub fn new(interrupted: &Arc<AtomicBool>) -> Self {
        // Without the handlers Ctrl-C still ends the process.
        let own = signal_hook::consts::SIGINT;
        _ = signal_hook::flag::register_conditional_shutdown(own, INTERRUPT_STATUS, interrupted.clone());
        _ = signal_hook::flag::register(own, interrupted.clone());
        // As in CPython, a write past `ulimit -f` fails like any other and does not end the process.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        Self(Vec::new())
    }

    /// Until this is called, the signal does to the process what it always does.
    pub fn catch(&mut self, number: i32) -> Result<()> {
        let is_new = self.0.iter().all(|(caught, _)| *caught != number);
        if let Some(&(_, own)) = system::SIGNALS.iter().find(|(guest, _)| *guest == number && is_new) {
            let has_come = Arc::<AtomicBool>::default();
            signal_hook::flag::register(own, has_come.clone())?;
            self.0.push((number, has_come));
        }
        Ok(())
    }

    pub fn take_next(&self) -> Option<i32> {
        self.0.iter().find(|(_, has_come)| has_come.swap(false, Ordering::Relaxed)).map(|(number, _)| *number)
    }
}
