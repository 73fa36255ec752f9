//! The commands that are typed after a colon.

use super::{Debugger, Mode};
use crate::{Command, Motion, Question};
use vm::inspect::CodeView;

impl Debugger {
    /// Carries out a line, or says what is wrong with it.
    pub(super) fn run_command(&mut self, line: &str) -> Result<(), String> {
        let (word, rest) = line.trim().split_once(char::is_whitespace).unwrap_or((line.trim(), ""));
        let rest = rest.trim();
        let number = || rest.replace([',', '_'], "").parse().map_err(|_| format!("`{word}` needs a number"));
        let steps = || if rest.is_empty() { Ok(Motion::Step(1)) } else { number().map(Motion::Step) };
        match word {
            "" => {}
            "b" | "break" if rest.is_empty() => self.toggle_breakpoint(),
            "b" | "break" => self.add_breakpoint(rest)?,
            "p" | "print" => self.session.ask(self.selected, Question::Print(rest.parse()?)),
            "w" | "watch" => self.session.ask(self.selected, Question::Watch(rest.parse()?)),
            "d" | "delete" if rest.is_empty() => self.session.breakpoints.clear(),
            "d" | "delete" => self.delete_breakpoint(number()?)?,
            "i" | "info" => self.list_breakpoints(),
            "s" | "si" | "step" => self.begin(Command::Forward(steps()?)),
            "n" | "ni" | "next" => self.begin(Command::Forward(Motion::Next)),
            "f" | "finish" => self.begin(Command::Forward(Motion::Finish)),
            "c" | "continue" => self.begin(Command::Forward(Motion::Continue)),
            "rs" | "back" => self.begin(Command::Back(steps()?)),
            "g" | "goto" => self.begin(Command::GoTo(number()?)),
            "h" | "help" => self.mode = Mode::Help(0),
            "q" | "quit" => self.mode = Mode::Quit,
            _ => return Err(format!("There is no command `{word}`. Press ? for the list")),
        }
        Ok(())
    }

    /// Sets a breakpoint at `PLACE` or `PLACE if CONDITION`.
    ///
    /// # Errors
    /// What is wrong with the text.
    pub fn add_breakpoint(&mut self, place: &str) -> Result<(), String> {
        let code = self.shown_code().ok_or("There is no code")?;
        let breakpoint = self.symbols.locate(place, code)?;
        self.notice =
            Some(self.symbols.doubt(&breakpoint, code).unwrap_or_else(|| format!("Will stop at {breakpoint}")));
        if !self.session.breakpoints.contains(&breakpoint) {
            self.session.breakpoints.push(breakpoint);
        }
        Ok(())
    }

    /// After the end, the code that was shown last.
    fn shown_code(&self) -> Option<&CodeView> {
        self.call().map(|call| &*call.code).or(self.listing.as_ref().map(|listing| &*listing.code))
    }

    fn delete_breakpoint(&mut self, number: u64) -> Result<(), String> {
        let index = (number as usize).checked_sub(1).filter(|&index| index < self.session.breakpoints.len());
        self.session.breakpoints.remove(index.ok_or_else(|| format!("There is no breakpoint {number}"))?);
        self.list_breakpoints();
        Ok(())
    }

    fn list_breakpoints(&mut self) {
        let all: Vec<_> = (1..).zip(&self.session.breakpoints).map(|(number, it)| format!("{number}: {it}")).collect();
        self.notice = Some(if all.is_empty() { "No breakpoints".into() } else { all.join("   ") });
    }
}
