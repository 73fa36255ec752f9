//! Jump threading: a conditional jump that leads to another test of the same value can go past that test.

use crate::graph::{Branch, Graph, NodeId};
use bytecode::Op;

/// How many tests in a row a jump is threaded through.
const MAX_THREADING: usize = 256;

/// A jump that keeps its value, and leads to another test of that value, knows how that test ends.
pub fn thread(graph: &mut Graph<'_>, id: NodeId) {
    for _ in 0..MAX_THREADING {
        let Some(Branch { jumps_if, keeps: true }) = graph[id].branch() else { return };
        let Some((test, branch, is_negated)) = test_of_value(graph, graph[id].target) else { return };
        let is_taken = (jumps_if != is_negated) == branch.jumps_if;
        graph[id].op = Branch { jumps_if, keeps: branch.keeps && is_taken }.op();
        graph[id].target = if is_taken { graph[test].target } else { graph[test].next };
    }
}

/// The jump that tests the value on top at `id`, and whether it tests the opposite. Then it does not keep the value.
pub fn test_of_value(graph: &Graph<'_>, mut id: NodeId) -> Option<(NodeId, Branch, bool)> {
    for negations in 0..MAX_THREADING {
        match graph[id].branch() {
            Some(branch) if negations == 0 || !branch.keeps => return Some((id, branch, negations % 2 == 1)),
            None if graph[id].op == Op::UnaryNot => id = graph[id].next,
            _ => break,
        }
    }
    None
}
