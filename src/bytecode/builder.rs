//! Instructions with labels to bytes. The assembler and the source compiler both end here.

use super::line_table::LineStart;
use super::{Op, Opcodes, Operand};

/// The greatest argument that needs no `EXTENDED_ARG` in the classic encoding.
pub const MAX_SHORT_ARGUMENT: u32 = 0xffff;

/// A place in the code, which jumps may name before it is bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub(crate) usize);

/// What an instruction is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    /// This very number. An instruction without an argument ignores it, though wordcode stores it.
    Raw(u32),
    /// The place this many bytes after a label.
    Target(Label, u32),
}

/// A place among the fixed bytes, and how many jumps lie before it. Only jumps change their size.
#[derive(Debug, Clone, Copy, Default)]
struct Place {
    fixed: usize,
    jumps: usize,
}

struct Jump {
    /// Where it goes among the fixed bytes.
    fixed: usize,
    op: Op,
    label: Label,
    displacement: u32,
    prefixes: u8,
}

/// Collects the instructions of one code object, and works out jumps, `EXTENDED_ARG`, caches and where lines start.
///
/// ```
/// use pyasm::bytecode::{Builder, Op, Opcodes, Version};
///
/// let mut builder = Builder::new(Opcodes::of(Version::V2_7));
/// let again = builder.here();
/// builder.emit(Op::Nop, 0);
/// builder.jump(Op::JumpAbsolute, again);
/// assert_eq!(builder.finish().bytecode, [9, 113, 0, 0]);
/// ```
pub struct Builder<'a> {
    opcodes: &'a Opcodes,
    fixed: Vec<u8>,
    jumps: Vec<Jump>,
    labels: Vec<Place>,
    lines: Vec<(Place, i32)>,
}

/// What a [`Builder`] made.
pub struct Built {
    /// `co_code`.
    pub bytecode: Vec<u8>,
    /// The line marks, for [`line_table::encode`](super::line_table::encode).
    pub lines: Vec<LineStart>,
    labels: Vec<usize>,
}

impl Built {
    /// The offset at which a label was bound.
    pub fn offset(&self, label: Label) -> usize {
        self.labels[label.0]
    }
}

impl<'a> Builder<'a> {
    /// An empty builder. It must be given only instructions that `opcodes` has.
    pub fn new(opcodes: &'a Opcodes) -> Self {
        // Room for a usual function, so that nothing has to grow.
        let jumps = Vec::with_capacity(16);
        let labels = Vec::with_capacity(16);
        let lines = Vec::with_capacity(32);
        Self { opcodes, fixed: Vec::with_capacity(512), jumps, labels, lines }
    }

    /// A new label, to be bound later.
    pub fn label(&mut self) -> Label {
        self.labels.push(Place::default());
        Label(self.labels.len() - 1)
    }

    /// Makes a label stand for the next instruction.
    pub fn bind(&mut self, label: Label) {
        self.labels[label.0] = self.place();
    }

    /// A new label for the next instruction.
    pub fn here(&mut self) -> Label {
        let label = self.label();
        self.bind(label);
        label
    }

    /// Marks the next instruction as the start of a source line.
    pub fn line(&mut self, line: i32) {
        self.lines.push((self.place(), line));
    }

