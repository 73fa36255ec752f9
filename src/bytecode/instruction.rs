//! Instructions to and from bytes, in the classic encoding and in wordcode.

use byteorder::{ByteOrder, LittleEndian};

use super::{Control, Effect, Encoding, Op, Opcodes, Operand, Version};
use crate::limits::MAX_EXTENDED_ARGS;

/// An instruction and where it lies in the code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Instruction {
    /// What it does.
    pub op: Op,
    /// Its argument. If it takes none, this is 0 or the byte that wordcode ignores.
    pub argument: u32,
    /// The offset of its first byte, which is that of a prefix if it has one.
    pub offset: usize,
    /// The offset just past its last byte, caches included.
    pub next: usize,
    /// The version that it was decoded as.
    pub version: Version,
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
    /// The size of a classic opcode with its argument.
    pub const SIZE_WITH_ARGUMENT: usize = Encoding::Classic.size_with_argument();

    /// What its argument stands for.
    #[inline]
    pub fn operand(&self) -> Operand {
        Opcodes::of(self.version).operand(self.op)
    }

    /// Where control goes next.
    #[inline]
    pub fn control(&self) -> Control {
        self.op.control_in(self.version)
    }

    /// Its effect on the stack when control goes to the next instruction.
    #[inline]
    pub fn effect(&self) -> Effect {
        self.op.effect(self.argument, self.version)
    }

    /// The argument as an index into a table, without any [flags](Op::name_flags).
    #[inline]
    pub fn index(&self) -> u32 {
        self.argument >> Opcodes::of(self.version).flag_count(self.op)
    }

    /// The two indexes of an [`Operand::LocalPair`].
    pub fn pair(&self) -> [u32; 2] {
        [self.argument >> 4, self.argument & 0xf]
    }

    /// The offset that the argument names, if it is a jump. It may lie outside the code.
    #[inline]
    pub fn target(&self) -> Option<usize> {
        if !self.operand().is_jump() {
            return None;
        }
        // CPython holds the argument in a signed 32-bit integer, so a large one leads the other way.
        let distance = i64::from(self.argument.cast_signed()) * self.version.jump_unit() as i64;
        let target = match self.operand() {
            Operand::Relative => self.next as i64 + distance,
            Operand::Backward => self.next as i64 - distance,
            _ => distance,
        };
        Some(match self.version.encoding() {
            Encoding::Classic => target as u32 as usize,
            // The interpreter counts in words, and drops an odd byte.
            Encoding::Wordcode => u32::try_from(target).unwrap_or(u32::MAX) as usize & !1,
        })
    }

    /// How many `EXTENDED_ARG` prefixes were folded into it.
    #[inline]
    pub fn prefix_count(&self) -> usize {
        match self.version.encoding() {
            Encoding::Classic => (self.next - self.offset - 1) / Self::SIZE_WITH_ARGUMENT,
            Encoding::Wordcode => (self.next - self.offset) / 2 - 1 - Opcodes::of(self.version).cache_entries(self.op),
        }
    }

    /// The offset of its own opcode, after any prefixes.
    #[inline]
    pub fn opcode_offset(&self) -> usize {
        self.offset + self.prefix_count() * self.version.encoding().size_with_argument()
    }
}

impl Opcodes {
    /// Decodes the instruction at an offset, folding any `EXTENDED_ARG` prefixes into its argument.
    #[inline(always)]
    pub fn decode(&self, code: &[u8], offset: usize) -> Result<Instruction, DecodeError> {
        let first = self.decode_raw(code, offset)?;
        if first.op != Op::ExtendedArg {
            return Ok(first);
        }
        // Only numbers cross this call, so that the usual case stays in registers.
        let (op, argument, next) = self.fold_prefixes(code, offset)?;
        Ok(Instruction { op, argument, next, ..first })
    }

    /// The opcode, the whole argument and the end of an instruction with prefixes.
    #[cold]
    fn fold_prefixes(&self, code: &[u8], offset: usize) -> Result<(Op, u32, usize), DecodeError> {
        let mut instruction = self.decode_raw(code, offset)?;
        while instruction.op == Op::ExtendedArg {
            if instruction.prefix_count() >= MAX_EXTENDED_ARGS {
                return Err(DecodeError::TooManyPrefixes);
            }
            instruction = Instruction { offset, ..self.decode_after_prefix(code, &instruction)? };
        }
        Ok((instruction.op, instruction.argument, instruction.next))
    }

