//! Rewrites what other compilers of Python 2 make as the instructions of CPython 2.7.18.
//!
//! The proof starts from the result, so it takes these rules on trust. What no rule fits stays, and is not proved.

mod old;
mod pypy;

use crate::graph::{Graph, Node, NodeId};
use crate::limits::MAX_PATTERN_LENGTH;
use bytecode::{Op, Version};

/// Whether [`translate`] knows the version.
pub fn is_known(version: Version) -> bool {
    (Version::V2_3..=Version::PyPy2_7).contains(&version)
}

/// Translates a linked graph. Says whether anything but the instructions of 2.7.18 could have been in it.
pub fn translate(graph: &mut Graph<'_>, version: Version) -> bool {
    match version {
        Version::PyPy2_7 => pypy::translate(graph),
        Version::V2_7 if !translate_assertions(graph) => return false,
        Version::V2_7 => {}
        _ => {
            old::translate(graph, version);
            translate_assertions(graph);
        }
    }
    graph.link();
    if version != Version::V2_7 {
        graph.rewrite(settle_debug_test);
    }
    true
}

/// Up to 2.7.2, `assert test, message` leaves it to `RAISE_VARARGS` to call `AssertionError` with the message.
fn translate_assertions(graph: &mut Graph<'_>) -> bool {
    // A `raise` statement has an entry in the line table, and the second half of an assertion has none.
    let is_inside_statement = |id: NodeId| !graph[id].hints.starts_line && !graph.code.line_table.is_empty();
    let raises: Vec<NodeId> = graph
        .live()
        .filter(|&id| graph[id].op == Op::PopJumpIfTrue)
        .map(|test| graph[test].next)
        .filter(|&load| graph.is_named(load, Op::LoadGlobal, "AssertionError") && is_inside_statement(load))
        .filter_map(|load| consumer(graph, load))
        .collect();
    let mut is_any = false;
    for raise in raises {
        if graph[raise].is(Op::RaiseVarargs, 2) {
            let raise = graph.insert(raise, Op::CallFunction, 1);
            graph.replace(raise, Op::RaiseVarargs, 1);
            is_any = true;
        }
    }
    is_any
}

/// CPython 2.7.18 settles `if __debug__:` when it compiles.
fn settle_debug_test(graph: &mut Graph<'_>, id: NodeId) {
    let is_debug = [Op::LoadGlobal, Op::LoadName].iter().any(|&op| graph.is_named(id, op, "__debug__"));
    if is_debug && graph.after(id).op == Op::PopJumpIfFalse {
        graph[id].next = graph.after(id).next;
        graph.remove(id);
    }
}

/// The instructions after `id` on the path that avoids jumps, up to the one that takes the value which `id` leaves on top
/// of the stack. Each comes with the count of values above that one.
pub fn lifetime(graph: &Graph<'_>, id: NodeId) -> impl Iterator<Item = (NodeId, u64)> {
    let following = |&(id, above): &(NodeId, u64)| {
        let Node { op, argument, next, target, .. } = graph[id];
        let effect = op.effect(argument, Version::V2_7);
        let left = above.checked_sub(effect.pops).filter(|_| op != Op::StopCode)?;
        Some(if op == Op::ForIter { (target, left) } else { (next, left + effect.pushes) })
    };
    std::iter::successors(Some((graph[id].next, 0)), following).take(MAX_PATTERN_LENGTH)
}

/// The instruction that takes the value which `id` leaves on top of the stack.
fn consumer(graph: &Graph<'_>, id: NodeId) -> Option<NodeId> {
    let (last, above) = lifetime(graph, id).last()?;
    (graph[last].pops() as u64 > above).then_some(last)
}
