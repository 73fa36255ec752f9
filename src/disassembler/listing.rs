//! The view that each version's `dis` module gives. From 3.13 that is the one with offsets.

use std::sync::Arc;

use hashbrown::HashMap;

use super::operand::{brief_name, meaning, note_unknown_opcode};
use super::put;
use super::sink::Sink;
use super::source::SourceLines;
use super::spell::{BRIEF, Speller, push_byte_directive};
use bytecode::exception_table::{self, Entry};
use bytecode::flow::{Flow, Layout, Piece};
use bytecode::{Code, Encoding, Instruction, Op, Opcodes, Operand, Version, positions};

const JUNK_PER_ROW: usize = 8;
const MOST_REPEATS: usize = 8;
const MNEMONIC_WIDTH: usize = 20;

pub(super) fn write(sink: &mut Sink<'_>, module: &Code, codes: &[&Code], opcodes: &Opcodes, source: &SourceLines<'_>) {
    // A count stands in for the address: it tells namesakes apart, and is the same on every run.
    let addresses: HashMap<_, _> = module.walk().map(std::ptr::from_ref).zip(0..).collect();
    let repr = |code: &Code| {
        let name = brief_name(&code.name);
        let file = brief_name(&code.filename);
        let address = addresses[&(code as *const _)];
        format!("<code object {name} at {address:#x}, file \"{file}\", line {}>", code.first_line)
    };
    let write_code = |out: &mut String, code: &Arc<Code>| out.push_str(&repr(code));
    let version = opcodes.version();
    let speller = Speller { version, is_ascii: !version.is_python3(), limit: usize::MAX, write_code: &write_code };
    for (index, &code) in codes.iter().enumerate() {
        if !std::ptr::eq(code, module) {
            put!(sink.text, "{}Disassembly of {}:\n", if index > 0 { "\n" } else { "" }, repr(code));
        }
        let layout = Flow::of(code, opcodes).layout;
        let table = exception_table::decode(&code.exception_table);
        let lines = line_starts(code, opcodes);
        // Before 3.7 the columns do not grow with their numbers.
        let width = |greatest: usize, least: usize| match version >= Version::V3_7 {
            true => least.max(greatest.max(1).ilog10() as usize + 1),
            false => least,
        };
        let last_line = lines.values().flatten().max().map_or(0, |line| line.unsigned_abs() as usize);
        let lacks_a_line = lines.values().any(Option::is_none);
        let mut listing = Listing {
            sink,
            code,
            opcodes,
            speller,
            source,
            targets: targets(&layout, &table, version),
            line_width: width(last_line, if lacks_a_line { 4 } else { 3 }),
            offset_width: width(code.bytecode.len().saturating_sub(2), 4),
            lines,
            long_values: HashMap::new(),
        };
        listing.pieces(&layout);
        listing.exception_table(&table);
    }
}

/// The line that each offset starts. Only from 3.13 does `dis` show where there is none.
fn line_starts(code: &Code, opcodes: &Opcodes) -> HashMap<usize, Option<i32>> {
    let mut marks = positions::decode(code, opcodes);
    let has_no_first_line = positions::Format::of(opcodes.version()) == positions::Format::Instructions;
    marks.retain(|mark| match mark.position.line {
        None => opcodes.version() >= Version::V3_13,
        Some(line) => line != 0 || !has_no_first_line,
    });
    if opcodes.version() >= Version::V3_13 && marks.iter().all(|mark| mark.position.line.unwrap_or(0) == 0) {
        marks.clear();
    }
    marks.dedup_by_key(|mark| mark.position.line);
    marks.into_iter().map(|mark| (mark.offset, mark.position.line)).collect()
}

/// The offsets that get a `>>`, or from 3.13 a label, in order.
fn targets(layout: &Layout, table: &[Entry], version: Version) -> Vec<usize> {
    let mut targets: Vec<_> =
        layout.instructions().chain(&layout.overlapping).filter_map(Instruction::target).collect();
    targets.extend(table.iter().map(|entry| entry.target));
    if version >= Version::V3_13 {
        targets.extend(table.iter().flat_map(|entry| [entry.start, entry.end]));
    }
    targets.sort_unstable();
    targets.dedup();
    targets
}

struct Listing<'a, 'o> {
    sink: &'a mut Sink<'o>,
    code: &'a Code,
    opcodes: &'a Opcodes,
    speller: Speller<'a>,
    source: &'a SourceLines<'a>,
    targets: Vec<usize>,
    lines: HashMap<usize, Option<i32>>,
    line_width: usize,
    offset_width: usize,
    /// How often each long operand has been shown. Showing it every time could be quadratic, so
    /// later it is cut short, and put in a comment where the assembler does not read it.
    long_values: HashMap<(Op, u32), usize>,
}

