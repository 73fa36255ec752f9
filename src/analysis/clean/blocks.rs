//! A code object as blocks that can be rewired. An unconditional jump is no instruction here, only an edge.

use hashbrown::{HashMap, HashSet};

use super::order;
use bytecode::edit::{InstructionList, Item, Step};
use bytecode::flow::{EdgeKind, Flow};
use bytecode::{Control, Label, Op, Version};

pub type BlockId = usize;

#[derive(Debug, Clone, Default)]
pub struct Block {
    pub steps: Vec<Step>,
    /// Where control goes on after the last step, if it does.
    pub next: Option<BlockId>,
    /// What the last step's operand names. A loop that never ends has no target.
    pub target: Option<BlockId>,
    /// From 3.11, where the steps' exceptions go.
    pub guard: Option<Guard>,
    /// Its place in the old code.
    pub offset: usize,
    /// The depth of the stack at its start, if all paths agree.
    pub depth: Option<i32>,
    /// Whether it stands for bytes that cannot run.
    pub is_junk: bool,
}

/// An entry of the exception table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Guard {
    pub handler: BlockId,
    pub depth: u32,
    pub pushes_offset: bool,
}

impl Block {
    /// The handler, the target and the next block. A compiler puts them in the opposite order.
    pub fn exits(&self) -> impl Iterator<Item = BlockId> + use<> {
        [self.guard.map(|guard| guard.handler), self.target, self.next].into_iter().flatten()
    }

    pub fn last_op(&self) -> Option<Op> {
        self.steps.last().map(|step| step.op)
    }
}

pub struct Blocks {
    pub version: Version,
    pub all: Vec<Block>,
    /// The blocks that are in use, as they will be laid out. The entry is the first.
    pub order: Vec<BlockId>,
    /// Whether the old order was not one that a compiler makes.
    pub is_scattered: bool,
}

impl Blocks {
    /// `flow` is that of the code which `list` was read from.
    pub fn new(list: &InstructionList, flow: &Flow, version: Version) -> Self {
        let goes_on: HashSet<usize> =
            flow.edges.iter().filter(|edge| edge.kind == EdgeKind::Next).map(|edge| edge.from).collect();
        let (runs, labels) = cut_into_runs(list, flow, version);
        let mut all = vec![Block::default(); runs.len()];
        for (id, run) in runs.into_iter().enumerate() {
            let Run { mut steps, offset, is_junk } = run;
            let mut block = Block { offset, is_junk, depth: flow.depth_at(offset), ..Block::default() };
            let last = steps.last().cloned();
            block.guard = last.as_ref().and_then(|last| last.handler).map(|handler| Guard {
                handler: labels[&handler.target],
                depth: handler.depth,
                pushes_offset: handler.pushes_offset,
            });
            block.target = last.as_ref().and_then(Step::target).map(|label| labels[&label]);
            block.next = match last {
                None => (!is_junk).then_some(id + 1),
                Some(last) if is_plain_jump(last.op, version) => {
                    steps.pop();
                    block.target.take()
                }
                Some(last) if !can_go_on(last.op, version) => None,
                Some(last) if last.origin.is_some_and(|origin| goes_on.contains(&origin)) => Some(id + 1),
                // Here it only ever raises an exception again.
                Some(last) if last.op == Op::EndFinally => None,
                // What follows in the list is not what followed in the code.
                Some(last) => {
                    all.push(Block { offset: last.origin.unwrap_or(offset), is_junk: true, ..Block::default() });
                    Some(all.len() - 1)
                }
            };
            all[id] = Block { steps, ..block };
        }
        Self { version, order: (0..all.len()).collect(), all, is_scattered: false }
    }

    pub fn entry(&self) -> BlockId {
        self.order[0]
    }

    /// The first block in use that is junk.
    pub fn junk(&self) -> Option<&Block> {
        self.order.iter().map(|&id| &self.all[id]).find(|block| block.is_junk)
    }

    /// A measure that every simplification changes.
    pub fn size(&self) -> [usize; 3] {
        let blocks = || self.order.iter().map(|&id| &self.all[id]);
        [self.order.len(), blocks().map(|block| block.steps.len()).sum(), blocks().flat_map(Block::exits).count()]
    }

    /// For each block, how many edges lead to it. The entry has one more.
    pub fn count_ways_in(&self) -> Vec<usize> {
        let mut counts = vec![0; self.all.len()];
        for id in self.order.iter().flat_map(|&id| self.all[id].exits()).chain([self.entry()]) {
            counts[id] += 1;
        }
        counts
    }

