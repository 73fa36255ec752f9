//! From the tree to source text.
//!
//! All that comes from the file gets into the text as a checked name, a quoted string or an escaped comment. A unit that
//! has anything else gets a fault, and is not written as source again.

mod constant;
mod expression;
mod line;
mod statement;
mod string;

use std::collections::BTreeSet;
use std::ops::Range;

use compiler::MAX_OPTIMIZED_STEP;
use compiler::tree::{Block, Expression, Place, Statement};

pub use self::constant::is_spelled_as_operation;
use self::expression::Level;
use self::line::{INDENT, Line};
use self::statement::{docstring, is_compound, is_definition};
use crate::limits::MAX_INDENTATION_LEVELS;
use crate::reading::{Layout, Reading};
use crate::unit::{MODULE, Unit, UnitId, dotted_name};
use bytecode::Flags;
use bytecode::literal::{printable, str_repr};

const PADDING_NOTE: &str = "# The blank lines below keep CPython's peephole pass off, as it was for the original.";

/// How one unit is to be written.
pub struct Plan {
    pub reading: Reading,
    /// Lines of comment for the start of its body.
    pub notes: Vec<String>,
}

/// The source of a module.
pub struct Written {
    pub text: String,
    /// Where each `def` and class lies in the text, the inner ones first.
    spans: Vec<(UnitId, Range<usize>)>,
    pub faults: Vec<(UnitId, String)>,
}

impl Written {
    /// The innermost `def` or class around a byte of the text, or else the module.
    pub fn unit_at(&self, position: usize) -> UnitId {
        self.spans.iter().find(|(_, span)| span.contains(&position)).map_or(MODULE, |&(unit, _)| unit)
    }
}

/// Writes a module. `None` if that takes more than `limit` bytes.
pub fn module<'a>(units: &'a [Unit<'a>], plans: &'a [Plan], body: Block<'a>, limit: usize) -> Option<Written> {
    let mut writer = Writer::new(units, plans, limit);
    writer.unit_body(MODULE, 0, body);
    for unit in std::mem::take(&mut writer.appendix) {
        writer.blank_lines(2);
        writer.comment(&format!("{}:", dotted_name(units, unit)));
        plans[unit].notes.iter().for_each(|note| writer.comment(note));
    }
    (!writer.is_full()).then_some(Written { text: writer.out, spans: writer.spans, faults: writer.faults })
}

/// Writes parts of a unit that is not proved, each as one line for a comment.
pub struct Fragments<'a>(Writer<'a>);

impl<'a> Fragments<'a> {
    pub fn new(units: &'a [Unit<'a>], plans: &'a [Plan], unit: UnitId, limit: usize) -> Self {
        Self(Writer { unit, keeps_lines: true, is_index: true, ..Writer::new(units, plans, limit) })
    }

    pub fn expression(&mut self, value: Expression<'a>) -> String {
        self.0.expression(value, Level::Test);
        self.take()
    }

    pub fn statement(&mut self, statement: Statement<'a>) -> String {
        match docstring(&statement) {
            Some(text) => self.0.constant(text),
            None => self.0.simple_statement(&statement),
        }
        self.take()
    }

    fn take(&mut self) -> String {
        let text = self.0.line.text.clone();
        self.0.limit = self.0.limit.saturating_sub(text.len());
        self.0.line.clear();
        self.0.faults.clear();
        text
    }
}

struct Writer<'a> {
    units: &'a [Unit<'a>],
    plans: &'a [Plan],
    out: String,
    limit: usize,
    spans: Vec<(UnitId, Range<usize>)>,
    faults: Vec<(UnitId, String)>,
    /// The units whose notes would take too many lines in their places.
    appendix: BTreeSet<UnitId>,
    line: Line,
    /// How many lines `out` has.
    line_count: usize,
    indentation: usize,
    depth: usize,
    unit: UnitId,
    futures: u32,
    /// `_C` inside `class C`.
    private_prefix: String,
    /// Whether a subscript is being written, where slices and `...` can stand.
    is_index: bool,
    /// Whether to take no more lines than the original did.
    keeps_lines: bool,
    /// The last line of the original that has been reached.
    source_line: u32,
    gap: Gap,
}

/// The longest run of lines between two statements of the current unit.
#[derive(Clone, Copy, Default)]
struct Gap {
    /// The last line that has code of the unit, if any has.
    last_line: Option<usize>,
    lines: usize,
    /// Where the run ends in the text.
    end: Option<usize>,
}

