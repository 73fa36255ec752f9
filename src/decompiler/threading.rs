//! Jump threading: a conditional jump that leads to another test of the same value can go past that test.

use crate::graph::{Branch, Graph, NodeId};
use bytecode::Op;

/// How many tests in a row a jump is threaded through.
const MAX_THREADING: usize = 256;

/// A jump that keeps its value, and leads to another test of that value, knows how that test ends.
pub fn thread(graph: &mut Graph<'_>, id: NodeId) {
    for _ in 0..MAX_THREADING {
        let Some(Branch { jumps_if, keeps: true }) = graph[id].branch() else { return };
        let Some(ValueTest { jump, branch, is_negated }) = test_of_value(graph, graph[id].target) else { return };
        let is_taken = (jumps_if != is_negated) == branch.jumps_if;
        graph[id].op = Branch { jumps_if, keeps: branch.keeps && is_taken }.op();
        graph[id].target = if is_taken { graph[jump].target } else { graph[jump].next };
    }
}

/// A conditional jump that tests a value, perhaps after some `not`.
pub struct ValueTest {
    pub jump: NodeId,
    pub branch: Branch,
    pub is_negated: bool,
}

/// The test of the value that is on top at `id`. A jump that keeps the result of a `not` is none.
pub fn test_of_value(graph: &Graph<'_>, mut id: NodeId) -> Option<ValueTest> {
    for negations in 0..MAX_THREADING {
        match graph[id].branch() {
            Some(branch) if negations == 0 || !branch.keeps => {
                return Some(ValueTest { jump: id, branch, is_negated: negations % 2 == 1 });
            }
            None if graph[id].op == Op::UnaryNot => id = graph[id].next,
            _ => break,
        }
    }
    None
}
