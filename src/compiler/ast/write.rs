//! The compiler's tree as the nodes of `ast`, each at the line and column that CPython gives it.

use super::Operator;
use crate::token::{BinaryOperator, Keyword, Kind, Place, Token};
use crate::tree::{
    Alias, Block, Branch, Clause, Comprehension, Expression, ExpressionKind, Function, FunctionBody, Literal, Product,
    Program, Statement, StatementKind, UnaryOperator, WithItem,
};
use crate::{source, with_stack};
use bytecode::Object;
use semantics::ast::{Class, Part, Position};

pub fn write(program: &Program<'_>, text: &[u8], tokens: &[Token]) -> Vec<Part> {
    let mut writer = Writer { parts: Vec::new(), line_starts: source::line_starts(text), tokens };
    match *program {
        Program::Module(block) => writer.plain(Class::Module).block(block),
        Program::Interactive(block) => writer.plain(Class::Interactive).block(block),
        Program::Expression(value) => writer.plain(Class::Expression).value(value),
    };
    writer.parts
}

struct Writer<'a> {
    parts: Vec<Part>,
    line_starts: Vec<usize>,
    tokens: &'a [Token],
}

impl Writer<'_> {
    fn push(&mut self, part: Part) -> &mut Self {
        self.parts.push(part);
        self
    }

    fn plain(&mut self, class: Class) -> &mut Self {
        self.push(Part::Node(class, Position::default()))
    }

    /// A node that starts at the token with this index. A string of several lines is at column -1 of its last.
    fn node_at(&mut self, class: Class, token: usize) -> &mut Self {
        let Place { start, line, .. } = self.tokens[token].place;
        let line_start = self.line_starts.get((line as usize).saturating_sub(1)).copied().unwrap_or_default();
        let column = (start as usize).checked_sub(line_start).map_or(-1, |column| column as i32);
        self.push(Part::Node(class, Position { line: line as i32, column }))
    }

    fn node(&mut self, class: Class, place: Place) -> &mut Self {
        self.node_at(class, self.token_from(place.start))
    }

    /// The index of the first token that has text at or after an offset.
    fn token_from(&self, offset: u32) -> usize {
        self.tokens.partition_point(|token| token.place.end <= offset).min(self.tokens.len() - 1)
    }

    fn name(&mut self, name: &str) -> &mut Self {
        self.optional_name(Some(name))
    }

    fn optional_name(&mut self, name: Option<&str>) -> &mut Self {
        self.push(Part::Leaf(name.map_or(Object::None, |name| Object::Bytes(name.as_bytes().into()))))
    }

    fn list<T: Copy>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, T) -> &mut Self) -> &mut Self {
        self.push(Part::List(items.len()));
        for &item in items {
            write(self, item);
        }
        self
    }

    fn block(&mut self, block: Block<'_>) -> &mut Self {
        with_stack(|| self.list(block, Self::statement))
    }

    fn statement(&mut self, Statement { kind, place }: Statement<'_>) -> &mut Self {
        match *kind {
            StatementKind::Expression(value) => self.node(Class::Expr, place).value(value),
            StatementKind::Assign { targets, value } => {
                self.node(Class::Assign, place).expressions(targets, Class::Store).value(value)
            }
            StatementKind::AugmentedAssign { target, operator, value } => {
                self.node(Class::AugAssign, place).target(target).plain(operator.class()).value(value)
            }
            StatementKind::Print { destination, values, ends_line } => {
                self.node(Class::Print, place).optional(destination).values(values);
                self.push(Part::Leaf(Object::Bool(ends_line)))
            }
            StatementKind::Delete(targets) => self.node(Class::Delete, place).expressions(targets, Class::Del),
            StatementKind::Pass => self.node(Class::Pass, place),
            StatementKind::Break => self.node(Class::Break, place),
            StatementKind::Continue => self.node(Class::Continue, place),
            StatementKind::Return(value) => self.node(Class::Return, place).optional(value),
            StatementKind::Raise(operands) => self.node(Class::Raise, place).three_operands(operands),
            StatementKind::Exec(operands) => self.node(Class::Exec, place).three_operands(operands),
            StatementKind::Import(names) => self.node(Class::Import, place).list(names, Self::alias),
            StatementKind::ImportFrom { dots, module, names } => {
                self.node(Class::ImportFrom, place).optional_name(Some(module).filter(|name| !name.is_empty()));
                self.list(names, Self::alias).push(Part::Leaf(Object::Int(dots as i64)))
            }
            StatementKind::Global(names) => self.node(Class::Global, place).list(names, Self::name),
            StatementKind::Assert { test, message } => self.node(Class::Assert, place).value(test).optional(message),
            StatementKind::If { branches, otherwise } => self.branches(branches, place).block(otherwise),
            StatementKind::While { test, body, otherwise } => {
                self.node(Class::While, place).value(test).block(body).block(otherwise)
            }
            StatementKind::For { target, iterable, body, otherwise } => {
                self.node(Class::For, place).loop_target(target).value(iterable).block(body).block(otherwise)
            }
            StatementKind::TryExcept { body, handlers, otherwise } => {
                self.node(Class::TryExcept, place).block(body).list(handlers, |this, handler| {
                    this.node(Class::ExceptHandler, handler.place).optional(handler.class);
                    this.optional_in(handler.target, Class::Store).block(handler.body)
                });
                self.block(otherwise)
            }
            StatementKind::TryFinally { body, finally } => {
                self.node(Class::TryFinally, place).block(body).block(finally)
            }
            StatementKind::With { items, body } => self.managers(items).block(body),
            StatementKind::Function { decorators, ref function } => {
                self.node(Class::FunctionDef, place).name(function.name).function(function);
                self.values(decorators)
            }
            StatementKind::Class { decorators, ref class } => {
                self.node(Class::ClassDef, place).name(class.name).values(class.bases).block(class.body);
                self.values(decorators)
            }
        }
    }

    fn three_operands(&mut self, operands: &[Expression<'_>]) -> &mut Self {
        for index in 0..3 {
            self.optional(operands.get(index).copied());
        }
        self
    }

    fn alias(&mut self, alias: Alias<'_>) -> &mut Self {
        self.plain(Class::Alias).name(alias.name).optional_name(alias.rename)
    }

    /// Each `elif` is the whole `else` of the branch before it, and starts where its test does, brackets included.
    fn branches(&mut self, branches: &[Branch<'_>], place: Place) -> &mut Self {
        for (index, branch) in branches.iter().enumerate() {
            if index == 0 {
                self.node(Class::If, place);
            } else {
                let before = &self.tokens[..self.token_from(branch.test.place.start)];
                let keyword = before.iter().rposition(|token| token.kind == Keyword::Elif.into());
                self.push(Part::List(1)).node_at(Class::If, keyword.unwrap_or_default() + 1);
            }
            self.value(branch.test).block(branch.body);
        }
        self
    }

    /// Each manager but the first is the whole body of the one before it.
    fn managers(&mut self, items: &[WithItem<'_>]) -> &mut Self {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.push(Part::List(1));
            }
            self.node(Class::With, item.place).value(item.manager).optional_in(item.target, Class::Store);
        }
        self
    }

    fn function(&mut self, Function { parameters, body, .. }: &Function<'_>) -> &mut Self {
        self.plain(Class::Arguments).list(parameters.positional, |this, parameter| {
            let is_name = matches!(parameter.kind, ExpressionKind::Name(_));
            this.expression(parameter, if is_name { Class::Param } else { Class::Store })
        });
        self.optional_name(parameters.star).optional_name(parameters.double_star).values(parameters.defaults);
        match *body {
            FunctionBody::Block(block) => self.block(block),
            FunctionBody::Lambda(value) => self.value(value),
        }
    }

    fn value(&mut self, value: Expression<'_>) -> &mut Self {
        self.expression(value, Class::Load)
    }

    fn target(&mut self, target: Expression<'_>) -> &mut Self {
        self.expression(target, Class::Store)
    }

    /// A tuple of variables with no brackets around it takes the position of the first.
    fn loop_target(&mut self, target: Expression<'_>) -> &mut Self {
        let index = self.parts.len();
        let before = self.token_from(target.place.start).saturating_sub(1);
        let is_bare_tuple =
            matches!(target.kind, ExpressionKind::Tuple(_)) && self.tokens[before].kind == Kind::Keyword(Keyword::For);
        self.target(target);
        let first = self.parts[index + 1..].iter().find_map(|part| match part {
            Part::Node(_, position) => Some(*position),
            _ => None,
        });
        if is_bare_tuple && let Some(position) = first {
            self.parts[index] = Part::Node(Class::Tuple, position);
        }
        self
    }

    fn values(&mut self, values: &[Expression<'_>]) -> &mut Self {
        self.list(values, Self::value)
    }

    fn expressions(&mut self, items: &[Expression<'_>], context: Class) -> &mut Self {
        self.list(items, |this, item| this.expression(item, context))
    }

    fn optional(&mut self, value: Option<Expression<'_>>) -> &mut Self {
        self.optional_in(value, Class::Load)
    }

    fn optional_in(&mut self, expression: Option<Expression<'_>>, context: Class) -> &mut Self {
        match expression {
            Some(expression) => self.expression(expression, context),
            None => self.push(Part::Leaf(Object::None)),
        }
    }

    fn expression(&mut self, Expression { kind, place }: Expression<'_>, context: Class) -> &mut Self {
        with_stack(move || match *kind {
            ExpressionKind::Name(name) => self.node(Class::Name, place).name(name).plain(context),
            ExpressionKind::Literal(literal) => {
                let is_string = matches!(literal, Literal::Bytes(_) | Literal::Unicode(_));
                self.node(if is_string { Class::Str } else { Class::Num }, place).push(Part::Leaf(literal.to_object()))
            }
            ExpressionKind::Tuple(items) => self.node(Class::Tuple, place).expressions(items, context).plain(context),
            ExpressionKind::List(items) => self.node(Class::List, place).expressions(items, context).plain(context),
            ExpressionKind::Set(items) => self.node(Class::Set, place).values(items),
            ExpressionKind::Dict(pairs) => {
                self.node(Class::Dict, place).list(pairs, |this, (key, _)| this.value(key));
                self.list(pairs, |this, (_, value)| this.value(value))
            }
            ExpressionKind::Unary(UnaryOperator::Repr, operand) => self.node(Class::Repr, place).value(operand),
            ExpressionKind::Unary(operator, operand) => {
                self.node(Class::UnaryOp, place).plain(operator.class()).value(operand)
            }
            ExpressionKind::Binary(left, operator, right) => {
                self.node_at(Class::BinOp, self.start_of_operation(left, operator, place));
                self.value(left).plain(operator.class()).value(right)
            }
            ExpressionKind::And(operands) => self.node(Class::BoolOp, place).plain(Class::And).values(operands),
            ExpressionKind::Or(operands) => self.node(Class::BoolOp, place).plain(Class::Or).values(operands),
            ExpressionKind::Compare(first, links) => {
                self.node(Class::Compare, place).value(first).list(links, |this, link| this.plain(link.0.class()));
                self.list(links, |this, (_, operand)| this.value(operand))
            }
            ExpressionKind::Conditional(choice) => {
                self.node(Class::IfExp, place).value(choice.test).value(choice.then).value(choice.otherwise)
            }
            ExpressionKind::Lambda(function) => self.node(Class::Lambda, place).function(function),
            ExpressionKind::Yield(value) => self.node(Class::Yield, place).optional(value),
            ExpressionKind::Call(function, arguments) => {
                self.suffixed(Class::Call, function).values(arguments.positional);
                self.list(arguments.keywords, |this, (name, value)| this.plain(Class::Keyword).name(name).value(value));
                self.optional(arguments.star).optional(arguments.double_star)
            }
            ExpressionKind::Attribute(owner, name) => self.suffixed(Class::Attribute, owner).name(name).plain(context),
            ExpressionKind::Subscript(owner, index) => {
                self.suffixed(Class::Subscript, owner).index(index).plain(context)
            }
            ExpressionKind::Slice(slice) => {
                self.plain(Class::Slice).optional(slice.lower).optional(slice.upper).optional(slice.step)
            }
            ExpressionKind::Comprehension(comprehension) => self.comprehension(comprehension, place),
        })
    }

    /// In a run of operators of one level, each operation but the first starts at its operator.
    fn start_of_operation(&self, left: Expression<'_>, operator: BinaryOperator, place: Place) -> usize {
        let continues_run = left.place.start == place.start
            && matches!(left.kind, ExpressionKind::Binary(_, earlier, _) if earlier.precedence() == operator.precedence());
        self.token_from(if continues_run { left.place.end } else { place.start })
    }

    /// A node that takes the position of its first field.
    fn suffixed(&mut self, class: Class, owner: Expression<'_>) -> &mut Self {
        let index = self.parts.len();
        self.plain(class).value(owner);
        if let Part::Node(_, position) = self.parts[index + 1] {
            self.parts[index] = Part::Node(class, position);
        }
        self
    }

    fn index(&mut self, index: Expression<'_>) -> &mut Self {
        let is_slice = |item: &Expression<'_>| {
            matches!(item.kind, ExpressionKind::Slice(_) | ExpressionKind::Literal(Literal::Ellipsis))
        };
        match *index.kind {
            ExpressionKind::Literal(Literal::Ellipsis) => self.plain(Class::Ellipsis),
            ExpressionKind::Slice(_) => self.value(index),
            ExpressionKind::Tuple(items) if items.iter().any(is_slice) => {
                self.plain(Class::ExtSlice).list(items, Self::index)
            }
            _ => self.plain(Class::Index).value(index),
        }
    }

    fn comprehension(&mut self, comprehension: &Comprehension<'_>, place: Place) -> &mut Self {
        match comprehension.product {
            Product::List(element) => self.node(Class::ListComp, place).value(element),
            Product::Generator(element) => self.node(Class::GeneratorExp, place).value(element),
            Product::Set(element) => self.node(Class::SetComp, place).value(element),
            Product::Dict { key, value } => self.node(Class::DictComp, place).value(key).value(value),
        };
        let first = Clause::For { target: comprehension.target, iterable: comprehension.iterable };
        let clauses = [&[first], comprehension.clauses].concat();
        let loops: Vec<_> = clauses.chunk_by(|_, next| matches!(next, Clause::If(_))).collect();
        self.push(Part::List(loops.len()));
        for clauses in loops {
            for &clause in clauses {
                match clause {
                    Clause::For { target, iterable } => {
                        let tests = Part::List(clauses.len() - 1);
                        self.plain(Class::Comprehension).loop_target(target).value(iterable).push(tests)
                    }
                    Clause::If(test) => self.value(test),
                };
            }
        }
        self
    }
}
