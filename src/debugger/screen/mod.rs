//! The full-screen debugger: what it remembers between keys.

mod command;
mod draw;
mod keys;
mod layout;
mod listing;
mod panes;
mod terminal;
mod values;

use std::rc::Rc;

use self::listing::Listing;
use super::{Activity, CallState, Command, Session, Symbols};
use bytecode::Opcodes;

/// A session with a screen and a keyboard.
pub struct Debugger {
    session: Session,
    symbols: Symbols,
    opcodes: Opcodes,
    mode: Mode,
    /// The call that the panes show, counted from the innermost.
    selected: usize,
    /// The rows of the code that was shown last.
    listing: Option<Rc<Listing>>,
    focus: Pane,
    is_zoomed: bool,
    views: [View; Pane::ALL.len()],
    /// What is being typed, as a command or for the program.
    typed: String,
    /// The answer to the last key.
    notice: Option<String>,
    /// An answer that is too long for that.
    page: String,
    last_command: Option<Command>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Keys,
    Prompt,
    /// With the first line that is in view.
    Help(usize),
    /// The same for a long answer.
    Page(usize),
    Quit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Pane {
    Code,
    Stack,
    Variables,
    Calls,
    Output,
    Source,
    Bytes,
    Blocks,
    Constants,
    Names,
}

impl Pane {
    /// In the order in which Tab visits them.
    const ALL: [Self; 10] = [
        Self::Code,
        Self::Stack,
        Self::Variables,
        Self::Calls,
        Self::Output,
        Self::Source,
        Self::Bytes,
        Self::Blocks,
        Self::Constants,
        Self::Names,
    ];
}

/// Which rows of a pane are in view.
#[derive(Clone, Copy, Default)]
struct View {
    top: usize,
    /// How far the user has moved the cursor from the row that matters at this step.
    shift: isize,
}

impl Debugger {
    /// `opcodes` are those of the session's run.
    pub fn new(session: Session, symbols: Symbols, opcodes: Opcodes) -> Self {
        Self {
            session,
            symbols,
            opcodes,
            mode: Mode::Keys,
            selected: 0,
            listing: None,
            focus: Pane::Code,
            is_zoomed: false,
            views: Default::default(),
            typed: String::new(),
            notice: None,
            page: String::new(),
            last_command: None,
        }
    }

    /// Waits until the command in progress is done or the program wants input.
    pub fn settle(&mut self) -> Activity {
        self.session.settle()
    }

    fn call(&self) -> Option<&CallState> {
        self.session.state().calls.get(self.selected)
    }

    fn select(&mut self, call: usize) {
        self.selected = call.min(self.session.state().calls.len().saturating_sub(1));
        self.views.iter_mut().for_each(|view| view.shift = 0);
    }

    /// Starts a move, as its key does.
    pub fn begin(&mut self, command: Command) {
        self.select(0);
        self.last_command = Some(command);
        self.session.begin(command);
    }

    fn listing(&mut self) -> Option<Rc<Listing>> {
        let call = self.session.state().calls.get(self.selected)?;
        self.listing.take_if(|listing| !listing.shows(call));
        let make = || Rc::new(Listing::new(call, &self.opcodes));
        Some(self.listing.get_or_insert_with(make).clone())
    }
}
