//! Instructions with labels to bytes. The assembler and the source compiler both end here.

use super::instruction::encode;
use super::line_table::LineStart;
use super::{Instruction, Op, Opcodes, Operand};

/// The greatest argument that needs no `EXTENDED_ARG`.
pub const MAX_SHORT_ARGUMENT: u32 = 0xffff;

/// A place in the code, which jumps may name before it is bound.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Label(usize);

/// What an instruction is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Argument {
    /// This very number. An instruction without an argument ignores it.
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
    is_extended: bool,
}

/// Collects the instructions of one code object, and works out jumps, `EXTENDED_ARG` and where lines start.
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
        let (jumps, labels, lines) = (Vec::with_capacity(16), Vec::with_capacity(16), Vec::with_capacity(32));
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
        self.instruction(op, Argument::Raw(argument), false);
    }

    /// Appends a jump to a label.
    pub fn jump(&mut self, op: Op, label: Label) {
        self.instruction(op, Argument::Target(label, 0), false);
    }

    /// Appends any instruction. With `is_extended` it gets an `EXTENDED_ARG` even if it needs none.
    pub fn instruction(&mut self, op: Op, argument: Argument, is_extended: bool) {
        match argument {
            Argument::Raw(number) => {
                write(&mut self.fixed, self.opcodes, op, number, is_extended || number > MAX_SHORT_ARGUMENT);
            }
            Argument::Target(label, displacement) => {
                self.jumps.push(Jump { fixed: self.fixed.len(), op, label, displacement, is_extended });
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
            write(&mut bytecode, self.opcodes, jump.op, self.jump_argument(index, &jump_bytes), jump.is_extended);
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
        const PATIENCE: usize = 64;
        let mut round = 0;
        loop {
            let mut jump_bytes = vec![0; self.jumps.len() + 1];
            for (index, jump) in self.jumps.iter().enumerate() {
                let size = Instruction::SIZE_WITH_ARGUMENT * (1 + usize::from(jump.is_extended));
                jump_bytes[index + 1] = jump_bytes[index] + size;
            }
            let mut is_settled = true;
            for index in 0..self.jumps.len() {
                let needs_prefix = round > PATIENCE || self.jump_argument(index, &jump_bytes) > MAX_SHORT_ARGUMENT;
                if needs_prefix && !self.jumps[index].is_extended {
                    self.jumps[index].is_extended = true;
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
        let target = ((place.fixed + jump_bytes[place.jumps]) as u32).wrapping_add(jump.displacement);
        match jump.op.operand() {
            Operand::Relative => target.wrapping_sub((jump.fixed + jump_bytes[index + 1]) as u32),
            _ => target,
        }
    }
}

fn write(out: &mut Vec<u8>, opcodes: &Opcodes, op: Op, argument: u32, is_extended: bool) {
    let number = opcodes.number(op).expect("the builder is given only instructions of its version");
    if op.operand() == Operand::None {
        return out.push(number);
    }
    if let Some(prefix) = opcodes.number(Op::ExtendedArg).filter(|_| is_extended) {
        encode(out, prefix, argument >> 16);
    }
    encode(out, number, argument);
}
