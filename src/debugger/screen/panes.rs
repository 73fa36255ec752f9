//! What each pane says.

use std::rc::Rc;

use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use super::listing::{Reach, Row};
use super::{Debugger, Pane, values};
use crate::{Activity, CallState, Fetched, Source};
use bytecode::literal::printable;
use disassembler::hex;

/// How much of the end of the output can be scrolled through.
const SCROLLBACK: usize = 32 << 10;
const CURRENT: Style = Style::new().black().on_yellow();

/// The rows of a pane. Only those in view are made, as code can have millions.
pub struct Content<'a> {
    pub title: String,
    pub len: usize,
    /// The row that matters at this step.
    pub anchor: usize,
    pub row: Box<dyn Fn(usize) -> Line<'static> + 'a>,
}

impl Content<'_> {
    pub fn of(title: impl Into<String>, lines: Vec<Line<'static>>, anchor: usize) -> Self {
        Self { title: title.into(), len: lines.len(), anchor, row: Box::new(move |index| lines[index].clone()) }
    }

    pub fn cursor(&self, shift: isize) -> usize {
        self.anchor.saturating_add_signed(shift).min(self.len.saturating_sub(1))
    }
}

impl Debugger {
    pub(super) fn source(&mut self) -> Option<Rc<Source>> {
        let code = self.call()?.code.clone();
        self.symbols.source_of(&code)
    }

    pub(super) fn cursor(&mut self, pane: Pane) -> usize {
        let shift = self.views[pane as usize].shift;
        self.content(pane, usize::MAX).cursor(shift)
    }

