//! Blocks back to a list of instructions.

use std::collections::BTreeMap;

use super::blocks::{Block, BlockId, Blocks, can_go_on};
use super::{Obstacle, order};
use bytecode::edit::{Handler, InstructionList, Item, Step, Value};
use bytecode::{Code, Label, Object, Op, Opcodes, Operand};

/// The list has the other fields of `old`, and tables with no more than what the instructions use.
pub fn to_list(blocks: &Blocks, old: &Code, is_module: bool) -> Result<InstructionList, Obstacle> {
    if let Some(junk) = blocks.junk() {
        return Err(Obstacle::ReachesJunk(junk.offset));
    }
    let mut list = InstructionList::new(Code { names: Vec::new(), ..old.clone() });
    let labels = blocks.all.iter().map(|_| list.label()).collect();
    let mut writer = Writer {
        blocks,
        list,
        labels,
        places: vec![0; blocks.all.len()],
        latches: BTreeMap::new(),
        end_labels: BTreeMap::new(),
    };
    for (place, &id) in blocks.order.iter().enumerate() {
        writer.places[id] = place;
    }
    writer.write_blocks();
    let mut list = writer.list;
    list.code.consts = first_constant(&list, is_module).into_iter().collect();
    Ok(list)
}

/// A function takes its first constant as its docstring, so that stays a string or stays none.
fn first_constant(list: &InstructionList, is_module: bool) -> Option<Object> {
    let first_used = list.steps().find_map(|step| if let Value::Const(used) = &step.value { Some(used) } else { None });
    let would_be_docstring = matches!(first_used, Some(Object::Bytes(_) | Object::Unicode(_)));
    match list.code.docstring() {
        _ if is_module => None,
        Some(docstring) => Some(docstring.clone()),
        None => (would_be_docstring || list.code.consts.first() == Some(&Object::None)).then_some(Object::None),
    }
}

struct Writer<'a> {
    blocks: &'a Blocks,
    list: InstructionList,
    labels: Vec<Label>,
    places: Vec<usize>,
    /// For each loop head, a jump back that is still to be written. It serves the branches that can only go forward.
    latches: BTreeMap<BlockId, (Label, Option<Handler>)>,
    /// For each block that opens a loop without a target, the label that stands in for that.
    end_labels: BTreeMap<BlockId, Label>,
}

impl Writer<'_> {
    fn write_blocks(&mut self) {
        let Blocks { all, order, .. } = self.blocks;
        let mut last_way_back = BTreeMap::new();
        for &id in order {
            let heads = all[id].target.into_iter().chain(all[id].next).filter(|&to| self.places[to] <= self.places[id]);
            last_way_back.extend(heads.map(|head| (head, id)));
        }
        let mut loop_ends = self.unused_loop_ends();
        for (place, &id) in order.iter().enumerate() {
            let block = &all[id];
            self.list.items.push(Item::Label(self.labels[id]));
            self.write_steps(id);
            let mut ending_loops = loop_ends.remove(&place).into_iter().flatten();
            if block.last_op() == Some(Op::PopBlock) {
                self.list.items.extend(ending_loops.next().map(|opener| Item::Label(self.end_labels[&opener])));
            }
            let ended = block.target.into_iter().chain(block.next).filter(|head| last_way_back.get(head) == Some(&id));
            let mut latches: Vec<_> = ended.filter_map(|head| Some((head, self.latches.remove(&head)?))).collect();
            latches.reverse();
            let falls_into = latches.first().map(|&(head, _)| head).or(order.get(place + 1).copied());
            match (block.next, block.last_op()) {
                (Some(next), _) if Some(next) != falls_into => self.jump(next, self.handler(block)),
                (None, Some(op)) if can_go_on(op, self.blocks.version) && op != Op::EndFinally => self.write_dead_end(),
                _ => {}
            }
            for (head, (label, handler)) in latches {
                self.list.items.push(Item::Label(label));
                self.jump(head, handler);
            }
            for opener in ending_loops {
                // A compiler leaves this behind a loop that never ends.
                let falls_through = block.next.is_some() && block.next == order.get(place + 1).copied();
                if !falls_through {
                    self.list.items.push(Item::Step(Step::new(Op::PopBlock, Value::None)));
                }
                self.list.items.push(Item::Label(self.end_labels[&opener]));
            }
        }
        if let Some(Item::Label(_) | Item::Step(Step { op: Op::EndFinally, .. })) = self.list.items.last() {
            self.write_dead_end();
        }
    }

    /// A loop that no `break` leaves has lost its target, and gets one behind its last block. Gives the blocks that open
    /// such loops, innermost first, by the place of that last block.
    fn unused_loop_ends(&mut self) -> BTreeMap<usize, Vec<BlockId>> {
        let Blocks { all, order, .. } = self.blocks;
        let openers = order::openers(self.blocks, self.blocks.entry());
        let mut last_places = self.places.clone();
        let mut ends: BTreeMap<usize, Vec<BlockId>> = BTreeMap::new();
        for &id in order.iter().rev() {
            if let Some(opener) = openers[id] {
                last_places[opener] = last_places[opener].max(last_places[id]);
            }
            if all[id].last_op() == Some(Op::SetupLoop) && all[id].target.is_none() {
                self.end_labels.insert(id, self.list.label());
                ends.entry(last_places[id]).or_default().push(id);
            }
        }
        ends
    }

    fn write_steps(&mut self, id: BlockId) {
        let block = &self.blocks.all[id];
        let handler = self.handler(block);
        for step in &block.steps {
            let mut step = Step { handler, ..step.clone() };
            if step.target().is_some() {
                step.value = Value::Target(match block.target {
                    None => self.end_labels.get(&id).copied().unwrap_or(self.labels[id]),
                    Some(head) if self.places[head] <= self.places[id] && self.only_goes_forward(step.op) => {
                        self.latches.entry(head).or_insert_with(|| (self.list.label(), handler)).0
                    }
                    Some(target) => self.labels[target],
                });
            }
            self.list.items.push(Item::Step(step));
        }
    }

    fn only_goes_forward(&self, op: Op) -> bool {
        let version = self.blocks.version;
        Opcodes::of(version).operand(op) == Operand::Relative && op.reversed(version).is_none()
    }

    fn handler(&self, block: &Block) -> Option<Handler> {
        let guard = block.guard?;
        Some(Handler { target: self.labels[guard.handler], depth: guard.depth, pushes_offset: guard.pushes_offset })
    }

    /// Building turns the jump around where it must.
    fn jump(&mut self, to: BlockId, handler: Option<Handler>) {
        self.list
            .items
            .push(Item::Step(Step { handler, ..Step::new(Op::JumpForward, Value::Target(self.labels[to])) }));
    }

    /// A return that never runs, for a place from which only the verifier thinks that control goes on.
    fn write_dead_end(&mut self) {
        let steps = [Step::new(Op::LoadConst, Value::Const(Object::None)), Step::new(Op::ReturnValue, Value::None)];
        self.list.items.extend(steps.map(Item::Step));
    }
}
