//! The view that Python's `dis` module gives.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::operand::{brief_name, meaning};
use super::put;
use super::spell::{BRIEF, Speller, hex};
use bytecode::flow::{Flow, Piece};
use bytecode::{Code, Instruction, Op, Opcodes, Operand};

const JUNK_PER_ROW: usize = 8;

pub(super) fn write(module: &Code, opcodes: &Opcodes) -> String {
    // A count stands in for the address: it tells namesakes apart, and is the same on every run.
    let addresses: HashMap<_, _> = module.walk().map(std::ptr::from_ref).zip(0..).collect();
    let repr = |code: &Code| {
        let (name, file, address) =
            (brief_name(&code.name), brief_name(&code.filename), addresses[&(code as *const _)]);
        format!("<code object {name} at {address:#x}, file \"{file}\", line {}>", code.first_line)
    };
    let write_code = |out: &mut String, code: &Arc<Code>| out.push_str(&repr(code));
    let version = opcodes.version();
    let speller = Speller { version, is_ascii: !version.is_python3(), limit: usize::MAX, write_code: &write_code };
    let mut out = String::new();
    for (index, code) in module.walk().enumerate() {
        if index > 0 {
            put!(out, "\nDisassembly of {}:\n", repr(code));
        }
        let flow = Flow::of(code, opcodes);
        let targets =
            flow.layout.instructions().chain(&flow.layout.overlapping).filter_map(Instruction::target).collect();
        let lines = code.line_starts().into_iter().map(|start| (start.offset, start.line)).collect();
        Listing { out: &mut out, code, opcodes, speller, targets, lines, long_values: HashSet::new() }.write(&flow);
    }
    out
}

struct Listing<'a> {
    out: &'a mut String,
    code: &'a Code,
    opcodes: &'a Opcodes,
    speller: Speller<'a>,
    targets: HashSet<usize>,
    lines: HashMap<usize, i32>,
    /// The instructions whose long operand has been shown in full. Showing it every time could be quadratic.
    long_values: HashSet<(Op, u32)>,
}

impl Listing<'_> {
    fn write(&mut self, flow: &Flow) {
        for piece in &flow.layout.pieces {
            match piece {
                Piece::Live(instruction) | Piece::Dead(instruction) => self.instruction(instruction, ""),
                Piece::Bytes(range) => {
                    for (offset, row) in
                        range.clone().step_by(JUNK_PER_ROW).zip(self.code.bytecode[range.clone()].chunks(JUNK_PER_ROW))
                    {
                        self.columns(offset);
                        put!(*self.out, ".byte 0x{}\n", hex(row).replace(' ', ", 0x"));
                    }
                }
            }
            for inner in flow.layout.overlapping_in(piece) {
                let last = Instruction { offset: inner.opcode_offset(), ..*inner };
                self.row(&last, "# ");
            }
        }
    }

    fn instruction(&mut self, instruction: &Instruction, margin: &str) {
        for prefix in self.opcodes.prefixes(&self.code.bytecode, instruction) {
            self.row(&prefix, margin);
        }
        self.row(&Instruction { offset: instruction.opcode_offset(), ..*instruction }, margin);
    }

    fn columns(&mut self, offset: usize) {
        match self.lines.get(&offset) {
            Some(line) => put!(*self.out, "{}{line:3}", if offset > 0 { "\n" } else { "" }),
            None => self.out.push_str("   "),
        }
        put!(*self.out, "     {} {offset:4} ", if self.targets.contains(&offset) { ">>" } else { "  " });
    }

    fn row(&mut self, instruction: &Instruction, margin: &str) {
        let Instruction { op, argument, offset, .. } = *instruction;
        self.columns(offset);
        self.out.push_str(margin);
        if op.operand() == Operand::None {
            return put!(*self.out, "{}\n", op.name());
        }
        put!(*self.out, "{:20} {argument:5}", op.name());
        let limit = if self.long_values.contains(&(op, argument)) { 8 * BRIEF } else { usize::MAX };
        if let Some(meaning) = meaning(self.code, self.opcodes, instruction, Speller { limit, ..self.speller }) {
            self.long_values.extend((meaning.len() > 8 * BRIEF).then_some((op, argument)));
            put!(*self.out, " ({meaning})");
        }
        self.out.push('\n');
    }
}
