//! A code object as a graph of instructions, whose edges pass through unconditional jumps.
//!
//! Such a graph says nothing of where an instruction lies, so code that was threaded or shuffled gives the same one.

use std::borrow::Cow;
use std::ops::{Index, IndexMut};

use bytecode::line_table::{self, LineStart};
use bytecode::{Code, Control, Instruction, Name, Object, Op, Opcodes, Operand, Version};
use compiler::tree::Comparison;

/// An index into a graph's nodes.
pub type NodeId = usize;

/// Where an edge leads that control never takes.
pub const NOWHERE: NodeId = 0;

/// One instruction. `STOP_CODE` stands for any bytes that cannot run.
#[derive(Clone, Copy)]
pub struct Node {
    pub op: Op,
    /// 0 for a jump.
    pub argument: u32,
    /// Where control goes if the instruction does not jump. An unconditional jump has only this edge.
    pub next: NodeId,
    pub target: NodeId,
    /// How many edges of live nodes lead here. The start of the code counts as one.
    pub entries: u32,
    /// Whether control can get here, or pass through here if this is an unconditional jump.
    pub is_live: bool,
    pub hints: Hints,
}

/// What the layout of the bytes suggests about the source. It chooses among readings, and the proof ignores it.
#[derive(Clone, Copy, Default)]
pub struct Hints {
    pub offset: usize,
    pub line: u32,
    /// The line table has an entry here, as it has for each statement.
    pub starts_line: bool,
    /// The way to `next` is a jump that looks like a `continue` statement.
    pub continues: bool,
    /// A jump over dead code leads here, as after the `a` of `a if 1 else b`.
    pub follows_dead_code: bool,
    /// A dead jump leads here, as from the end of an `if` whose last statement is another.
    pub has_dead_entry: bool,
}

impl Node {
    const EMPTY: Self = Self {
        op: Op::StopCode,
        argument: 0,
        next: NOWHERE,
        target: NOWHERE,
        entries: 0,
        is_live: false,
        hints: Hints {
            offset: 0,
            line: 0,
            starts_line: false,
            continues: false,
            follows_dead_code: false,
            has_dead_entry: false,
        },
    };

    pub fn is_jump(&self) -> bool {
        matches!(self.op, Op::JumpForward | Op::JumpAbsolute)
    }

    /// Whether edges pass through it.
    fn is_transparent(&self) -> bool {
        self.is_jump() || self.op == Op::Nop
    }

    pub fn is(&self, op: Op, argument: u32) -> bool {
        self.op == op && self.argument == argument
    }

    /// How many values it takes from the stack.
    pub fn pops(&self) -> usize {
        usize::try_from(self.op.effect(self.argument, Version::V2_7).pops).unwrap_or(usize::MAX)
    }

    /// The comparison that it makes, if source can spell that.
    pub fn comparison(&self) -> Option<Comparison> {
        if self.op == Op::CompareOp { Comparison::numbered(self.argument) } else { None }
    }

    pub fn stores_variable(&self) -> bool {
        matches!(self.op, Op::StoreFast | Op::StoreName | Op::StoreGlobal | Op::StoreDeref)
    }

    /// For a conditional jump, the truth on which it is taken and whether the value stays on the stack then.
    pub fn branch(&self) -> Option<Branch> {
        match self.op {
            Op::PopJumpIfFalse => Some(Branch { jumps_if: false, keeps: false }),
            Op::PopJumpIfTrue => Some(Branch { jumps_if: true, keeps: false }),
            Op::JumpIfFalseOrPop => Some(Branch { jumps_if: false, keeps: true }),
            Op::JumpIfTrueOrPop => Some(Branch { jumps_if: true, keeps: true }),
            _ => None,
        }
    }
}

/// The kind of a conditional jump.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Branch {
    pub jumps_if: bool,
    pub keeps: bool,
}

