//! A control-flow graph of each code object, in Graphviz's language.

use super::operand::{brief_name, describe};
use super::put;
use super::sink::Sink;
use bytecode::flow::{Block, EdgeKind, Graph};
use bytecode::{Code, Control, Instruction, Op, Opcodes};

pub(super) fn write(sink: &mut Sink<'_>, codes: &[&Code], opcodes: &Opcodes) {
    sink.text.push_str("digraph bytecode {\n  fontname=monospace;\n  node [shape=box, fontname=monospace];\n");
    for (id, code) in codes.iter().enumerate() {
        let title = escape(&format!("{}, line {}", brief_name(&code.name), code.first_line));
        put!(sink.text, "  subgraph cluster_{id} {{\n    label=\"{title}\";\n");
        let graph = Graph::of(code, opcodes);
        for block in &graph.blocks {
            write_node(sink, id, block, code, opcodes);
            write_edges(&mut sink.text, id, block, &graph);
        }
        sink.text.push_str("  }\n");
    }
    sink.text.push_str("}\n");
}

fn write_node(sink: &mut Sink<'_>, id: usize, block: &Block, code: &Code, opcodes: &Opcodes) {
    put!(sink.text, "    c{id}_{} [label=\"\"", block.start);
    let rows = block.instructions.iter().map(|found| (found.offset, describe(code, opcodes, found)));
    let end = block.instructions.last().map_or(block.start, |last| last.next);
    for (offset, text) in rows.chain(block.error.map(|error| (end, error.to_string()))) {
        // One string for each row, because Graphviz limits the length of a string.
        put!(sink.text, "\n      + \"{offset:4} {}\\l\"", escape(&text));
        sink.pause();
    }
    sink.text.push_str("];\n");
}

fn write_edges(out: &mut String, id: usize, block: &Block, graph: &Graph) {
    let words = block.instructions.last().filter(|_| block.error.is_none()).and_then(outcomes);
    // A handler is drawn from the blocks that it guards, not from the instruction that sets it up.
    for &(to, kind) in block.successors.iter().filter(|(_, kind)| *kind != EdgeKind::Exception) {
        put!(*out, "    c{id}_{} -> c{id}_{}", block.start, graph.blocks[to].start);
        match (words, kind) {
            (Some([taken, _]), EdgeKind::Jump) => put!(*out, " [label=\" {taken}\", color=blue];\n"),
            (Some([_, not_taken]), _) => put!(*out, " [label=\" {not_taken}\"];\n"),
            (None, _) => out.push_str(";\n"),
        }
    }
    if let Some(handler) = block.handler {
        let (from, to) = (block.start, graph.blocks[handler].start);
        put!(*out, "    c{id}_{from} -> c{id}_{to} [label=\" exception\", style=dashed, color=red];\n");
    }
}

/// What it means when a branch jumps, and when it does not.
fn outcomes(instruction: &Instruction) -> Option<[&'static str; 2]> {
    let op = instruction.op;
    let ordered = |jumps_on_first: bool, first, second| if jumps_on_first { [first, second] } else { [second, first] };
    matches!(instruction.control(), Control::Branch(_)).then(|| match (op, op.jumps_if(), op.jumps_if_none()) {
        (_, Some(truth), _) => ordered(truth, "true", "false"),
        (_, _, Some(is_none)) => ordered(is_none, "None", "not None"),
        (Op::ForIter | Op::ForLoop | Op::Send, ..) => ["exhausted", "next"],
        (Op::CallFinally, ..) => ["call", "after it"],
        _ => ["false", "true"],
    })
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}
