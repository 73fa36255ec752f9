//! Cuts a code object's bytes into instructions and junk, given the offsets that control reaches.

use std::ops::Range;

use super::check::{SafeLimits, argument_problem};
use super::state::States;
use super::{Finding, Flow, Problem};
use crate::summary::Summaries;
use crate::{Code, DecodeError, Instruction, Opcodes, Operand, exception_table};

/// A run of bytes in `co_code`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Piece {
    /// An instruction that control reaches.
    Live(Instruction),
    /// A well-formed instruction that it does not, such as compilers leave after a `return`.
    Dead(Instruction),
    /// Bytes that are no instruction.
    Bytes(Range<usize>),
}

impl Piece {
    /// The offsets that it covers.
    pub fn range(&self) -> Range<usize> {
        match self {
            Self::Live(instruction) | Self::Dead(instruction) => instruction.offset..instruction.next,
            Self::Bytes(range) => range.clone(),
        }
    }

    /// The instruction, whether it is reached or not.
    pub fn instruction(&self) -> Option<&Instruction> {
        match self {
            Self::Live(instruction) | Self::Dead(instruction) => Some(instruction),
            Self::Bytes(_) => None,
        }
    }
}

/// How `co_code` divides.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    /// Every byte once, in order.
    pub pieces: Vec<Piece>,
    /// The instructions that control reaches inside a piece, in order.
    pub overlapping: Vec<Instruction>,
}

impl Layout {
    pub(super) fn new(code: &Code, opcodes: &Opcodes, states: &States, notes: &mut Vec<Finding>) -> Self {
        let length = code.bytecode.len();
        let is_reached = |offset| states.is_reached(offset);
        let live_at = |offset| is_reached(offset).then(|| opcodes.decode(&code.bytecode, offset).ok()).flatten();
        let mut layout = Self { pieces: Vec::with_capacity(length / 2), overlapping: Vec::new() };
        if layout.add_compiled_code(code, opcodes, states) {
            return layout;
        }
        layout.pieces.clear();
        let (mut offset, mut overlap_end) = (0, 0);
        while offset < length {
            if let Some(instruction) = live_at(offset) {
                for inner in (offset + 1..instruction.next).filter_map(live_at) {
                    notes.push(Finding { offset: inner.offset, problem: Problem::Overlap(offset) });
                    overlap_end = overlap_end.max(inner.next);
                    layout.overlapping.push(inner);
                }
                layout.pieces.push(Piece::Live(instruction));
                offset = instruction.next;
                continue;
            }
            if let Some(end) = after_unknown(code, opcodes, offset).filter(|_| is_reached(offset)) {
                let end = (offset + 1..end).find(|&inner| live_at(inner).is_some()).unwrap_or(end);
                layout.pieces.push(Piece::Bytes(offset..end));
                offset = end;
                continue;
            }
            let end = (offset + 1..length).find(|&offset| live_at(offset).is_some()).unwrap_or(length);
            let is_unused = offset >= overlap_end && !is_reached(offset);
            if !(is_unused && layout.add_dead_code(code, opcodes, offset..end)) {
                layout.pieces.push(Piece::Bytes(offset..end));
                if is_unused {
                    notes.push(Finding { offset, problem: Problem::Junk(end) });
                }
            }
            offset = end;
        }
        layout
    }

    /// Adds all of the code, if it is one row of instructions that control enters only at their starts. That spares a
    /// look at every byte.
    fn add_compiled_code(&mut self, code: &Code, opcodes: &Opcodes, states: &States) -> bool {
        let (mut offset, mut live_count) = (0, 0);
        while let Ok(instruction) = opcodes.decode(&code.bytecode, offset) {
            if states.is_reached(offset) {
                self.pieces.push(Piece::Live(instruction));
                live_count += 1;
            } else if is_sensible(code, &instruction) {
                self.pieces.push(Piece::Dead(instruction));
            } else {
                return false;
            }
            offset = instruction.next;
        }
        offset == code.bytecode.len() && live_count == states.reached_count
    }

    /// Adds a gap as instructions, if all of it makes sense as such.
    fn add_dead_code(&mut self, code: &Code, opcodes: &Opcodes, mut gap: Range<usize>) -> bool {
        let count = self.pieces.len();
        while !gap.is_empty() {
            if let Some(end) = after_unknown(code, opcodes, gap.start).filter(|&end| end <= gap.end) {
                self.pieces.push(Piece::Bytes(gap.start..end));
                gap.start = end;
                continue;
            }
            let decoded = opcodes.decode(&code.bytecode[..gap.end], gap.start).ok();
            let Some(instruction) = decoded.filter(|found| is_sensible(code, found)) else {
                self.pieces.truncate(count);
                return false;
            };
            self.pieces.push(Piece::Dead(instruction));
            gap.start = instruction.next;
        }
        true
    }

