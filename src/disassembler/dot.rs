//! A control-flow graph of each code object, in Graphviz's language.

use std::collections::{BTreeMap, BTreeSet};

use hashbrown::HashMap;

use super::operand::{brief_name, describe};
use super::put;
use bytecode::flow::{Edge, EdgeKind, Flow};
use bytecode::{Code, Opcodes};

pub(super) fn write(module: &Code, opcodes: &Opcodes) -> String {
    let mut out = String::from("digraph bytecode {\n  fontname=monospace;\n  node [shape=box, fontname=monospace];\n");
    for (id, code) in module.walk().enumerate() {
        let title = escape(&format!("{}, line {}", brief_name(&code.name), code.first_line));
        put!(out, "  subgraph cluster_{id} {{\n    label=\"{title}\";\n");
        write_graph(&mut out, id, code, opcodes);
        out.push_str("  }\n");
    }
    out + "}\n"
}

fn write_graph(out: &mut String, id: usize, code: &Code, opcodes: &Opcodes) {
    let flow = Flow::of(code, opcodes);
    let handlers: HashMap<usize, usize> = flow.handlers.iter().copied().collect();
    let mut leaving: BTreeMap<usize, Vec<Edge>> = BTreeMap::new();
    let mut arrivals: HashMap<usize, usize> = HashMap::from([(0, 1)]);
    // A handler is drawn from the blocks that it guards, not from the instruction that sets it up.
    for edge in flow.edges.iter().copied().collect::<BTreeSet<Edge>>() {
        *arrivals.entry(edge.to).or_default() += 1;
        leaving.entry(edge.from).or_default().extend((edge.kind != EdgeKind::Exception).then_some(edge));
    }
    let edges_from = |offset| leaving.get(&offset).map_or(&[][..], Vec::as_slice);
    let next_in_block = |&offset: &usize| match edges_from(offset) {
        &[Edge { to, kind: EdgeKind::Next, .. }]
            if arrivals[&to] == 1 && handlers.get(&to) == handlers.get(&offset) =>
        {
            Some(to)
        }
        _ => None,
    };
    let mut starts: BTreeSet<usize> = arrivals.keys().copied().collect();
    for inner in leaving.keys().filter_map(next_in_block) {
        starts.remove(&inner);
    }
    for start in starts {
        let mut last = start;
        put!(*out, "    c{id}_{start} [label=\"\"");
        for offset in std::iter::successors(Some(start), next_in_block) {
            let decoded = opcodes.decode(&code.bytecode, offset);
            let text = decoded.map_or_else(|error| error.to_string(), |found| describe(code, opcodes, &found));
            // One string for each row, because Graphviz limits the length of a string.
            put!(*out, "\n      + \"{offset:4} {}\\l\"", escape(&text));
            last = offset;
        }
        out.push_str("];\n");
        let is_branch = edges_from(last).len() > 1;
        for &Edge { to, kind, .. } in edges_from(last) {
            let style = if is_branch && kind == EdgeKind::Jump { " [label=\" jump\", color=blue]" } else { "" };
            put!(*out, "    c{id}_{start} -> c{id}_{to}{style};\n");
        }
        if let Some(handler) = handlers.get(&start).filter(|handler| arrivals.contains_key(*handler)) {
            put!(*out, "    c{id}_{start} -> c{id}_{handler} [label=\" exception\", style=dashed, color=red];\n");
        }
    }
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
