//! Simple statements.

use super::target::Access;
use super::{Generator, string};
use crate::error::{Result, Warning};
use crate::scope::ScopeKind;
use crate::token::Place;
use crate::tree::{Alias, Block, Expression, ExpressionKind, Statement, StatementKind};
use crate::{future, with_stack};
use bytecode::{Flags, Object, Op};

impl<'a> Generator<'_, 'a> {
    pub(super) fn block(&mut self, block: Block<'a>) -> Result<()> {
        with_stack(|| block.iter().try_for_each(|&statement| self.statement(statement)))
    }

    /// The body of a module or a class, whose docstring becomes `__doc__`.
    pub(super) fn documented_block(&mut self, block: Block<'a>) -> Result<()> {
        let Some((docstring, place)) = block.first().and_then(Statement::docstring) else { return self.block(block) };
        self.reach_line(place.line);
        self.load_const(docstring.to_object());
        self.variable("__doc__", Access::Store);
        self.block(&block[1..])
    }

    fn statement(&mut self, Statement { kind, place }: Statement<'a>) -> Result<()> {
        self.start_line(place.line);
        match *kind {
            StatementKind::Pass | StatementKind::Global(_) => {}
            StatementKind::Expression(value) => self.expression_statement(value)?,
            StatementKind::Assign { targets, value } => self.assign(targets, value)?,
            StatementKind::AugmentedAssign { target, operator, value } => self.augment(target, operator, value)?,
            StatementKind::Delete(targets) => targets.iter().try_for_each(|&target| self.delete(target))?,
            StatementKind::Print { destination, values, ends_line } => self.print(destination, values, ends_line)?,
            StatementKind::Return(_) if self.scope.kind != ScopeKind::Function => {
                return Err(self.error("'return' outside function", place));
            }
            StatementKind::Return(value) => {
                self.expression_or_none(value)?;
                self.emit_return();
            }
            StatementKind::Raise(operands) => self.gather(operands, Op::RaiseVarargs)?,
            StatementKind::Import(modules) => modules.iter().for_each(|module| self.import(module)),
            StatementKind::ImportFrom { module: future::MODULE, .. } if place.start > self.module.future.end => {
                return Err(self.error("from __future__ imports must occur at the beginning of the file", place));
            }
            StatementKind::ImportFrom { dots, module, names } => self.import_from(dots, module, names),
            StatementKind::Exec(operands) => self.exec(operands)?,
            StatementKind::Assert { test, message } => self.assert(test, message)?,
            StatementKind::Break => self.break_loop(place)?,
            StatementKind::Continue => self.continue_loop(place)?,
            StatementKind::If { branches, otherwise } => self.if_statement(branches, otherwise)?,
            StatementKind::While { test, body, otherwise } => self.while_loop(test, body, otherwise, place)?,
            StatementKind::For { target, iterable, body, otherwise } => {
                self.for_loop(target, iterable, body, otherwise, place)?;
            }
            StatementKind::TryExcept { body, handlers, otherwise } => {
                self.try_except(body, handlers, otherwise, place)?;
            }
            StatementKind::TryFinally { body, finally } => self.try_finally(body, finally, place)?,
            StatementKind::With { items, body } => self.with(items, body)?,
            StatementKind::Function { decorators, ref function } => {
                self.decorated(decorators, function.name, |outer| outer.function(function))?;
            }
            StatementKind::Class { decorators, ref class } => {
                self.decorated(decorators, class.name, |outer| outer.class(class))?;
            }
        }
        Ok(())
    }

    fn expression_statement(&mut self, value: Expression<'a>) -> Result<()> {
        if self.prints_values || !matches!(value.kind, ExpressionKind::Literal(_)) {
            self.expression(value)?;
            self.emit(if self.prints_values { Op::PrintExpr } else { Op::PopTop });
        }
        Ok(())
    }

    fn assign(&mut self, targets: &[Expression<'a>], value: Expression<'a>) -> Result<()> {
        self.expression(value)?;
        for (index, &target) in targets.iter().enumerate() {
            if index + 1 < targets.len() {
                self.emit(Op::DupTop);
            }
            self.store(target)?;
        }
        Ok(())
    }

    fn print(&mut self, destination: Option<Expression<'a>>, values: &[Expression<'a>], ends_line: bool) -> Result<()> {
        let Some(destination) = destination else {
            for &value in values {
                self.expression(value)?;
                self.emit(Op::PrintItem);
            }
            if ends_line {
                self.emit(Op::PrintNewline);
            }
            return Ok(());
        };
        self.expression(destination)?;
        for &value in values {
            self.emit(Op::DupTop);
            self.expression(value)?;
            self.emit_all([Op::RotTwo, Op::PrintItemTo]);
        }
        self.emit(if ends_line { Op::PrintNewlineTo } else { Op::PopTop });
        Ok(())
    }

    fn import_module(&mut self, dots: usize, module: &'a str, from_list: Object) {
        // At level -1, the importing package is searched first.
        let is_implicit = dots == 0 && !self.module.future.has(Flags::FUTURE_ABSOLUTE_IMPORT);
        self.load_const(Object::Int(if is_implicit { -1 } else { dots as i64 }));
        self.load_const(from_list);
        self.emit_named(Op::ImportName, module);
    }

    fn import(&mut self, module: &Alias<'a>) {
        self.import_module(0, module.name, Object::None);
        if module.rename.is_some() {
            // CPython does not mangle these.
            for part in module.name.split('.').skip(1) {
                let (index, _) = self.names.insert_full(part);
                self.emit_with(Op::LoadAttr, index);
            }
        }
        self.variable(module.variable(), Access::Store);
    }

    fn import_from(&mut self, dots: usize, module: &'a str, names: &[Alias<'a>]) {
        self.import_module(dots, module, Object::Tuple(names.iter().map(|alias| string(alias.name)).collect()));
        if let [Alias { name: "*", .. }] = names {
            return self.emit(Op::ImportStar);
        }
        for alias in names {
            self.emit_named(Op::ImportFrom, alias.name);
            self.variable(alias.variable(), Access::Store);
        }
        self.emit(Op::PopTop);
    }

    fn exec(&mut self, operands: &[Expression<'a>]) -> Result<()> {
        self.expression(operands[0])?;
        self.expression_or_none(operands.get(1).copied())?;
        match operands.get(2) {
            Some(&locals) => self.expression(locals)?,
            None => self.emit(Op::DupTop),
        }
        self.emit(Op::ExecStmt);
        Ok(())
    }

    fn assert(&mut self, test: Expression<'a>, message: Option<Expression<'a>>) -> Result<()> {
        if matches!(test.kind, ExpressionKind::Tuple([_, ..])) {
            let place = Place { line: self.line, ..test.place };
            self.module.warnings.push(Warning::new("assertion is always true, perhaps remove parentheses?", place));
        }
        self.expression(test)?;
        let end = self.jump_ahead(Op::PopJumpIfTrue);
        self.emit_named(Op::LoadGlobal, "AssertionError");
        if let Some(message) = message {
            self.gather(&[message], Op::CallFunction)?;
        }
        self.emit_with(Op::RaiseVarargs, 1);
        self.bind(end);
        Ok(())
    }
}