    /// Decodes exactly one opcode, so that `EXTENDED_ARG` is an instruction of its own.
    #[inline(always)]
    pub fn decode_raw(&self, code: &[u8], offset: usize) -> Result<Instruction, DecodeError> {
        let op = self.op_at(code, offset, DecodeError::PastEnd)?;
        if self.version().encoding() == Encoding::Classic && op.operand() == Operand::None {
            return Ok(Instruction { op, argument: 0, offset, next: offset + 1, version: self.version() });
        }
        self.with_argument(op, code, offset, 0)
    }

    /// Decodes the one opcode after an `EXTENDED_ARG`. As in CPython, it is read with an argument even if it takes none.
    pub fn decode_after_prefix(&self, code: &[u8], prefix: &Instruction) -> Result<Instruction, DecodeError> {
        let high_bits = prefix.argument << self.version().encoding().argument_bits();
        self.with_argument(self.op_at(code, prefix.next, DecodeError::CutShort)?, code, prefix.next, high_bits)
    }

    /// The prefixes that were folded into an instruction, each as an instruction of its own.
    pub fn prefixes(&self, code: &[u8], instruction: &Instruction) -> impl Iterator<Item = Instruction> {
        let size = self.version().encoding().size_with_argument();
        let offsets = (instruction.offset..instruction.opcode_offset()).step_by(size);
        offsets.filter_map(|offset| self.decode_raw(code, offset).ok())
    }

    /// Decodes from the start, one instruction after another, up to the end or the first bytes that are none.
    pub fn instructions<'a>(&'a self, code: &'a [u8]) -> impl Iterator<Item = Instruction> + 'a {
        std::iter::successors(self.decode(code, 0).ok(), |last| self.decode(code, last.next).ok())
    }

    /// The bytes that an instruction takes without prefixes.
    #[inline]
    pub fn size(&self, op: Op) -> usize {
        match self.version().encoding() {
            Encoding::Classic if op.operand() == Operand::None => 1,
            encoding => encoding.size_with_argument() + 2 * self.cache_entries(op),
        }
    }

    /// The likely size of an instruction that a partial opcode map lacks. Without a map, nothing tells.
    pub fn size_of_unknown(&self, number: u8) -> Option<usize> {
        const FIRST_WITH_ARGUMENT: u8 = 90;
        self.is_mapped().then_some(match self.version().encoding() {
            Encoding::Classic if number < FIRST_WITH_ARGUMENT => 1,
            encoding => encoding.size_with_argument(),
        })
    }

    /// Appends an instruction with its caches and with this many prefixes, which must be enough for the argument.
    pub(super) fn encode(&self, out: &mut Vec<u8>, op: Op, argument: u32, prefixes: u8) {
        let number = self.number(op).expect("only instructions of the version are encoded");
        let encoding = self.version().encoding();
        if self.size(op) == 1 {
            return out.push(number);
        }
        let mut push = |number: u8, bits: u32| match encoding {
            Encoding::Classic => out.extend_from_slice(&[number, bits as u8, (bits >> 8) as u8]),
            Encoding::Wordcode => out.extend_from_slice(&[number, bits as u8]),
        };
        if let Some(prefix) = self.number(Op::ExtendedArg) {
            for place in (1..=u32::from(prefixes)).rev() {
                push(prefix, argument.unbounded_shr(place * encoding.argument_bits()));
            }
        }
        push(number, argument);
        out.resize(out.len() + 2 * self.cache_entries(op), 0);
    }

    #[inline(always)]
    fn with_argument(&self, op: Op, code: &[u8], offset: usize, high_bits: u32) -> Result<Instruction, DecodeError> {
        let version = self.version();
        let bytes_up_to = |next| code.get(offset + 1..next).ok_or(DecodeError::CutShort);
        let (next, low_bits) = match version.encoding() {
            Encoding::Classic => (offset + 3, LittleEndian::read_u16(bytes_up_to(offset + 3)?)),
            Encoding::Wordcode => {
                let next = offset + 2 + 2 * self.cache_entries(op);
                (next, bytes_up_to(next)?[0].into())
            }
        };
        Ok(Instruction { op, argument: high_bits | u32::from(low_bits), offset, next, version })
    }

    #[inline]
    fn op_at(&self, code: &[u8], offset: usize, missing: DecodeError) -> Result<Op, DecodeError> {
        let &number = code.get(offset).ok_or(missing)?;
        self.op(number).ok_or(DecodeError::UnknownOpcode(number))
    }
}
