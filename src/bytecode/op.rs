//! The columns of the opcode table: what an instruction's argument means, and what it does to the stack and to control.

/// What an instruction's argument stands for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    /// There is no argument.
    None,
    /// A plain number, such as a count.
    Number,
    /// An index into the constants.
    Const,
    /// An index into the names. From 3.11, some instructions keep [flags](crate::Op::name_flags) below it.
    Name,
    /// An index into the local variables, which from 3.11 include the cell and free ones.
    Local,
    /// Two such indexes of four bits each, the first in the upper half.
    LocalPair,
    /// An index into the cell variables followed by the free variables.
    Cell,
    /// A comparison: one of the instruction's [choices](crate::Op::choices).
    Compare,
    /// Any other of an instruction's choices, such as an operator.
    Choice,
    /// The count of positional arguments in the low byte, and of keyword arguments in the next.
    Call,
    /// A distance from the end of the instruction.
    Relative,
    /// A distance back from the end of the instruction.
    Backward,
    /// An offset from the start of the code.
    Absolute,
}

impl Operand {
    /// How many kinds there are, for tables with an entry for each.
    pub const COUNT: usize = Self::Absolute as usize + 1;

    /// Whether the argument names a place in the code.
    pub const fn is_jump(self) -> bool {
        matches!(self, Self::Relative | Self::Backward | Self::Absolute)
    }

    /// A word for what the argument stands for.
    pub const fn noun(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Number => "number",
            Self::Const => "constant",
            Self::Name => "name",
            Self::Local => "local",
            Self::LocalPair => "two locals",
            Self::Choice => "choice",
            Self::Backward => "backward jump",
            Self::Cell => "cell",
            Self::Compare => "comparison",
            Self::Call => "argument counts",
            Self::Relative => "relative jump",
            Self::Absolute => "absolute jump",
        }
    }
}

/// Where control goes after an instruction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Control {
    /// To the next instruction.
    Next,
    /// To the target.
    Jump,
    /// To the next instruction, or to the target with this many values more on the stack than there.
    Branch(i8),
    /// To the next instruction, inside a new block whose exit or handler is the target.
    Setup,
    /// Out through the innermost loop's blocks, as `break` and `continue` go.
    Unwind,
    /// Out of the code object, by returning or raising.
    Exit,
}

/// What an instruction does to the value stack when control goes to the next one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Effect {
    /// How many values it takes or looks at.
    pub pops: u64,
    /// How many it leaves in their place.
    pub pushes: u64,
}

/// The operators of `COMPARE_OP`, by argument, up to 3.8.
pub const COMPARISONS: [&str; 11] =
    ["<", "<=", "==", "!=", ">", ">=", "in", "not in", "is", "is not", "exception match"];
