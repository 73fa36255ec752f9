//! The nodes of `ast` as the compiler's tree. A program made them, so all that the parser guarantees is checked here.

use bumpalo::Bump;

use super::Operator;
use crate::error::{CompileError, ErrorClass, Result};
use crate::limits::MAX_TREE_LINE;
use crate::parser::MAX_ARGUMENTS;
use crate::token::Place;
use crate::tree::{
    self, Alias, Arguments, Block, Branch, Clause, Comprehension, Conditional, Expression, ExpressionKind, Function,
    FunctionBody, Handler, Literal, Parameters, Product, Program, ScopeLink, Slice, Statement, StatementKind,
    UnaryOperator, WithItem,
};
use crate::with_stack;
use bytecode::Object;
use semantics::ast::{Class, Part, Sort};

pub fn read<'a>(arena: &'a Bump, parts: &'a [Part]) -> Result<Program<'a>> {
    let mut reader = Reader { arena, parts, next: 0 };
    match reader.node()?.0 {
        Class::Module => reader.block().map(Program::Module),
        Class::Interactive => reader.block().map(Program::Interactive),
        Class::Expression => reader.value().map(Program::Expression),
        _ => Err(malformed()),
    }
}

fn invalid(message: impl Into<String>) -> Box<CompileError> {
    CompileError::other(ErrorClass::ValueError, message, Place::default())
}

/// The parts do not follow the fields of their classes.
fn malformed() -> Box<CompileError> {
    invalid("malformed syntax tree")
}

fn require(condition: bool, message: &str) -> Result<()> {
    if condition { Ok(()) } else { Err(invalid(message)) }
}

/// Whether a value can be stored there.
fn is_target(target: &Expression<'_>) -> bool {
    match *target.kind {
        ExpressionKind::Name(_) | ExpressionKind::Attribute(..) | ExpressionKind::Subscript(..) => true,
        ExpressionKind::Tuple(items) | ExpressionKind::List(items) => with_stack(|| items.iter().all(is_target)),
        _ => false,
    }
}

fn is_parameter(parameter: &Expression<'_>) -> bool {
    match *parameter.kind {
        ExpressionKind::Name(_) => true,
        ExpressionKind::Tuple(items) => with_stack(|| items.iter().all(is_parameter)),
        _ => false,
    }
}

struct Reader<'a> {
    arena: &'a Bump,
    parts: &'a [Part],
    next: usize,
}

