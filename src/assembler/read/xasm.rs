//! The dialect that `pydisasm -F xasm` writes, where comments hold the fields and tables of each code object.

use hashbrown::{HashMap, HashSet};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case, take_till1};
use nom::character::complete::{space1, u32 as decimal};
use nom::combinator::{all_consuming, consumed, opt};
use nom::sequence::{delimited, preceded};

use super::token::{Outcome, Parsed, end, expect, fail, number, skip_space};
use super::{Reader, string};
use crate::syntax::{
    Anchor, Destination, Entry, FlagChanges, Instruction, Item, MODULE, Name, Operand, StackSize, Unit,
};
use bytecode::{self, Encoding, MAX_SHORT_ARGUMENT};

/// The table whose rows are being read.
#[derive(Clone, Copy)]
enum Table {
    Consts,
    Names,
    Free,
    Cells,
    Varnames,
    Positional,
}

#[derive(Default)]
pub(super) struct Progress {
    table: Option<Table>,
    /// How far the writer's line numbers have fallen behind in this code object.
    line_deficit: i32,
}

impl Progress {
    pub fn end_table(&mut self) {
        self.table = None;
    }
}

impl<'s> Reader<'s, '_> {
    /// Reads what follows a `#` in the first column. Only the dialect's opening line means anything in other texts.
    pub(super) fn xasm_comment(&mut self, comment: &'s str) -> Outcome<'s, ()> {
        if !self.dialect.is_xasm {
            return if self.opcodes.is_none() { self.xasm_opening(comment) } else { Ok(()) };
        }
        match (self.xasm.table.take(), row_index(comment), comment.split_once(':')) {
            (Some(table @ (Table::Varnames | Table::Positional)), _, None) => self.name_list(table, comment),
            (Some(table), Ok((text, index)), _) => {
                self.xasm.table = Some(table);
                self.row(table, index, text)
            }
            (_, _, Some((key, value))) => self.field(key, value.trim()),
            _ => Ok(()),
        }
    }

    fn xasm_opening(&mut self, comment: &'s str) -> Outcome<'s, ()> {
        let Ok((_, (is_pypy, version, magic))) = opening(comment.trim_end()) else { return Ok(()) };
        self.dialect.is_xasm = true;
        self.wrapping.magic = u16::try_from(magic).ok();
        self.set_version(&[if is_pypy { "pypy" } else { "" }, version].concat(), version)?;
        if self.dialect.version.encoding() == Encoding::Wordcode {
            self.opcodes = None;
            return fail(
                version,
                "pydisasm's text is read only up to Python 3.5; disassemble the .pyc with `pyasm dis`",
            );
        }
        Ok(())
    }

    fn field(&mut self, key: &str, value: &'s str) -> Outcome<'s, ()> {
        let a_number = || expect("a number", number::<i32>)(value).map(|(_, number)| Some(number));
        let unsigned = || expect("a number", number::<u32>)(value).map(|(_, number)| number);
        let settings = &mut self.units[self.current].settings;
        match key.strip_prefix(' ').unwrap_or_default() {
            "Timestamp in code" => self.wrapping.timestamp = unsigned()?,
            "Source code size mod 2**32" => self.wrapping.source_size = unsigned()?,
            "Method Name" => self.open_method(value),
            "Filename" => settings.filename = Some(written_name(value)),
            "Argument count" => settings.arg_count = a_number()?,
            "Keyword-only arguments" | "Keyword-only argument count" => settings.keyword_only_count = a_number()?,
            "Number of locals" => settings.local_count = a_number()?,
            "Stack size" => settings.stack = a_number()?.map(StackSize::AtLeast),
            "Flags" => settings.flags = FlagChanges { cleared: u32::MAX, set: unsigned()? },
            "First Line" => settings.first_line = a_number()?,
            "Constants" => self.xasm.table = Some(Table::Consts),
            "Names" => self.xasm.table = Some(Table::Names),
            "Free variables" => self.xasm.table = Some(Table::Free),
            "Cell variables" => self.xasm.table = Some(Table::Cells),
            "Varnames" => self.xasm.table = Some(Table::Varnames),
            "Positional arguments" => self.xasm.table = Some(Table::Positional),
            _ => {}
        }
        Ok(())
    }

    fn open_method(&mut self, at: &'s str) {
        let (id, name) = (written_name(at), original_name(at));
        self.units.push(Unit { at, parent: Some(MODULE), id, name, ..Unit::default() });
        self.current = self.units.len() - 1;
        self.xasm.line_deficit = 0;
    }

    fn name_list(&mut self, table: Table, row: &'s str) -> Outcome<'s, ()> {
        let names = row.split(',').map(str::trim).map(|at| Entry { index: None, value: written_name(at), at });
        match table {
            Table::Positional => {
                self.unit().settings.arg_count.get_or_insert(names.count() as i32);
            }
            _ => self.unit().locals = Some(names.collect()),
        }
        Ok(())
    }

    fn row(&mut self, table: Table, index: u32, at: &'s str) -> Outcome<'s, ()> {
        let (dialect, index) = (self.dialect, Some(index));
        let unit = self.unit();
        let (names, index) = match table {
            Table::Consts => {
                let (rest, value) = dialect.value(at)?;
                let at = skip_space(&at[..at.len() - rest.len()]);
                unit.consts.get_or_insert_default().push(Entry { index, value, at });
                return end(rest).map(drop);
            }
            Table::Names => (&mut unit.names, index),
            Table::Free => (&mut unit.free, None),
            Table::Cells => (&mut unit.cells, None),
            Table::Varnames | Table::Positional => return fail(at, "expected names with commas between"),
        };
        names.get_or_insert_default().push(Entry { index, value: written_name(at.trim()), at });
        Ok(())
    }

    /// The writer takes a step of 128 to 255 lines for a step back, which these versions cannot have.
    pub(super) fn repaired_line(&mut self, line: i32) -> i32 {
        let unit = &self.units[self.current];
        let written = line.saturating_add(self.xasm.line_deficit);
        let Some(last) = unit.last_line.or(unit.settings.first_line).filter(|_| self.dialect.is_xasm) else {
            return line;
        };
        let missing = last.saturating_sub(written).max(0).saturating_add(0xff) & !0xff;
        self.xasm.line_deficit = self.xasm.line_deficit.saturating_add(missing);
        written.saturating_add(missing)
    }

    /// The last code object is the module.
    pub(super) fn finish_xasm(&mut self) {
        if self.units.len() > 1 {
            let stray = self.units.swap_remove(MODULE);
            self.units[MODULE].parent = None;
            if let Some(instruction) = stray.instructions().next() {
                self.log.error(instruction.at, "this instruction comes before any `# Method Name:`");
            }
        }
        for unit in &mut self.units {
            if let Some(label) = restore_labels(unit) {
                let message = format!("pydisasm left out the label `{label}`, and after edits its offset is unknown");
                self.log.error_with(label, message, |error| error.with_help("write the label where it belongs"));
            }
        }
    }
}

/// Whether a line is the one that opens a text in the dialect.
pub(super) fn is_opening(line: &str) -> bool {
    line.strip_prefix('#').is_some_and(|comment| opening(comment.trim_end()).is_ok())
}

/// ` Python bytecode 2.7 (62211)`
fn opening(comment: &str) -> Parsed<'_, (bool, &str, u32)> {
    let is_pypy = preceded(space1, opt(tag_no_case("PyPy "))).map(|found| found.is_some());
    let version = preceded(tag("Python bytecode "), take_till1(|next| next == ' '));
    all_consuming((is_pypy, version, delimited(tag(" ("), decimal, tag(")")))).parse(comment)
}

fn row_index(comment: &str) -> Parsed<'_, u32> {
    delimited(space1, decimal, alt((tag(": "), tag(":")))).parse(comment)
}

/// A name is written bare, or as `b'…'` if it is not UTF-8.
fn written_name(text: &str) -> Name<'_> {
    match all_consuming(consumed(string::bytes)).parse(text) {
        Ok((_, (literal, bytes))) if literal.starts_with('b') => bytes.into(),
        _ => text.as_bytes().into(),
    }
}

/// Undoes the renaming that keeps names apart: `lambda_0x7f…` was `<lambda>`, and `f_0x7f…` was a second `f`.
fn original_name(written: &str) -> Name<'_> {
    let is_address = |tail: &str| tail.len() > 5 && tail.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'_');
    match written.rsplit_once("_0x").filter(|(_, tail)| is_address(tail)).map_or(written, |(name, _)| name) {
        name @ ("lambda" | "genexpr" | "listcomp" | "setcomp" | "dictcomp" | "module") if name != written => {
            format!("<{name}>").into_bytes().into()
        }
        name => written_name(name),
    }
}

