//! The cells that are gathered for a closure.

use crate::graph::{Graph, NOWHERE, NodeId};
use bytecode::{Object, Op};

/// Puts the cells of each closure in the order of their names, since the order of a table is no part of the proof.
///
/// That holds only if each cell goes to the free variable of its own name. Where one does not, no source can mean the
/// same, and the instruction is marked as one that cannot be read.
pub fn sort_cells(graph: &mut Graph<'_>) {
    let loads: Vec<NodeId> = graph.live().filter(|&id| graph[id].op == Op::LoadClosure).collect();
    if loads.is_empty() {
        return;
    }
    let mut is_inside_run = vec![false; graph.nodes.len()];
    for &id in &loads {
        is_inside_run[graph[id].next] = graph.after(id).entries == 1;
    }
    for first in loads.into_iter().filter(|&id| !is_inside_run[id]) {
        let following = |&id: &NodeId| {
            Some(graph[id].next).filter(|&next| is_inside_run[next] && graph[next].op == Op::LoadClosure)
        };
        let run: Vec<NodeId> = std::iter::successors(Some(first), following).collect();
        if !matches_free_variables(graph, &run) {
            graph.replace(first, Op::StopCode, 0);
            graph[first].next = NOWHERE;
            continue;
        }
        let mut cells: Vec<_> = run.iter().map(|&id| (graph.name(id), graph[id].argument)).collect();
        cells.sort_unstable();
        for (id, (_, argument)) in run.into_iter().zip(cells) {
            graph[id].argument = argument;
        }
    }
}

fn matches_free_variables(graph: &Graph<'_>, run: &[NodeId]) -> bool {
    let tuple = run.last().map_or(NOWHERE, |&last| graph[last].next);
    let Some(Object::Code(code)) = graph.constant(graph[tuple].next) else { return false };
    graph[tuple].op == Op::BuildTuple && run.iter().map(|&id| graph.name(id)).eq(code.free_vars.iter().map(Some))
}
