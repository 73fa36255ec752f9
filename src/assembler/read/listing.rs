//! What Python's `dis` prints around instructions: columns, headings and exception tables.

use hashbrown::HashMap;
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, u32 as decimal};
use nom::combinator::{consumed, opt, value};
use nom::sequence::{preceded, separated_pair, terminated};

use super::token::{Outcome, Parsed, end, expect, mnemonic, skip_space, symbol, word};
use super::value::code_repr;
use super::{Reader, lines};
use crate::syntax::{Anchor, CodeReference, Item, MODULE, Unit, Value, addressed_id};
use bytecode::diagnostic::nearest;
use bytecode::positions::Columns;
use bytecode::{Op, Version, usual};

#[derive(Default)]
pub(super) struct Progress<'s> {
    /// Whether the text has a line of a listing anywhere. Only a line that cannot be read asks.
    is_listing: Option<bool>,
    /// The unit that has the constant `<code object … at ADDRESS …>`, by address.
    users: HashMap<&'s str, usize>,
    /// The classes whose members are being listed, outermost first.
    classes: Vec<usize>,
    blank_lines: usize,
    /// The heading over the first listing.
    first_heading: Option<&'s str>,
    /// A heading that came after the last listed instruction.
    new_heading: Option<&'s str>,
    /// The offsets of the current unit's instructions.
    offsets: Vec<u32>,
    is_in_exception_table: bool,
}

/// What stands ahead of a mnemonic.
#[derive(Default)]
pub(super) struct Margin<'s> {
    /// The line, or `--` for none.
    line: Option<(&'s str, Option<u32>)>,
    columns: Option<Columns>,
    label: Option<&'s str>,
    /// A number that stands alone. It is an offset, unless the listing shows none.
    pub number: Option<(&'s str, u32)>,
    /// Whether the number is surely an offset.
    pub is_offset: bool,
}

pub(super) fn margin(input: &str) -> Parsed<'_, Margin<'_>> {
    let number = || opt(|input| consumed(decimal).parse(skip_space(input)));
    let mut margin = Margin::default();
    let (rest, range) = opt(consumed(source_range)).parse(skip_space(input))?;
    let (rest, no_line) = opt(terminated(symbol("--"), char(' '))).parse(rest)?;
    let (rest, first) = number().parse(rest)?;
    let label = opt(|input| terminated(word, char(':')).parse(skip_space(input)));
    let (rest, (label, _, arrows, second, _)) =
        (label, opt(symbol("-->")), opt(symbol(">>")), number(), opt(symbol("-->"))).parse(rest)?;
    margin.line = range.map(|(at, (line, _))| (at, Some(line))).or(no_line.map(|at| (at, None)));
    margin.columns = range.map(|(_, (_, columns))| columns);
    if second.is_some() || label.is_some() {
        margin.line = margin.line.or(first.map(|(at, line)| (at, Some(line))));
    }
    margin.number = if label.is_some() { second } else { second.or(first) };
    margin.is_offset = margin.number.is_some() && (margin.line.is_some() || label.is_some() || arrows.is_some());
    margin.label = label;
    Ok((rest, margin))
}

/// `LINE:COLUMN-LINE:COLUMN`, as `dis` shows positions from 3.14.
fn source_range(input: &str) -> Parsed<'_, (u32, Columns)> {
    let point = || separated_pair(decimal, char(':'), alt((decimal.map(Some), value(None, char('?')))));
    let (rest, ((line, start), (last_line, end))) = separated_pair(point(), char('-'), point()).parse(input)?;
    Ok((rest, (line, Columns { start, more_lines: last_line.saturating_sub(line), end })))
}

/// The margin and the mnemonic of a line, if it is an instruction as `dis` prints it, and the rest of the line.
pub(super) fn listed_instruction(line: &str) -> Option<(Margin<'_>, &str, &str)> {
    let (rest, margin) = margin(line).ok()?;
    let (rest, name) = mnemonic(skip_space(rest)).ok()?;
    (!Op::named(name).is_empty()).then_some((margin, name, rest))
}