impl Listing<'_, '_> {
    fn has_labels(&self) -> bool {
        self.opcodes.version() >= Version::V3_13
    }

    fn label(&self, offset: usize) -> Option<usize> {
        self.targets.binary_search(&offset).ok().map(|index| index + 1)
    }

    fn pieces(&mut self, layout: &Layout) {
        for piece in &layout.pieces {
            match piece {
                Piece::Live(instruction) | Piece::Dead(instruction) => self.instruction(instruction),
                Piece::Bytes(range) => {
                    let bytes = &self.code.bytecode[range.clone()];
                    for (offset, row) in range.clone().step_by(JUNK_PER_ROW).zip(bytes.chunks(JUNK_PER_ROW)) {
                        self.columns(offset);
                        push_byte_directive(&mut self.sink.text, row);
                        note_unknown_opcode(&mut self.sink.text, bytes, self.opcodes);
                        self.sink.text.push('\n');
                    }
                }
            }
            for inner in layout.overlapping_in(piece) {
                self.row(&Instruction { offset: inner.opcode_offset(), ..*inner }, "# ");
            }
            self.sink.pause();
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let mut argument = 0;
        for prefix in self.opcodes.prefixes(&self.code.bytecode, instruction) {
            // In wordcode, `dis` shows each prefix with the bits of those before it.
            let earlier = if self.opcodes.version().encoding() == Encoding::Wordcode { argument << 8 } else { 0 };
            argument = earlier | prefix.argument;
            self.row(&Instruction { argument, ..prefix }, "");
        }
        self.row(&Instruction { offset: instruction.opcode_offset(), ..*instruction }, "");
    }

    fn columns(&mut self, offset: usize) {
        let label = self.label(offset);
        let has_labels = self.has_labels();
        let out = &mut self.sink.text;
        let line_width = self.line_width;
        let offset_width = self.offset_width;
        let line = self.lines.get(&offset);
        if line.is_some() && offset > 0 {
            out.push('\n');
        }
        if let Some(text) = line.and_then(|line| self.source.line((*line)?)) {
            put!(*out, "# {text}\n");
        }
        match line {
            Some(Some(line)) => put!(*out, "{line:line_width$}"),
            Some(None) => put!(*out, "{:>line_width$}", "--"),
            None => put!(*out, "{:line_width$}", ""),
        }
        if has_labels {
            let label = label.map(|number| format!("L{number}:"));
            let width = 5 + self.targets.len().max(1).ilog10() as usize;
            put!(*out, " {:>width$} {offset:offset_width$}       ", label.unwrap_or_default());
        } else {
            put!(*out, "     {} {offset:offset_width$} ", if label.is_some() { ">>" } else { "  " });
        }
    }

    fn row(&mut self, instruction: &Instruction, margin: &str) {
        let Instruction { op, argument, offset, .. } = *instruction;
        self.columns(offset);
        self.sink.text.push_str(margin);
        if instruction.operand() == Operand::None {
            return put!(self.sink.text, "{}\n", op.name());
        }
        let overhang = if self.has_labels() { op.name().len().saturating_sub(MNEMONIC_WIDTH) } else { 0 };
        put!(self.sink.text, "{:MNEMONIC_WIDTH$} {argument:1$}", op.name(), 5usize.saturating_sub(overhang));
        let is_repeat = self.long_values.get(&(op, argument)) == Some(&MOST_REPEATS);
        let limit = if is_repeat { BRIEF } else { usize::MAX };
        let label = instruction.target().filter(|_| self.has_labels()).and_then(|target| self.label(target));
        let meaning = match label {
            Some(label) => Some(format!("{} L{label}", if op == Op::EndAsyncFor { "from" } else { "to" })),
            None => meaning(self.code, instruction, Speller { limit, ..self.speller }),
        };
        if let Some(meaning) = meaning {
            if !is_repeat && meaning.len() > 8 * BRIEF {
                *self.long_values.entry((op, argument)).or_default() += 1;
            }
            if is_repeat { put!(self.sink.text, " # {meaning}") } else { put!(self.sink.text, " ({meaning})") }
        }
        self.sink.text.push('\n');
    }

    fn exception_table(&mut self, table: &[Entry]) {
        if !table.is_empty() {
            self.sink.text.push_str("ExceptionTable:\n");
        }
        for entry in table {
            let [start, end, target] = match self.has_labels() {
                true => {
                    [entry.start, entry.end, entry.target].map(|offset| format!("L{}", self.label(offset).unwrap_or(0)))
                }
                false => [entry.start, entry.end.saturating_sub(2), entry.target].map(|offset| offset.to_string()),
            };
            let lasti = if entry.pushes_offset { " lasti" } else { "" };
            put!(self.sink.text, "  {start} to {end} -> {target} [{}]{lasti}\n", entry.depth);
        }
    }
}
