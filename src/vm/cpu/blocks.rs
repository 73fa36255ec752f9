//! The block stack. It is known at each instruction as it is decoded, so opening and closing a block costs nothing.

use indexmap::IndexSet;

use bytecode::limits::MAX_BLOCK_DEPTH;

/// A whole block stack, as an index into a [`BlockTable`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Blocks(u32);

impl Blocks {
    pub const NONE: Self = Self(u32::MAX);
}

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
    pub(super) outer: Blocks,
}

impl Block {
    /// Whether its handler runs however it is left.
    pub fn always_runs(&self) -> bool {
        matches!(self.kind, BlockKind::Finally | BlockKind::With)
    }
}

/// The blocks that one code object has been seen to open.
#[derive(Default)]
pub struct BlockTable(IndexSet<Block, foldhash::fast::FixedState>);

impl BlockTable {
    pub fn innermost(&self, blocks: Blocks) -> Option<Block> {
        self.0.get_index(blocks.0 as usize).copied()
    }

    /// From the innermost outwards.
    pub fn walk(&self, blocks: Blocks) -> impl Iterator<Item = Block> {
        std::iter::successors(self.innermost(blocks), |block| self.innermost(block.outer))
    }

    /// The stack up to the innermost loop, and the level of the block just inside that loop.
    pub fn innermost_loop(&self, blocks: Blocks) -> (Blocks, Option<u32>) {
        let inside = self.walk(blocks).take_while(|block| block.kind != BlockKind::Loop).last();
        inside.map_or((blocks, None), |block| (block.outer, Some(block.level)))
    }

    /// `None` if too many are open.
    pub fn open(&mut self, block: Block) -> Option<Blocks> {
        (self.walk(block.outer).count() < MAX_BLOCK_DEPTH).then(|| Blocks(self.0.insert_full(block).0 as u32))
    }

    /// The same blocks for an instruction that takes the value stack down to `depth`, below where some were opened.
    pub fn lowered(&mut self, blocks: Blocks, depth: u32) -> Blocks {
        let Some(block) = self.innermost(blocks) else { return blocks };
        let outer = self.lowered(block.outer, depth);
        Blocks(self.0.insert_full(Block { level: block.level.min(depth), outer, ..block }).0 as u32)
    }
}