impl<'a> Reader<'a> {
    fn part(&mut self) -> Result<&'a Part> {
        self.next += 1;
        self.parts.get(self.next - 1).ok_or_else(malformed)
    }

    /// With no source, a node's index serves as its offset: that keeps the order of statements.
    fn node(&mut self) -> Result<(Class, Place)> {
        let &Part::Node(class, position) = self.part()? else { return Err(malformed()) };
        if position.line > MAX_TREE_LINE {
            return Err(invalid(format!("lineno is over {MAX_TREE_LINE}")));
        }
        Ok((class, Place { start: self.next as u32, end: self.next as u32, line: position.line.max(0) as u32 }))
    }

    fn leaf(&mut self) -> Result<&'a Object> {
        if let Part::Leaf(object) = self.part()? { Ok(object) } else { Err(malformed()) }
    }

    fn name(&mut self) -> Result<&'a str> {
        let Object::Bytes(name) = self.leaf()? else { return Err(malformed()) };
        str::from_utf8(name).map_err(|_| invalid("an identifier is not UTF-8"))
    }

    fn operator<T: Operator>(&mut self) -> Result<T> {
        T::of(self.node()?.0).ok_or_else(malformed)
    }

    fn optional<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match self.parts.get(self.next) {
            Some(Part::Leaf(Object::None)) => self.part().map(|_| None),
            _ => read(self).map(Some),
        }
    }

    fn list<T: Copy>(&mut self, mut read: impl FnMut(&mut Self) -> Result<T>) -> Result<&'a [T]> {
        let &Part::List(len) = self.part()? else { return Err(malformed()) };
        let items = (0..len).map(|_| read(self)).collect::<Result<Vec<_>>>()?;
        Ok(self.arena.alloc_slice_copy(&items))
    }

    fn pairs<A: Copy, B: Copy>(&self, left: &[A], right: &[B], fault: &str) -> Result<&'a [(A, B)]> {
        require(left.len() == right.len(), fault)?;
        Ok(self.arena.alloc_slice_fill_iter(left.iter().copied().zip(right.iter().copied())))
    }

    fn block(&mut self) -> Result<Block<'a>> {
        with_stack(|| self.list(Self::statement))
    }

    fn statement(&mut self) -> Result<Statement<'a>> {
        let (class, place) = self.node()?;
        let kind = match class {
            Class::FunctionDef => {
                let name = self.name()?;
                let parameters = self.parameters()?;
                let body = FunctionBody::Block(self.block()?);
                let function = Function { name, parameters, body, scope: ScopeLink::default() };
                StatementKind::Function { function, decorators: self.values()? }
            }
            Class::ClassDef => {
                let name = self.name()?;
                let bases = self.values()?;
                let body = self.block()?;
                let class = tree::Class { name, bases, body, scope: ScopeLink::default() };
                StatementKind::Class { class, decorators: self.values()? }
            }
            Class::Return => StatementKind::Return(self.optional(Self::value)?),
            Class::Delete => StatementKind::Delete(self.list(Self::target)?),
            Class::Assign => {
                let targets = self.list(Self::target)?;
                require(!targets.is_empty(), "Assign has no targets")?;
                StatementKind::Assign { targets, value: self.value()? }
            }
            Class::AugAssign => {
                let target = self.target()?;
                let is_several = matches!(target.kind, ExpressionKind::Tuple(_) | ExpressionKind::List(_));
                require(!is_several, "illegal expression for augmented assignment")?;
                StatementKind::AugmentedAssign { target, operator: self.operator()?, value: self.value()? }
            }
            Class::Print => {
                let destination = self.optional(Self::value)?;
                let values = self.values()?;
                StatementKind::Print { destination, values, ends_line: self.leaf()?.is_true() }
            }
            Class::For => {
                let (target, iterable) = (self.target()?, self.value()?);
                StatementKind::For { target, iterable, body: self.block()?, otherwise: self.block()? }
            }
            Class::While => StatementKind::While { test: self.value()?, body: self.block()?, otherwise: self.block()? },
            Class::If => {
                let branch = Branch { line: place.line, test: self.value()?, body: self.block()? };
                StatementKind::If { branches: self.arena.alloc([branch]), otherwise: self.block()? }
            }
            Class::With => {
                let item = WithItem { place, manager: self.value()?, target: self.optional(Self::target)? };
                StatementKind::With { items: self.arena.alloc([item]), body: self.block()? }
            }
            Class::Raise => StatementKind::Raise(self.three_operands()?),
            Class::TryExcept => {
                let body = self.block()?;
                let handlers = self.list(Self::handler)?;
                StatementKind::TryExcept { body, handlers, otherwise: self.block()? }
            }
            Class::TryFinally => StatementKind::TryFinally { body: self.block()?, finally: self.block()? },
            Class::Assert => StatementKind::Assert { test: self.value()?, message: self.optional(Self::value)? },
            Class::Import => StatementKind::Import(self.list(Self::alias)?),
            Class::ImportFrom => {
                let module = self.optional(Self::name)?.unwrap_or_default();
                let names = self.list(Self::alias)?;
                let dots = if let &Object::Int(level) = self.leaf()? { semantics::count(level) } else { 0 };
                StatementKind::ImportFrom { dots, module, names }
            }
            Class::Exec => {
                let operands @ [_, ..] = self.three_operands()? else { return Err(malformed()) };
                StatementKind::Exec(operands)
            }
            Class::Global => StatementKind::Global(self.list(Self::name)?),
            Class::Expr => StatementKind::Expression(self.value()?),
            Class::Pass => StatementKind::Pass,
            Class::Break => StatementKind::Break,
            Class::Continue => StatementKind::Continue,
            _ => return Err(malformed()),
        };
        Ok(Statement { kind: self.arena.alloc(kind), place })
    }

    /// Those up to the first that is left out.
    fn three_operands(&mut self) -> Result<&'a [Expression<'a>]> {
        let operands = [self.optional(Self::value)?, self.optional(Self::value)?, self.optional(Self::value)?];
        Ok(self.arena.alloc_slice_copy(&operands.into_iter().map_while(|operand| operand).collect::<Vec<_>>()))
    }

    fn handler(&mut self) -> Result<Handler<'a>> {
        let place = self.node()?.1;
        let class = self.optional(Self::value)?;
        let target = self.optional(Self::target)?;
        Ok(Handler { place, class, target, body: self.block()? })
    }

    fn alias(&mut self) -> Result<Alias<'a>> {
        self.node()?;
        Ok(Alias { name: self.name()?, rename: self.optional(Self::name)? })
    }

    fn parameters(&mut self) -> Result<Parameters<'a>> {
        self.node()?;
        let positional = self.values()?;
        let star = self.optional(Self::name)?;
        let double_star = self.optional(Self::name)?;
        let defaults = self.values()?;
        require(positional.iter().all(is_parameter), "invalid expression in parameter list")?;
        require(defaults.len() <= positional.len(), "arguments has more defaults than args")?;
        Ok(Parameters { positional, defaults, star, double_star })
    }

    fn target(&mut self) -> Result<Expression<'a>> {
        let target = self.value()?;
        require(is_target(&target), "expression cannot be assigned to or deleted")?;
        Ok(target)
    }

    fn values(&mut self) -> Result<&'a [Expression<'a>]> {
        self.list(Self::value)
    }

    /// An expression or a slice.
    fn value(&mut self) -> Result<Expression<'a>> {
        let (class, place) = self.node()?;
        if class == Class::Index {
            return with_stack(|| self.value());
        }
        let kind = with_stack(|| self.expression(class))?;
        // Where an expression stands already tells whether it is loaded, stored or deleted.
        if class.fields().last().is_some_and(|field| field.sort == Sort::Context) {
            self.node()?;
        }
        Ok(Expression { kind: self.arena.alloc(kind), place })
    }

    fn expression(&mut self, class: Class) -> Result<ExpressionKind<'a>> {
        let arena = self.arena;
        Ok(match class {
            Class::BoolOp => {
                let (operator, operands) = (self.node()?.0, self.values()?);
                require(!operands.is_empty(), "BoolOp has no values")?;
                if operator == Class::And { ExpressionKind::And(operands) } else { ExpressionKind::Or(operands) }
            }
            Class::BinOp => ExpressionKind::Binary(self.value()?, self.operator()?, self.value()?),
            Class::UnaryOp => ExpressionKind::Unary(self.operator()?, self.value()?),
            Class::Repr => ExpressionKind::Unary(UnaryOperator::Repr, self.value()?),
            Class::Lambda => {
                let parameters = self.parameters()?;
                let body = FunctionBody::Lambda(self.value()?);
                let scope = ScopeLink::default();
                ExpressionKind::Lambda(arena.alloc(Function { name: "<lambda>", parameters, body, scope }))
            }
            Class::IfExp => {
                let test = self.value()?;
                let then = self.value()?;
                let otherwise = self.value()?;
                ExpressionKind::Conditional(arena.alloc(Conditional { test, then, otherwise }))
            }
            Class::Dict => {
                let (keys, values) = (self.values()?, self.values()?);
                ExpressionKind::Dict(self.pairs(keys, values, "Dict has not as many keys as values")?)
            }
            Class::Set => ExpressionKind::Set(self.values()?),
            Class::List => ExpressionKind::List(self.values()?),
            Class::Tuple | Class::ExtSlice => ExpressionKind::Tuple(self.values()?),
            Class::ListComp | Class::SetComp | Class::DictComp | Class::GeneratorExp => self.comprehension(class)?,
            Class::Yield => ExpressionKind::Yield(self.optional(Self::value)?),
            Class::Compare => {
                let first = self.value()?;
                let operators = self.list(Self::operator)?;
                let operands = self.values()?;
                let links = self.pairs(operators, operands, "Compare has not as many ops as comparators")?;
                ExpressionKind::Compare(first, links)
            }
            Class::Call => ExpressionKind::Call(self.value()?, arena.alloc(self.arguments()?)),
            Class::Num | Class::Str => ExpressionKind::Literal(match self.leaf()? {
                Object::Bytes(bytes) => Literal::Bytes(bytes),
                Object::Unicode(text) => Literal::Unicode(text.utf8()),
                other => Literal::Given(other),
            }),
            Class::Attribute => ExpressionKind::Attribute(self.value()?, self.name()?),
            Class::Subscript => ExpressionKind::Subscript(self.value()?, self.value()?),
            Class::Name => ExpressionKind::Name(self.name()?),
            Class::Ellipsis => ExpressionKind::Literal(Literal::Ellipsis),
            Class::Slice => {
                let lower = self.optional(Self::value)?;
                let upper = self.optional(Self::value)?;
                ExpressionKind::Slice(arena.alloc(Slice { lower, upper, step: self.optional(Self::value)? }))
            }
            _ => return Err(malformed()),
        })
    }

    fn arguments(&mut self) -> Result<Arguments<'a>> {
        let positional = self.values()?;
        let keywords = self.list(|this| {
            this.node()?;
            Ok((this.name()?, this.value()?))
        })?;
        if positional.len().max(keywords.len()) > MAX_ARGUMENTS {
            return Err(invalid(format!("more than {MAX_ARGUMENTS} arguments")));
        }
        let star = self.optional(Self::value)?;
        let double_star = self.optional(Self::value)?;
        Ok(Arguments { positional, keywords, star, double_star })
    }

    fn comprehension(&mut self, class: Class) -> Result<ExpressionKind<'a>> {
        let product = match (class, self.value()?) {
            (Class::ListComp, element) => Product::List(element),
            (Class::SetComp, element) => Product::Set(element),
            (Class::GeneratorExp, element) => Product::Generator(element),
            (_, key) => Product::Dict { key, value: self.value()? },
        };
        let mut clauses = Vec::new();
        self.list(|this| {
            this.node()?;
            clauses.push(Clause::For { target: this.target()?, iterable: this.value()? });
            clauses.extend(this.values()?.iter().copied().map(Clause::If));
            Ok(())
        })?;
        let [Clause::For { target, iterable }, ref later @ ..] = clauses[..] else {
            return Err(invalid("comprehension has no generators"));
        };
        let clauses = self.arena.alloc_slice_copy(later);
        let scope = ScopeLink::default();
        Ok(ExpressionKind::Comprehension(self.arena.alloc(Comprehension { product, iterable, target, clauses, scope })))
    }
}