/// The offset in the original file that a label such as `L292` names.
fn offset_in(label: &str) -> Option<u32> {
    label.strip_prefix('L')?.parse().ok()
}

/// Puts back the labels that the writer leaves out, at the offsets that they name. If the labels that are there show
/// that the offsets have shifted, gives a missing one instead.
fn restore_labels<'s>(unit: &mut Unit<'s>) -> Option<&'s str> {
    let label = |item: &Item<'s>| if let Item::Label(name) = item { Some(*name) } else { None };
    let defined: HashSet<&str> = unit.items.iter().filter_map(label).collect();
    let wanted = unit.instructions().filter_map(jump_label).filter(|name| !defined.contains(name));
    let mut missing: HashMap<u32, &str> = wanted.filter_map(|name| Some((offset_in(name)?, name))).collect();
    let first_missing = missing.iter().min().map(|(_, name)| *name)?;
    let (mut offset, mut has_shifted) = (0, false);
    for item in std::mem::take(&mut unit.items) {
        has_shifted |= label(&item).and_then(offset_in).is_some_and(|named| named != offset);
        if let Item::Instruction(instruction) = &item {
            unit.items.extend(missing.remove(&offset).map(Item::Label));
            offset = offset.saturating_add(original_size(instruction, offset));
        }
        unit.items.push(item);
    }
    has_shifted.then_some(first_missing)
}

fn jump_label<'s>(instruction: &Instruction<'s>) -> Option<&'s str> {
    match instruction.operand {
        Operand::Jump(Destination { anchor: Anchor::Label(name), .. }) => Some(name),
        _ => None,
    }
}

/// The writer shows no `EXTENDED_ARG`, so the argument must tell whether there was one.
fn original_size(instruction: &Instruction<'_>, offset: u32) -> u32 {
    const SIZE: u32 = bytecode::Instruction::SIZE_WITH_ARGUMENT as u32;
    let target = jump_label(instruction).and_then(offset_in).unwrap_or(0);
    let argument = match (&instruction.operand, instruction.op.operand()) {
        (_, bytecode::Operand::None) => return 1,
        (Operand::Number(raw), _) => *raw,
        (_, bytecode::Operand::Relative) => target.saturating_sub(offset).saturating_sub(SIZE),
        _ => target,
    };
    if argument > MAX_SHORT_ARGUMENT { 2 * SIZE } else { SIZE }
}
