//! Where the panes go. One that is empty gets no room, unless the user has chosen it.

use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::{Debugger, Pane};
use crate::Activity;

/// A window with fewer columns or rows shows the code and one other pane.
const FULL_LAYOUT: (u16, u16) = (72, 20);
/// From so many columns on, the tables have a column of their own.
const WIDE_LAYOUT: u16 = 140;
/// A title and one row.
const SMALLEST_PANE: u16 = 2;

/// In turn, each of these panes grows to so many rows, as far as it has content and the column has room.
const CLAIMS: &[(Pane, u16)] = &[
    (Pane::Variables, 3),
    (Pane::Stack, 12),
    (Pane::Blocks, 2),
    (Pane::Calls, 2),
    (Pane::Constants, 2),
    (Pane::Names, 2),
    (Pane::Variables, 7),
    (Pane::Stack, u16::MAX),
    (Pane::Blocks, 4),
    (Pane::Calls, 4),
    (Pane::Constants, 4),
    (Pane::Names, 4),
    (Pane::Variables, u16::MAX),
    (Pane::Blocks, u16::MAX),
    (Pane::Calls, 12),
    (Pane::Constants, 25),
    (Pane::Names, u16::MAX),
    (Pane::Constants, u16::MAX),
];

/// The rows that the stack keeps while it is low, and that the chosen pane has whatever it holds.
const RESERVED: u16 = 5;

impl Debugger {
    pub(super) fn arrange(&mut self, body: Rect) -> Vec<(Pane, Rect)> {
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
        let tables_width = if body.width < WIDE_LAYOUT { 0 } else { body.width / 5 };
        let [main, tables] =
            Layout::horizontal([Fill(1), Length(tables_width)]).spacing(tables_width.min(2)).areas(body);
        let [left, right] = Layout::horizontal([Fill(5), Fill(3)]).spacing(2).areas(main);

        let source_height = if self.source().is_some() { (body.height / 4).max(4) } else { 0 };
        let has_output = is_reading || self.focus == Pane::Output || self.session.read_console(|text| !text.is_empty());
        let output_height = if has_output { (body.height / 6).max(4) } else { 0 };
        let heights = [Length(source_height), Fill(1), Length(3 + body.height / 25), Length(output_height)];
        let areas: [Rect; 4] = Layout::vertical(heights).areas(left);
        let mut panes: Vec<_> = [Pane::Source, Pane::Code, Pane::Bytes, Pane::Output].into_iter().zip(areas).collect();

        let state = [Pane::Stack, Pane::Variables, Pane::Blocks, Pane::Calls, Pane::Constants, Pane::Names];
        let (beside, apart) = state.split_at(state.len() - if tables.is_empty() { 0 } else { 2 });
        panes.extend(self.share(right, beside));
        panes.extend(self.share(tables, apart));
        panes.retain(|(_, area)| !area.is_empty());
        panes
    }

    /// Shares a column out. What is left over goes to the first two panes.
    fn share(&mut self, column: Rect, panes: &[Pane]) -> Vec<(Pane, Rect)> {
        let reserved = |&pane: &Pane| if pane == Pane::Stack || pane == self.focus { RESERVED } else { 0 };
        let mut heights: Vec<u16> = panes.iter().map(reserved).collect();
        let rows: Vec<_> = panes.iter().map(|&pane| self.content(pane, column.width.into()).len).collect();
        let mut spare = column.height.saturating_sub(heights.iter().sum());
        for &(claimant, most) in CLAIMS {
            let Some(index) = panes.iter().position(|&pane| pane == claimant) else { continue };
            let height = (rows[index] + 1).min(most.min(heights[index] + spare).into()) as u16;
            if height >= SMALLEST_PANE && height > heights[index] {
                spare -= height - heights[index];
                heights[index] = height;
            }
        }
        if let [first, second, ..] = &mut heights[..] {
            let share = if *second == 0 { spare } else { (column.height / 3).saturating_sub(*first).min(spare) };
            *first += share;
            *second += spare - share;
        }
        let areas = Layout::vertical(heights.into_iter().map(Length)).split(column);
        panes.iter().copied().zip(areas.iter().copied()).collect()
    }
}
