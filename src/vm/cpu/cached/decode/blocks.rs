//! The block stack. It is known at each instruction as that is decoded, so opening and closing a block costs nothing.

use bytecode::limits::MAX_BLOCK_DEPTH;
use indexmap::IndexSet;

use crate::cpu::blocks::Block;

/// A whole block stack, as an index into a [`BlockTable`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Blocks(u32);

impl Blocks {
    pub const NONE: Self = Self(u32::MAX);
}

/// The blocks that one code object has been seen to open, each with those around it.
#[derive(Default)]
pub struct BlockTable(IndexSet<(Block, Blocks), foldhash::fast::FixedState>);

impl BlockTable {
    /// The innermost block, and the stack without it.
    pub fn split(&self, blocks: Blocks) -> Option<(Block, Blocks)> {
        self.0.get_index(blocks.0 as usize).copied()
    }

    /// From the innermost outwards.
    pub fn walk(&self, blocks: Blocks) -> impl Iterator<Item = Block> {
        std::iter::successors(self.split(blocks), |&(_, outer)| self.split(outer)).map(|(block, _)| block)
    }

    /// The stack without its `count` innermost blocks.
    pub fn close(&self, blocks: Blocks, count: usize) -> Blocks {
        (0..count).fold(blocks, |blocks, _| self.split(blocks).map_or(Blocks::NONE, |(_, outer)| outer))
    }

    /// `None` if too many are open.
    pub fn open(&mut self, outer: Blocks, block: Block) -> Option<Blocks> {
        (self.walk(outer).count() < MAX_BLOCK_DEPTH).then(|| Blocks(self.0.insert_full((block, outer)).0 as u32))
    }

    /// In the order in which they were first opened.
    pub fn all(&self) -> impl Iterator<Item = (Block, Blocks)> {
        self.0.iter().copied()
    }
}
