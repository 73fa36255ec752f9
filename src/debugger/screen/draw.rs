//! Where the panes go, and the two lines below them.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Paragraph, Wrap};

use super::keys::HELP;
use super::{Debugger, Mode, Pane, View};
use crate::Activity;
use crate::instruction::Fetched;
use bytecode::literal::printable;
use vm::{Ending, Stop};

/// A window with fewer columns or rows shows the code and one other pane.
const FULL_LAYOUT: (u16, u16) = (72, 20);
/// How many rows stay in view on either side of the cursor.
const MARGIN: usize = 2;
const HINTS: &[(&str, &str)] = &[
    ("?", "help"),
    ("s", "step"),
    ("S", "back"),
    ("n", "next"),
    ("f", "finish"),
    ("c", "continue"),
    ("b", "break"),
    ("q", "quit"),
];

impl Debugger {
    /// Draws the whole screen.
    pub fn draw(&mut self, frame: &mut Frame) {
        let [body, status, prompt] = Layout::vertical([Fill(1), Length(1), Length(1)]).areas(frame.area());
        match self.mode {
            Mode::Help(top) => frame.render_widget(help().scroll((top, 0)), body),
            _ => self.arrange(body).into_iter().for_each(|(pane, area)| self.draw_pane(frame, pane, area)),
        }
        let step = format!(" step {} ", self.session.step()).reversed();
        draw_line(frame, Line::from_iter([step, " ".into(), self.status()]), status);
        frame.render_widget(self.prompt(), prompt);
    }

    /// Whether a move has left the state that the panes show.
    fn is_behind(&self) -> bool {
        self.session.step() != self.session.state().step
    }

    fn arrange(&mut self, body: Rect) -> Vec<(Pane, Rect)> {
        let is_reading = self.session.activity() == Activity::Reading;
        // After the end, and while an instruction far from the last pause reads, only the output is up to date.
        if self.session.state().ending.is_some() || (is_reading && self.is_behind()) {
            return vec![(Pane::Output, body)];
        }
        if self.is_zoomed {
            return vec![(if is_reading { Pane::Output } else { self.focus }, body)];
        }
        if body.width < FULL_LAYOUT.0 || body.height + 2 < FULL_LAYOUT.1 {
            let chosen = if self.focus == Pane::Code { Pane::Stack } else { self.focus };
            let [code, other] = Layout::vertical([Fill(3), Fill(2)]).areas(body);
            return vec![(Pane::Code, code), (if is_reading { Pane::Output } else { chosen }, other)];
        }
        let [upper, output] = Layout::vertical([Fill(1), Length((body.height / 6).max(4))]).areas(body);
        let [left, right] = Layout::horizontal([Fill(5), Fill(3)]).spacing(2).areas(upper);
        let source_height = if self.source().is_some() { (upper.height / 4).max(4) } else { 0 };
        let [source, code, bytes] = Layout::vertical([Length(source_height), Fill(1), Length(4)]).areas(left);
        let heights = [Fill(2), Fill(3), Length(3), Length((upper.height / 5).max(4))];
        let [stack, variables, blocks, calls] = Layout::vertical(heights).areas(right);
        Pane::ALL.into_iter().zip([code, stack, variables, calls, output, source, bytes, blocks]).collect()
    }

