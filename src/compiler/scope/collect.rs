//! Walks the tree and notes what each scope does with each name.

use bumpalo::Bump;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::{Scope, ScopeKind, Symbol, hidden_parameter};
use crate::error::{CompileError, ErrorClass, Result, Warning};
use crate::limits::MAX_CLASS_NAME_LENGTH;
use crate::token::Place;
use crate::tree::{
    Alias, Block, Clause, Comprehension, Expression, ExpressionKind, Function, FunctionBody, Parameters, Product,
    Program, ScopeLink, Statement, StatementKind,
};
use crate::{USUAL_TABLE_SIZE, with_stack};

pub fn collect<'a>(arena: &'a Bump, program: &Program<'a>, warnings: &mut Vec<Warning>) -> Result<Vec<Scope<'a>>> {
    let mut collector =
        Collector { arena, scopes: vec![Scope { name: "<module>", ..Scope::default() }], current: 0, warnings };
    match *program {
        Program::Module(block) | Program::Interactive(block) => collector.block(block)?,
        Program::Expression(expression) => collector.expression(expression)?,
    }
    Ok(collector.scopes)
}

struct Collector<'a, 'w> {
    arena: &'a Bump,
    scopes: Vec<Scope<'a>>,
    current: usize,
    warnings: &'w mut Vec<Warning>,
}