impl Branch {
    pub fn op(self) -> Op {
        match (self.jumps_if, self.keeps) {
            (false, false) => Op::PopJumpIfFalse,
            (true, false) => Op::PopJumpIfTrue,
            (false, true) => Op::JumpIfFalseOrPop,
            (true, true) => Op::JumpIfTrueOrPop,
        }
    }
}

#[derive(Clone)]
pub struct Graph<'c> {
    pub code: &'c Code,
    /// The code's constants, and any that were added since.
    pub consts: Cow<'c, [Object]>,
    /// In the order of their offsets, but for those added since.
    pub nodes: Vec<Node>,
    pub start: NodeId,
}

impl<'c> Graph<'c> {
    /// Decodes the code. The edges still stop at jumps, until [`link`](Self::link).
    pub fn decode(code: &'c Code, opcodes: &Opcodes) -> Self {
        let mut nodes = decode_nodes(code, opcodes);
        add_lines(&mut nodes[1..], code);
        Self { code, consts: Cow::Borrowed(&code.consts), nodes, start: 1 }
    }

    /// Finds the live nodes, leads each edge past jumps and `NOP`s, and counts the entries.
    pub fn link(&mut self) {
        self.mark_live();
        let landings = self.landings();
        for id in 1..self.nodes.len() {
            let Node { next, target, is_live, .. } = self[id];
            self[id].hints.continues |= self.looks_like_continue(next);
            if self[id].is_jump() {
                let skips_dead_code = self.nodes.get(id + 1).is_some_and(|over| !over.is_live && !over.is_jump());
                // The jump itself is dead if all the jumps that led to it were threaded.
                self[landings[id]].hints.follows_dead_code |= skips_dead_code;
                self[landings[id]].hints.has_dead_entry |= !is_live;
            }
            self[id].entries = 0;
            self[id].target = landings[target];
        }
        for node in &mut self.nodes {
            node.next = landings[node.next];
        }
        self.start = landings[self.start];
        self.nodes[self.start].entries = 1;
        for (id, &landing) in landings.iter().enumerate() {
            if self[id].is_live && landing == id {
                let Node { next, target, .. } = self[id];
                self[next].entries += 1;
                self[target].entries += 1;
            }
        }
    }

    fn mark_live(&mut self) {
        self.nodes.iter_mut().for_each(|node| node.is_live = false);
        let mut pending = vec![self.start];
        while let Some(id) = pending.pop() {
            if id != NOWHERE && !std::mem::replace(&mut self[id].is_live, true) {
                pending.extend([self[id].target, self[id].next]);
            }
        }
    }

    /// The first instruction that does something, from each node on. One jump of an endless ring counts as such.
    fn landings(&self) -> Vec<NodeId> {
        const UNKNOWN: NodeId = NodeId::MAX;
        let mut landings = vec![UNKNOWN; self.nodes.len()];
        let mut path = Vec::new();
        for mut id in 0..self.nodes.len() {
            while landings[id] == UNKNOWN {
                landings[id] = id;
                if self[id].is_transparent() {
                    path.push(id);
                    id = self[id].next;
                }
            }
            let landing = landings[id];
            path.drain(..).for_each(|passed| landings[passed] = landing);
        }
        landings
    }

    /// A `continue` is a statement of its own, and the jump that would have ended its block follows it.
    fn looks_like_continue(&self, id: NodeId) -> bool {
        let jump = &self[id];
        let following = self.nodes.get(id + 1..id + 3);
        jump.op == Op::JumpAbsolute
            && jump.hints.starts_line
            && matches!(following, Some([dead, after]) if dead.is_jump() && after.op != Op::PopBlock)
    }

    /// The instructions that can run and do something.
    pub fn live(&self) -> impl Iterator<Item = NodeId> {
        (1..self.nodes.len()).filter(|&id| self[id].entries > 0)
    }

    /// Whether such an instruction can run.
    pub fn has(&self, op: Op) -> bool {
        self.live().any(|id| self[id].op == op)
    }

