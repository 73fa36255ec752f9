//! What the verifier has to say.

use crate::{DecodeError, Op, Version};

/// A fault or a note, and the instruction that it is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The instruction's offset in `co_code`.
    pub offset: usize,
    /// What was found.
    pub problem: Problem,
}

/// The way that led to an underflow, or once round a loop that changes the depth.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Trail {
    /// The offset of the finding.
    pub offset: usize,
    /// The offset of each instruction on the way, with the depth of the stack ahead of it. A long way lacks its start.
    pub steps: Vec<(usize, i32)>,
}

/// Something wrong, or odd but sound. The message says which.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Problem {
    #[error(transparent)]
    Undecodable(DecodeError),
    #[error("{} cannot be executed with the argument {argument}", .op.name())]
    BadArgument { op: Op, argument: u32 },
    #[error("{} cannot be executed", .0.name())]
    Reserved(Op),
    #[error("{} {index} is out of range: the {} table has {length} entries", .op.name(), .op.operand().noun())]
    BadIndex { op: Op, index: u32, length: usize },
    #[error("the jump to offset {target} leaves the code, which has {length} bytes")]
    JumpOutside { target: usize, length: usize },
    #[error("stack underflow: {} needs {needs} on the stack, which holds {holds}", .op.name())]
    StackUnderflow { op: Op, needs: u64, holds: i32 },
    #[error("stack underflow: this loop never ends, and takes more from the stack than it puts there")]
    EndlessShrinking,
    #[error("unbounded stack growth: this loop never ends, and leaves more on the stack each time round")]
    EndlessGrowth,
    #[error("block underflow: {} has no block to leave", .0.name())]
    BlockUnderflow(Op),
    #[error("more than {0} blocks are open at once")]
    BlockOverflow(usize),
    #[error("the exception table is damaged, or its ranges are out of order")]
    BadExceptionTable,
    #[error("the handler keeps {kept} on the stack, which holds only {holds} here")]
    HandlerTooDeep { kept: u32, holds: i32 },
    #[error("FOR_ITER skips the {} at its target, and something else stands there", .0.name())]
    MissingLoopEnd(Op),
    #[error("{} names a variable that is neither a cell nor free", .0.name())]
    NotACell(Op),
    #[error("the variables and their kinds differ in number")]
    BadVariableKinds,
    #[error("Python {version} no longer has {}", .op.name())]
    Retired { op: Op, version: Version },
    #[error("Python {0} refuses the file, which stores a number as the marshal type `int64`")]
    RefusedInt64(Version),

    #[error("this loop changes the depth of the stack")]
    VaryingLoop,
    #[error("too many paths with different stacks meet here to check them all")]
    TooManyPaths,
    #[error("the stack size is {declared}, but {needed} slots can be in use, which CPython does not check")]
    SmallStack { declared: i32, needed: i32 },
    #[error("this instruction starts inside the one at offset {0}")]
    Overlap(usize),
    #[error("junk that is never reached, up to offset {0}")]
    Junk(usize),
    #[error("there is more to find in this code object, which is not listed")]
    MoreFindings,
}

impl Problem {
    /// Whether the code is unsound, not merely odd.
    pub fn is_fault(&self) -> bool {
        !matches!(
            self,
            Self::VaryingLoop
                | Self::TooManyPaths
                | Self::SmallStack { .. }
                | Self::Overlap(_)
                | Self::Junk(_)
                | Self::MoreFindings
        )
    }
}