/// Whether a text has an instruction with a line number or an offset ahead of it.
pub(super) fn is_listing(source: &str) -> bool {
    let starts_with_number = |line: &&str| skip_space(line).starts_with(|first: char| first.is_ascii_digit());
    lines(source).filter(starts_with_number).any(|line| listed_instruction(line).is_some())
}

impl<'s> Reader<'s, '_> {
    /// Reads the line number, label, markers and offset ahead of a mnemonic. Gives the offset.
    pub(super) fn listing_columns(&mut self, input: &'s str) -> Parsed<'s, Option<(&'s str, u32)>> {
        if input.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return Ok((input, None));
        }
        let (rest, mut margin) = margin(input)?;
        let rest = skip_space(rest);
        let is_junk = margin.number.is_some() && (rest.starts_with(".byte") || rest.starts_with('#'));
        if !is_junk && !mnemonic(rest).is_ok_and(|(_, name)| !Op::named(name).is_empty()) {
            return Ok((rest, None));
        }
        self.open_section_under_heading();
        let unit = &mut self.units[self.current];
        unit.is_listed = true;
        // From 3.13, offsets are shown only on request, and then on the first line too.
        if self.dialect.version >= Version::V3_13 && !margin.is_offset && self.listing.offsets.is_empty() {
            margin.line = margin.line.or(margin.number.take().map(|(at, line)| (at, Some(line))));
        }
        if let Some((at, line)) = margin.line {
            unit.mark_line(line.map(|line| line.try_into().unwrap_or(i32::MAX)), at);
            unit.items.extend(margin.columns.map(|columns| Item::Columns(columns, at)));
        }
        unit.items.extend(margin.label.map(Item::Label));
        self.listing.offsets.extend(margin.number.map(|(_, offset)| offset));
        Ok((rest, margin.number.filter(|_| !self.dialect.is_xasm)))
    }

    /// Reads a line of a listing that is no instruction, if this is one.
    pub(super) fn listing_line(&mut self, line: &'s str) -> Option<Outcome<'s, ()>> {
        let text = skip_space(line);
        if text.is_empty() {
            self.blank_line();
            return Some(Ok(()));
        }
        self.listing.blank_lines = 0;
        if let Some(subject) = text.strip_prefix("Disassembly of ") {
            return Some(self.open_section(subject));
        } else if let Some(rest) = text.strip_prefix("ExceptionTable:") {
            self.listing.is_in_exception_table = true;
            return Some(end(rest).map(drop));
        }
        self.listing.is_in_exception_table =
            self.listing.is_in_exception_table && text.contains(" -> ") && !text.starts_with('.');
        self.listing.is_in_exception_table.then(|| self.handler(text).and_then(end).map(drop))
    }

    /// A listed range ends with the offset of its last word. This is the place after that.
    pub(super) fn anchor_after(&self, offset: u32) -> Anchor<'s> {
        let offsets = &self.listing.offsets;
        offsets
            .get(offsets.partition_point(|&listed| listed <= offset))
            .map_or(Anchor::End, |&next| Anchor::Offset(next))
    }

    /// Skips a line that could not be read, if it is the prose, a prompt or a result between pasted listings.
    pub(super) fn skips_as_heading(&mut self, line: &'s str) -> bool {
        let source = self.log.source;
        if !*self.listing.is_listing.get_or_insert_with(|| is_listing(source)) {
            return false;
        }
        let text = skip_space(line);
        let first = mnemonic(text).map_or("", |(_, first)| first);
        let is_meant_as_code = margin(text).is_ok_and(|(_, margin)| margin.number.is_some())
            || (text.starts_with('.') && !text.starts_with("..."))
            || (first.contains('_') && nearest(first, Op::ALL.iter().map(|op| op.name())).is_some())
            || (!first.is_empty() && !first.contains(char::is_lowercase) && !text.trim_end().ends_with(':'))
            || (!Op::named(first).is_empty() && !text.trim_end().ends_with(':'));
        if !is_meant_as_code {
            let heading = Some(if first.is_empty() { text } else { first });
            match self.unit().is_listed {
                true => self.listing.new_heading = heading,
                false => self.listing.first_heading = heading,
            }
        }
        !is_meant_as_code
    }

    pub(super) fn note_reference(&mut self, constant: &Value<'s>) {
        if let Value::Code(CodeReference { address: Some(address), .. }) = constant {
            self.listing.users.insert(address, self.current);
        }
    }

    pub(super) fn start_unit(&mut self, unit: Unit<'s>) {
        self.units.push(unit);
        self.current = self.units.len() - 1;
        self.listing.offsets.clear();
    }

    /// `dis` ends each member with a blank line, and so a class with one more.
    fn blank_line(&mut self) {
        self.listing.blank_lines += 1;
        if self.listing.blank_lines > 1 {
            self.listing.classes.pop();
        }
    }

    /// What follows `Disassembly of`: a name or the `repr` of a code object, any parameters, and a colon.
    fn open_section(&mut self, input: &'s str) -> Outcome<'s, ()> {
        let dialect = self.dialect;
        let mut unit = Unit { is_section: true, ..Unit::default() };
        let rest = if let Ok((rest, listed)) = code_repr(input) {
            (unit.at, unit.name) = (listed.name, listed.name.as_bytes().into());
            unit.id = addressed_id(&unit.name, listed.address);
            unit.parent = Some(self.listing.users.get(listed.address).copied().unwrap_or(MODULE));
            unit.settings.filename = listed.filename.map(|name| name.as_bytes().into());
            unit.settings.first_line = listed.line;
            rest
        } else {
            let (rest, (at, name)) = expect("a name", consumed(|input| dialect.name(input)))(input)?;
            // A heading with nothing under it but another heading is that of a class.
            if self.unit().is_section
                && self.unit().items.is_empty()
                && self.listing.classes.last() != Some(&self.current)
            {
                self.listing.classes.push(self.current);
            }
            (unit.at, unit.id, unit.name) = (at, name.clone(), name);
            unit.parent = Some(self.listing.classes.last().copied().unwrap_or(MODULE));
            rest
        };
        let (rest, parameters) = opt(preceded(tag("("), |input| dialect.parameters(input))).parse(rest)?;
        self.start_unit(Unit { parameters, ..unit });
        self.listing.new_heading = None;
        expect("`:`", tag(":"))(rest).and_then(|(rest, _)| end(rest)).map(drop)
    }

    /// A listing that follows another under a heading of its own is another function. So then is the first.
    fn open_section_under_heading(&mut self) {
        let Some(heading) = self.listing.new_heading.take() else { return };
        let last = self.unit().instructions().next_back().map(|instruction| instruction.op.control());
        if self.depth > 0 || last.is_none_or(|control| control == bytecode::Control::Next) {
            return;
        }
        if self.current == MODULE {
            let at = self.unit().at;
            let settings = std::mem::take(&mut self.unit().settings);
            let module = Unit { at, name: usual::MODULE_NAME.into(), settings, ..Unit::default() };
            let first = std::mem::replace(self.unit(), module);
            let named = self.section_named(self.listing.first_heading.unwrap_or(at));
            self.units.push(Unit { items: first.items, handlers: first.handlers, is_listed: true, ..named });
        }
        self.start_unit(self.section_named(heading));
    }

    fn section_named(&self, heading: &'s str) -> Unit<'s> {
        // In `>>> dis.dis(f)` the name is in the brackets.
        let subject = heading.rsplit_once('(').map_or(heading, |(_, inside)| inside);
        let name = word(subject).map_or("listing", |(_, name)| name).as_bytes();
        let id = addressed_id(name, &self.units.len().to_string());
        Unit { at: heading, parent: Some(MODULE), name: name.into(), id, is_section: true, ..Unit::default() }
    }
}