    /// Whether the code has what no compiler writes: bytes that are no instruction, one inside another, or a `NOP`.
    pub fn has_junk(&self) -> bool {
        let is_cut_short = |pair: &[Node]| {
            pair[0].op.operand() != Operand::None
                && pair[0].hints.offset + Instruction::SIZE_WITH_ARGUMENT > pair[1].hints.offset
        };
        let is_junk =
            |node: &Node| matches!(node.op, Op::StopCode | Op::Nop) && node.hints.offset < self.code.bytecode.len();
        self.nodes[1..].iter().any(is_junk) || self.nodes[1..].windows(2).any(is_cut_short)
    }

    /// The node that follows another.
    pub fn after(&self, id: NodeId) -> &Node {
        &self[self[id].next]
    }

    /// Whether the value that a node leaves is the right side of `in` or `not in`.
    pub fn is_searched(&self, id: NodeId) -> bool {
        self.after(id).comparison().is_some_and(Comparison::is_membership)
    }

    /// The nodes from `id` on, if they are these instructions.
    pub fn run_of<const COUNT: usize>(&self, mut id: NodeId, ops: [Op; COUNT]) -> Option<[NodeId; COUNT]> {
        let mut run = [NOWHERE; COUNT];
        for (place, op) in run.iter_mut().zip(ops) {
            if self[id].op != op {
                return None;
            }
            (*place, id) = (id, self[id].next);
        }
        Some(run)
    }

    /// The constant that a node loads.
    pub fn constant(&self, id: NodeId) -> Option<&Object> {
        (self[id].op == Op::LoadConst).then(|| &self.consts[self[id].argument as usize])
    }

    /// The variable, attribute or module that a node names.
    pub fn name(&self, id: NodeId) -> Option<&'c Name> {
        self.code.name_at(self[id].op.operand(), self[id].argument)
    }

    pub fn is_named(&self, id: NodeId, op: Op, name: &str) -> bool {
        self[id].op == op && self.name(id).is_some_and(|own| **own == *name.as_bytes())
    }

    /// Applies a rule at each live node, and links the result.
    pub fn rewrite<T>(&mut self, mut rule: impl FnMut(&mut Self, NodeId) -> T) {
        for id in self.live().collect::<Vec<_>>() {
            rule(self, id);
        }
        self.link();
    }

    /// Adds a constant, and gives the argument that loads it.
    pub fn add_constant(&mut self, value: Object) -> u32 {
        self.consts.to_mut().push(value);
        self.consts.len() as u32 - 1
    }

    pub fn replace(&mut self, id: NodeId, op: Op, argument: u32) {
        (self[id].op, self[id].argument) = (op, argument);
    }

    /// Lets control pass straight through a node.
    pub fn remove(&mut self, id: NodeId) {
        self.replace(id, Op::Nop, 0);
        self[id].target = NOWHERE;
    }

    /// Puts an instruction in the place of `id`, ahead of the one that was there. Returns that one's new place.
    pub fn insert(&mut self, id: NodeId, op: Op, argument: u32) -> NodeId {
        let (old, moved) = (self[id], self.nodes.len());
        self.nodes.push(Node { entries: 1, hints: Hints { starts_line: false, ..old.hints }, ..old });
        let hints = Hints { continues: false, ..old.hints };
        self[id] = Node { op, argument, next: moved, target: NOWHERE, hints, ..old };
        moved
    }
}

