//! Edges that a compiler gives a meaning though control never takes them, and that cleaning leads anywhere.

use foldhash::HashSet;

use crate::graph::{Graph, NOWHERE};
use bytecode::flow::{EdgeKind, Flow};
use bytecode::{Op, Opcodes};

/// Cuts the way on from an `END_FINALLY` that always raises or leaves, and the way out of a loop that has no `break`.
pub fn cut(graph: &mut Graph<'_>, opcodes: &Opcodes) {
    let flow = Flow::of(graph.code, opcodes);
    if flow.faults().next().is_some() || flow.varying_depth().is_some() {
        return;
    }
    let op_at = |offset| opcodes.decode(&graph.code.bytecode, offset).map(|instruction| instruction.op);
    let mut go_on = HashSet::default();
    let mut break_targets = HashSet::default();
    for edge in &flow.edges {
        match (op_at(edge.from), edge.kind) {
            (Ok(Op::EndFinally), EdgeKind::Next) => _ = go_on.insert(edge.from),
            (Ok(Op::EndFinally | Op::BreakLoop), _) => _ = break_targets.insert(edge.to),
            _ => {}
        }
    }
    for id in 1..graph.nodes.len() {
        let offset = graph[id].hints.offset;
        let target = graph[graph[id].target].hints.offset;
        match graph[id].op {
            // All that is left of a loop whose test was found to be false.
            Op::SetupLoop if graph.after(id).op == Op::PopBlock => {
                graph[id].next = graph.after(id).next;
                graph.remove(id);
            }
            Op::EndFinally if flow.is_reached(offset) && !go_on.contains(&offset) => graph[id].next = NOWHERE,
            Op::SetupLoop if flow.is_reached(offset) && !break_targets.contains(&target) => graph[id].target = NOWHERE,
            _ => {}
        }
    }
}
