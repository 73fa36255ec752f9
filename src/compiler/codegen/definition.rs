//! Functions, classes and comprehensions.

use std::sync::Arc;

use super::constant::Constant;
use super::target::Access;
use super::{Generator, Label, string};
use crate::error::Result;
use crate::tree::{
    Class, Clause, Comprehension, Expression, ExpressionKind, Function, FunctionBody, Product, ScopeLink, Statement,
};
use bytecode::{Object, Op};

impl<'a> Generator<'_, 'a> {
    /// Makes a function of the code that `body` writes, and of the defaults on the stack.
    fn closure(
        &mut self,
        link: &ScopeLink,
        defaults: usize,
        body: impl FnOnce(&mut Generator<'_, 'a>) -> Result<()>,
    ) -> Result<()> {
        let mut inner = Generator::new(self.module, link.get());
        body(&mut inner)?;
        let free = &inner.scope.free;
        let code = Object::Code(Arc::new(inner.finish()));
        if !free.is_empty() {
            for name in free {
                self.emit_with(Op::LoadClosure, self.scope.cell_index(name));
            }
            self.emit_with(Op::BuildTuple, free.len());
        }
        self.load_const(code);
        self.emit_with(if free.is_empty() { Op::MakeFunction } else { Op::MakeClosure }, defaults);
        Ok(())
    }

    pub(super) fn decorated(
        &mut self,
        decorators: &[Expression<'a>],
        name: &'a str,
        definition: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.expressions(decorators)?;
        definition(self)?;
        for _ in decorators {
            self.emit_with(Op::CallFunction, 1);
        }
        self.variable(name, Access::Store);
        Ok(())
    }

    pub(super) fn function(&mut self, function: &Function<'a>) -> Result<()> {
        self.expressions(function.parameters.defaults)?;
        self.closure(&function.scope, function.parameters.defaults.len(), |inner| inner.function_body(function))
    }

    fn function_body(&mut self, function: &Function<'a>) -> Result<()> {
        let docstring = match function.body {
            FunctionBody::Block(block) => block.first().and_then(Statement::docstring),
            FunctionBody::Lambda(_) => None,
        };
        // The first constant is what `__doc__` gives.
        self.consts.insert(Constant(docstring.map_or(Object::None, |(text, _)| text.to_object())));
        for (&parameter, name) in function.parameters.positional.iter().zip(&self.scope.parameters) {
            if matches!(parameter.kind, ExpressionKind::Tuple(_)) {
                self.variable(name, Access::Load);
                self.store(parameter)?;
            }
        }
        match function.body {
            FunctionBody::Block(block) => self.block(&block[usize::from(docstring.is_some())..])?,
            FunctionBody::Lambda(value) => {
                self.expression(value)?;
                if self.scope.is_generator { self.emit(Op::PopTop) } else { self.emit_return() }
            }
        }
        Ok(())
    }

    pub(super) fn class(&mut self, class: &Class<'a>) -> Result<()> {
        self.load_const(string(class.name));
        self.gather(class.bases, Op::BuildTuple)?;
        self.closure(&class.scope, 0, |inner| {
            inner.variable("__name__", Access::Load);
            inner.variable("__module__", Access::Store);
            inner.documented_block(class.body)?;
            inner.emit(Op::LoadLocals);
            inner.emit_return();
            Ok(())
        })?;
        self.emit_with(Op::CallFunction, 0);
        self.emit(Op::BuildClass);
        Ok(())
    }

    pub(super) fn comprehension(&mut self, comprehension: &Comprehension<'a>) -> Result<()> {
        let collection = match comprehension.product {
            Product::List(_) => {
                self.emit_with(Op::BuildList, 0);
                self.iterator(comprehension.iterable)?;
                return self.loops(comprehension);
            }
            Product::Generator(_) => None,
            Product::Set(_) => Some(Op::BuildSet),
            Product::Dict { .. } => Some(Op::BuildMap),
        };
        self.closure(&comprehension.scope, 0, |inner| {
            if let Some(build) = collection {
                inner.emit_with(build, 0);
            }
            inner.emit_with(Op::LoadFast, 0);
            inner.loops(comprehension)?;
            if collection.is_some() {
                inner.emit_return();
            }
            Ok(())
        })?;
        self.iterator(comprehension.iterable)?;
        self.emit_with(Op::CallFunction, 1);
        Ok(())
    }

    /// The loops of a comprehension, whose first iterator is on the stack.
    fn loops(&mut self, comprehension: &Comprehension<'a>) -> Result<()> {
        let mut loops = vec![self.open_loop(comprehension.target)?];
        for &clause in comprehension.clauses {
            match clause {
                Clause::For { target, iterable } => {
                    self.iterator(iterable)?;
                    loops.push(self.open_loop(target)?);
                }
                Clause::If(test) => {
                    self.expression(test)?;
                    self.jump(Op::PopJumpIfFalse, loops[loops.len() - 1].repeat);
                }
            }
        }
        self.element(comprehension.product, loops.len())?;
        for Loop { head, repeat, exit } in loops.into_iter().rev() {
            self.bind(repeat);
            self.jump(Op::JumpAbsolute, head);
            self.bind(exit);
        }
        Ok(())
    }

    fn open_loop(&mut self, target: Expression<'a>) -> Result<Loop> {
        let opened = Loop { head: self.here(), repeat: self.label(), exit: self.jump_ahead(Op::ForIter) };
        self.store(target)?;
        Ok(opened)
    }

    /// Adds an element to the collection that lies under the iterators, or yields it.
    fn element(&mut self, product: Product<'a>, iterators: usize) -> Result<()> {
        let (operands, add): (&[_], _) = match product {
            Product::List(element) => (&[element], Op::ListAppend),
            Product::Set(element) => (&[element], Op::SetAdd),
            Product::Dict { key, value } => (&[value, key], Op::MapAdd),
            Product::Generator(element) => {
                self.expression(element)?;
                self.emit_all([Op::YieldValue, Op::PopTop]);
                return Ok(());
            }
        };
        self.expressions(operands)?;
        self.emit_with(add, iterators + 1);
        Ok(())
    }
}

struct Loop {
    head: Label,
    /// The jump back to the head.
    repeat: Label,
    exit: Label,
}
