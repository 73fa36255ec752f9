//! The order in which a compiler lays blocks out.
//!
//! A compiler writes each block ahead of all that it leads to, loops aside, and the way on ahead of the way that
//! jumps. That is the reverse postorder of a search which takes the jump first.

use super::blocks::{Block, BlockId, Blocks};
use bytecode::flow::Dominators;
use bytecode::{Control, Op, Version};

/// Sets the order to the blocks that the entry leads to. They keep their old order if a compiler may have made that.
pub fn arrange(blocks: &mut Blocks, entry: BlockId) {
    let mut order = reverse_postorder(blocks, entry, |id| blocks.all[id].exits().collect());
    let is_hot = hot_blocks(blocks, entry);
    blocks.is_scattered = blocks.is_scattered || is_scattered(blocks, entry, &is_hot);
    if !blocks.is_scattered {
        order.sort_by_key(|&id| (id != entry, blocks.all[id].offset));
        blocks.order = order;
        return;
    }
    let else_clauses = else_clauses(blocks, entry);
    order = reverse_postorder(blocks, entry, |id| else_clauses[id].into_iter().chain(blocks.all[id].exits()).collect());
    if blocks.version >= Version::V3_12 {
        order.sort_by_key(|&id| !is_hot[id]);
    }
    blocks.order = order;
}

/// Whether control goes back anywhere but to the head of a loop.
fn is_scattered(blocks: &Blocks, entry: BlockId, is_hot: &[bool]) -> bool {
    let successors: Vec<Vec<BlockId>> = blocks.all.iter().map(|block| block.exits().collect()).collect();
    let dominators = Dominators::new(&successors, entry);
    blocks.all.iter().enumerate().filter(|&(id, _)| is_hot[id]).any(|(id, block)| {
        let goes_back = |to: BlockId| !blocks.all[to].is_junk && blocks.all[to].offset < block.offset;
        normal_exits(block).any(|to| goes_back(to) && !dominators.dominates(to, id))
    })
}

fn normal_exits(block: &Block) -> impl Iterator<Item = BlockId> + use<> {
    block.target.into_iter().chain(block.next)
}

/// The blocks that are reached without the exception table. From 3.12 a compiler puts the others at the end.
fn hot_blocks(blocks: &Blocks, entry: BlockId) -> Vec<bool> {
    let mut is_hot = vec![false; blocks.all.len()];
    for id in reverse_postorder(blocks, entry, |id| normal_exits(&blocks.all[id]).collect()) {
        is_hot[id] = true;
    }
    is_hot
}

/// For each block that ends in `SETUP_EXCEPT`, where control goes after the `try` clause. That lies behind the handler.
fn else_clauses(blocks: &Blocks, entry: BlockId) -> Vec<Option<BlockId>> {
    let mut clauses = vec![None; blocks.all.len()];
    for (block, opener) in blocks.all.iter().zip(openers(blocks, entry)) {
        if let Some(opener) = opener
            && (blocks.all[opener].last_op(), block.last_op()) == (Some(Op::SetupExcept), Some(Op::PopBlock))
        {
            clauses[opener] = block.next;
        }
    }
    clauses
}

/// For each block, the one that opened the innermost loop or `try` around it.
pub fn openers(blocks: &Blocks, entry: BlockId) -> Vec<Option<BlockId>> {
    let mut openers = vec![None; blocks.all.len()];
    let mut is_seen = vec![false; blocks.all.len()];
    let mut pending = vec![(entry, None)];
    while let Some((id, opener)) = pending.pop() {
        if std::mem::replace(&mut is_seen[id], true) {
            continue;
        }
        openers[id] = opener;
        let block = &blocks.all[id];
        let inside = match block.last_op() {
            Some(Op::PopBlock) => opener.and_then(|opener: BlockId| openers[opener]),
            Some(op) if op.control_in(blocks.version) == Control::Setup => Some(id),
            _ => opener,
        };
        pending.extend(block.next.map(|next| (next, inside)));
        pending.extend(block.target.filter(|_| block.last_op() != Some(Op::ContinueLoop)).map(|to| (to, opener)));
    }
    openers
}

fn reverse_postorder(blocks: &Blocks, entry: BlockId, exits: impl Fn(BlockId) -> Vec<BlockId>) -> Vec<BlockId> {
    let mut order = Vec::new();
    let mut is_seen = vec![false; blocks.all.len()];
    let mut path = vec![(entry, exits(entry).into_iter())];
    is_seen[entry] = true;
    while let Some((id, rest)) = path.last_mut() {
        match rest.find(|&to| !is_seen[to]) {
            Some(to) => {
                is_seen[to] = true;
                path.push((to, exits(to).into_iter()));
            }
            None => {
                order.push(*id);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}