    /// Threads jumps, drops the blocks that are out of reach, orders the others, and joins those that form a line.
    pub fn tidy(&mut self) {
        let entry = self.thread_jumps();
        order::arrange(self, entry);
        self.join_lines();
    }

    /// Points each edge past the empty blocks, and gives the new entry.
    fn thread_jumps(&mut self) -> BlockId {
        let mut ends: Vec<Option<BlockId>> = vec![None; self.all.len()];
        for start in 0..self.all.len() {
            let (mut path, mut id) = (Vec::new(), start);
            let end = loop {
                // Marked as its own end for now, so that a ring of empty blocks stops here.
                match (ends[id], &self.all[id]) {
                    (Some(end), _) => break end,
                    (None, Block { steps, next: Some(next), .. }) if steps.is_empty() => {
                        ends[id] = Some(id);
                        path.push(std::mem::replace(&mut id, *next));
                    }
                    (None, _) => break id,
                }
            };
            for id in path {
                ends[id] = Some(end);
            }
        }
        let end = |id: BlockId| ends[id].unwrap_or(id);
        for block in &mut self.all {
            (block.next, block.target) = (block.next.map(end), block.target.map(end));
            block.guard = block.guard.map(|guard| Guard { handler: end(guard.handler), ..guard });
        }
        end(self.entry())
    }

    fn join_lines(&mut self) {
        let ways_in = self.count_ways_in();
        let mut joined: Vec<BlockId> = Vec::with_capacity(self.order.len());
        for id in std::mem::take(&mut self.order) {
            let leads_only_here = |&&previous: &&BlockId| {
                let (first, second) = (&self.all[previous], &self.all[id]);
                let is_open = first.last_op().is_none_or(|op| !ends_block(op, self.version)) && first.target.is_none();
                is_open && first.next == Some(id) && ways_in[id] == 1 && first.guard == second.guard && !second.is_junk
            };
            match joined.last().filter(leads_only_here) {
                Some(&previous) => {
                    let Block { steps, next, target, .. } = std::mem::take(&mut self.all[id]);
                    let first = &mut self.all[previous];
                    first.steps.extend(steps);
                    (first.next, first.target) = (next, target);
                }
                None => joined.push(id),
            }
        }
        self.order = joined;
    }
}

/// Steps that follow each other in the list, with one way in and one handler.
#[derive(Default)]
struct Run {
    steps: Vec<Step>,
    offset: usize,
    is_junk: bool,
}

/// The runs, of which the last is junk, and the run that each label starts.
fn cut_into_runs(list: &InstructionList, flow: &Flow, version: Version) -> (Vec<Run>, HashMap<Label, BlockId>) {
    let mut runs = Vec::<Run>::new();
    let mut labels = HashMap::new();
    let mut is_open = false;
    for item in &list.items {
        match item {
            Item::Label(label) => {
                labels.insert(*label, runs.len());
                is_open = false;
            }
            Item::Step(step) if step.origin.is_none_or(|origin| flow.is_reached(origin)) => {
                let continues_run = is_open && runs.last().is_some_and(|run| run.steps[0].handler == step.handler);
                if !continues_run {
                    let offset = step.origin.or(runs.last().map(|run| run.offset)).unwrap_or(0);
                    runs.push(Run { offset, ..Run::default() });
                }
                runs.last_mut().expect("a run is open").steps.push(step.clone());
                is_open = !ends_block(step.op, version) && step.target().is_none();
            }
            &Item::Step(Step { origin: Some(offset), .. }) | &Item::Invalid(offset) => {
                runs.push(Run { offset, is_junk: true, ..Run::default() });
                is_open = false;
            }
            Item::Step(_) => {}
        }
    }
    runs.push(Run { offset: list.code.bytecode.len(), is_junk: true, ..Run::default() });
    (runs, labels)
}

/// The jump of an `await` loop is kept as an instruction, since no other may stand in for it.
fn is_plain_jump(op: Op, version: Version) -> bool {
    op.control_in(version) == Control::Jump && op != Op::JumpBackwardNoInterrupt
}

pub fn can_go_on(op: Op, version: Version) -> bool {
    matches!(op.control_in(version), Control::Next | Control::Branch(_) | Control::Setup)
}

fn ends_block(op: Op, version: Version) -> bool {
    op.control_in(version) != Control::Next || matches!(op, Op::PopBlock | Op::EndFinally)
}
