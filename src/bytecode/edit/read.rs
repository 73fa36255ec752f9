//! A code object to a list of instructions.

use std::collections::BTreeMap;

use super::{Handler, InstructionList, Item, Step, Value};
use crate::flow::{Flow, Problem};
use crate::{Code, Control, DecodeError, Instruction, Label, Op, Opcodes, Operand, exception_table, positions};

impl InstructionList {
    /// Lists the instructions that control reaches, and the well-formed ones that it does not, in order of offset.
    /// Junk is left out. Instructions that overlap each get their own place, with a jump where one has to go on to
    /// another that no longer follows it.
    pub fn of(code: &Code, opcodes: &Opcodes) -> Self {
        Self::with_flow(code, opcodes, &Flow::of(code, opcodes))
    }

    /// The same for code whose flow is known.
    pub fn with_flow(code: &Code, opcodes: &Opcodes, flow: &Flow) -> Self {
        let spots = spots(code, flow);
        let marks = positions::decode(code, opcodes);
        let table = exception_table::decode(&code.exception_table);
        let mut list = Self::new(code.clone());
        let mut labels = BTreeMap::new();
        // A jump that is never taken may lead into junk. Any place will do for it, so it gets the end.
        let mut label_at = |offset: usize| -> Label {
            let place = if spots.contains_key(&offset) { offset } else { usize::MAX };
            *labels.entry(place).or_insert_with(|| list.label())
        };
        let mut placed = Vec::with_capacity(spots.len());
        let mut spots_left = spots.iter().peekable();
        while let Some((&offset, instruction)) = spots_left.next() {
            let Some(instruction) = instruction else {
                placed.push((Some(offset), Item::Invalid(offset)));
                continue;
            };
            let entry = exception_table::find(&table, instruction.opcode_offset()).map(|index| table[index]);
            let step = Step {
                op: instruction.op,
                value: instruction
                    .target()
                    .map_or_else(|| resolve(code, instruction), |to| Value::Target(label_at(to))),
                position: Some(positions::at(&marks, instruction.opcode_offset())),
                handler: entry.map(|entry| Handler {
                    target: label_at(entry.target),
                    depth: entry.depth,
                    pushes_offset: entry.pushes_offset,
                }),
                origin: Some(offset),
            };
            let handler = step.handler;
            placed.push((Some(offset), Item::Step(step)));
            // An overlapping instruction may have come between this one and the one that it goes on to.
            let is_parted = spots_left.peek().map(|(next, _)| **next) != Some(instruction.next);
            if is_parted && goes_on(instruction) && flow.is_reached(offset) && spots.contains_key(&instruction.next) {
                let jump = Step::new(Op::JumpForward, Value::Target(label_at(instruction.next)));
                placed.push((None, Item::Step(Step { handler, ..jump })));
            }
        }
        for (offset, item) in placed {
            if let Some(label) = offset.and_then(|offset| labels.remove(&offset)) {
                list.items.push(Item::Label(label));
            }
            list.items.push(item);
        }
        list.items.extend(labels.into_values().map(Item::Label));
        list
    }
}

fn goes_on(instruction: &Instruction) -> bool {
    matches!(instruction.control(), Control::Next | Control::Branch(_) | Control::Setup)
}

/// Each instruction by offset, and `None` where control may arrive and find none.
fn spots(code: &Code, flow: &Flow) -> BTreeMap<usize, Option<Instruction>> {
    let instructions = flow.layout.instructions().chain(&flow.layout.overlapping);
    let mut spots: BTreeMap<_, _> = instructions.map(|found| (found.offset, Some(*found))).collect();
    let ways_out = flow.faults().filter_map(|fault| match fault.problem {
        Problem::JumpOutside { target, .. } => Some(target),
        Problem::Undecodable(DecodeError::PastEnd) => Some(code.bytecode.len()),
        _ => None,
    });
    for offset in flow.edges.iter().map(|edge| edge.to).chain(ways_out).chain([0]) {
        spots.entry(offset).or_insert(None);
    }
    spots
}

fn resolve(code: &Code, instruction: &Instruction) -> Value {
    let Instruction { op, argument, version, .. } = *instruction;
    let resolved = match instruction.operand() {
        Operand::None => Some(Value::None),
        Operand::Const => code.consts.get(argument as usize).cloned().map(Value::Const),
        Operand::Name => {
            let flags = argument % (1 << op.name_flags(version).len());
            code.names.get(instruction.index() as usize).map(|name| Value::Name(name.clone(), flags))
        }
        Operand::Local | Operand::Cell => Some(Value::Variable(argument)),
        Operand::LocalPair => Some(Value::Pair(instruction.pair())),
        _ => None,
    };
    resolved.unwrap_or(Value::Number(argument))
}
