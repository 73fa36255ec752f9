//! One form for the several ways in which compilers optimize the same source.
//!
//! Only translated code is compared in this form. No rule here changes what a program does.

use crate::graph::{Branch, Graph, NodeId};
use crate::threading::{ValueTest, test_of_value, thread};
use crate::translate::lifetime;
use crate::unit::Kind;
use bytecode::{Flags, Object, Op};
use compiler::ConstantFolder;

pub fn form<'c>(graph: &Graph<'c>, kind: Kind, folder: &mut ConstantFolder) -> Graph<'c> {
    let mut graph = graph.clone();
    graph.rewrite(|graph, id| operand(graph, id, kind));
    graph.rewrite(list_after_iterable);
    fold(&mut graph, folder);
    graph.rewrite(swap);
    graph.rewrite(thread);
    graph.rewrite(jump_on_false);
    graph.rewrite(settle_constant);
    graph
}

fn operand(graph: &mut Graph<'_>, id: NodeId, kind: Kind) {
    let is_module = kind == Kind::Module;
    match graph[id].op {
        op @ (Op::LoadName | Op::LoadGlobal) if graph.is_named(id, op, "None") => {
            let none = graph.add_constant(Object::None);
            graph.replace(id, Op::LoadConst, none);
        }
        // A module's locals are its globals, and a class has no `__name__` yet when it starts.
        Op::LoadGlobal if is_module || kind == Kind::Class && id == graph.start => graph[id].op = Op::LoadName,
        Op::StoreGlobal if is_module => graph[id].op = Op::StoreName,
        Op::DeleteGlobal if is_module => graph[id].op = Op::DeleteName,
        // Nobody gets what a generator returns.
        Op::PopTop
            if kind == Kind::Lambda
                && let Some([_, _, end]) = graph.run_of(id, [Op::PopTop, Op::LoadConst, Op::ReturnValue])
                && graph.code.flags & Flags::GENERATOR != 0 =>
        {
            graph.remove(id);
            graph[id].next = end;
        }
        // A hint of the size, and a distance that follows from the loops around.
        Op::BuildMap | Op::ListAppend => graph[id].argument = 0,
        _ => {}
    }
}

/// A comprehension makes its empty list once it has its iterable, as in PyPy.
fn list_after_iterable(graph: &mut Graph<'_>, id: NodeId) {
    let starts_loop =
        |&(later, above): &(NodeId, u64)| above == 1 && graph.run_of(later, [Op::GetIter, Op::ForIter]).is_some();
    if graph[id].is(Op::BuildList, 0)
        && let Some((iterate, _)) = { lifetime(graph, id).find(starts_loop) }
    {
        graph.remove(id);
        graph.insert(iterate, Op::BuildListFromArg, 0);
    }
}

/// Folds operations on constants, as far as they go.
fn fold(graph: &mut Graph<'_>, folder: &mut ConstantFolder) {
    let mut is_done = vec![false; graph.nodes.len()];
    for first in graph.live().collect::<Vec<_>>() {
        let (mut id, mut loads) = (first, Vec::<NodeId>::new());
        while !std::mem::replace(&mut is_done[id], true) && (id == first || graph[id].entries == 1) {
            if graph[id].op != Op::LoadConst {
                let count = graph[id].pops();
                let Some(start) = loads.len().checked_sub(count) else { break };
                let operands = loads[start..].iter().filter_map(|&load| graph.constant(load).cloned()).collect();
                let Some(result) = result(graph, id, operands, folder) else { break };
                loads.drain(start..).for_each(|load| graph.remove(load));
                let result = graph.add_constant(result);
                graph.replace(id, Op::LoadConst, result);
            }
            loads.push(id);
            id = graph[id].next;
        }
        // The run that starts at a join is still to be folded.
        is_done[id] = id == first;
    }
    graph.link();
}

fn result(graph: &Graph<'_>, id: NodeId, operands: Vec<Object>, folder: &mut ConstantFolder) -> Option<Object> {
    match graph[id].op {
        Op::BuildSet if graph.is_searched(id) => Some(Object::FrozenSet(operands.into())),
        Op::UnaryNot => Some(Object::Bool(!operands.first()?.is_true())),
        op => folder.fold(op, operands),
    }
}

/// A tuple that is unpacked at once only turns its items around.
fn swap(graph: &mut Graph<'_>, mut id: NodeId) {
    if let Some(Object::Tuple(items)) = graph.constant(id).cloned()
        && (2..=3).contains(&items.len())
        && graph.after(id).op == Op::UnpackSequence
    {
        for item in items.iter() {
            let item = graph.add_constant(item.clone());
            id = graph.insert(id, Op::LoadConst, item);
        }
        graph.replace(id, Op::BuildTuple, items.len() as u32);
    }
    let (count, unpack) = (graph[id].argument, graph[id].next);
    if graph[id].op == Op::BuildTuple && graph[unpack].is(Op::UnpackSequence, count) && (2..=3).contains(&count) {
        graph.replace(id, Op::RotTwo, 0);
        graph[id].next = graph[unpack].next;
        if count == 3 {
            graph.insert(id, Op::RotThree, 0);
        }
    }
}

/// A constant that is dropped or tested at once needs no instructions.
fn settle_constant(graph: &mut Graph<'_>, id: NodeId) {
    let (Some(value), user) = (graph.constant(id), graph.after(id)) else { return };
    graph[id].next = match user.op {
        Op::PopJumpIfFalse if !value.is_true() => user.target,
        Op::PopJumpIfFalse | Op::PopTop => user.next,
        _ => return,
    };
    graph.remove(id);
}

/// Each test that drops its value jumps on false, and has no `not` ahead of it.
fn jump_on_false(graph: &mut Graph<'_>, id: NodeId) {
    let Some(ValueTest { jump, branch: Branch { jumps_if, keeps: false }, is_negated }) = test_of_value(graph, id)
    else {
        return;
    };
    let (next, target) = (graph[jump].next, graph[jump].target);
    (graph[id].next, graph[id].target) = if jumps_if == is_negated { (next, target) } else { (target, next) };
    graph[id].op = Op::PopJumpIfFalse;
}