/// `NOWHERE`, and then the instructions in the order of their offsets. Dead code is among them, for its hints.
fn decode_nodes(code: &Code, opcodes: &Opcodes) -> Vec<Node> {
    let size = code.bytecode.len();
    let mut nodes = Vec::with_capacity(size / 2 + 2);
    nodes.push(Node::EMPTY);
    // Until the nodes are sorted, an edge is an offset plus one.
    let edge_to = |offset: usize| offset.min(size) + 1;
    let mut node_at = vec![NOWHERE; size + 2];
    let mut pending = vec![edge_to(0)];
    while let Some(edge) = pending.pop() {
        if edge == NOWHERE || node_at[edge] != NOWHERE {
            continue;
        }
        node_at[edge] = nodes.len();
        let offset = edge - 1;
        let mut node = Node { hints: Hints { offset, ..Hints::default() }, ..Node::EMPTY };
        if let Ok(instruction) = opcodes.decode(&code.bytecode, offset) {
            let op = instruction.op;
            let next = edge_to(instruction.next);
            let target = instruction.target().map_or(NOWHERE, edge_to);
            let argument = if target == NOWHERE && op.operand() != Operand::None { instruction.argument } else { 0 };
            if code.table_len(op.operand()).is_none_or(|length| (argument as usize) < length) {
                (node.op, node.argument) = (op, argument);
                (node.next, node.target) = match op.control() {
                    Control::Jump => (target, NOWHERE),
                    Control::Exit | Control::Unwind => (NOWHERE, target),
                    _ => (next, target),
                };
            }
            pending.extend([target, next]);
        }
        nodes.push(node);
    }
    nodes[1..].sort_by_key(|node| node.hints.offset);
    for (id, node) in nodes.iter().enumerate().skip(1) {
        node_at[edge_to(node.hints.offset)] = id;
    }
    for node in &mut nodes {
        (node.next, node.target) = (node_at[node.next], node_at[node.target]);
    }
    nodes
}

/// Gives each of the sorted nodes what the line table says of it.
fn add_lines(nodes: &mut [Node], code: &Code) {
    let mut entries = line_table::entries(&code.line_table, code.first_line).peekable();
    let mut last = LineStart { offset: 0, line: code.first_line };
    for Node { hints, .. } in nodes {
        while let Some(entry) = entries.next_if(|entry| entry.offset <= hints.offset) {
            // A step too long for one entry is filled with others, which start no line.
            let is_filler = entry.line == last.line && entry.offset - last.offset == usize::from(u8::MAX);
            hints.starts_line = entry.offset == hints.offset && !is_filler;
            last = entry;
        }
        hints.line = last.line.max(0) as u32;
    }
}

impl Index<NodeId> for Graph<'_> {
    type Output = Node;

    #[inline]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

impl IndexMut<NodeId> for Graph<'_> {
    #[inline]
    fn index_mut(&mut self, id: NodeId) -> &mut Node {
        &mut self.nodes[id]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOP: u8 = 9;
    const RETURN_VALUE: u8 = 83;
    const LOAD_CONST: u8 = 100;
    const JUMP_ABSOLUTE: u8 = 113;
    const POP_JUMP_IF_FALSE: u8 = 114;

    /// The offset and the entries of each live node.
    fn entries(bytecode: &[u8]) -> Vec<(usize, u32)> {
        let code = Code { bytecode: bytecode.into(), consts: [Object::None].into(), ..Code::default() };
        let mut graph = Graph::decode(&code, Opcodes::of(Version::V2_7));
        graph.link();
        graph.live().map(|id| (graph[id].hints.offset, graph[id].entries)).collect()
    }

    #[test]
    fn edges_pass_through_jumps_and_nops() {
        let bytecode = [LOAD_CONST, 0, 0, POP_JUMP_IF_FALSE, 9, 0, JUMP_ABSOLUTE, 10, 0, NOP, RETURN_VALUE];
        assert_eq!(entries(&bytecode), [(0, 1), (3, 1), (10, 2)]);
    }

    #[test]
    fn a_dead_jump_is_no_entry() {
        assert_eq!(entries(&[LOAD_CONST, 0, 0, RETURN_VALUE, JUMP_ABSOLUTE, 3, 0]), [(0, 1), (3, 1)]);
    }

    #[test]
    fn an_endless_ring_of_jumps_keeps_one() {
        assert_eq!(entries(&[JUMP_ABSOLUTE, 3, 0, JUMP_ABSOLUTE, 0, 0]), [(0, 2)]);
    }

    #[test]
    fn control_stops_at_an_index_past_its_table() {
        assert_eq!(entries(&[LOAD_CONST, 1, 0, RETURN_VALUE]), [(0, 1)]);
    }
}