impl<'a> Collector<'a, '_> {
    fn scope(&mut self) -> &mut Scope<'a> {
        &mut self.scopes[self.current]
    }

    fn symbol(&mut self, name: &'a str) -> &mut Symbol {
        let scope = &mut self.scopes[self.current];
        let name = scope.mangle(self.arena, name);
        scope.symbols.entry(name).or_default()
    }

    /// Walks the body of a function, a class or a comprehension in a new scope.
    fn inside(
        &mut self,
        link: &ScopeLink,
        kind: ScopeKind,
        name: &'a str,
        place: Place,
        walk: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let parent = self.current;
        let outer = &self.scopes[parent];
        let is_nested = outer.is_nested || outer.kind == ScopeKind::Function;
        let class = if kind == ScopeKind::Class { Some(name) } else { outer.class };
        self.current = self.scopes.len();
        link.set(self.current);
        let symbols = IndexMap::with_capacity_and_hasher(USUAL_TABLE_SIZE, RandomState::default());
        self.scopes.push(Scope { kind, name, place, parent, is_nested, class, symbols, ..Scope::default() });
        walk(self)?;
        self.current = parent;
        Ok(())
    }

    fn block(&mut self, block: Block<'a>) -> Result<()> {
        with_stack(|| block.iter().try_for_each(|&statement| self.statement(statement)))
    }

    fn statement(&mut self, Statement { kind, place }: Statement<'a>) -> Result<()> {
        match *kind {
            StatementKind::Pass | StatementKind::Break | StatementKind::Continue | StatementKind::Return(None) => {}
            StatementKind::Expression(value) => self.expression(value)?,
            StatementKind::Assign { targets, value } => {
                self.targets(targets)?;
                self.expression(value)?;
            }
            StatementKind::AugmentedAssign { target, value, .. } => {
                self.target(target)?;
                self.expression(value)?;
            }
            StatementKind::Print { destination, values, .. } => self.expressions(destination.iter().chain(values))?,
            StatementKind::Delete(targets) => self.targets(targets)?,
            StatementKind::Return(Some(value)) => {
                self.expression(value)?;
                self.scope().returns_value = true;
                self.check_generator(place)?;
            }
            StatementKind::Raise(operands) => self.expressions(operands)?,
            StatementKind::Import(names) | StatementKind::ImportFrom { names, .. } => self.import(names, place),
            StatementKind::Global(names) => names.iter().for_each(|name| self.declare_global(name, place)),
            StatementKind::Exec(operands) => {
                self.expressions(operands)?;
                let dynamic = &mut self.scope().dynamic;
                dynamic.first.get_or_insert(place);
                dynamic.bare_exec |= operands.len() == 1;
                dynamic.exec_in |= operands.len() > 1;
            }
            StatementKind::Assert { test, message } => self.expressions([test].iter().chain(&message))?,
            StatementKind::If { branches, otherwise } => {
                for branch in branches {
                    self.expression(branch.test)?;
                    self.block(branch.body)?;
                }
                self.block(otherwise)?;
            }
            StatementKind::While { test, body, otherwise } => {
                self.expression(test)?;
                self.block(body)?;
                self.block(otherwise)?;
            }
            StatementKind::For { target, iterable, body, otherwise } => {
                self.target(target)?;
                self.expression(iterable)?;
                self.block(body)?;
                self.block(otherwise)?;
            }
            StatementKind::TryExcept { body, handlers, otherwise } => {
                self.block(body)?;
                self.block(otherwise)?;
                for handler in handlers {
                    self.expressions(&handler.class)?;
                    self.targets(handler.target.as_slice())?;
                    self.block(handler.body)?;
                }
            }
            StatementKind::TryFinally { body, finally } => {
                self.block(body)?;
                self.block(finally)?;
            }
            StatementKind::With { items, body } => {
                for item in items {
                    self.expression(item.manager)?;
                    self.targets(item.target.as_slice())?;
                }
                self.block(body)?;
            }
            StatementKind::Function { decorators, ref function } => {
                self.symbol(function.name).is_assigned = true;
                self.expressions(decorators)?;
                self.function(function, place)?;
            }
            StatementKind::Class { ref class, .. } if class.name.len() > MAX_CLASS_NAME_LENGTH => {
                let message = format!("the class's name is longer than {MAX_CLASS_NAME_LENGTH} characters");
                return Err(CompileError::other(ErrorClass::MemoryError, message, place));
            }
            StatementKind::Class { decorators, ref class } => {
                self.symbol(class.name).is_assigned = true;
                self.expressions(class.bases.iter().chain(decorators))?;
                self.inside(&class.scope, ScopeKind::Class, class.name, place, |inner| inner.block(class.body))?;
            }
        }
        Ok(())
    }

    fn import(&mut self, names: &[Alias<'a>], place: Place) {
        if !matches!(names, [Alias { name: "*", .. }]) {
            for alias in names {
                self.symbol(alias.variable()).is_imported = true;
            }
            return;
        }
        if self.scope().kind != ScopeKind::Module {
            let place = Place { line: self.scope().place.line, ..place };
            self.warnings.push(Warning::new("import * only allowed at module level", place));
        }
        let dynamic = &mut self.scope().dynamic;
        dynamic.first.get_or_insert(place);
        dynamic.import_star = true;
    }

    fn declare_global(&mut self, name: &'a str, place: Place) {
        let symbol = self.symbol(name);
        symbol.is_declared_global = true;
        if symbol.is_assigned || symbol.is_read {
            let earlier = if symbol.is_assigned { "assigned to before" } else { "used prior to" };
            self.warnings.push(Warning::new(format!("name '{name}' is {earlier} global declaration"), place));
        }
        // The module's own code then treats the name as declared too.
        let name = self.scopes[self.current].mangle(self.arena, name);
        self.scopes[0].symbols.entry(name).or_default().is_declared_global = true;
    }

    fn check_generator(&mut self, place: Place) -> Result<()> {
        if self.scope().is_generator && self.scope().returns_value {
            return Err(CompileError::syntax("'return' with argument inside generator", place)
                .with_hint("this compiler takes Python 2.7, where a generator cannot return a value"));
        }
        Ok(())
    }

    fn function(&mut self, function: &Function<'a>, place: Place) -> Result<()> {
        self.expressions(function.parameters.defaults)?;
        self.inside(&function.scope, ScopeKind::Function, function.name, place, |inner| {
            inner.parameters(&function.parameters)?;
            match function.body {
                FunctionBody::Block(body) => inner.block(body),
                FunctionBody::Lambda(body) => inner.expression(body),
            }
        })
    }

    fn parameters(&mut self, parameters: &Parameters<'a>) -> Result<()> {
        for (position, parameter) in parameters.positional.iter().enumerate() {
            match *parameter.kind {
                ExpressionKind::Name(name) => self.parameter(name, parameter.place)?,
                _ => self.parameter(hidden_parameter(self.arena, position), parameter.place)?,
            }
        }
        let scope = self.scope();
        scope.positional_count = parameters.positional.len();
        (scope.takes_star, scope.takes_double_star) = (parameters.star.is_some(), parameters.double_star.is_some());
        let place = scope.place;
        parameters.star.iter().chain(&parameters.double_star).try_for_each(|name| self.parameter(name, place))?;
        self.unpacked_parameters(parameters.positional)
    }

    /// Adds the names inside the tuples among `patterns`: a tuple's own names first, then those of its tuples.
    fn unpacked_parameters(&mut self, patterns: &[Expression<'a>]) -> Result<()> {
        for pattern in patterns {
            let ExpressionKind::Tuple(items) = *pattern.kind else { continue };
            for item in items {
                if let ExpressionKind::Name(name) = *item.kind {
                    self.parameter(name, item.place)?;
                }
            }
            with_stack(|| self.unpacked_parameters(items))?;
        }
        Ok(())
    }

    fn parameter(&mut self, name: &'a str, place: Place) -> Result<()> {
        if std::mem::replace(&mut self.symbol(name).is_parameter, true) {
            let place = Place { line: self.scope().place.line, ..place };
            return Err(CompileError::syntax(format!("duplicate argument '{name}' in function definition"), place));
        }
        let scope = &mut self.scopes[self.current];
        scope.parameters.push(scope.mangle(self.arena, name));
        Ok(())
    }

    fn targets(&mut self, targets: &[Expression<'a>]) -> Result<()> {
        targets.iter().try_for_each(|&target| self.target(target))
    }

    fn target(&mut self, target: Expression<'a>) -> Result<()> {
        match *target.kind {
            ExpressionKind::Name(name) => self.symbol(name).is_assigned = true,
            ExpressionKind::Tuple(items) | ExpressionKind::List(items) => with_stack(|| self.targets(items))?,
            _ => self.expression(target)?,
        }
        Ok(())
    }

    fn expressions<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expression<'a>>) -> Result<()>
    where
        'a: 'e,
    {
        expressions.into_iter().try_for_each(|&expression| self.expression(expression))
    }

    fn expression(&mut self, Expression { kind, place }: Expression<'a>) -> Result<()> {
        if let ExpressionKind::Name(name) = *kind {
            self.symbol(name).is_read = true;
            return Ok(());
        }
        with_stack(|| match *kind {
            ExpressionKind::Name(_) | ExpressionKind::Literal(_) => Ok(()),
            ExpressionKind::Tuple(items)
            | ExpressionKind::List(items)
            | ExpressionKind::Set(items)
            | ExpressionKind::And(items)
            | ExpressionKind::Or(items) => self.expressions(items),
            ExpressionKind::Dict(pairs) => self.expressions(pairs.iter().flat_map(|(key, value)| [key, value])),
            ExpressionKind::Unary(_, operand) | ExpressionKind::Attribute(operand, _) => self.expression(operand),
            ExpressionKind::Binary(left, _, right) | ExpressionKind::Subscript(left, right) => {
                self.expressions(&[left, right])
            }
            ExpressionKind::Compare(first, links) => {
                self.expression(first)?;
                self.expressions(links.iter().map(|(_, operand)| operand))
            }
            ExpressionKind::Conditional(choice) => self.expressions([&choice.test, &choice.then, &choice.otherwise]),
            ExpressionKind::Lambda(function) => self.function(function, place),
            ExpressionKind::Yield(value) => {
                self.expressions(&value)?;
                self.scope().is_generator = true;
                self.check_generator(place)
            }
            ExpressionKind::Call(function, arguments) => {
                self.expression(function)?;
                self.expressions(arguments.positional)?;
                self.expressions(arguments.keywords.iter().map(|(_, value)| value))?;
                self.expressions(arguments.star.iter().chain(&arguments.double_star))
            }
            ExpressionKind::Slice(slice) => {
                self.expressions([&slice.lower, &slice.upper, &slice.step].into_iter().flatten())
            }
            ExpressionKind::Comprehension(comprehension) => self.comprehension(comprehension, place),
        })
    }

    fn comprehension(&mut self, comprehension: &Comprehension<'a>, place: Place) -> Result<()> {
        self.expression(comprehension.iterable)?;
        let Some(name) = comprehension.product.function_name() else { return self.clauses(comprehension) };
        self.inside(&comprehension.scope, ScopeKind::Function, name, place, |inner| {
            inner.scope().is_generator = matches!(comprehension.product, Product::Generator(_));
            inner.scope().positional_count = 1;
            inner.parameter(hidden_parameter(inner.arena, 0), place)?;
            inner.clauses(comprehension)
        })
    }

    fn clauses(&mut self, comprehension: &Comprehension<'a>) -> Result<()> {
        self.target(comprehension.target)?;
        for &clause in comprehension.clauses {
            match clause {
                Clause::For { target, iterable } => {
                    self.target(target)?;
                    self.expression(iterable)?;
                }
                Clause::If(test) => self.expression(test)?,
            }
        }
        match comprehension.product {
            Product::List(element) | Product::Generator(element) | Product::Set(element) => self.expression(element),
            Product::Dict { key, value } => self.expressions(&[value, key]),
        }
    }
}
