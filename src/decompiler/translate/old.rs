//! The instructions and habits of Python 2.3 to 2.6.
//!
//! A rule gives an `Option` only so that `?` can leave it where its pattern does not fit.

use super::{consumer, lifetime};
use crate::graph::{Branch, Graph, Node, NodeId};
use crate::threading::thread;
use bytecode::{Control, Object, Op, Version};

pub fn translate(graph: &mut Graph<'_>, version: Version) {
    let mut takes_result = vec![false; graph.nodes.len()];
    for id in graph.live().filter(|&id| !is_old_jump(graph[id].op)) {
        takes_result[graph[id].next] = true;
    }
    graph.rewrite(|graph, id| jump(graph, id, &takes_result));
    // The peephole pass of these versions stopped after one step.
    graph.rewrite(|graph, id| {
        if graph[graph[id].target].op != Op::UnaryNot {
            thread(graph, id);
        }
    });
    if version < Version::V2_5 {
        graph.rewrite(operands);
    }
    graph.rewrite(with);
    graph.rewrite(list_comprehension);
    if version < Version::V2_6 {
        graph.rewrite(dict);
    }
    appends(graph);
    generator_expression(graph);
    graph.link();
}

fn is_old_jump(op: Op) -> bool {
    matches!(op, Op::JumpIfFalse | Op::JumpIfTrue)
}

/// A conditional jump kept its value on both paths, and each dropped it if it had to. A `POP_TOP` that also
/// `takes_result` of some other instruction is that of a statement such as `a and b()`.
fn jump(graph: &mut Graph<'_>, id: NodeId, takes_result: &[bool]) -> Option<()> {
    let node = graph[id];
    if is_old_jump(node.op) {
        let [drop] = graph.run_of(node.next, [Op::PopTop])?;
        let keeps = graph[node.target].op != Op::PopTop || takes_result[node.target];
        graph[id].op = Branch { jumps_if: node.op == Op::JumpIfTrue, keeps }.op();
        (graph[id].next, graph[id].hints.continues) = (graph[drop].next, graph[drop].hints.continues);
        if !keeps {
            graph[id].target = graph[node.target].next;
        }
    }
    Some(())
}

/// Three instructions took or left fewer values before 2.5.
fn operands(graph: &mut Graph<'_>, id: NodeId) -> Option<()> {
    let node = graph[id];
    match node.op {
        Op::LoadConst if graph.after(id).op == Op::ImportName => {
            let level = graph.add_constant(Object::Int(-1));
            graph.insert(id, Op::LoadConst, level);
        }
        Op::LoadConst if graph.after(id).op == Op::MakeClosure => {
            let Object::Code(code) = graph.constant(id)? else { return None };
            graph.insert(id, Op::BuildTuple, code.free_vars.len() as u32);
        }
        Op::YieldValue => {
            let drop = graph.insert(id, Op::YieldValue, 0);
            graph.replace(drop, Op::PopTop, 0);
        }
        _ => {}
    }
    Some(())
}

/// The hidden variable, such as `_[1]`, that a node names.
fn temporary<'c>(graph: &Graph<'c>, id: NodeId) -> Option<&'c [u8]> {
    graph.name(id).map(|name| &**name).filter(|name| name.starts_with(b"_["))
}

fn stores_temporary(graph: &Graph<'_>, id: NodeId) -> bool {
    graph[id].stores_variable() && temporary(graph, id).is_some()
}

/// The load and the deletion of the hidden variable that `store` sets, if they come at `id`.
fn last_use(graph: &Graph<'_>, id: NodeId, store: NodeId) -> Option<[NodeId; 2]> {
    let run = graph.run_of(id, [Op::LoadFast, Op::DeleteFast]).or(graph.run_of(id, [Op::LoadName, Op::DeleteName]))?;
    run.iter().all(|&id| graph.name(id) == graph.name(store)).then_some(run)
}

/// `with` looked up and called the manager's methods itself, and kept what they gave in hidden variables.
fn with(graph: &mut Graph<'_>, id: NodeId) -> Option<()> {
    let [copy, exit] = graph.run_of(id, [Op::DupTop, Op::LoadAttr])?;
    let keep_exit = graph[exit].next;
    let [enter, call] = graph.run_of(graph[keep_exit].next, [Op::LoadAttr, Op::CallFunction])?;
    let keep_value = graph[call].next;
    let [setup] = graph.run_of(graph[keep_value].next, [Op::SetupFinally])?;
    let is_with = graph.is_named(exit, Op::LoadAttr, "__exit__") && graph.is_named(enter, Op::LoadAttr, "__enter__");
    if !is_with || graph[call].argument != 0 {
        return None;
    }
    let mut spent = vec![copy, exit, keep_exit, enter, call, keep_value];
    if graph[keep_exit].op != Op::RotTwo {
        spent.extend(last_use(graph, graph[setup].target, keep_exit).filter(|_| stores_temporary(graph, keep_exit))?);
    }
    if graph[keep_value].op == Op::PopTop {
        let drop = graph.insert(setup, Op::SetupWith, 0);
        graph[setup].target = graph[drop].target;
        graph.remove(drop);
        graph.replace(drop, Op::PopTop, 0);
    } else {
        spent.extend(last_use(graph, graph[setup].next, keep_value).filter(|_| stores_temporary(graph, keep_value))?);
        graph[setup].op = Op::SetupWith;
    }
    spent.into_iter().for_each(|id| graph.remove(id));
    Some(())
}

