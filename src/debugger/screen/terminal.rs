//! The loop that joins the debugger to a real terminal.

use std::time::Duration;
use std::{io, panic};

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event};
use ratatui::crossterm::{cursor, execute};

use super::{Debugger, Mode};
use crate::Activity;

/// How often the screen is drawn while the program runs.
const TICK: Duration = Duration::from_millis(100);

impl Debugger {
    /// Takes over the terminal until the user quits. It is restored after an error, a panic or a signal too.
    ///
    /// # Errors
    /// If the terminal cannot be used.
    pub fn take_terminal(mut self) -> io::Result<()> {
        restore_on_panic();
        #[cfg(unix)]
        restore_on_signal()?;
        let outcome = ratatui::try_init().and_then(|mut terminal| self.interact(&mut terminal));
        outcome.and(ratatui::try_restore())
    }

    fn interact(&mut self, terminal: &mut DefaultTerminal) -> io::Result<()> {
        while self.mode != Mode::Quit {
            let is_running = self.session.wait(TICK) == Activity::Running;
            terminal.draw(|frame| self.draw(frame))?;
            if !is_running || event::poll(Duration::ZERO)? {
                match event::read()? {
                    Event::Key(key) if key.is_press() => self.press(key),
                    _ => {}
                }
            }
        }
        Ok(())
    }
}

/// Ratatui's own panic hook restores all but the cursor.
fn restore_on_panic() {
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |information| {
        _ = execute!(io::stdout(), cursor::Show);
        report(information);
    }));
}

/// On Windows Ctrl-C comes as a key, and closing the console leaves nothing to restore.
#[cfg(unix)]
fn restore_on_signal() -> io::Result<()> {
    use std::{process, thread};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;

    // It takes a thread, because reading a key never returns from a terminal that has been closed.
    let mut signals = Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM])?;
    let watch = move || {
        if let Some(signal) = signals.forever().next() {
            let mut screen = io::stdout().lock();
            _ = (ratatui::try_restore(), execute!(screen, cursor::Show));
            process::exit(128 + signal);
        }
    };
    thread::Builder::new().spawn(watch).map(drop)
}
