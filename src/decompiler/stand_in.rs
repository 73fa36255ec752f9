//! What takes the place of a unit that is not proved.

use compiler::tree::{
    Alias, Arguments, Class, ExpressionKind, Function, FunctionBody, Literal, Parameters, ScopeLink, Statement,
    StatementKind,
};
use foldhash::HashSet;

use crate::builder::Builder;
use crate::declarations::{Declarations, user_of_unused_variables};
use crate::graph::NOWHERE;
use crate::read::Body;
use crate::unit::{Kind, Unit, UnitId, parameter_names};
use bytecode::Name;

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
    if unit.kind == Kind::Lambda && unit.children.is_empty() {
        // No program can give a tuple this attribute.
        let tuple = build.expression(place, ExpressionKind::Tuple(&[]));
        let failure = build.expression(place, ExpressionKind::Attribute(tuple, "NOT_PROVED_see_the_end_of_the_file"));
        let user = user_of_unused_variables(build, unit, false);
        return Body::Lambda(
            parameters(unit, build),
            user.map_or(failure, |user| build.beside_dead_code(failure, user)),
        );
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
    statements
        .extend(unit.children.iter().filter_map(|&child| Some(shown(build, child, &units[child], bodies[child]?))));
    Body::Block(parameters(unit, build), build.list(&statements))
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