/// A list comprehension kept its list in a hidden variable, or in 2.3 the list's `append`.
fn list_comprehension(graph: &mut Graph<'_>, id: NodeId) -> Option<()> {
    if matches!(graph[id].op, Op::DeleteFast | Op::DeleteName) && temporary(graph, id).is_some() {
        graph.remove(id);
    }
    let [_, copy] = graph.run_of(id, [Op::BuildList, Op::DupTop])?;
    let method = Some(graph[copy].next).filter(|&method| graph.is_named(method, Op::LoadAttr, "append"));
    let store = graph[method.unwrap_or(copy)].next;
    if stores_temporary(graph, store) {
        [copy, store].into_iter().chain(method).for_each(|id| graph.remove(id));
    }
    Some(())
}

/// Each element was added to what the hidden variable held.
fn appends(graph: &mut Graph<'_>) {
    let is_load = |&id: &NodeId| matches!(graph[id].op, Op::LoadFast | Op::LoadName) && temporary(graph, id).is_some();
    let pairs: Vec<_> = graph.live().filter(is_load).filter_map(|load| Some((load, consumer(graph, load)?))).collect();
    for (load, append) in pairs {
        if graph[append].is(Op::CallFunction, 1) && graph.after(append).op == Op::PopTop {
            graph.remove(graph[append].next);
        } else if graph[append].op != Op::OldListAppend {
            continue;
        }
        graph.replace(append, Op::ListAppend, 0);
        graph.remove(load);
    }
}

/// A generator expression opened a block for each loop, though nothing in it could `break`.
fn generator_expression(graph: &mut Graph<'_>) {
    let with_blocks = |&id: &NodeId| {
        matches!(graph[id].op.control(), Control::Setup | Control::Unwind) || graph[id].op == Op::PopBlock
    };
    let blocks: Vec<NodeId> = graph.live().filter(with_blocks).collect();
    let starts_loop = graph.run_of(graph.start, [Op::SetupLoop, Op::LoadFast, Op::ForIter]).is_some();
    if starts_loop && blocks.iter().all(|&id| matches!(graph[id].op, Op::SetupLoop | Op::PopBlock)) {
        blocks.into_iter().for_each(|id| graph.remove(id));
    }
}

/// Before 2.6, each item of a display was stored into a copy of the dict.
fn dict(graph: &mut Graph<'_>, id: NodeId) -> Option<()> {
    if graph[id].op != Op::BuildMap {
        return None;
    }
    let mut copy = graph[id].next;
    while graph[copy].op == Op::DupTop {
        let rotate = consumer(graph, copy)?;
        let store = if graph[rotate].op == Op::RotTwo {
            consumer(graph, rotate).filter(|&store| graph[store].op == Op::StoreSubscr)?
        } else {
            let [_, store] = graph.run_of(rotate, [Op::RotThree, Op::StoreSubscr])?;
            put_value_first(graph, copy, store)?
        };
        graph.remove(rotate);
        graph.remove(copy);
        graph.replace(store, Op::StoreMap, 0);
        copy = graph[store].next;
    }
    Some(())
}

/// 2.3 and 2.4 evaluated the key before the value. The two can change places if one is a constant or both are variables.
/// Returns the new place of the `store`.
fn put_value_first(graph: &mut Graph<'_>, copy: NodeId, store: NodeId) -> Option<NodeId> {
    let item: Vec<_> = lifetime(graph, copy).collect();
    let [(key, _), .., (value, above_key), _rotate] = item[..] else { return None };
    let is_variable = |id: NodeId| matches!(graph[id].op, Op::LoadFast | Op::LoadName | Op::LoadGlobal | Op::LoadDeref);
    let is_whole_key = consumer(graph, key).is_some_and(|rotate| graph[rotate].next == store);
    let is_whole_value = above_key == 1 && graph.after(value).entries == 1;
    if is_whole_key && (graph[key].op == Op::LoadConst || is_whole_value && is_variable(key) && is_variable(value)) {
        let Node { op, argument, .. } = graph[key];
        graph.remove(key);
        Some(graph.insert(store, op, argument))
    } else if is_whole_value && graph[value].op == Op::LoadConst {
        graph.insert(key, Op::LoadConst, graph[value].argument);
        graph.remove(value);
        Some(store)
    } else {
        None
    }
}
