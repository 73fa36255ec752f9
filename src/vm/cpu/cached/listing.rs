//! The micro-operations of a whole code object, for reading. A run decodes only the paths that it takes.

use std::collections::VecDeque;

use bytecode::literal::printable;
use bytecode::{Flags, Object, Opcodes};

use super::decode::{self, Decoded, Mode, Outline};
use super::display::{Legend, Shown};
use super::micro_op::{Bound, MicroOp, Place, Target};
use crate::cpu::blocks::BlockKind;

/// Hostile code can be entered in endlessly many states, so a listing stops after this many steps for each byte.
const STEPS_PER_BYTE: usize = 8;

/// A micro-operation as text.
pub struct ListedOp {
    /// The offset of the instruction that made it. It may stand for some before and after that too.
    pub offset: usize,
    pub text: String,
}

/// The runs of micro-operations that the cached CPU would make on every path. `show` gives the text of a constant.
pub fn list_micro_ops(
    code: &bytecode::Code,
    opcodes: &Opcodes,
    show: impl Fn(&Object) -> String,
) -> Vec<Vec<ListedOp>> {
    let stars = [Flags::VARARGS, Flags::VARKEYWORDS].into_iter().filter(|&flag| code.flags & flag != 0).count();
    let parameters = (code.arg_count.max(0) as usize + stars).min(code.locals.len());
    let locals = Outline::local_count(code.local_count.max(0) as usize, code.locals.len(), parameters, &code.bytecode);
    let local = |index| {
        code.locals.get(index).map_or_else(|| format!("local {index}"), |name: &bytecode::Name| printable(name))
    };
    let cells = code.cell_vars.iter().chain(code.free_vars.iter());
    let legend = Legend {
        variables: (0..locals).map(local).chain(cells.map(|name| printable(name))).collect(),
        names: code.names.iter().map(|name| printable(name)).collect(),
        constants: code.consts.iter().map(show).collect(),
    };
    let outline = Outline {
        bytecode: &code.bytecode,
        opcodes,
        constants: legend.constants.len() as u32,
        cell_count: &|index| match code.consts.get(index as usize) {
            Some(Object::Code(inner)) => inner.free_vars.len() as u32,
            _ => 0,
        },
        names: legend.names.len() as u32,
        locals: locals as u32,
        variables: legend.variables.len() as u32,
    };
    let mode = Mode { names_are_globals: code.flags & Flags::NEWLOCALS == 0, is_profiled: false };
    let start = Target { place: Place::START, bound: !Bound::MAX.unbounded_shl(parameters as u32) };
    let mut decoded = Decoded::default();
    let mut waiting = VecDeque::from([start]);
    let mut runs = Vec::new();
    let mut blocks_seen = 0;
    let mut steps_left = STEPS_PER_BYTE * (code.bytecode.len() + 1);
    while let Some(target) = waiting.pop_front().filter(|_| steps_left > 0) {
        if decoded.entry(target, mode).is_some() || !runs.is_empty() && !outline.is_inside(target.place.offset) {
            continue;
        }
        let steps = decode::decode(&outline, &mut decoded, target, mode);
        steps_left = steps_left.saturating_sub(steps.len());
        waiting.extend(steps.iter().filter_map(|step| step.op.target()));
        for (block, outer) in decoded.blocks.all().skip(blocks_seen) {
            let depth = block.level + if block.kind == BlockKind::Loop { 0 } else { 3 };
            // Compiled code reaches the end of a loop, and a `finally` clause, by itself too.
            if block.kind == BlockKind::Except {
                waiting.push_back(Target { place: Place { offset: block.target, depth, blocks: outer }, bound: 0 });
            }
            blocks_seen += 1;
        }
        let shown = steps.iter().filter(|step| !matches!(step.op, MicroOp::Label { .. }));
        let list = |step: &super::micro_op::Step| ListedOp {
            offset: step.origin.offset as usize,
            text: Shown(step.op, &legend).to_string(),
        };
        runs.push(shown.map(list).collect());
    }
    runs
}
