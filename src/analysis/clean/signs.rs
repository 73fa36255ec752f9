//! What tells obfuscated code from a compiler's, before anything is computed.

use hashbrown::HashMap;

use super::Report;
use super::blocks::{BlockId, Blocks};
use bytecode::edit::{InstructionList, Step, Value};
use bytecode::flow::{Flow, Piece, Problem};
use bytecode::{Control, Instruction, Op, Version};

/// Counts the junk and the overlaps, and tells whether there are those or any other signs.
pub fn inspect(flow: &Flow, list: &InstructionList, report: &mut Report) -> bool {
    for finding in &flow.findings {
        match finding.problem {
            Problem::Junk(end) => report.junk_bytes += end - finding.offset,
            Problem::Overlap(_) => report.overlaps += 1,
            _ => {}
        }
    }
    let has_junk = flow.layout.pieces.iter().any(|piece| matches!(piece, Piece::Bytes(_)));
    has_junk || report.overlaps > 0 || has_padding(flow, list) || has_detours(flow)
}

/// From 3.9 a compiler leaves a `NOP` or two for a line that has no other instruction. Before, it left none.
fn has_padding(flow: &Flow, list: &InstructionList) -> bool {
    let Some(version) = flow.layout.instructions().next().map(|first| first.version) else { return false };
    let steps: Vec<_> = list.steps().collect();
    let repeats_nop = |run: &[&Step]| run.iter().all(|step| step.op == Op::Nop && step.position == run[0].position);
    if version >= Version::V3_9 {
        steps.windows(3).any(repeats_nop)
    } else {
        steps.iter().any(|step| step.op == Op::Nop)
    }
}

/// Whether there are jumps that only lead on to jumps or to the next live instruction, or decoys that never run.
fn has_detours(flow: &Flow) -> bool {
    let mut ways_in: HashMap<usize, Vec<usize>> = HashMap::new();
    for edge in &flow.edges {
        ways_in.entry(edge.to).or_default().push(edge.from);
    }
    let is_only_way = |from: usize, to: usize| ways_in.get(&to).is_some_and(|ways| ways.iter().all(|&way| way == from));
    let jump_at = |offset| flow.layout.piece_at(offset)?.instruction().filter(|found| found.control() == Control::Jump);
    let next_jump = |jump: &Instruction| jump.target().filter(|&to| is_only_way(jump.offset, to)).and_then(jump_at);

    let pieces = &flow.layout.pieces;
    pieces.iter().enumerate().any(|(index, piece)| {
        let Piece::Live(instruction) = piece else { return false };
        let dead = || pieces[index + 1..].iter().take_while(|piece| matches!(piece, Piece::Dead(_)));
        let has_decoy = || dead().filter_map(Piece::instruction).any(|dead| !is_leftover(dead.op, dead.version));
        match instruction.control() {
            Control::Jump => {
                let next_live = dead().last().map_or(instruction.next, |last| last.range().end);
                let skips_nothing = instruction.target() == Some(next_live);
                let is_plain_step = || {
                    let is_at_end =
                        |piece: &Piece| piece.instruction().is_some_and(|to| is_leftover(to.op, to.version));
                    next_live == instruction.next
                        && instruction.op == Op::JumpAbsolute
                        && is_only_way(instruction.offset, next_live)
                        && !flow.layout.piece_at(next_live).is_some_and(is_at_end)
                };
                skips_nothing && (has_decoy() || is_plain_step())
                    || next_jump(instruction).and_then(next_jump).is_some()
            }
            _ => instruction.op == Op::RaiseVarargs && has_decoy(),
        }
    })
}

/// Whether a loop tests Python 2's name `True`.
pub fn has_while_true(blocks: &Blocks) -> bool {
    let closes_loop = |id: BlockId| blocks.all[id].steps.iter().take(2).any(|step| step.op == Op::PopBlock);
    blocks.order.iter().map(|&id| &blocks.all[id]).any(|block| match &block.steps[..] {
        [Step { value: Value::Name(name, _), .. }, _] => **name == *b"True" && block.target.is_some_and(closes_loop),
        _ => false,
    })
}

/// Whether compilers leave this instruction behind where control has ended.
pub fn is_leftover(op: Op, version: Version) -> bool {
    use Op::*;
    op.control_in(version) == Control::Jump
        || matches!(op, PopTop | PopBlock | PopExcept | EndFinally | BeginFinally | Reraise | Nop | SetLineno)
        || matches!(op, LoadConst | ReturnValue | ReturnConst | LoadLocals | StoreFast | StoreName)
}
