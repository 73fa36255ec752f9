//! What stands in for a unit that is not proved: its instructions as plain statements in a comment, and a `raise`.

use compiler::tree::{
    Alias, Arguments, Class, Expression, ExpressionKind, Function, FunctionBody, Literal, ScopeLink, Statement,
    StatementKind,
};
use foldhash::{HashSet, HashSetExt};

use crate::builder::{Builder, Stack, augmented_operator, is_delete, is_store};
use crate::declarations::Declarations;
use crate::graph::{Branch, Graph, NOWHERE, NodeId};
use crate::read::Body;
use crate::unit::{Kind, Unit, UnitId, parameter_names};
use crate::write::Fragments;
use bytecode::literal::{printable, str_repr};
use bytecode::{COMPARISONS, Object, Op, Operand, Version};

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
    live.iter().for_each(|&id| is_target[graph[id].target] = true);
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
                lister.lines.extend((next != NOWHERE).then(|| format!("    goto {}", label(graph, next))));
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
            let (place, arguments) = (self.build.place(id), self.build.arena.alloc(Arguments::default()));
            self.stack.insert(
                0,
                self.build.expression(place, ExpressionKind::Call(self.build.variable(place, "pop"), arguments)),
            );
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
        let count = node.op.effect(node.argument, Version::V2_7).pops as usize;
        let is_affordable = count <= self.stack.len() + MAX_POPPED;
        let stand_ins = |count| vec![self.build.none(self.build.place(id)); count];
        if node.op != Op::LoadClosure && self.build.compute(id, &mut self.stack).is_some() {
            return;
        }
        if is_affordable
            && count > self.stack.len()
            && self.build.compute(id, &mut [stand_ins(count - self.stack.len()), self.stack.clone()].concat()).is_some()
        {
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
        } else if let Some(kind) = is_affordable.then(|| self.statement(id, count)).flatten() {
            let text = self.fragments.statement(self.build.statement(self.build.place(id), kind));
            self.put(&text);
        } else if !node.is_jump() {
            self.flush();
            let target = if node.target == NOWHERE { String::new() } else { format!(" {}", label(graph, node.target)) };
            self.put(&(describe(graph, id) + &target));
        }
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

/// A body that fails when it runs. It has the unit's parameters and shares the same variables, so that the parent can
/// still be proved. The code objects inside it follow the `raise`, each under its own name.
pub fn stand_in<'a>(
    unit: &Unit<'a>,
    build: Builder<'a>,
    declarations: &Declarations<'a>,
    units: &[Unit<'a>],
    bodies: &[Option<Body<'a>>],
) -> Body<'a> {
    let (code, place) = (unit.code(), build.place(NOWHERE));
    let mut statements = Vec::new();
    let features: Vec<_> = compiler::features(code.flags).map(|name| Alias { name, rename: None }).collect();
    if unit.kind == Kind::Module && !features.is_empty() {
        statements.push(build.statement(
            place,
            StatementKind::ImportFrom { dots: 0, module: "__future__", names: build.list(&features) },
        ));
    }
    statements.extend(declarations.statements(build, unit, false));
    statements.push(failure(build));
    statements
        .extend(unit.children.iter().filter_map(|&child| Some(shown(build, child, &units[child], bodies[child]?))));

    let names = parameter_names(code).filter(|_| unit.kind.is_function());
    let mut taken = HashSet::new();
    let spell = |(index, name): (usize, &'a bytecode::Name)| match unit.is_variable(name) && taken.insert(name) {
        true => build.text(name),
        false => build.arena.alloc_str(&format!("unnamed_parameter_{index}")),
    };
    let spelled: Vec<&str> = names.unwrap_or_default().iter().enumerate().map(spell).collect();
    Body::Block(build.parameters(&spelled, if names.is_some() { code.flags } else { 0 }), build.list(&statements))
}

/// `raise NotImplementedError(...)`.
pub fn failure(build: Builder<'_>) -> Statement<'_> {
    let place = build.place(NOWHERE);
    let positional = build.list(&[build.literal(place, Literal::Bytes(b"pyasm could not prove this code"))]);
    let arguments = build.arena.alloc(Arguments { positional, ..Arguments::default() });
    let error = build.expression(place, ExpressionKind::Call(build.variable(place, "NotImplementedError"), arguments));
    build.statement(place, StatementKind::Raise(build.list(&[error])))
}

/// A statement that holds one code object and nothing that its parent would have supplied.
fn shown<'a>(build: Builder<'a>, id: UnitId, unit: &Unit<'a>, body: Body<'a>) -> Statement<'a> {
    let (code, place, scope) = (unit.code(), build.place(NOWHERE), ScopeLink::new(id));
    let name = if unit.is_variable(&code.name) {
        build.text(&code.name)
    } else {
        build.arena.alloc_str(&format!("unnamed_code_{id}"))
    };
    let kind = match body {
        Body::Block(_, body) if unit.kind == Kind::Class => {
            StatementKind::Class { decorators: &[], class: Class { name, bases: &[], body, scope } }
        }
        Body::Block(parameters, body) => StatementKind::Function {
            decorators: &[],
            function: Function { name, parameters, body: FunctionBody::Block(body), scope },
        },
        Body::Lambda(parameters, value) => {
            let function = build.arena.alloc(Function { name, parameters, body: FunctionBody::Lambda(value), scope });
            StatementKind::Expression(build.expression(place, ExpressionKind::Lambda(function)))
        }
        Body::Comprehension(loops) => StatementKind::Expression(build.comprehension(loops, build.none(place), scope)),
    };
    build.statement(place, kind)
}
