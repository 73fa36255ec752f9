//! Functions and classes: how a parent makes them, and what stands around the statements of their bodies.

use compiler::tree::{
    Block, Class, Expression, ExpressionKind, Function, FunctionBody, Literal, Parameters, Product, ScopeLink,
    Statement, StatementKind,
};

use super::{Body, Cursor, Reader, Result, Sequence, UNBOUNDED};
use crate::builder::{Stack, constant, string_constant, unless_none};
use crate::declarations::{Declarations, user_of_unused_variables};
use crate::graph::{NOWHERE, NodeId};
use crate::reading::Layout;
use crate::unit::{Kind, parameter_names};
use bytecode::{Object, Op};

impl<'a> Reader<'a, '_> {
    /// Runs `MAKE_FUNCTION`. A `def` or a class waits on the stack as a lambda with a block, until it is stored.
    pub(super) fn function(&mut self, id: NodeId, stack: &mut Stack<'a>) -> Result<Cursor> {
        let node = &self.graph[id];
        let code = stack.pop().filter(|&code| constant(code).is_some()).ok_or_else(|| self.unexpected(id))?;
        let child = self.unit.child_at.get(&self.graph[code.place.start as usize].argument);
        let &child = child.ok_or_else(|| self.unexpected(id))?;
        let count = node.argument as usize;
        let first = stack.len().checked_sub(count + usize::from(node.op == Op::MakeClosure));
        let first = first.ok_or_else(|| self.unexpected(id))?;
        let defaults = self.build.list(&stack[first..][..count]);
        let mut place = stack.get(first).unwrap_or(&code).place;
        stack.truncate(first);

        let unit = &self.surroundings.units[child];
        let name = self.build.text(&unit.code().name);
        let scope = ScopeLink::new(child);
        let (mut parameters, body) = match self.surroundings.bodies[child] {
            Some(Body::Comprehension(loops)) => {
                // The iterable comes later.
                stack.push(self.build.comprehension(loops, self.build.none(place), scope));
                return Ok(self.after(id));
            }
            Some(Body::Lambda(parameters, value)) => (parameters, FunctionBody::Lambda(value)),
            Some(Body::Block(parameters, block)) if !unit.kind.is_expression() => {
                (parameters, FunctionBody::Block(block))
            }
            _ => return Err(self.fault(id, "the lambda or comprehension that is made here is not proved")),
        };
        if count > parameters.positional.len() {
            return Err(self.fault(id, "the function has more defaults than parameters"));
        }
        parameters.defaults = defaults;
        let mut next = self.after(id);
        if unit.kind == Kind::Class {
            // The bases take the place of the defaults.
            let [.., name, bases] = stack[..] else { return Err(self.unexpected(id)) };
            stack.truncate(stack.len() - 2);
            (parameters.defaults, place) = (self.items(bases).ok_or_else(|| self.unexpected(id))?, name.place);
            next = self.after(self.graph[next.node].next);
        }
        let function = self.build.arena.alloc(Function { name, parameters, body, scope });
        stack.push(self.build.expression(place, ExpressionKind::Lambda(function)));
        Ok(next)
    }

    /// The items of a tuple, whether or not it was folded.
    fn items(&self, tuple: Expression<'a>) -> Option<&'a [Expression<'a>]> {
        match (tuple.kind, constant(tuple)) {
            (&ExpressionKind::Tuple(items), _) => Some(items),
            (_, Some(Object::Tuple(items))) => {
                let items = items.iter().map(|item| self.build.literal(tuple.place, Literal::Given(item)));
                Some(self.build.arena.alloc_slice_fill_iter(items))
            }
            _ => None,
        }
    }

    /// The `def` or `class` statement, if that is what stores `value` in the variable.
    pub(super) fn definition(&self, variable: &'a str, mut value: Expression<'a>) -> Option<StatementKind<'a>> {
        let mut decorators = Vec::new();
        while let ExpressionKind::Call(decorator, arguments) = *value.kind {
            decorators.push(decorator);
            value = arguments.only()?;
        }
        let &ExpressionKind::Lambda(&Function { name, parameters, body: FunctionBody::Block(body), ref scope }) =
            value.kind
        else {
            return None;
        };
        let is_private = name.starts_with("__") && variable.starts_with('_') && variable.ends_with(name);
        let name = if is_private { name } else { variable };
        let decorators = self.build.list(&decorators);
        let scope = scope.clone();
        Some(if self.surroundings.units[scope.get()].kind == Kind::Class {
            StatementKind::Class { decorators, class: Class { name, bases: parameters.defaults, body, scope } }
        } else {
            StatementKind::Function {
                decorators,
                function: Function { name, parameters, body: FunctionBody::Block(body), scope },
            }
        })
    }

    /// Reads the whole code object.
    pub(super) fn body(&mut self, declarations: &Declarations<'a>) -> Result<Body<'a>> {
        let start = Cursor::at(self.graph.start);
        match self.unit.kind {
            Kind::Comprehension => {
                let mut loops = self.comprehension_body()?;
                let (Product::List(element)
                | Product::Generator(element)
                | Product::Set(element)
                | Product::Dict { value: element, .. }) = &mut loops.product;
                *element = self.with_unused_variables(*element);
                Ok(Body::Comprehension(loops))
            }
            Kind::Lambda => {
                let (parameters, start) = self.parameters(start)?;
                let (value, _) = self.value(start)?;
                Ok(Body::Lambda(parameters, self.with_unused_variables(value)))
            }
            Kind::Def => {
                let (parameters, start) = self.parameters(start)?;
                let mut statements = self.statements(start)?;
                self.end_function(&mut statements);
                let docstring = self.unit.code().docstring().map(|text| self.build.docstring(text));
                Ok(Body::Block(parameters, self.with_declarations(docstring, statements, declarations)))
            }
            Kind::Module | Kind::Class => {
                // A class begins with `__module__ = __name__`.
                let start = if self.unit.kind == Kind::Class { self.after(self.graph[start.node].next) } else { start };
                let mut statements = self.statements(start)?;
                let docstring = statements.first().and_then(docstring_of).map(|text| self.build.docstring(text));
                if docstring.is_some() {
                    statements.remove(0);
                }
                Ok(Body::Block(Parameters::default(), self.with_declarations(docstring, statements, declarations)))
            }
        }
    }

    fn with_unused_variables(&self, value: Expression<'a>) -> Expression<'a> {
        user_of_unused_variables(self.build, self.unit, true)
            .map_or(value, |user| self.build.beside_dead_code(value, user))
    }

    fn statements(&mut self, start: Cursor) -> Result<Vec<Statement<'a>>> {
        let Sequence { statements, exit } = self.sequence(start, UNBOUNDED)?;
        if exit.has_ended() || self.is_implicit_end(exit.node) { Ok(statements) } else { Err(self.stray(exit)) }
    }

    /// Whether this is the return that the compiler adds to a module or a class.
    pub(super) fn is_implicit_end(&self, id: NodeId) -> bool {
        !self.unit.kind.is_function()
            && self.graph.after(id).op == Op::ReturnValue
            && (self.graph[id].op == Op::LoadLocals || self.graph.constant(id) == Some(&Object::None))
    }

    /// The parameters, and where the code goes on after it has unpacked those that are tuples.
    fn parameters(&mut self, mut start: Cursor) -> Result<(Parameters<'a>, Cursor)> {
        let code = self.unit.code();
        let names = parameter_names(code).ok_or("the code has fewer variables than parameters")?;
        let names: Vec<&str> = names.iter().map(|name| self.build.text(name)).collect();
        let mut parameters = self.build.parameters(&names, code.flags);
        let mut positional = parameters.positional.to_vec();
        for (index, parameter) in positional.iter_mut().enumerate() {
            if names[index].starts_with('.') && self.graph[start.node].is(Op::LoadFast, index as u32) {
                (*parameter, start) = self.target(self.after(start.node))?;
            }
        }
        parameters.positional = self.build.list(&positional);
        Ok((parameters, start))
    }

    /// The peephole pass takes only code whose last instruction returns, so the end decides whether it runs.
    fn end_function(&self, statements: &mut Vec<Statement<'a>>) {
        let place = self.build.place(NOWHERE);
        let bare_return = self.build.statement(place, StatementKind::Return(None));
        if self.reading.layout == Layout::DeadEnd {
            if !matches!(statements.last(), Some(Statement { kind: StatementKind::Return(_), .. })) {
                statements.push(bare_return);
            }
            let dead_code = self.build.variable(place, "dead_code_that_keeps_the_peephole_pass_off");
            return statements.push(self.build.statement(place, StatementKind::Expression(dead_code)));
        }
        self.tidy_function_end(statements);
        if self.reading.is_optimized && returns_from_finally(statements) {
            statements.push(bare_return);
        }
    }

    /// Drops the `return` that the compiler adds, and puts back an `else` that the dead copy of it tells of.
    fn tidy_function_end(&self, statements: &mut Vec<Statement<'a>>) {
        let Some(last) = statements.last() else { return };
        let is_bare = match *last.kind {
            StatementKind::Return(value) => value.is_none_or(|value| unless_none(value).is_none()),
            _ => return,
        };
        let id = last.place.start as usize;
        if is_bare && !(self.starts_line(id) && matches!(last.kind, StatementKind::Return(Some(_)))) {
            statements.pop();
        } else if self.reading.follows_hints && self.has_dead_return() {
            self.restore_last_else(statements);
        }
    }

    /// The compiler adds a `return` unless the last statement is one.
    fn has_dead_return(&self) -> bool {
        let last = self.graph.nodes.iter().rfind(|node| node.op == Op::ReturnValue);
        last.is_some_and(|last| !last.is_live)
    }

    /// Declarations come after the docstring and any imports from `__future__`.
    fn with_declarations(
        &self,
        docstring: Option<Statement<'a>>,
        mut statements: Vec<Statement<'a>>,
        declarations: &Declarations<'a>,
    ) -> Block<'a> {
        let is_future = |statement: &Statement<'a>| {
            matches!(statement.kind, StatementKind::ImportFrom { module: "__future__", .. })
        };
        let first = statements.iter().take_while(|statement| is_future(statement)).count();
        statements.splice(first..first, declarations.statements(self.build, self.unit, true));
        statements.splice(..0, docstring);
        self.block(statements)
    }
}

fn returns_from_finally(block: &[Statement<'_>]) -> bool {
    let mut last = block.last().filter(|last| matches!(last.kind, StatementKind::TryFinally { .. }));
    while let Some(&Statement { kind: &StatementKind::TryFinally { finally, .. }, .. }) = last {
        last = finally.last();
    }
    last.is_some_and(|last| matches!(last.kind, StatementKind::Return(_)))
}

/// The string that a statement assigns to `__doc__`.
fn docstring_of<'a>(statement: &Statement<'a>) -> Option<&'a Object> {
    match *statement.kind {
        StatementKind::Assign { targets: [Expression { kind: ExpressionKind::Name("__doc__"), .. }], value } => {
            string_constant(value)
        }
        _ => None,
    }
}
