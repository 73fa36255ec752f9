//! The lines between a code object's opening and its tables: instructions, labels, marks and handlers.

use std::cell::LazyCell;
use std::ops::Range;
use std::sync::LazyLock;

use super::body::{Body, INDENT, SPACES, push_spaces};
use super::plan::Reference;
use super::tables::Plans;
use super::{named_target, prefixes};
use crate::operand::{describe_operand, note_unknown_opcode, push_flags};
use crate::put;
use crate::spell::{number, push_byte_directive};
use bytecode::exception_table::Entry;
use bytecode::flow::Piece;
use bytecode::positions::{Columns, Format, Mark};
use bytecode::{Instruction, Object, Op, Operand};

const JUNK_PER_LINE: usize = 12;
/// How far to the right of an instruction's start its columns stand, out of the way.
const COLUMNS_MARGIN: usize = 40;

impl Body<'_> {
    /// The start of the piece that holds an offset, or the end of the code. That is where a label can stand.
    fn anchor(&self, offset: usize) -> Option<usize> {
        // Where nothing is odd, each offset that is reached starts a piece.
        if self.flow.findings.is_empty() && self.flow.is_reached(offset) {
            return Some(offset);
        }
        let at_end = (offset == self.code.bytecode.len()).then_some(offset);
        self.flow.layout.piece_at(offset).map(|piece| piece.range().start).or(at_end)
    }

    fn begin_instruction(&mut self) {
        push_spaces(self.out, self.margin.len() + INDENT);
    }

    /// For each offset up to the end of the code, whether a label stands there.
    fn labelled_offsets(&self, handlers: &[Entry]) -> Vec<bool> {
        let layout = &self.flow.layout;
        let mut has_label = vec![false; self.code.bytecode.len() + 1];
        let targets = layout.instructions().chain(&layout.overlapping).filter_map(named_target);
        let places = targets.chain(handlers.iter().flat_map(|entry| [entry.start, entry.end, entry.target]));
        places.filter_map(|place| self.anchor(place)).for_each(|anchor| has_label[anchor] = true);
        has_label
    }

    pub(super) fn pieces(&mut self, plans: &Plans, mut marks: &[Mark], handlers: &[Entry]) {
        let code = self.code;
        let opcodes = self.opcodes;
        let layout = &self.flow.layout;
        let has_label = self.labelled_offsets(handlers);
        let jumps_settle = LazyCell::new(|| prefixes::jumps_settle(code, opcodes, layout));
        // Nested code stands ahead of the first instruction that loads it.
        let mut is_loaded = vec![false; if self.ids.is_empty() { 0 } else { code.consts.len() }];
        let mut faults: &[usize] = &plans.faults;
        for piece in &layout.pieces {
            let range = piece.range();
            let mut columns = None;
            if has_label[range.start] || marks.first().is_some_and(|mark| mark.offset == range.start) {
                columns = self.marks(range.start, has_label[range.start], &mut marks);
            }
            let spelt = self.spelt(piece);
            if !is_loaded.is_empty()
                && let Some(&Instruction { argument, .. }) = spelt.filter(|found| found.operand() == Operand::Const)
                && is_loaded.get(argument as usize) == Some(&false)
            {
                is_loaded[argument as usize] = true;
                self.nested_in(&code.consts[argument as usize]);
            }
            if spelt.is_none() || !layout.overlapping.is_empty() {
                if let (Piece::Live(unspelt), None) = (piece, spelt) {
                    self.hidden(unspelt, range.start);
                }
                layout.overlapping_in(piece).iter().for_each(|inner| self.hidden(inner, range.start));
            }
            let Some(instruction) = spelt else {
                self.raw_bytes(range, &mut faults);
                continue;
            };
            self.mark_faulty(&mut faults, range.end);
            if instruction.prefix_count() > 0
                && (prefixes::has_extra(instruction) || (instruction.operand().is_jump() && !*jumps_settle))
            {
                for prefix in self.opcodes.prefixes(&code.bytecode, instruction) {
                    self.begin_instruction();
                    put!(*self.out, "{} {}\n", prefix.op.name(), prefix.argument);
                }
            }
            self.instruction(instruction, plans, columns);
            if matches!(piece, Piece::Dead(_)) {
                self.out.push_str("  # never runs");
            }
            self.out.push('\n');
        }
        self.marks(code.bytecode.len(), has_label[code.bytecode.len()], &mut marks);
        handlers.iter().for_each(|entry| self.handler(entry));
    }

    #[cold]
    fn raw_bytes(&mut self, range: Range<usize>, faults: &mut &[usize]) {
        for start in range.clone().step_by(JUNK_PER_LINE) {
            let end = range.end.min(start + JUNK_PER_LINE);
            self.mark_faulty(faults, end);
            self.begin_instruction();
            push_byte_directive(self.out, &self.code.bytecode[start..end]);
            note_unknown_opcode(self.out, &self.code.bytecode[range.clone()], self.opcodes);
            self.out.push('\n');
        }
    }

    /// Writes `.faulty` if any of the faults that are left lies before an offset.
    #[inline]
    fn mark_faulty(&mut self, faults: &mut &[usize], end: usize) {
        if faults.first().is_some_and(|&first| first < end) {
            *faults = &faults[faults.partition_point(|&offset| offset < end)..];
            self.begin_instruction();
            self.out.push_str(".faulty\n");
        }
    }

    /// Writes the line marks and the label at an offset. Gives the columns that the instruction there has to show.
    fn marks(&mut self, offset: usize, has_label: bool, marks: &mut &[Mark]) -> Option<Columns> {
        let mut columns = None;
        while let Some(&Mark { position, .. }) = marks.first().filter(|mark| mark.offset == offset) {
            *marks = &marks[1..];
            let has_columns = Format::of(self.opcodes.version()) == Format::Locations;
            if has_columns && position.line.is_some() && position.line == self.current_line {
                columns = Some(position.columns);
                continue;
            }
            columns = Some(position.columns).filter(|columns| *columns != Columns::default());
            self.begin_line(".line ");
            match position.line {
                Some(line) => number(self.out, line),
                None => self.out.push_str("none"),
            }
            if let Some(text) = position.line.and_then(|line| self.source.line(line)) {
                self.out.extend(["  # ", &text]);
            }
            self.out.push('\n');
            (self.current_line, self.last_line) = (position.line, position.line.or(self.last_line));
        }
        if has_label {
            self.begin_line("L");
            number(self.out, offset);
            self.out.push_str(":\n");
        }
        columns
    }

    /// Writes an offset as a label and a distance from it, if it lies in the code.
    fn place(&mut self, offset: usize) -> Option<()> {
        let anchor = self.anchor(offset)?;
        self.out.push('L');
        number(self.out, anchor);
        if offset > anchor {
            put!(*self.out, "+{}", offset - anchor);
        }
        Some(())
    }

    fn handler(&mut self, entry: &Entry) {
        self.begin_line(".handler");
        for (word, offset) in [(" ", entry.start), (" to ", entry.end), (" -> ", entry.target)] {
            self.out.push_str(word);
            self.place(offset);
        }
        self.out.push_str(" [");
        number(self.out, entry.depth);
        self.out.push_str(if entry.pushes_offset { "] lasti\n" } else { "]\n" });
    }

    /// Says what runs from inside the next piece, so that the assembler can refuse an edit that breaks it.
    fn hidden(&mut self, instruction: &Instruction, host: usize) {
        self.begin_instruction();
        put!(*self.out, ".hidden +{} {} ", instruction.offset - host, instruction.op.name());
        if instruction.target().and_then(|target| self.place(target)).is_none() {
            if instruction.argument != 0 || instruction.operand() != Operand::None {
                number(self.out, instruction.argument);
            }
            if let Some(meaning) = describe_operand(self.code, self.opcodes, instruction) {
                put!(*self.out, "  # {meaning}");
            }
        }
        self.out.truncate(self.out.trim_end().len());
        self.out.push('\n');
    }

    fn instruction(&mut self, instruction: &Instruction, plans: &Plans, columns: Option<Columns>) {
        self.begin_instruction();
        let start = self.out.len();
        push_mnemonic(self.out, instruction.op);
        match instruction.operand() {
            Operand::None if instruction.argument == 0 => {}
            Operand::None => put!(*self.out, " unused {}", instruction.argument),
            operand => {
                self.out.push(' ');
                if self.operand(instruction, operand, plans).is_none() {
                    number(self.out, instruction.argument);
                }
            }
        }
        if let Some(Columns { start: first, more_lines, end }) = columns {
            push_spaces(self.out, (start + COLUMNS_MARGIN).saturating_sub(self.out.len()).max(2));
            self.out.push('[');
            if let Some(column) = first {
                number(self.out, column);
            }
            if more_lines > 0 {
                self.out.push_str(":+");
                number(self.out, more_lines);
            }
            self.out.push(':');
            if let Some(column) = end {
                number(self.out, column);
            }
            self.out.push(']');
        }
    }

    /// Writes what an argument stands for, unless only its number will do.
    fn operand(&mut self, instruction: &Instruction, operand: Operand, plans: &Plans) -> Option<()> {
        let Instruction { op, argument, version, .. } = *instruction;
        match operand {
            Operand::Relative | Operand::Backward | Operand::Absolute => return self.place(named_target(instruction)?),
            Operand::Compare | Operand::Choice => {
                self.out.push_str(op.choice(argument, version).filter(|word| !word.is_empty())?)
            }
            Operand::Call if (0x100..=0xffff).contains(&argument) => {
                let (positional, keyword) = (argument & 0xff, argument >> 8);
                put!(*self.out, "{positional}, {keyword}  # {positional} positional, {keyword} keyword");
            }
            Operand::LocalPair if plans.can_name_pair(instruction) => {
                let [first, second] = instruction.pair();
                self.speller.name(self.out, &self.code.locals[first as usize]);
                self.out.push_str(", ");
                self.speller.name(self.out, &self.code.locals[second as usize]);
            }
            _ => match plans.reference(operand, instruction.index())? {
                Reference::Value if operand == Operand::Const => self.constant(argument),
                Reference::Value => self.name(instruction, operand),
                Reference::IndexAndValue => {
                    put!(*self.out, "{argument} (");
                    match operand {
                        Operand::Const => self.speller.value(self.out, &self.code.consts[argument as usize]),
                        _ => self.name(instruction, operand),
                    }
                    self.out.push(')');
                }
                Reference::Index => return None,
            },
        }
        Some(())
    }

    fn constant(&mut self, index: u32) {
        let constant = &self.code.consts[index as usize];
        // A bare number would be an index.
        let is_number = matches!(constant, Object::Int(_) | Object::Long(_) | Object::Float(_))
            || matches!(constant, Object::Complex(real, _) if real.to_bits() == 0);
        if is_number {
            self.out.push('(');
            self.speller.value(self.out, constant);
            self.out.push(')');
        } else {
            self.speller.value(self.out, constant);
        }
    }

    #[inline(always)]
    fn name(&mut self, instruction: &Instruction, operand: Operand) {
        let index = instruction.index();
        let bare_names = &self.bare_names[usize::from(operand == Operand::Local)];
        if let Some(Some(bare)) = bare_names.get(index as usize).filter(|_| operand != Operand::Cell) {
            self.out.push_str(bare);
        } else if let Some(name) = self.code.name_at(operand, index) {
            self.speller.name(self.out, name);
        }
        if instruction.argument != index << self.opcodes.flag_count(instruction.op) {
            push_flags(self.out, instruction, usize::MAX);
        }
    }
}

/// As with spaces, copying a fixed width and taking some back is quicker than copying a varying one.
#[inline]
fn push_mnemonic(out: &mut String, op: Op) {
    const WIDTH: usize = 48;
    static PADDED: LazyLock<String> =
        LazyLock::new(|| Op::ALL.iter().flat_map(|op| [op.name(), &SPACES[op.name().len()..WIDTH]]).collect());
    let end = out.len() + op.name().len();
    out.push_str(&PADDED[op as usize * WIDTH..][..WIDTH]);
    out.truncate(end);
}