    /// The instructions among the pieces.
    pub fn instructions(&self) -> impl Iterator<Item = &Instruction> + Clone {
        self.pieces.iter().filter_map(Piece::instruction)
    }

    /// The instructions that start inside a piece.
    #[inline]
    pub fn overlapping_in(&self, piece: &Piece) -> &[Instruction] {
        let count_before = |offset| self.overlapping.partition_point(|inner| inner.offset < offset);
        &self.overlapping[count_before(piece.range().start)..count_before(piece.range().end)]
    }

    /// The piece that holds an offset.
    pub fn piece_at(&self, offset: usize) -> Option<&Piece> {
        self.pieces.get(self.pieces.partition_point(|piece| piece.range().end <= offset))
    }
}

/// The instructions of a code object's [`Layout`], and after them those that overlap. Code that is laid out as a compiler
/// does it needs no [`Flow`] for that, and takes a fraction of the time.
pub fn all_instructions(code: &Code, opcodes: &Opcodes) -> Vec<Instruction> {
    decode_as_one_row(code, opcodes).unwrap_or_else(|| {
        let layout = Flow::of(code, opcodes).layout;
        layout.instructions().chain(&layout.overlapping).copied().collect()
    })
}

/// All of the code, if each instruction is sensible and nothing leads into the middle of one.
fn decode_as_one_row(code: &Code, opcodes: &Opcodes) -> Option<Vec<Instruction>> {
    let summaries = Summaries::of(opcodes.version());
    let safe_limits = SafeLimits::of(code);
    let length = code.bytecode.len();
    let mut instructions = Vec::with_capacity(length / 2);
    let mut targets: Vec<_> = exception_table::decode(&code.exception_table).iter().map(|entry| entry.target).collect();
    let mut offset = 0;
    while offset < length {
        let instruction = opcodes.decode(&code.bytecode, offset).ok()?;
        if !(summaries.is_simple(instruction.op) && safe_limits.allow(&instruction)) {
            if !is_sensible(code, &instruction) {
                return None;
            }
            targets.extend(instruction.target());
        }
        instructions.push(instruction);
        offset = instruction.next;
    }
    let is_start = |target: &usize| instructions.binary_search_by_key(target, |found| found.offset).is_ok();
    targets.iter().all(is_start).then_some(instructions)
}

/// Whether an instruction that never runs could be a compiler's.
#[inline(always)]
fn is_sensible(code: &Code, instruction: &Instruction) -> bool {
    let is_count = instruction.operand() == Operand::Number;
    argument_problem(code, instruction).is_none_or(|problem| is_count && matches!(problem, Problem::BadArgument { .. }))
        && instruction.target().is_none_or(|target| target <= code.bytecode.len())
}

/// Where the next instruction is taken to start, if the opcode at an offset is one that an opcode map lacks.
pub(super) fn after_unknown(code: &Code, opcodes: &Opcodes, offset: usize) -> Option<usize> {
    let Err(DecodeError::UnknownOpcode(number)) = opcodes.decode_raw(&code.bytecode, offset) else { return None };
    let end = offset + opcodes.size_of_unknown(number)?;
    (end <= code.bytecode.len()).then_some(end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Version;

    fn offsets(bytecode: &[u8]) -> Vec<usize> {
        let code = Code { bytecode: bytecode.into(), ..Code::default() };
        all_instructions(&code, Opcodes::of(Version::V2_7)).iter().map(|found| found.offset).collect()
    }

    #[test]
    fn instructions_are_found_where_control_finds_them() {
        // JUMP_FORWARD, BUILD_LIST and RETURN_VALUE, with a jump to the second and one into it.
        assert_eq!(offsets(&[110, 0, 0, 103, 0, 0, 83]), [0, 3, 6]);
        assert_eq!(offsets(&[110, 1, 0, 103, 9, 9, 83]), [0, 4, 5, 6]);
        // The jump passes over a LOAD_CONST whose constant is missing.
        assert_eq!(offsets(&[110, 3, 0, 100, 0, 0, 83]), [0, 6]);
    }
}
