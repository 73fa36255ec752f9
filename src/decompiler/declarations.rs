//! The statements that leave no instructions but decide where names live.

use std::collections::BTreeSet;

use compiler::tree::{
    Branch, Expression, ExpressionKind, Function, FunctionBody, Parameters, ScopeLink, Statement, StatementKind,
};
use foldhash::HashSet;

use crate::builder::Builder;
use crate::graph::NOWHERE;
use crate::unit::{Kind, MODULE, Unit, UnitId, parameter_names};
use bytecode::{Flags, Op};

/// The scope of a lambda that stands for no code object.
const NO_UNIT: UnitId = UnitId::MAX;

type Names<'a> = BTreeSet<&'a [u8]>;

/// What one unit has to declare.
#[derive(Default)]
pub struct Declarations<'a> {
    globals: Names<'a>,
}

fn names_with<'a>(unit: &Unit<'a>, ops: &[Op]) -> impl Iterator<Item = &'a [u8]> {
    let graph = &unit.graph;
    graph.live().filter(|&id| ops.contains(&graph[id].op)).filter_map(|id| graph.name(id).map(|name| &**name))
}

/// The globals that a unit reads. An assertion reads one whatever the declarations say.
fn loaded_globals<'a>(unit: &Unit<'a>) -> impl Iterator<Item = &'a [u8]> {
    names_with(unit, &[Op::LoadGlobal]).filter(|&name| name != b"AssertionError")
}

/// The declarations of each unit.
pub fn of_module<'a>(units: &[Unit<'a>]) -> Vec<Declarations<'a>> {
    let variables = |unit: &Unit<'a>| -> HashSet<&'a [u8]> {
        let is_enclosing = unit.kind.is_function() && !unit.children.is_empty();
        unit.code().locals.iter().chain(&unit.code().cell_vars).filter(|_| is_enclosing).map(|name| &**name).collect()
    };
    let variables: Vec<_> = units.iter().map(variables).collect();
    let ancestors = |id: UnitId| std::iter::successors(Some(id), |&id| (id != MODULE).then(|| units[id].parent));
    let mut all: Vec<Declarations<'a>> = units.iter().map(|_| Declarations::default()).collect();
    for (id, unit) in units.iter().enumerate().skip(1) {
        // An expression can declare nothing, so the function around it has to.
        let declaring = ancestors(id).find(|&id| !units[id].kind.is_expression()).unwrap_or(MODULE);
        let enclosing: Vec<_> =
            ancestors(unit.parent).map(|id| &variables[id]).filter(|names| !names.is_empty()).collect();
        let globals = &mut all[declaring].globals;
        globals.extend(names_with(unit, &[Op::StoreGlobal, Op::DeleteGlobal]));
        // Where the locals can change at run time, only a declaration makes a name global.
        if !unit.has_flag(Flags::OPTIMIZED) || unit.is_foreign && unit.graph.has(Op::ExecStmt) {
            globals.extend(loaded_globals(unit).filter(|&name| !(unit.is_foreign && name == b"__name__")));
        } else if !enclosing.is_empty() {
            globals.extend(loaded_globals(unit).filter(|name| enclosing.iter().any(|names| names.contains(name))));
        }
    }
    if !units[MODULE].is_foreign {
        declare_module_globals(units, &mut all);
    }
    all
}

/// A declaration anywhere also changes how the module's own code reaches the name. Where none is there yet, it goes
/// into the functions that read the name, or else into the module.
fn declare_module_globals<'a>(units: &[Unit<'a>], all: &mut [Declarations<'a>]) {
    let module = &units[MODULE];
    let declared: HashSet<_> = all.iter().flat_map(|unit| &unit.globals).copied().collect();
    let accessed = loaded_globals(module).chain(names_with(module, &[Op::StoreGlobal, Op::DeleteGlobal]));
    let missing: Names<'a> = accessed.filter(|name| !declared.contains(name)).collect();
    if missing.is_empty() {
        return;
    }
    let mut left = missing.clone();
    for (unit, declarations) in units.iter().zip(&mut *all).filter(|(unit, _)| unit.kind == Kind::Def) {
        for name in loaded_globals(unit).filter(|name| missing.contains(name)) {
            declarations.globals.insert(name);
            left.remove(name);
        }
    }
    all[MODULE].globals.extend(left);
}

