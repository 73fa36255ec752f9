//! PyPy 2.7's own instructions and habits.

use crate::builder::is_store;
use crate::graph::{Graph, NodeId};
use bytecode::Op;

pub fn translate(graph: &mut Graph<'_>) {
    let live: Vec<NodeId> = graph.live().collect();
    // The stores that go on with an assignment which is already under way.
    let mut is_later_store = vec![false; graph.nodes.len()];
    for &id in &live {
        let node = graph[id];
        is_later_store[node.next] |=
            is_store(node.op) || matches!(node.op, Op::UnpackSequence | Op::RotTwo | Op::RotThree | Op::DupTop);
    }
    for id in live {
        match graph[id].op {
            Op::LookupMethod => graph[id].op = Op::LoadAttr,
            Op::CallMethod => graph[id].op = Op::CallFunction,
            Op::JumpIfNotDebug => graph.remove(id),
            _ if graph[id].stores_variable() && !is_later_store[id] => unpack_names(graph, id),
            _ => {}
        }
    }
}

/// PyPy makes no tuple for `a, b = x, y`, and stores `b` first.
fn unpack_names(graph: &mut Graph<'_>, first: NodeId) {
    let following =
        |&id: &NodeId| (graph.after(id).stores_variable() && graph.after(id).entries == 1).then(|| graph[id].next);
    let mut stores: Vec<NodeId> = std::iter::successors(Some(first), following).collect();
    let variables: Vec<_> = stores.iter().map(|&id| (graph[id].op, graph[id].argument)).collect();
    let is_distinct = variables.iter().collect::<foldhash::HashSet<_>>().len() == variables.len();
    if stores.len() > 1 && is_distinct {
        let unpack = graph.insert(first, Op::BuildTuple, stores.len() as u32);
        stores[0] = graph.insert(unpack, Op::UnpackSequence, stores.len() as u32);
        for (id, (op, argument)) in stores.into_iter().zip(variables.into_iter().rev()) {
            graph.replace(id, op, argument);
        }
    }
}
