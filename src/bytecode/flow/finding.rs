//! What the verifier has to say.

use crate::limits::MAX_BLOCK_DEPTH;
use crate::{DecodeError, Op};

/// A fault or a note, and the instruction that it is about.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The instruction's offset in `co_code`.
    pub offset: usize,
    /// What was found.
    pub problem: Problem,
}

/// Something wrong, or odd but sound. The message says which.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Problem {
    #[error(transparent)]
    Undecodable(DecodeError),
    #[error("{} cannot be executed with the argument {argument}", .op.name())]
    BadArgument { op: Op, argument: u32 },
    #[error("STOP_CODE cannot be executed")]
    StopCode,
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
    #[error("more than {MAX_BLOCK_DEPTH} blocks are open at once")]
    BlockOverflow,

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
}

impl Problem {
    /// Whether the code is unsound, not merely odd.
    pub fn is_fault(&self) -> bool {
        !matches!(
            self,
            Self::VaryingLoop | Self::TooManyPaths | Self::SmallStack { .. } | Self::Overlap(_) | Self::Junk(_)
        )
    }
}