impl<'a> Writer<'a> {
    fn new(units: &'a [Unit<'a>], plans: &'a [Plan], limit: usize) -> Self {
        Self {
            units,
            plans,
            out: String::new(),
            limit,
            spans: Vec::new(),
            faults: Vec::new(),
            appendix: BTreeSet::new(),
            line: Line::default(),
            line_count: 0,
            indentation: 0,
            depth: 0,
            unit: MODULE,
            futures: units[MODULE].code().flags,
            private_prefix: String::new(),
            is_index: false,
            keeps_lines: false,
            source_line: 0,
            gap: Gap::default(),
        }
    }

    fn is_full(&self) -> bool {
        self.out.len() + self.line.text.len() > self.limit
    }

    fn nested(&mut self, level: impl FnOnce(&mut Self)) {
        if !self.is_full() {
            self.depth += 1;
            bytecode::descend(self.depth, || level(self));
            self.depth -= 1;
        }
    }

    fn put(&mut self, text: &str) {
        self.line.text.push_str(text);
    }

    /// The line may break after each separator.
    fn separated_by<T>(&mut self, separator: &str, items: &[T], write: impl Fn(&mut Self, &T)) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.put(separator);
                self.line.space();
            }
            write(self, item);
        }
    }

    fn fault(&mut self, cause: &str) {
        if self.faults.last().is_none_or(|&(unit, _)| unit != self.unit) {
            self.faults.push((self.unit, cause.to_owned()));
        }
    }

    fn name(&mut self, name: &str) {
        if compiler::is_name(name.as_bytes(), self.futures & Flags::FUTURE_PRINT_FUNCTION != 0) {
            return self.put(name);
        }
        let quoted = str_repr(name.as_bytes());
        self.line.text.extend(["<", &quoted, ">"]);
        self.fault(&format!("{quoted} cannot be a name in source"));
    }

    /// Inside `class C`, `_C__x` is written as `__x`.
    fn private_name(&mut self, name: &str) {
        let private = name.strip_prefix(&self.private_prefix).filter(|_| self.private_prefix.len() > 1);
        self.name(private.filter(|private| private.starts_with("__") && !private.ends_with("__")).unwrap_or(name));
    }

    /// Notes where in the original the next piece of text was.
    fn reach(&mut self, place: Place) {
        self.source_line = self.source_line.max(place.line);
        if let Layout::LongLine(start) = self.plans[self.unit].reading.layout
            && let Some(node) = self.units[self.unit].graph.nodes.get(place.start as usize)
        {
            self.line.keeps_original_breaks |=
                place.line > 0 && (start..=start + MAX_OPTIMIZED_STEP).contains(&node.hints.offset);
        }
    }

    /// Writes a part of the line that belongs to another unit, if there is such a unit.
    fn inside_expression(&mut self, unit: UnitId, write: impl FnOnce(&mut Self)) {
        let outer = self.unit;
        if let Some(inner) = self.units.get(unit) {
            self.unit = unit;
            self.line.keeps_original_breaks |=
                inner.kind.is_expression() && self.plans[unit].reading.layout != Layout::Natural;
        }
        write(self);
        self.unit = outer;
    }

    fn end_line(&mut self) {
        let start = self.out.len();
        self.out.extend(std::iter::repeat_n(' ', self.indentation * INDENT));
        self.line.keeps_original_breaks |= self.keeps_lines;
        self.line.flush(&mut self.out, self.indentation * INDENT);
        self.out.push('\n');
        self.line_count += self.out.as_bytes()[start..].iter().filter(|&&byte| byte == b'\n').count();
        self.gap.last_line = Some(self.line_count);
    }

    fn comment(&mut self, text: &str) {
        self.out.extend(std::iter::repeat_n(' ', self.indentation * INDENT));
        self.out.extend([if text.is_empty() { "#" } else { "# " }, &one_line(text), "\n"]);
        self.line_count += 1;
    }

    fn blank_lines(&mut self, count: usize) {
        self.out.extend(std::iter::repeat_n('\n', count));
        self.line_count += count;
    }

    fn indented(&mut self, write: impl FnOnce(&mut Self)) {
        self.indentation += 1;
        if self.indentation < MAX_INDENTATION_LEVELS {
            self.nested(write);
        } else {
            self.fault("its statements nest more deeply than source can be indented");
        }
        self.indentation -= 1;
    }

    /// Ends the head of a compound statement, and writes the block under it.
    fn suite(&mut self, block: Block<'a>) {
        self.put(":");
        if self.is_inlined(block) {
            self.put(" ");
            return self.block(block);
        }
        self.end_line();
        self.indented(|this| this.block(block));
    }

    /// Whether a block shares the line of its head, to save one.
    fn is_inlined(&self, block: Block<'a>) -> bool {
        self.keeps_lines && block.len() <= 1 && !block.iter().any(is_compound)
    }

    /// The body of the module, a class or a `def`, whose text began at `start`.
    fn unit_body(&mut self, unit: UnitId, start: usize, body: Block<'a>) {
        let (plan, first_span) = (&self.plans[unit], self.spans.len());
        let gap = Gap { last_line: self.gap.last_line, ..Gap::default() };
        let outer = (self.unit, self.keeps_lines, self.gap);
        (self.unit, self.gap) = (unit, gap);
        self.keeps_lines |= plan.reading.layout == Layout::Original;
        if self.keeps_lines && !plan.notes.is_empty() {
            self.comment("NOT PROVED. The reason and the instructions are at the end of the file.");
            self.appendix.insert(unit);
        } else {
            plan.notes.iter().for_each(|note| self.comment(note));
        }
        if !body.is_empty() || unit != MODULE {
            self.block(body);
        }
        if plan.reading.layout == Layout::Padded {
            self.pad(first_span);
        }
        self.spans.push((unit, start..self.out.len()));
        (self.unit, self.keeps_lines, self.gap) = outer;
    }

    /// Widens the longest gap until the peephole pass gives up.
    fn pad(&mut self, first_span: usize) {
        let Gap { lines: lines @ ..=MAX_OPTIMIZED_STEP, end: Some(end), .. } = self.gap else { return };
        let count = MAX_OPTIMIZED_STEP + 1 - lines;
        let padding = format!("{PADDING_NOTE}{}", "\n".repeat(count));
        self.out.insert_str(end, &padding);
        self.line_count += count;
        for (_, span) in self.spans[first_span..].iter_mut().filter(|(_, span)| span.start >= end) {
            *span = span.start + padding.len()..span.end + padding.len();
        }
    }

    fn block(&mut self, block: Block<'a>) {
        if block.is_empty() {
            self.put("pass");
            self.end_line();
        }
        for (index, statement) in block.iter().enumerate() {
            if index > 0 && !self.keeps_lines {
                self.blank_lines(self.blank_lines_between(&block[index - 1], statement));
            }
            let lines = self.gap.last_line.map_or(0, |last| self.line_count + 1 - last);
            if lines > self.gap.lines && self.line.text.is_empty() {
                (self.gap.lines, self.gap.end) = (lines, Some(self.out.len()));
            }
            self.statement_within_step(statement);
        }
    }

    /// Definitions stand apart, and so do statements that did in the original.
    fn blank_lines_between(&self, before: &Statement<'a>, after: &Statement<'a>) -> usize {
        if is_definition(before) || is_definition(after) {
            return if self.indentation == 0 { 2 } else { 1 };
        }
        let was_apart = before.place.line > 0 && after.place.line > self.source_line.saturating_add(1);
        usize::from(was_apart || self.indentation == 0 && docstring(before).is_some())
    }

    /// Writes a statement again in fewer lines, if it took too many for a unit that is to be optimized.
    fn statement_within_step(&mut self, statement: &Statement<'a>) {
        /// The blank lines after a statement count towards its step.
        const MAX_LINES: usize = MAX_OPTIMIZED_STEP - 2;
        let (size, span_count) = (self.out.len(), self.spans.len());
        let Self { line_count, source_line, gap, .. } = *self;
        self.nested(|this| this.statement(statement));
        let is_too_long =
            self.line_count - line_count > MAX_LINES && (is_definition(statement) || !is_compound(statement));
        if is_too_long && !self.keeps_lines && self.plans[self.unit].reading.layout == Layout::Short {
            self.out.truncate(size);
            self.spans.truncate(span_count);
            (self.line_count, self.source_line, self.gap) = (line_count, source_line, gap);
            self.keeps_lines = true;
            self.nested(|this| this.statement(statement));
            self.keeps_lines = false;
        }
    }
}

/// A note that cannot end its comment.
fn one_line(note: &str) -> String {
    if note.contains(char::is_control) { printable(note.as_bytes()) } else { note.to_owned() }
}
