//! The instructions of a unit that is not proved, as plain statements with labels and jumps.

use compiler::tree::{Expression, StatementKind};

use crate::builder::{Builder, Stack, augmented_operator, is_delete, is_store};
use crate::graph::{Branch, Graph, NOWHERE, NodeId};
use crate::write::Fragments;
use bytecode::literal::{printable, str_repr};
use bytecode::{COMPARISONS, Object, Op, Operand};

/// An instruction that takes more values than this is shown as it is.
const MAX_POPPED: usize = 8;

/// How much of a string an instruction's description shows.
const SHOWN_BYTES: usize = 40;

/// An instruction in a few words.
pub fn describe(graph: &Graph<'_>, id: NodeId) -> String {
    let node = &graph[id];
    let operand = match (node.op.operand(), graph.constant(id), graph.name(id)) {
        _ if node.op == Op::StopCode => return "no valid instruction".to_owned(),
        (_, Some(Object::Int(value)), _) => value.to_string(),
        (_, Some(Object::Bytes(text)), _) => str_repr(&text[..text.len().min(SHOWN_BYTES)]),
        (_, Some(Object::None), _) => "None".to_owned(),
        (_, _, Some(name)) => printable(&name[..name.len().min(SHOWN_BYTES)]),
        (Operand::Compare, ..) if let Some(&test) = COMPARISONS.get(node.argument as usize) => test.to_owned(),
        (Operand::Compare | Operand::Number | Operand::Call, ..) => node.argument.to_string(),
        _ => return node.op.name().to_owned(),
    };
    format!("{} {operand}", node.op.name())
}

/// The live instructions of a graph as lines of statements, labels and jumps.
pub fn lines<'a>(build: Builder<'a>, fragments: Fragments<'a>) -> Vec<String> {
    let graph = build.graph;
    let live: Vec<NodeId> = graph.live().collect();
    let mut lister = Lister { build, fragments, stack: Vec::new(), lines: Vec::new(), temporaries: 0 };
    let mut is_listed = vec![false; graph.nodes.len()];
    let mut is_target = vec![false; graph.nodes.len()];
    for &id in &live {
        is_target[graph[id].target] = true;
    }
    for first in std::iter::once(graph.start).chain(live) {
        let mut id = first;
        while !std::mem::replace(&mut is_listed[id], true) {
            if graph[id].entries > 1 || is_target[id] || id == first && id != graph.start {
                lister.flush();
                lister.lines.push(format!("{}:", label(graph, id)));
            }
            lister.instruction(id);
            let next = graph[id].next;
            // A join is listed in its own place, after all that leads to it from above.
            let is_next_in_order = graph[next].entries == 1
                || (id + 1..next).all(|between| graph[between].entries == 0 || is_listed[between]);
            if next == NOWHERE || is_listed[next] || !is_next_in_order {
                lister.flush();
                if next != NOWHERE {
                    lister.put(&format!("goto {}", label(graph, next)));
                }
                break;
            }
            id = next;
        }
    }
    lister.lines
}

fn label(graph: &Graph<'_>, id: NodeId) -> String {
    format!("L{}", graph[id].hints.offset)
}

struct Lister<'a> {
    build: Builder<'a>,
    fragments: Fragments<'a>,
    /// The values on top of the machine's stack that have not been shown yet.
    stack: Stack<'a>,
    lines: Vec<String>,
    temporaries: usize,
}

impl<'a> Lister<'a> {
    fn put(&mut self, text: &str) {
        self.lines.push(format!("    {text}"));
    }

    fn flush(&mut self) {
        for value in std::mem::take(&mut self.stack) {
            let text = self.fragments.expression(value);
            self.put(&format!("push({text})"));
        }
    }

    /// The operands of a statement. What lies under them is computed first, so it is shown first.
    fn take(&mut self, id: NodeId, count: usize) -> Vec<Expression<'a>> {
        if self.stack.len() + 1 == count {
            self.stack.insert(0, self.build.call(self.build.place(id), "pop", &[]));
        }
        self.supply(id, count);
        let operands = self.stack.split_off(self.stack.len() - count);
        self.flush();
        operands
    }

    /// Names the values that were pushed earlier, so that there are `count` at hand.
    fn supply(&mut self, id: NodeId, count: usize) {
        while self.stack.len() < count {
            self.temporaries += 1;
            let name = self.build.arena.alloc_str(&format!("t{}", self.temporaries));
            self.put(&format!("{name} = pop()"));
            self.stack.insert(0, self.build.variable(self.build.place(id), name));
        }
    }

    fn instruction(&mut self, id: NodeId) {
        let (graph, node) = (self.build.graph, &self.build.graph[id]);
        let count = node.pops();
        let is_affordable = count <= self.stack.len() + MAX_POPPED;
        if node.op != Op::LoadClosure && self.build.compute(id, &mut self.stack).is_some() {
            return;
        }
        if is_affordable && count > self.stack.len() && self.would_compute(id, count) {
            self.supply(id, count);
            self.build.compute(id, &mut self.stack);
        } else if let Some(Branch { jumps_if, keeps: false }) = node.branch() {
            let value = self.take(id, 1)[0];
            let test = self.fragments.expression(if jumps_if { value } else { self.build.not(value) });
            self.put(&format!("if {test}: goto {}", label(graph, node.target)));
        } else if let Some(operator) = augmented_operator(node.op) {
            let operands = self.take(id, 2);
            let [left, right] = [0, 1].map(|index| self.fragments.expression(operands[index]));
            self.put(&format!("push({left} {}= {right})", operator.symbol()));
        } else if is_affordable && let Some(kind) = self.statement(id, count) {
            let text = self.fragments.statement(self.build.statement(self.build.place(id), kind));
            self.put(&text);
        } else if !node.is_jump() {
            self.flush();
            let target = if node.target == NOWHERE { String::new() } else { format!(" {}", label(graph, node.target)) };
            self.put(&(describe(graph, id) + &target));
        }
    }

    /// Whether the instruction would make a value, if all its `count` operands were at hand.
    fn would_compute(&self, id: NodeId, count: usize) -> bool {
        let mut operands = vec![self.build.none(self.build.place(id)); count - self.stack.len()];
        operands.extend(&self.stack);
        self.build.compute(id, &mut operands).is_some()
    }

    fn statement(&mut self, id: NodeId, count: usize) -> Option<StatementKind<'a>> {
        let (build, op) = (self.build, self.build.graph[id].op);
        if !is_store(op)
            && !is_delete(op)
            && !matches!(op, Op::PopTop | Op::ReturnValue | Op::RaiseVarargs | Op::PrintItem | Op::PrintNewline)
        {
            return None;
        }
        let operands = build.list(&self.take(id, count));
        Some(match op {
            Op::PopTop => StatementKind::Expression(operands[0]),
            Op::ReturnValue => StatementKind::Return(Some(operands[0])),
            Op::RaiseVarargs => StatementKind::Raise(operands),
            Op::PrintItem | Op::PrintNewline => {
                StatementKind::Print { destination: None, values: operands, ends_line: count == 0 }
            }
            _ if is_delete(op) => StatementKind::Delete(build.list(&[build.target(id, operands)?])),
            _ => {
                StatementKind::Assign { targets: build.list(&[build.target(id, &operands[1..])?]), value: operands[0] }
            }
        })
    }
}