    pub(super) fn content(&mut self, pane: Pane, width: usize) -> Content<'_> {
        let call = self.session.state().calls.get(self.selected);
        let opcodes = &self.opcodes;
        let fetched = call.map(|call| Fetched::at(&call.code, opcodes, call.offset));
        let next = fetched.as_ref().and_then(|fetched| fetched.instruction.ok());
        // A call that waits has taken its operands already.
        let taken = fetched.filter(|_| self.selected == 0).map_or(0, |fetched| fetched.operand_count());
        match pane {
            Pane::Stack => Content::of("Stack", call.map(|call| values::stack(call, taken)).unwrap_or_default(), 0),
            Pane::Blocks => Content::of("Blocks", call.map(values::blocks).unwrap_or_default(), 0),
            Pane::Variables => Content::of("Variables", call.map(values::variables).unwrap_or_default(), 0),
            Pane::Constants => values::constants(call.map(|call| call.code.clone()), next),
            Pane::Names => values::names(call.map(|call| call.code.clone()), next),
            Pane::Calls => self.calls(),
            Pane::Output => self.output(width),
            Pane::Code => self.code().unwrap_or_else(|| Content::of("Code", Vec::new(), 0)),
            Pane::Bytes => self.bytes(width).unwrap_or_else(|| Content::of("Bytes", Vec::new(), 0)),
            Pane::Source => self.source_lines().unwrap_or_else(|| Content::of("Source", Vec::new(), 0)),
        }
    }

    fn code(&mut self) -> Option<Content<'_>> {
        let (listing, counter) = (self.listing()?, self.call()?.offset);
        let stops: Vec<_> = self.session.breakpoints.iter().flat_map(|it| it.offsets_in(&listing.code)).collect();
        let title = format!("Code: {}", listing.code.name);
        let len = listing.rows.len();
        let anchor = listing.row_of(counter)?;
        let opcodes = &self.opcodes;
        let row = move |index: usize| match listing.rows[index] {
            (offset, Row::Label) => format!("{}:", listing.labels[&offset]).magenta().into(),
            (offset, Row::Junk(ref range)) => {
                format!("  {offset:4}  {:8}  junk", hex(&listing.code.fields.bytecode[range.clone()])).dim().into()
            }
            (offset, Row::Instruction(reach)) => {
                let fetched = Fetched::at(&listing.code, opcodes, offset);
                let label = fetched.instruction.ok().and_then(|it| listing.labels.get(&it.target()?));
                let text = fetched.text(label.cloned().or_else(|| fetched.meaning()));
                let (mnemonic, operand) = text.split_at(text.find(' ').unwrap_or(text.len()));
                let remark = if reach == Reach::Overlapping { "  overlaps" } else { "" };
                let place = format!("{offset:4}  {:8}  ", fetched.hex());
                let spans = [place.dim(), mnemonic.to_owned().cyan(), operand.to_owned().into(), remark.red()];
                let line = marked(stops.contains(&offset), offset == counter, spans);
                if reach == Reach::Dead && offset != counter { line.dim() } else { line }
            }
        };
        Some(Content { title, len, anchor, row: Box::new(row) })
    }

    fn bytes(&self, width: usize) -> Option<Content<'_>> {
        let call = self.call()?;
        let bytes = &call.code.fields.bytecode;
        let fetched = Fetched::at(&call.code, &self.opcodes, call.offset).range();
        let per_row = (width.saturating_sub(7) / 3 / 4 * 4).clamp(4, 32);
        let row = move |index: usize| {
            let start = index * per_row;
            let byte = |offset: usize| {
                let style = |is_fetched| if is_fetched { CURRENT } else { Style::new() };
                let gap = if offset == fetched.start { "▸" } else { " " };
                let is_inside = offset > fetched.start && fetched.contains(&offset);
                let digits = format!("{:02x}", bytes[offset]);
                [Span::styled(gap, style(is_inside)), Span::styled(digits, style(fetched.contains(&offset)))]
            };
            let cells = (start..bytes.len().min(start + per_row)).flat_map(byte);
            [format!("  {start:4} ").dim()].into_iter().chain(cells).collect()
        };
        let len = bytes.len().div_ceil(per_row);
        let anchor = call.offset / per_row;
        Some(Content { title: "Bytes".into(), len, anchor, row: Box::new(row) })
    }

    fn source_lines(&mut self) -> Option<Content<'_>> {
        let (source, call) = (self.source()?, self.call()?);
        let index_of = |offset| usize::try_from(call.code.line_at(offset)?).ok()?.checked_sub(1);
        let stops = self.session.breakpoints.iter().flat_map(|it| it.offsets_in(&call.code));
        let (current, stops): (_, Vec<_>) = (index_of(call.offset), stops.filter_map(index_of).collect());
        let title = format!("Source: {}", source.name);
        let len = source.lines.len();
        let row = move |index: usize| {
            let spans = [format!("{:4}  ", index + 1).dim(), source.lines[index].clone().into()];
            marked(stops.contains(&index), Some(index) == current, spans)
        };
        Some(Content { title, len, anchor: current.unwrap_or(0), row: Box::new(row) })
    }

    fn calls(&self) -> Content<'_> {
        let state = self.session.state();
        let row = |(index, call): (usize, &CallState)| {
            let line = call.code.line_at(call.offset).map(|line| format!("  line {line}"));
            let place = format!("*{}{}", call.offset, line.unwrap_or_default());
            let marker = if index == self.selected { "▶ " } else { "  " };
            Line::from_iter([marker.yellow(), call.code.name.clone().into(), place.dim()])
        };
        let further = (state.depth > state.calls.len()).then(|| format!("  {} more", state.depth - state.calls.len()));
        let lines = state.calls.iter().enumerate().map(row).chain(further.map(|text| text.dim().into()));
        Content::of("Calls", lines.collect(), self.selected)
    }

    fn output(&self, width: usize) -> Content<'_> {
        let mut text = self.session.read_console(|bytes| bytes[bytes.len().saturating_sub(SCROLLBACK)..].to_vec());
        let is_reading = self.session.activity() == Activity::Reading;
        if is_reading {
            text.extend(self.typed.as_bytes());
        } else {
            text.pop_if(|last| *last == b'\n');
        }
        let mut lines: Vec<Line> = Vec::new();
        for line in text.split(|&byte| byte == b'\n') {
            let characters: Vec<_> = printable(&expand_tabs(line)).chars().collect();
            lines.extend(characters.chunks(width.max(1)).map(|part| String::from_iter(part).into()));
            lines.extend(line.is_empty().then(Line::default));
        }
        if let Some(last) = lines.last_mut().filter(|_| is_reading) {
            last.push_span(" ".reversed());
        }
        let anchor = lines.len().saturating_sub(1);
        Content::of("Output", lines, anchor)
    }
}

fn expand_tabs(line: &[u8]) -> Vec<u8> {
    let mut expanded = Vec::new();
    for &byte in line {
        if byte == b'\t' {
            expanded.resize((expanded.len() + 1).next_multiple_of(8), b' ');
        } else {
            expanded.push(byte);
        }
    }
    expanded
}

/// A row behind the marks for a breakpoint and for the program counter.
fn marked(is_stop: bool, is_current: bool, spans: impl IntoIterator<Item = Span<'static>>) -> Line<'static> {
    let marks = [if is_stop { "●" } else { " " }.red(), if is_current { "▶" } else { " " }.into()];
    let spans = spans.into_iter().map(|span| if is_current { span.style(Style::new()) } else { span });
    Line::from_iter(marks.into_iter().chain(spans)).style(if is_current { CURRENT } else { Style::new() })
}
