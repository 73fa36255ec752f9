//! What takes the place of a unit that is not proved.

use compiler::tree::{
    Alias, Class, Expression, ExpressionKind, Function, FunctionBody, Literal, Parameters, Product, ScopeLink,
    Statement, StatementKind,
};
use foldhash::HashSet;

use crate::builder::{Builder, Loops};
use crate::declarations::{Declarations, unbound_cells, user_of_unused_variables};
use crate::graph::NOWHERE;
use crate::read::Body;
use crate::unit::{Kind, Unit, UnitId, first_loop, parameter_names};
use bytecode::{Flags, Name, Op};

/// A body that fails when it runs. It has the unit's parameters and shares the same variables, so that the parent can
/// still be proved. The code objects inside it follow the `raise`, each under its own name.
pub fn body<'a>(
    unit: &Unit<'a>,
    build: Builder<'a>,
    declarations: &Declarations<'a>,
    units: &[Unit<'a>],
    bodies: &[Option<Body<'a>>],
) -> Body<'a> {
    let (code, place) = (unit.code(), build.place(NOWHERE));
    let children: Vec<_> =
        unit.children.iter().filter_map(|&child| Some(shown(build, child, &units[child], bodies[child]?))).collect();
    if let Some(body) = expression_body(unit, build, &children) {
        return body;
    }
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
    statements.extend(children);
    Body::Block(parameters(unit, build), build.list(&statements))
}

/// The same for a lambda or a comprehension, if an expression can stand in for it.
fn expression_body<'a>(unit: &Unit<'a>, build: Builder<'a>, children: &[Statement<'a>]) -> Option<Body<'a>> {
    let place = build.place(NOWHERE);
    let failure = || failing_expression(unit, build, children);
    let product = match unit.kind {
        Kind::Lambda => return Some(Body::Lambda(parameters(unit, build), failure()?)),
        // The stand-in fails only at its first item, so without one it has to do what the original does.
        Kind::Comprehension if does_nothing_without_items(unit) => match unit.graph[unit.graph.start].op {
            Op::BuildSet => Product::Set(failure()?),
            Op::BuildMap => Product::Dict { key: build.none(place), value: failure()? },
            _ => Product::Generator(failure()?),
        },
        _ => return None,
    };
    Some(Body::Comprehension(Loops { product, target: build.variable(place, "unnamed_item"), clauses: &[] }))
}

/// Whether a comprehension over an empty iterable gives an empty result, and does no more.
fn does_nothing_without_items(unit: &Unit<'_>) -> bool {
    let (graph, code) = (&unit.graph, unit.code());
    let Some(head) = first_loop(graph) else { return false };
    let (start, exit) = (&graph[graph.start], graph[head].target);
    let is_generator = unit.has_flag(Flags::GENERATOR);
    let (load, returns_nothing) = if start.op == Op::LoadFast {
        (start, is_generator && graph.run_of(exit, [Op::LoadConst, Op::ReturnValue]).is_some())
    } else {
        (graph.after(graph.start), !is_generator && start.pops() == 0 && graph[exit].op == Op::ReturnValue)
    };
    returns_nothing
        && load.argument == 0
        && code.arg_count == 1
        && parameter_names(code).is_some_and(|names| names.len() == 1)
}

/// An attribute that no program can give a tuple. Dead code beside it shares the unit's variables and holds its children.
fn failing_expression<'a>(unit: &Unit<'a>, build: Builder<'a>, children: &[Statement<'a>]) -> Option<Expression<'a>> {
    let place = build.place(NOWHERE);
    let tuple = |items| build.expression(place, ExpressionKind::Tuple(items));
    let failure = build.expression(place, ExpressionKind::Attribute(tuple(&[]), "NOT_PROVED_see_the_end_of_the_file"));
    let mut parts = Vec::from_iter(user_of_unused_variables(build, unit, false));
    for child in children {
        let StatementKind::Expression(child) = *child.kind else { return None };
        parts.push(child);
    }
    let mut dead = match parts[..] {
        [] => return Some(failure),
        [only] => only,
        _ => tuple(build.list(&parts)),
    };
    // Only a list comprehension can bind a variable of the expression around it.
    if let cells @ [_, ..] = unbound_cells(build, unit) {
        let loops = Loops { product: Product::List(dead), target: tuple(cells), clauses: &[] };
        dead = build.comprehension(loops, tuple(&[]), ScopeLink::default());
    }
    Some(build.beside_dead_code(failure, dead))
}

/// The unit's parameters, with a name of our own for each that source cannot have.
fn parameters<'a>(unit: &Unit<'a>, build: Builder<'a>) -> Parameters<'a> {
    let Some(names) = parameter_names(unit.code()).filter(|_| unit.kind.is_function()) else {
        return Parameters::default();
    };
    let mut taken = HashSet::default();
    let spell = |(index, name): (usize, &'a Name)| match unit.is_variable(name) && taken.insert(name) {
        true => build.text(name),
        false => build.arena.alloc_str(&format!("unnamed_parameter_{index}")),
    };
    build.parameters(&names.iter().enumerate().map(spell).collect::<Vec<_>>(), unit.code().flags)
}

/// `raise NotImplementedError(...)`.
pub fn failure(build: Builder<'_>) -> Statement<'_> {
    let place = build.place(NOWHERE);
    let message = build.literal(place, Literal::Bytes(b"pyasm could not prove this code"));
    let error = build.call(place, "NotImplementedError", &[message]);
    build.statement(place, StatementKind::Raise(build.list(&[error])))
}

/// A statement that holds one code object and nothing that its parent would have supplied.
fn shown<'a>(build: Builder<'a>, id: UnitId, unit: &Unit<'a>, body: Body<'a>) -> Statement<'a> {
    let code = unit.code();
    let place = build.place(NOWHERE);
    let scope = ScopeLink::new(id);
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
