//! The loop that joins the debugger to a real terminal.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::{Debugger, Mode};
use crate::debugger::Activity;

/// How often the screen is drawn while the program runs, and signals are looked for while it does not.
const TICK: Duration = Duration::from_millis(100);

impl Debugger {
    /// Takes over the terminal until the user quits. It is restored after an error, a panic or a signal too.
    ///
    /// # Errors
    /// If the terminal cannot be used.
    pub fn take_terminal(mut self) -> io::Result<()> {
        let is_signalled = Arc::new(AtomicBool::new(false));
        for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
            signal_hook::flag::register(signal, is_signalled.clone())?;
        }
        let outcome = ratatui::try_init().and_then(|mut terminal| self.interact(&mut terminal, &is_signalled));
        outcome.and(ratatui::try_restore())
    }

    fn interact(&mut self, terminal: &mut DefaultTerminal, is_signalled: &AtomicBool) -> io::Result<()> {
        let mut is_stale = true;
        while self.mode != Mode::Quit && !is_signalled.load(Ordering::Relaxed) {
            is_stale |= self.session.activity() == Activity::Running;
            let is_running = self.session.wait(TICK) == Activity::Running;
            if std::mem::take(&mut is_stale) {
                terminal.draw(|frame| self.draw(frame))?;
            }
            if event::poll(if is_running { Duration::ZERO } else { TICK })? {
                is_stale = true;
                match event::read()? {
                    Event::Key(key) if key.is_press() => self.press(key),
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
