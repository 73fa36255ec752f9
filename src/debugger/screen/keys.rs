//! What each key does.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::{Debugger, Mode, Pane};
use crate::{Activity, Breakpoint, Command, Motion};

const PAGE: isize = 10;
/// More rows than any pane has.
const FAR: isize = 1 << 28;

pub const HELP: &[(&str, &str)] = &[
    ("s  →", "step one instruction"),
    ("n", "next: step over a call"),
    ("f", "finish: step out of this call"),
    ("c", "continue to a breakpoint or the end"),
    ("S  ←  N  F  C", "the same, backwards"),
    ("Enter", "repeat the last move"),
    ("r", "rewind to the start"),
    ("Ctrl-C  Esc", "pause"),
    ("b", "set or clear a breakpoint at the cursor"),
    ("u  d", "show the call above, or below"),
    ("Tab  ↑  ↓  z", "choose a pane, move its cursor, zoom it"),
    ("q", "quit"),
    (":print a.b[0]", "show a value in full; $0 is the top of the stack"),
    (":watch a.b[0]", "stop where it changes; C finds who last changed it"),
    (":break PLACE", "a function, a label, 12 (a line), *12 (an offset),"),
    ("", "file.py:12 or function*12"),
    (":break PLACE if n > 3", "stop there only when that holds"),
    (":info  :delete [N]", "list the breakpoints; clear one, or all"),
    (":step N  :back N", "move by N instructions"),
    (":goto N", "move to step N"),
    ("▸ $0", "marks a slot that the next instruction takes"),
    ("#1", "marks slots and variables that hold the same object"),
];

/// How many rows a key moves by.
fn distance(key: KeyCode) -> Option<isize> {
    Some(match key {
        KeyCode::Up | KeyCode::Char('k') => -1,
        KeyCode::Down | KeyCode::Char('j') => 1,
        KeyCode::PageUp => -PAGE,
        KeyCode::PageDown => PAGE,
        KeyCode::Home => -FAR,
        KeyCode::End => FAR,
        _ => return None,
    })
}

fn scrolled(top: usize, key: KeyCode) -> Option<usize> {
    Some(top.saturating_add_signed(distance(key)?))
}

impl Debugger {
    /// Acts on a key. A move that it starts goes on in the background.
    pub fn press(&mut self, key: KeyEvent) {
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        let code = if is_control && key.code == KeyCode::Char('c') { KeyCode::Esc } else { key.code };
        self.notice = None;
        match (self.mode, self.session.activity(), code) {
            (Mode::Help(top), ..) => self.mode = scrolled(top, code).map_or(Mode::Keys, Mode::Help),
            (Mode::Page(top), ..) => self.mode = scrolled(top, code).map_or(Mode::Keys, Mode::Page),
            (.., KeyCode::Esc) => {
                self.mode = Mode::Keys;
                self.is_zoomed = false;
                self.typed.clear();
                self.session.pause();
            }
            (_, Activity::Reading, KeyCode::Char('d')) if is_control => self.send_input(""),
            (.., KeyCode::Char('u')) if is_control => self.typed.clear(),
            (.., KeyCode::Char(_)) if is_control => {}
            (_, Activity::Reading, KeyCode::Enter) => self.send_input("\n"),
            (Mode::Prompt, _, KeyCode::Enter) => {
                self.mode = Mode::Keys;
                let line = std::mem::take(&mut self.typed);
                self.run_command(&line).unwrap_or_else(|complaint| self.notice = Some(complaint));
            }
            (Mode::Prompt, ..) | (_, Activity::Reading, _) => self.edit(code),
            (.., KeyCode::Char('q')) => self.mode = Mode::Quit,
            (.., KeyCode::Char('?' | 'h') | KeyCode::F(1)) => self.mode = Mode::Help(0),
            (_, Activity::Running, _) => {}
            (_, Activity::Paused, _) => match self.command_for(code) {
                Some(command) => self.begin(command),
                None => self.look_around(code),
            },
        }
    }

    fn edit(&mut self, key: KeyCode) {
        match key {
            KeyCode::Char(character) => self.typed.push(character),
            KeyCode::Backspace => _ = self.typed.pop(),
            _ => {}
        }
    }

    fn send_input(&mut self, line_end: &str) {
        self.session.type_in((std::mem::take(&mut self.typed) + line_end).as_bytes());
    }

    fn command_for(&self, key: KeyCode) -> Option<Command> {
        let letter = match key {
            KeyCode::Enter => return self.last_command.or(Some(Command::Forward(Motion::Step(1)))),
            KeyCode::Char('r') => return Some(Command::GoTo(0)),
            KeyCode::Right => 's',
            KeyCode::Left => 'S',
            _ => key.as_char()?,
        };
        let motion = match letter.to_ascii_lowercase() {
            's' => Motion::Step(1),
            'n' => Motion::Next,
            'f' => Motion::Finish,
            'c' => Motion::Continue,
            _ => return None,
        };
        Some(if letter.is_ascii_uppercase() { Command::Back(motion) } else { Command::Forward(motion) })
    }

    fn look_around(&mut self, key: KeyCode) {
        match key {
            _ if let Some(rows) = distance(key) => self.views[self.focus as usize].shift += rows,
            KeyCode::Tab => self.move_focus(1),
            KeyCode::BackTab => self.move_focus(Pane::ALL.len() - 1),
            KeyCode::Char('z') => self.is_zoomed = !self.is_zoomed,
            KeyCode::Char('u') => self.select(self.selected + 1),
            KeyCode::Char('d') => self.select(self.selected.saturating_sub(1)),
            KeyCode::Char('b') => self.toggle_breakpoint(),
            KeyCode::Char(':') => self.mode = Mode::Prompt,
            _ => self.notice = Some("Press ? for the keys".into()),
        }
    }

    fn move_focus(&mut self, distance: usize) {
        self.focus = Pane::ALL[(self.focus as usize + distance) % Pane::ALL.len()];
        if self.focus == Pane::Source && self.source().is_none() {
            self.move_focus(distance);
        }
    }

    pub(super) fn toggle_breakpoint(&mut self) {
        if self.focus == Pane::Source {
            let line = self.cursor(Pane::Source) + 1;
            return self.add_breakpoint(&line.to_string()).unwrap_or_else(|complaint| self.notice = Some(complaint));
        }
        let Some(listing) = self.listing() else { return };
        let (offset, _) = listing.rows[self.cursor(Pane::Code)];
        let breakpoints = &mut self.session.breakpoints;
        if breakpoints.extract_if(.., |known| known.offsets_in(&listing.code).contains(&offset)).count() == 0 {
            let breakpoint = Breakpoint::at(&listing.code, offset);
            self.notice = self.symbols.doubt(&breakpoint, &listing.code);
            breakpoints.push(breakpoint);
        }
    }
}
