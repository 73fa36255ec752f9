//! The panes with their borders, and the two lines below them.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Paragraph, Wrap};

use super::keys::HELP;
use super::{Debugger, Mode, Pane, View};
use crate::{Activity, Fetched};
use bytecode::literal::printable;
use vm::{Ending, Stop};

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
        self.take_answer(status.width.into());
        match self.mode {
            Mode::Help(top) => self.mode = Mode::Help(draw_help(frame, top, body)),
            Mode::Page(top) => self.mode = Mode::Page(draw_page(frame, &self.page, top, body)),
            _ => self.arrange(body).into_iter().for_each(|(pane, area)| self.draw_pane(frame, pane, area)),
        }
        let step = format!(" step {} ", self.session.step()).reversed();
        draw_line(frame, Line::from_iter([step, " ".into(), self.status()]), status);
        frame.render_widget(self.prompt(), prompt);
    }

    /// Whether a move has left the state that the panes show.
    pub(super) fn is_behind(&self) -> bool {
        self.session.step() != self.session.state().step
    }

    /// Puts the answer to a question on the status line, or on a page if it would not fit there.
    fn take_answer(&mut self, width: usize) {
        let room = width.saturating_sub(format!(" step {}  ", self.session.step()).len());
        match self.session.take_answer() {
            Some(Ok(text)) if text.len() > room => (self.page, self.mode) = (printable(text.as_bytes()), Mode::Page(0)),
            Some(Ok(text) | Err(text)) => self.notice = Some(text),
            None => {}
        }
    }

    fn draw_pane(&mut self, frame: &mut Frame, pane: Pane, area: Rect) {
        let is_focused = pane == self.focus;
        let is_zoomed = self.is_zoomed;
        let view = self.views[pane as usize];
        let content = self.content(pane, area.width.into());
        let cursor = content.cursor(view.shift);
        let height = usize::from(area.height.saturating_sub(1));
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
            _ if let Some(remark) = self.session.remark() => printable(remark.as_bytes()).yellow(),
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
            (Mode::Help(_) | Mode::Page(_), _) => &[("↑ ↓", "scroll"), ("any other key", "closes")][..],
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

/// Gives the first row that is in view, which is `top` unless that lies too far down.
fn draw_help(frame: &mut Frame, top: usize, area: Rect) -> usize {
    let top = top.min(HELP.len().saturating_sub(area.height.into()));
    let row = |&(keys, action): &(&str, &'static str)| Line::from_iter([format!(" {keys:23}").bold(), action.into()]);
    frame.render_widget(Paragraph::new(HELP[top..].iter().map(row).collect::<Vec<_>>()), area);
    top
}

/// The same for a text of one long line.
fn draw_page(frame: &mut Frame, text: &str, top: usize, area: Rect) -> usize {
    let width = usize::from(area.width).max(1);
    let top = top.min(text.chars().count().div_ceil(width).saturating_sub(area.height.into()));
    let mut rest = text.chars().skip(top * width);
    for row in area.rows() {
        frame.render_widget(String::from_iter(rest.by_ref().take(width)), row);
    }
    top
}
