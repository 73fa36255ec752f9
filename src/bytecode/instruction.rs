//! Instructions to and from bytes: an opcode, then for some a 16-bit little-endian argument.

use byteorder::{ByteOrder, LittleEndian};

use super::{Op, Opcodes, Operand};
use crate::limits::MAX_EXTENDED_ARGS;

/// An instruction and where it lies in the code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Instruction {
    /// What it does.
    pub op: Op,
    /// Its argument, or 0 if it takes none.
    pub argument: u32,
    /// The offset of its first byte, which is that of a prefix if it has one.
    pub offset: usize,
    /// The offset just past its last byte.
    pub next: usize,
}

/// Why the bytes at an offset are no instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The offset is at or past the end of the code.
    #[error("control runs off the end of the code")]
    PastEnd,
    /// The code ends inside the instruction.
    #[error("the code ends in the middle of an instruction")]
    CutShort,
    /// The version has no instruction with this number.
    #[error("unknown opcode {0}")]
    UnknownOpcode(u8),
    /// The run of prefixes is longer than [`MAX_EXTENDED_ARGS`].
    #[error("more than {MAX_EXTENDED_ARGS} EXTENDED_ARG prefixes in a row")]
    TooManyPrefixes,
}

impl Instruction {
    /// The size of an opcode with its argument, and so of an `EXTENDED_ARG` prefix.
    pub const SIZE_WITH_ARGUMENT: usize = 3;

    /// The offset that the argument names, if it is a jump. It may lie outside the code.
    #[inline]
    pub fn target(&self) -> Option<usize> {
        match self.op.operand() {
            Operand::Absolute => Some(self.argument as usize),
            // CPython holds the argument in a signed 32-bit integer, so a large one leads backwards.
            Operand::Relative => Some((self.next as u32).wrapping_add(self.argument) as usize),
            _ => None,
        }
    }

    /// How many `EXTENDED_ARG` prefixes were folded into it.
    pub fn prefix_count(&self) -> usize {
        (self.next - self.offset - 1) / Self::SIZE_WITH_ARGUMENT
    }

    /// The offset of its own opcode, after any prefixes.
    pub fn opcode_offset(&self) -> usize {
        self.offset + self.prefix_count() * Self::SIZE_WITH_ARGUMENT
    }
}

impl Opcodes {
    /// Decodes the instruction at an offset, folding any `EXTENDED_ARG` prefixes into its argument.
    #[inline]
    pub fn decode(&self, code: &[u8], offset: usize) -> Result<Instruction, DecodeError> {
        let mut instruction = self.decode_raw(code, offset)?;
        while instruction.op == Op::ExtendedArg {
            if instruction.prefix_count() >= MAX_EXTENDED_ARGS {
                return Err(DecodeError::TooManyPrefixes);
            }
            instruction = Instruction { offset, ..self.decode_after_prefix(code, &instruction)? };
        }
        Ok(instruction)
    }

    /// Decodes exactly one opcode, so that `EXTENDED_ARG` is an instruction of its own.
    #[inline]
    pub fn decode_raw(&self, code: &[u8], offset: usize) -> Result<Instruction, DecodeError> {
        let op = self.op_at(code, offset, DecodeError::PastEnd)?;
        if op.operand() == Operand::None {
            return Ok(Instruction { op, argument: 0, offset, next: offset + 1 });
        }
        with_argument(op, code, offset, 0)
    }

    /// Decodes the one opcode after an `EXTENDED_ARG`. As in CPython, it is read with an argument even if it takes none.
    pub fn decode_after_prefix(&self, code: &[u8], prefix: &Instruction) -> Result<Instruction, DecodeError> {
        with_argument(self.op_at(code, prefix.next, DecodeError::CutShort)?, code, prefix.next, prefix.argument << 16)
    }

    /// The prefixes that were folded into an instruction, each as an instruction of its own.
    pub fn prefixes(&self, code: &[u8], instruction: &Instruction) -> impl Iterator<Item = Instruction> {
        let offsets = (instruction.offset..instruction.opcode_offset()).step_by(Instruction::SIZE_WITH_ARGUMENT);
        offsets.filter_map(|offset| self.decode_raw(code, offset).ok())
    }

    /// Decodes from the start, one instruction after another, up to the end or the first bytes that are none.
    pub fn instructions<'a>(&'a self, code: &'a [u8]) -> impl Iterator<Item = Instruction> + 'a {
        std::iter::successors(self.decode(code, 0).ok(), |last| self.decode(code, last.next).ok())
    }

    #[inline]
    fn op_at(&self, code: &[u8], offset: usize, missing: DecodeError) -> Result<Op, DecodeError> {
        let &number = code.get(offset).ok_or(missing)?;
        self.op(number).ok_or(DecodeError::UnknownOpcode(number))
    }
}

#[inline]
fn with_argument(op: Op, code: &[u8], offset: usize, high_bits: u32) -> Result<Instruction, DecodeError> {
    let next = offset + Instruction::SIZE_WITH_ARGUMENT;
    let low_bits = LittleEndian::read_u16(code.get(offset + 1..next).ok_or(DecodeError::CutShort)?);
    Ok(Instruction { op, argument: high_bits | u32::from(low_bits), offset, next })
}

/// Appends an opcode and the low 16 bits of its argument.
pub(super) fn encode(out: &mut Vec<u8>, number: u8, argument: u32) {
    let mut bytes = [number, 0, 0];
    LittleEndian::write_u16(&mut bytes[1..], argument as u16);
    out.extend_from_slice(&bytes);
}
