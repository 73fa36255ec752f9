//! Statements that hold no others.

use compiler::tree::{Alias, Expression, ExpressionKind, Statement, StatementKind};

use super::{Cursor, Reader, Result};
use crate::builder::{augmented_operator, constant, is_delete, is_store, unless_none};
use crate::graph::NodeId;
use bytecode::{Object, Op};

/// A statement, and where control goes after it.
type Read<'a> = Result<(StatementKind<'a>, Cursor)>;

impl<'a> Reader<'a, '_> {
    /// The statement whose first values are on the stack, and which goes on with the instruction `id`.
    pub(super) fn simple_statement(&mut self, id: NodeId, stack: &[Expression<'a>]) -> Read<'a> {
        let node = &self.graph[id];
        let following = self.graph.after(id).op;
        let kind = match (node.op, stack) {
            (Op::PopTop, &[value]) => StatementKind::Expression(self.unfold_alone(value)),
            (Op::ReturnValue, &[value]) => {
                StatementKind::Return(if self.spells_none { Some(value) } else { unless_none(value) })
            }
            (Op::RaiseVarargs, _) if stack.len() <= 3 => StatementKind::Raise(self.build.list(stack)),
            (Op::BreakLoop, []) => StatementKind::Break,
            (Op::ContinueLoop, []) => StatementKind::Continue,
            (Op::PrintItem, [_]) | (Op::PrintNewline, []) => {
                StatementKind::Print { destination: None, values: self.build.list(stack), ends_line: stack.is_empty() }
            }
            (Op::PrintNewlineTo, &[file]) => {
                StatementKind::Print { destination: Some(file), values: &[], ends_line: true }
            }
            (Op::ExecStmt, [_, _, _]) => StatementKind::Exec(self.build.list(stack)),
            (Op::DupTop, &[code, globals]) if following == Op::ExecStmt => {
                let operands: &[_] = if unless_none(globals).is_some() { &[code, globals] } else { &[code] };
                return Ok((StatementKind::Exec(self.build.list(operands)), self.after(node.next)));
            }
            (Op::ImportName, &[level, names]) => return self.import(id, level, names),
            (Op::DupTop, [_]) if matches!(following, Op::LoadAttr | Op::Slice0) => return self.augment(id, stack),
            (Op::DupTopx, _) => return self.augment(id, stack),
            (Op::DupTop, &[value]) => return self.copied(id, value),
            (Op::RotTwo, [_, _]) => return self.swap(self.after(id), stack),
            (Op::RotThree, [_, _, _]) => return self.swap(self.expect(node.next, Op::RotTwo)?, stack),
            (op, &[target, value]) if let Some(operator) = augmented_operator(op) => {
                return Ok((StatementKind::AugmentedAssign { target, operator, value }, self.after(node.next)));
            }
            (op, _) if is_delete(op) => StatementKind::Delete(
                self.build.list(&[self.build.target(id, stack).ok_or_else(|| self.unexpected(id))?]),
            ),
            (_, &[value, ref owners @ ..]) => {
                let (target, next) = self.finish_target(id, owners)?;
                let definition =
                    if let ExpressionKind::Name(name) = *target.kind { self.definition(name, value) } else { None };
                return Ok((definition.unwrap_or_else(|| self.assignment(&[target], value)), next));
            }
            _ => return Err(self.unexpected(id)),
        };
        Ok((kind, self.after(id)))
    }

    fn assignment(&self, targets: &[Expression<'a>], value: Expression<'a>) -> StatementKind<'a> {
        StatementKind::Assign { targets: self.build.list(targets), value }
    }

    /// What the value on top of the stack is stored in.
    pub(super) fn target(&mut self, start: Cursor) -> Result<(Expression<'a>, Cursor)> {
        let (owners, id) = self.values(start)?;
        self.finish_target(id, &owners)
    }

    /// The same, or nothing if the value is dropped.
    pub(super) fn optional_target(&mut self, start: Cursor) -> Result<(Option<Expression<'a>>, Cursor)> {
        if self.graph[start.node].op == Op::PopTop {
            return Ok((None, self.after(start.node)));
        }
        self.target(start).map(|(target, next)| (Some(target), next))
    }

    fn finish_target(&mut self, id: NodeId, owners: &[Expression<'a>]) -> Result<(Expression<'a>, Cursor)> {
        let node = &self.graph[id];
        if node.op == Op::UnpackSequence && owners.is_empty() {
            return self.tuple_target(self.after(id), node.argument as usize);
        }
        let target = self.build.target(id, owners).filter(|_| is_store(node.op));
        Ok((target.ok_or_else(|| self.unexpected(id))?, self.after(id)))
    }

    fn tuple_target(&mut self, mut at: Cursor, count: usize) -> Result<(Expression<'a>, Cursor)> {
        let place = self.build.place(at.node);
        let mut items = Vec::new();
        while items.len() < count {
            let (item, next) = self.nested(|this| this.target(at))?;
            items.push(item);
            at = next;
        }
        // The empty tuple is no target.
        let kind = if count == 0 { ExpressionKind::List(&[]) } else { ExpressionKind::Tuple(self.build.list(&items)) };
        Ok((self.build.expression(place, kind), at))
    }

    /// `a, b = b, a`, for which the peephole pass turns the values around and makes no tuple.
    fn swap(&mut self, start: Cursor, values: &[Expression<'a>]) -> Read<'a> {
        let (target, next) = self.tuple_target(start, values.len())?;
        let mut values = values.to_vec();
        self.unfold_among(Op::BuildTuple, &mut values);
        let value = self.build.expression(values[0].place, ExpressionKind::Tuple(self.build.list(&values)));
        Ok((self.assignment(&[target], value), next))
    }

    /// A value is copied for each target of `a = b = value` but the last, and for each item of `print >>value`.
    fn copied(&mut self, copy: NodeId, value: Expression<'a>) -> Read<'a> {
        let (stack, id) = self.values(self.after(copy))?;
        if self.graph.run_of(id, [Op::RotTwo, Op::PrintItemTo]).is_some() {
            return self.print_to(value, stack, id);
        }
        let (first, mut at) = self.finish_target(id, &stack)?;
        let mut targets = vec![first];
        loop {
            let is_last = self.graph[at.node].op != Op::DupTop;
            let (target, next) = self.target(if is_last { at } else { self.after(at.node) })?;
            targets.push(target);
            at = next;
            if is_last {
                return Ok((self.assignment(&targets, value), at));
            }
        }
    }

    fn print_to(&mut self, file: Expression<'a>, mut values: Vec<Expression<'a>>, mut rotate: NodeId) -> Read<'a> {
        loop {
            let id = self.expect(self.graph[rotate].next, Op::PrintItemTo)?.node;
            if self.graph[id].op != Op::DupTop {
                let ends_line = self.graph[id].op == Op::PrintNewlineTo;
                let values = self.build.list(&values);
                return Ok((StatementKind::Print { destination: Some(file), values, ends_line }, self.after(id)));
            }
            let value;
            (value, rotate) = self.value(self.after(id))?;
            values.push(value);
        }
    }

    /// `a.b += value` and its like, which copy what leads to the target.
    fn augment(&mut self, copy: NodeId, owners: &[Expression<'a>]) -> Read<'a> {
        let load = self.graph[copy].next;
        let target = self.build.target(load, owners).ok_or_else(|| self.unexpected(load))?;
        let (value, id) = self.value(self.after(load))?;
        let operator = augmented_operator(self.graph[id].op).ok_or_else(|| self.unexpected(id))?;
        let store = self.graph.after(id).next;
        Ok((StatementKind::AugmentedAssign { target, operator, value }, self.after(store)))
    }

    fn import(&mut self, id: NodeId, level: Expression<'a>, names: Expression<'a>) -> Read<'a> {
        let (module, mut at) = (self.build.name(id), self.after(id));
        let dots = match constant(level) {
            Some(&Object::Int(level @ -1..=0xffff)) => level.max(0) as usize,
            _ => return Err(self.unexpected(id)),
        };
        let names = match constant(names) {
            Some(Object::Tuple(names)) => names,
            Some(Object::None) => return self.import_module(module, at),
            _ => return Err(self.unexpected(id)),
        };
        let mut aliases = Vec::new();
        for name in names.iter() {
            self.step()?;
            let Object::Bytes(name) = name else { return Err(self.unexpected(id)) };
            let mut alias = Alias { name: self.build.text(name), rename: None };
            if self.graph[at.node].op != Op::ImportStar {
                let store = self.expect(at.node, Op::ImportFrom)?.node;
                alias.rename = Some(self.build.name(store)).filter(|&variable| variable != self.build.name(at.node));
                at = self.after(store);
            }
            aliases.push(alias);
        }
        Ok((StatementKind::ImportFrom { dots, module, names: self.build.list(&aliases) }, self.after(at.node)))
    }

    fn import_module(&mut self, module: &'a str, mut at: Cursor) -> Read<'a> {
        let mut alias = Alias { name: module, rename: None };
        let is_renamed = self.graph[at.node].op == Op::LoadAttr;
        while self.graph[at.node].op == Op::LoadAttr {
            self.step()?;
            at = self.after(at.node);
        }
        let variable = self.build.name(at.node);
        let is_mangled = module.starts_with("__") && variable.ends_with(alias.variable());
        if is_renamed || variable != alias.variable() && !is_mangled {
            alias.rename = Some(variable);
        }
        Ok((StatementKind::Import(self.build.list(&[alias])), self.after(at.node)))
    }

    /// Joins the statements that were one in the source, as in `print a, b` or `del a, b`.
    pub(super) fn join_statements(&self, statements: &mut Vec<Statement<'a>>) {
        let mut joined = Vec::with_capacity(statements.len());
        for run in statements.chunk_by(|first, second| self.is_one_statement(first, second)) {
            let [first, .., last] = *run else {
                joined.extend(run);
                continue;
            };
            let kind = match (first.kind, last.kind) {
                (_, &StatementKind::Print { ends_line, .. }) => {
                    StatementKind::Print { destination: None, values: self.operands(run), ends_line }
                }
                (StatementKind::Delete(_), _) => StatementKind::Delete(self.operands(run)),
                _ => {
                    let modules = |statement: &Statement<'a>| {
                        if let StatementKind::Import(names) = *statement.kind { names } else { &[] }
                    };
                    StatementKind::Import(self.build.list(&run.iter().flat_map(modules).copied().collect::<Vec<_>>()))
                }
            };
            joined.push(self.build.statement(first.place, kind));
        }
        *statements = joined;
    }

    fn is_one_statement(&self, first: &Statement<'a>, second: &Statement<'a>) -> bool {
        let is_same_line = || self.is_inside_line(second.place.start as usize);
        match (first.kind, second.kind) {
            (
                StatementKind::Print { destination: None, ends_line: false, .. },
                StatementKind::Print { destination: None, values, .. },
            ) => values.is_empty() || !self.starts_line(second.place.start as usize),
            (StatementKind::Delete(_), StatementKind::Delete(_))
            | (StatementKind::Import(_), StatementKind::Import(_)) => is_same_line(),
            _ => false,
        }
    }

    fn operands(&self, run: &[Statement<'a>]) -> &'a [Expression<'a>] {
        let of = |statement: &Statement<'a>| match *statement.kind {
            StatementKind::Print { values, .. } | StatementKind::Delete(values) => values,
            _ => &[],
        };
        self.build.list(&run.iter().flat_map(of).copied().collect::<Vec<_>>())
    }
}
