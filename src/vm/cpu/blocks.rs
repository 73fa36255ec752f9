//! The block stack: the loops, `try` and `with` statements that are open, and where control goes as it leaves them.

use smallvec::{SmallVec, smallvec};

use crate::prelude::*;

/// The numbers by which CPython tells a `finally` clause why it runs.
pub(super) const WHY_RETURN: i64 = 0x08;
pub(super) const WHY_BREAK: i64 = 0x10;
pub(super) const WHY_CONTINUE: i64 = 0x20;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum BlockKind {
    Loop,
    Except,
    Finally,
    With,
}

/// An entry of the block stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Block {
    pub kind: BlockKind,
    /// The offset of its handler, or of a loop's end.
    pub target: u32,
    /// The depth to which leaving it cuts the value stack.
    pub level: u32,
}

impl Block {
    /// Whether its handler runs however it is left.
    pub fn always_runs(&self) -> bool {
        matches!(self.kind, BlockKind::Finally | BlockKind::With)
    }

    /// Whether an exception stops at it.
    pub fn has_handler(&self) -> bool {
        self.kind != BlockKind::Loop
    }
}

/// A way out of a block other than an exception.
pub(super) enum Departure {
    Return(Value),
    Break,
    Continue(u32),
}

/// Where control goes on, once blocks have been left.
pub(super) struct Landing {
    /// How many blocks to close.
    pub closed: usize,
    /// The depth to cut the value stack to, and what to push then.
    pub level: u32,
    pub pushed: SmallVec<[Value; 3]>,
    pub offset: u32,
}

impl Landing {
    /// At the target of the block that lies under `inner` others. Hand-written code may have taken the stack down to a
    /// `depth` below its level.
    pub fn at(block: Block, inner: usize, depth: u32, pushed: SmallVec<[Value; 3]>) -> Self {
        Self { closed: inner + 1, level: block.level.min(depth), pushed, offset: block.target }
    }
}

impl Departure {
    /// Finds the block that stops it, among `blocks` from the innermost outwards. Gives itself back if none does.
    pub fn land(self, blocks: impl Iterator<Item = Block>, mut depth: u32) -> Result<Landing, Self> {
        for (inner, block) in blocks.enumerate() {
            let pushed = match (block.kind, &self) {
                (BlockKind::Except, _) | (BlockKind::Loop, Self::Return(_)) => {
                    depth = depth.min(block.level);
                    continue;
                }
                (BlockKind::Loop, &Self::Continue(offset)) => {
                    return Ok(Landing { closed: inner, level: depth, pushed: SmallVec::new(), offset });
                }
                (BlockKind::Loop, Self::Break) => SmallVec::new(),
                (_, Self::Return(result)) => smallvec![result.clone(), WHY_RETURN.into()],
                (_, Self::Break) => smallvec![WHY_BREAK.into()],
                (_, &Self::Continue(offset)) => smallvec![offset.into(), WHY_CONTINUE.into()],
            };
            return Ok(Landing::at(block, inner, depth, pushed));
        }
        Err(self)
    }
}