    /// Appends bytes as they are.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.fixed.extend_from_slice(bytes);
    }

    /// Appends an instruction with a numeric argument, or with none.
    pub fn emit(&mut self, op: Op, argument: u32) {
        self.instruction(op, Argument::Raw(argument), 0);
    }

    /// Appends a jump to a label.
    pub fn jump(&mut self, op: Op, label: Label) {
        self.instruction(op, Argument::Target(label, 0), 0);
    }

    /// Appends any instruction, with at least this many `EXTENDED_ARG` prefixes. `true` counts as one.
    pub fn instruction(&mut self, op: Op, argument: Argument, prefixes: impl Into<u8>) {
        let prefixes = prefixes.into();
        match argument {
            Argument::Raw(number) => {
                let needed = self.opcodes.version().encoding().prefixes_for(number);
                self.opcodes.encode(&mut self.fixed, op, number, prefixes.max(needed));
            }
            Argument::Target(label, displacement) => {
                self.jumps.push(Jump { fixed: self.fixed.len(), op, label, displacement, prefixes });
            }
        }
    }

    /// Lays the code out, with as few prefixes as it can have.
    pub fn finish(mut self) -> Built {
        let jump_bytes = self.settle_jump_sizes();
        let offset = |place: Place| place.fixed + jump_bytes[place.jumps];
        let mut bytecode = Vec::with_capacity(offset(self.place()));
        let mut copied = 0;
        for (index, jump) in self.jumps.iter().enumerate() {
            bytecode.extend_from_slice(&self.fixed[copied..jump.fixed]);
            copied = jump.fixed;
            self.opcodes.encode(&mut bytecode, jump.op, self.jump_argument(index, &jump_bytes), jump.prefixes);
        }
        bytecode.extend_from_slice(&self.fixed[copied..]);
        let lines = self.lines.iter().map(|&(place, line)| LineStart { offset: offset(place), line }).collect();
        Built { bytecode, lines, labels: self.labels.into_iter().map(offset).collect() }
    }

    fn place(&self) -> Place {
        Place { fixed: self.fixed.len(), jumps: self.jumps.len() }
    }

    /// Extends the jumps that need it, and gives for each count of jumps the bytes that they take.
    fn settle_jump_sizes(&mut self) -> Vec<usize> {
        // A prefix can push another jump over the edge, and that one a third. Past this many rounds every jump is
        // extended, so that the time stays linear.
        const MOST_ROUNDS: usize = 64;
        let encoding = self.opcodes.version().encoding();
        let can_extend = self.opcodes.number(Op::ExtendedArg).is_some();
        let mut round = 0;
        loop {
            let mut jump_bytes = vec![0; self.jumps.len() + 1];
            for (index, jump) in self.jumps.iter().enumerate() {
                let size = self.opcodes.size(jump.op) + encoding.size_with_argument() * usize::from(jump.prefixes);
                jump_bytes[index + 1] = jump_bytes[index] + size;
            }
            let mut is_settled = true;
            for index in 0..self.jumps.len() {
                let argument = if round > MOST_ROUNDS { u32::MAX } else { self.jump_argument(index, &jump_bytes) };
                let needed = encoding.prefixes_for(argument);
                if can_extend && needed > self.jumps[index].prefixes {
                    self.jumps[index].prefixes = needed;
                    is_settled = false;
                }
            }
            if is_settled {
                return jump_bytes;
            }
            round += 1;
        }
    }

    fn jump_argument(&self, index: usize, jump_bytes: &[usize]) -> u32 {
        let jump = &self.jumps[index];
        let place = self.labels[jump.label.0];
        let target = (place.fixed + jump_bytes[place.jumps]) as i64 + i64::from(jump.displacement);
        let next = (jump.fixed + jump_bytes[index + 1]) as i64;
        let distance = match self.opcodes.operand(jump.op) {
            Operand::Relative => target - next,
            Operand::Backward => next - target,
            _ => target,
        };
        (distance / self.opcodes.version().jump_unit() as i64) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Version;

    /// Two jumps in 3.6, where an argument is one byte: one to the end, and one over the `NOP`s to an offset.
    fn two_jumps(second_target: usize) -> Vec<u8> {
        let mut builder = Builder::new(Opcodes::of(Version::V3_6));
        let (end, middle) = (builder.label(), builder.label());
        builder.jump(Op::JumpAbsolute, end);
        builder.jump(Op::JumpAbsolute, middle);
        for offset in (4..300).step_by(2) {
            if offset == second_target {
                builder.bind(middle);
            }
            builder.emit(Op::Nop, 0);
        }
        builder.bind(end);
        builder.finish().bytecode
    }

    #[test]
    fn one_prefix_can_make_another_jump_need_one() {
        assert_eq!(two_jumps(252)[..6], [144, 1, 113, 46, 113, 254]);
        assert_eq!(two_jumps(254)[..8], [144, 1, 113, 48, 144, 1, 113, 2]);
    }
}
