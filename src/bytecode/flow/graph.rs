//! The basic blocks that control reaches, and the edges between them.

use super::{Dominators, Edge, EdgeKind, Flow};
use crate::{Code, Control, DecodeError, Instruction, Opcodes};

/// A run of instructions that is entered only at its start, and that one handler guards.
#[derive(Debug, Clone)]
pub struct Block {
    /// The offset at which it is entered.
    pub start: usize,
    /// Its instructions. They may overlap those of other blocks.
    pub instructions: Vec<Instruction>,
    /// Why control stops after them, if it runs into bytes that are no instruction.
    pub error: Option<DecodeError>,
    /// The blocks that control goes to from its end. An [`EdgeKind::Exception`] leads from an instruction that opens
    /// a block to its handler, which is so reached even if nothing is guarded.
    pub successors: Vec<(usize, EdgeKind)>,
    /// The block that its exceptions go to.
    pub handler: Option<usize>,
    /// The blocks that have it as a successor or as their handler, each once.
    pub predecessors: Vec<usize>,
}

impl Block {
    /// Its successors, then its handler.
    pub fn exits(&self) -> impl Iterator<Item = usize> {
        self.successors.iter().map(|&(block, _)| block).chain(self.handler)
    }
}

/// The control-flow graph of one code object.
#[derive(Debug, Clone)]
pub struct Graph {
    /// In order of offset, so the entry is the first. Blocks are known by their index here.
    pub blocks: Vec<Block>,
}

impl Graph {
    /// The graph of a code object whose flow is not needed otherwise.
    pub fn of(code: &Code, opcodes: &Opcodes) -> Self {
        let Flow { edges, handlers, .. } = Flow::of(code, opcodes);
        Self::group(code, opcodes, edges, handlers)
    }

    /// Groups the instructions that `flow` reached in `code`.
    pub fn new(code: &Code, opcodes: &Opcodes, flow: &Flow) -> Self {
        Self::group(code, opcodes, flow.edges.clone(), flow.handlers.clone())
    }

    fn group(code: &Code, opcodes: &Opcodes, mut edges: Vec<Edge>, mut handlers: Vec<(usize, usize)>) -> Self {
        // An entry of an exception table is no step from any one instruction.
        edges.retain(|edge| edge.kind != EdgeKind::Exception || !opcodes.version().has_exception_table());
        edges.sort_unstable();
        edges.dedup();
        let leaving = |offset| {
            let rest = &edges[edges.partition_point(|edge| edge.from < offset)..];
            &rest[..rest.iter().take_while(|edge| edge.from == offset).count()]
        };
        handlers.sort_unstable();
        let handler_of = |offset| Some(handlers[handlers.binary_search_by_key(&offset, |&(at, _)| at).ok()?].1);

        let mut starts: Vec<usize> = handlers
            .iter()
            .map(|&(_, handler)| handler)
            .filter(|&handler| handler < code.bytecode.len())
            .chain([0])
            .collect();
        let mut is_entered = vec![false; code.bytecode.len()];
        for &Edge { from, to, kind } in &edges {
            let is_straight = kind == EdgeKind::Next && leaving(from).len() == 1 && handler_of(from) == handler_of(to);
            let is_plain = opcodes.decode(&code.bytecode, from).is_ok_and(|found| found.control() == Control::Next);
            if std::mem::replace(&mut is_entered[to], true) || !is_straight || !is_plain {
                starts.push(to);
            }
        }
        starts.sort_unstable();
        starts.dedup();

        let block_at = |offset| starts.binary_search(&offset).ok();
        let mut instructions = Vec::new();
        let block = |&start: &usize| {
            let mut last = start;
            instructions.clear();
            let error = loop {
                match opcodes.decode(&code.bytecode, last) {
                    Ok(instruction) => instructions.push(instruction),
                    Err(error) => break Some(error),
                }
                match leaving(last) {
                    &[Edge { to, .. }] if block_at(to).is_none() => last = to,
                    _ => break None,
                }
            };
            let mut successors = Vec::with_capacity(leaving(last).len());
            successors.extend(leaving(last).iter().filter_map(|edge| Some((block_at(edge.to)?, edge.kind))));
            let handler = handler_of(start).and_then(block_at);
            // Most blocks are short, and a hostile file can have one for every few bytes.
            Block { start, instructions: instructions.to_vec(), error, successors, handler, predecessors: Vec::new() }
        };
        let mut graph = Self { blocks: starts.iter().map(block).collect() };
        // Hostile code has millions of edges, whose memory the predecessors can take over.
        drop(edges);
        graph.find_predecessors();
        graph
    }

    fn find_predecessors(&mut self) {
        for from in 0..self.blocks.len() {
            for to in self.blocks[from].exits().collect::<Vec<_>>() {
                let predecessors = &mut self.blocks[to].predecessors;
                if predecessors.last() != Some(&from) {
                    predecessors.push(from);
                }
            }
        }
    }

    /// The block that starts at an offset.
    pub fn block_at(&self, offset: usize) -> Option<usize> {
        self.blocks.binary_search_by_key(&offset, |block| block.start).ok()
    }

    /// The blocks in an order in which each comes before those that it leads to, except along loops.
    pub fn reverse_postorder(&self) -> Vec<usize> {
        let mut order = Vec::new();
        let mut is_seen = vec![false; self.blocks.len()];
        let mut pending = vec![(0, false)];
        while let Some((block, is_finished)) = pending.pop() {
            if is_finished {
                order.push(block);
            } else if !std::mem::replace(&mut is_seen[block], true) {
                pending.push((block, true));
                pending.extend(self.blocks[block].exits().map(|next| (next, false)));
            }
        }
        order.reverse();
        order
    }

    /// The blocks that lie on every path from the entry to each block, by way of exceptions too.
    pub fn dominators(&self) -> Dominators {
        let exits: Vec<_> = self.blocks.iter().map(|block| block.exits().collect()).collect();
        Dominators::new(&exits, 0)
    }

    /// The blocks that lie on every path out of the code from each block, if nothing raises. The root is one more
    /// node, `blocks.len()`, which stands for the way out.
    pub fn post_dominators(&self) -> Dominators {
        let way_out = self.blocks.len();
        let mut reversed = vec![Vec::new(); way_out + 1];
        for (from, block) in self.blocks.iter().enumerate() {
            let mut ordinary = block.successors.iter().filter(|(_, kind)| *kind != EdgeKind::Exception).peekable();
            if ordinary.peek().is_none() {
                reversed[way_out].push(from);
            }
            ordinary.for_each(|&(to, _)| reversed[to].push(from));
        }
        Dominators::new(&reversed, way_out)
    }
}