impl<'a> Declarations<'a> {
    /// `global`, and an `if 0:` for what only dead code or a dropped assertion did in the original. Unless the unit
    /// `is_read`, that is all that its parent can see of it.
    pub fn statements(&self, build: Builder<'a>, unit: &Unit<'a>, is_read: bool) -> Vec<Statement<'a>> {
        let place = build.place(NOWHERE);
        let lacks = |op| is_read && !unit.graph.has(op);
        let mut dead = Vec::new();
        if let targets @ [_, ..] = variables(build, unit, &unbound_variables(unit, is_read)) {
            dead.push(StatementKind::Assign { targets, value: build.none(place) });
        }
        dead.extend(user_of_unused_variables(build, unit, is_read).map(StatementKind::Expression));
        if unit.has_flag(Flags::GENERATOR) && lacks(Op::YieldValue) {
            dead.push(StatementKind::Expression(build.expression(place, ExpressionKind::Yield(None))));
        }
        let is_dynamic = unit.kind == Kind::Def && !unit.is_foreign && !unit.has_flag(Flags::OPTIMIZED);
        if is_dynamic && lacks(Op::ExecStmt) && lacks(Op::ImportStar) {
            dead.push(StatementKind::Exec(build.list(&[build.none(place); 3])));
        }

        let mut statements = Vec::new();
        if let names @ [_, ..] = &spelled(build, unit, &self.globals)[..] {
            statements.push(StatementKind::Global(build.list(names)));
        }
        if !dead.is_empty() {
            let body = build.arena.alloc_slice_fill_iter(dead.into_iter().map(|kind| build.statement(place, kind)));
            let branches = build.list(&[Branch { line: 0, test: build.integer(place, 0), body }]);
            statements.push(StatementKind::If { branches, otherwise: &[] });
        }
        statements.into_iter().map(|kind| build.statement(place, kind)).collect()
    }
}

/// The locals and cells that no statement of the source would bind.
fn unbound_variables<'a>(unit: &Unit<'a>, is_read: bool) -> Names<'a> {
    let mut unbound: HashSet<&[u8]> = unit.code().cell_vars.iter().map(|name| &**name).collect();
    if is_read {
        unbound.extend(names_with(unit, &[Op::LoadFast]));
        for name in names_with(unit, &[Op::StoreFast, Op::DeleteFast, Op::StoreDeref]) {
            unbound.remove(name);
        }
    }
    for name in parameter_names(unit.code()).unwrap_or_default() {
        unbound.remove(&**name);
    }
    unbound.into_iter().collect()
}

/// The cells that the stand-in of a unit has to bind.
pub fn unbound_cells<'a>(build: Builder<'a>, unit: &Unit<'a>) -> &'a [Expression<'a>] {
    variables(build, unit, &unbound_variables(unit, false))
}

/// A lambda that names the cells and free variables which nothing else in the source would, if there are any.
pub fn user_of_unused_variables<'a>(build: Builder<'a>, unit: &Unit<'a>, is_read: bool) -> Option<Expression<'a>> {
    let (code, place) = (unit.code(), build.place(NOWHERE));
    if code.cell_vars.is_empty() && code.free_vars.is_empty() {
        return None;
    }
    let uses = |op| -> Names<'a> { names_with(unit, &[op]).filter(|_| is_read).collect() };
    let captured = uses(Op::LoadClosure);
    let read = uses(Op::LoadDeref);
    let free = code.free_vars.iter().filter(|name| !read.contains(&***name));
    let unused = code.cell_vars.iter().chain(free).map(|name| &**name).filter(|name| !captured.contains(name));
    let names @ [_, ..] = variables(build, unit, &unused.collect()) else { return None };
    let body = FunctionBody::Lambda(build.expression(place, ExpressionKind::List(names)));
    let user = Function { name: "", parameters: Parameters::default(), body, scope: ScopeLink::new(NO_UNIT) };
    Some(build.expression(place, ExpressionKind::Lambda(build.arena.alloc(user))))
}

/// Those of the names that source can have.
fn spelled<'a>(build: Builder<'a>, unit: &Unit<'a>, names: &Names<'a>) -> Vec<&'a str> {
    names.iter().filter(|name| unit.is_variable(name)).map(|name| build.text(name)).collect()
}

fn variables<'a>(build: Builder<'a>, unit: &Unit<'a>, names: &Names<'a>) -> &'a [Expression<'a>] {
    let names = spelled(build, unit, names).into_iter();
    build.arena.alloc_slice_fill_iter(names.map(|name| build.variable(build.place(NOWHERE), name)))
}