    fn draw_pane(&mut self, frame: &mut Frame, pane: Pane, area: Rect) {
        let (is_focused, is_zoomed, view) = (pane == self.focus, self.is_zoomed, self.views[pane as usize]);
        let content = self.content(pane, area.width.into());
        let (cursor, height) = (content.cursor(view.shift), usize::from(area.height.saturating_sub(1)));
        let margin = MARGIN.min(height.saturating_sub(1) / 2);
        let top = view.top.max((cursor + margin + 1).saturating_sub(height)).min(cursor.saturating_sub(margin));
        let top = top.min(content.len.saturating_sub(height));
        let is_wrapped = is_zoomed && matches!(pane, Pane::Stack | Pane::Variables);
        let top = if is_wrapped { cursor } else { top };

        let title = format!(" {} ", content.title);
        let title = if is_focused { title.bold().yellow() } else { title.bold() }.not_dim();
        let mut border = Block::new().borders(Borders::TOP).border_style(Style::new().dim()).title("─").title(title);
        if let below @ 1.. = content.len.saturating_sub(top + height) {
            border = border.title(Line::from(format!(" {below} more ")).right_aligned());
        }
        let inner = border.inner(area);
        let lines = (top..content.len.min(top + height)).map(|index| {
            let line = (content.row)(index);
            if is_focused && index == cursor && cursor != content.anchor { line.reversed() } else { line }
        });
        frame.render_widget(border, area);
        if is_wrapped {
            frame.render_widget(Paragraph::new(lines.collect::<Vec<_>>()).wrap(Wrap { trim: false }), inner);
        } else {
            lines.zip(inner.rows()).for_each(|(line, row)| draw_line(frame, line, row));
        }
        let shift = cursor as isize - content.anchor as isize;
        drop(content);
        if self.is_behind() && pane != Pane::Output {
            frame.buffer_mut().set_style(area, Style::reset().dim());
        }
        self.views[pane as usize] = View { top, shift };
    }

    fn status(&self) -> Span<'static> {
        let state = self.session.state();
        match (self.session.activity(), &self.notice, state.ending) {
            (Activity::Running, ..) => "Running".yellow(),
            (Activity::Reading, ..) => "The program is waiting for input".yellow(),
            (_, Some(notice), _) => printable(notice.as_bytes()).yellow(),
            (.., Some(Ending::Exited(status))) => format!("Ended with status {status}. S steps back, r rewinds").into(),
            (.., Some(Ending::Stopped(Stop::Cancelled))) => {
                format!("Ended: {}", self.session.failure().unwrap_or_default()).red()
            }
            (.., Some(Ending::Stopped(limit))) => format!("Ended: {limit}").red(),
            _ => match (self.session.uncaught(), &state.exception) {
                (Some(exception), _) => format!("Uncaught {exception} is raised here").red(),
                (None, Some(exception)) => format!("Raised {exception}").red(),
                (None, None) => self.explanation().unwrap_or_default().into(),
            },
        }
    }

    fn explanation(&self) -> Option<&'static str> {
        let call = self.call()?;
        Some(Fetched::at(&call.code, &self.opcodes, call.offset).instruction.ok()?.op.meaning())
    }

    fn prompt(&self) -> Line<'static> {
        let hints = match (self.mode, self.session.activity()) {
            (Mode::Prompt, _) => return Line::from_iter([format!(":{}", self.typed).into(), " ".reversed()]),
            (Mode::Help(_), _) => &[("↑ ↓", "scroll"), ("any other key", "closes")][..],
            (_, Activity::Running) => &[("Ctrl-C", "pause"), ("q", "quit")],
            (_, Activity::Reading) => &[("Enter", "send"), ("Ctrl-D", "end of input"), ("Esc", "pause")],
            (_, Activity::Paused) => HINTS,
        };
        hints.iter().flat_map(|&(key, action)| [format!(" {key}").bold(), format!(" {action} ").dim()]).collect()
    }
}

/// Marks a line that does not fit.
fn draw_line(frame: &mut Frame, line: Line<'_>, row: Rect) {
    frame.render_widget(&line, row);
    if line.width() > row.width.into() {
        frame.render_widget(Line::from("…").right_aligned(), row);
    }
}

fn help() -> Paragraph<'static> {
    let row = |&(keys, action): &(&str, &'static str)| Line::from_iter([format!(" {keys:20}").bold(), action.into()]);
    Paragraph::new(HELP.iter().map(row).collect::<Vec<_>>())
}
