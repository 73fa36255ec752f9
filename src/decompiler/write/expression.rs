//! Expressions as source, with only the brackets that they need.

use std::fmt::Write;

use compiler::tree::{
    Arguments, BinaryOperator, Clause, Comprehension, Expression, ExpressionKind, Function, FunctionBody, Literal,
    Parameters, Product, Slice, UnaryOperator,
};

use super::{Writer, constant};
use crate::builder::constant as value_of;
use crate::unit::UnitId;
use bytecode::{COMPARISONS, Object};

/// How tightly an expression binds, the loosest first.
#[rustfmt::skip]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Yield, Tuple, Test, Or, And, Not, Comparison, BitOr, BitXor, BitAnd, Shift, Sum, Product, Unary, Power, Atom,
}

/// The level of an operator, and the next one up.
fn levels(operator: BinaryOperator) -> (Level, Level) {
    use Level::*;
    let rising = [BitOr, BitXor, BitAnd, Shift, Sum, Product, Unary];
    match operator {
        BinaryOperator::Power => (Power, Unary),
        _ => (rising[usize::from(operator.precedence()) - 1], rising[usize::from(operator.precedence())]),
    }
}

fn level(expression: Expression<'_>) -> Level {
    match *expression.kind {
        ExpressionKind::Literal(Literal::Given(value)) => constant::level(value),
        ExpressionKind::Literal(Literal::Int(..0)) => Level::Unary,
        ExpressionKind::Yield(_) => Level::Yield,
        ExpressionKind::Tuple([_, _, ..]) => Level::Tuple,
        ExpressionKind::Lambda(_) | ExpressionKind::Conditional(_) => Level::Test,
        ExpressionKind::Or(_) => Level::Or,
        ExpressionKind::And(_) => Level::And,
        ExpressionKind::Unary(UnaryOperator::Not, _) => Level::Not,
        ExpressionKind::Compare(..) => Level::Comparison,
        ExpressionKind::Binary(_, operator, _) => levels(operator).0,
        ExpressionKind::Unary(operator, _) if operator != UnaryOperator::Repr => Level::Unary,
        _ => Level::Atom,
    }
}

fn is_number(expression: Expression<'_>) -> bool {
    matches!(value_of(expression), Some(Object::Int(_) | Object::Long(_) | Object::Float(_) | Object::Complex(..)))
}

impl<'a> Writer<'a> {
    /// Writes an expression in a place that takes none looser than `wanted`.
    pub(super) fn expression(&mut self, expression: Expression<'a>, wanted: Level) {
        self.reach(expression.place);
        let has_operands = !matches!(
            expression.kind,
            ExpressionKind::Unary(..) | ExpressionKind::Lambda(_) | ExpressionKind::Yield(_)
        );
        let own = level(expression);
        self.grouped(own, wanted, has_operands && own < Level::Unary, |this| this.bare_expression(expression));
    }

    /// Puts brackets around what binds too loosely. Without them, it may still be a group that can break.
    pub(super) fn grouped(&mut self, own: Level, wanted: Level, can_break: bool, write: impl FnOnce(&mut Self)) {
        if own < wanted {
            self.bracketed("(", ")", write);
        } else if can_break && own != Level::Atom {
            self.bracketed("", "", write);
        } else {
            self.nested(write);
        }
    }

    pub(super) fn bracketed(&mut self, open: &str, close: &str, write: impl FnOnce(&mut Self)) {
        self.line.open(open);
        self.nested(write);
        self.line.close(close);
    }

    /// A space at which the line may break, ahead of this expression.
    pub(super) fn space_before(&mut self, next: Expression<'a>) {
        let start = self.units[self.unit].graph.nodes.get(next.place.start as usize);
        if start.is_some_and(|start| start.hints.starts_line) { self.line.original_break() } else { self.line.space() }
    }

    /// The comma ahead of an item, unless it is the first.
    fn comma(&mut self, is_first: &mut bool, item: Expression<'a>) {
        if !std::mem::take(is_first) {
            self.put(",");
            self.space_before(item);
        }
    }

    pub(super) fn expressions(&mut self, items: &[Expression<'a>]) {
        let mut is_first = true;
        for &item in items {
            self.comma(&mut is_first, item);
            self.expression(item, Level::Test);
        }
    }

    /// An operator or a keyword, and the operand after it.
    fn operand(&mut self, word: &str, operand: Expression<'a>, wanted: Level) {
        self.space_before(operand);
        self.put(word);
        self.put(" ");
        self.expression(operand, wanted);
    }

    fn bare_expression(&mut self, expression: Expression<'a>) {
        match *expression.kind {
            ExpressionKind::Name(name) => self.private_name(name),
            ExpressionKind::Literal(Literal::Given(value)) => self.constant(value),
            ExpressionKind::Literal(literal) => self.constant(&literal.to_object()),
            ExpressionKind::Tuple(items @ [_, _, ..]) => self.expressions(items),
            ExpressionKind::Tuple(items) => self.bracketed("(", ")", |this| {
                this.expressions(items);
                this.put(if items.is_empty() { "" } else { "," });
            }),
            ExpressionKind::List(items) => self.bracketed("[", "]", |this| this.expressions(items)),
            ExpressionKind::Set(items) => self.bracketed("{", "}", |this| this.expressions(items)),
            ExpressionKind::Dict(items) => self.bracketed("{", "}", |this| this.dict_items(items)),
            ExpressionKind::Unary(operator, operand) => self.unary(operator, operand),
            ExpressionKind::Binary(left, operator, right) => self.binary(left, operator, right),
            ExpressionKind::And(_) => self.short_circuit(expression, "and", Level::Not),
            ExpressionKind::Or(_) => self.short_circuit(expression, "or", Level::And),
            ExpressionKind::Compare(first, links) => {
                self.expression(first, Level::BitOr);
                for &(test, operand) in links {
                    self.operand(COMPARISONS[test as usize], operand, Level::BitOr);
                }
            }
            ExpressionKind::Conditional(conditional) => {
                self.expression(conditional.then, Level::Or);
                // The test is evaluated first, so a line that starts there is that of the whole.
                self.line.space();
                self.keyword_with("if", Some(conditional.test), Level::Or);
                self.operand("else", conditional.otherwise, Level::Test);
            }
            ExpressionKind::Lambda(function) => self.lambda(function),
            ExpressionKind::Yield(value) => self.keyword_with("yield", value, Level::Tuple),
            ExpressionKind::Call(function, arguments) => self.call(function, arguments),
            ExpressionKind::Attribute(owner, name) => {
                self.operand_that_may_be_number(owner, Level::Atom);
                self.put(".");
                self.private_name(name);
            }
            ExpressionKind::Subscript(owner, index) => {
                self.expression(owner, Level::Atom);
                self.bracketed("[", "]", |this| this.index(index));
            }
            ExpressionKind::Slice(slice) => self.slice(slice),
            ExpressionKind::Comprehension(comprehension) => {
                let (open, close) = match comprehension.product {
                    Product::List(_) => ("[", "]"),
                    Product::Generator(_) => ("(", ")"),
                    Product::Set(_) | Product::Dict { .. } => ("{", "}"),
                };
                self.bracketed(open, close, |this| this.comprehension(comprehension));
            }
        }
    }

    pub(super) fn keyword_with(&mut self, keyword: &str, value: Option<Expression<'a>>, wanted: Level) {
        self.put(keyword);
        if let Some(value) = value {
            self.put(" ");
            self.expression(value, wanted);
        }
    }

    fn dict_items(&mut self, items: &[(Expression<'a>, Expression<'a>)]) {
        let mut is_first = true;
        for &(key, value) in items {
            self.comma(&mut is_first, value);
            self.expression(key, Level::Test);
            self.put(": ");
            self.expression(value, Level::Test);
        }
    }

    /// A number would take a dot after it, or a minus before it, for a part of itself.
    fn operand_that_may_be_number(&mut self, operand: Expression<'a>, wanted: Level) {
        if is_number(operand) {
            self.bracketed("(", ")", |this| this.expression(operand, Level::Test));
        } else {
            self.expression(operand, wanted);
        }
    }

    fn unary(&mut self, operator: UnaryOperator, operand: Expression<'a>) {
        let (sign, wanted) = match operator {
            UnaryOperator::Plus => ("+", Level::Unary),
            UnaryOperator::Invert => ("~", Level::Unary),
            UnaryOperator::Not => ("not ", Level::Not),
            UnaryOperator::Repr => ("`", Level::Test),
            UnaryOperator::Minus => {
                self.put("-");
                return self.operand_that_may_be_number(operand, Level::Unary);
            }
        };
        self.put(sign);
        self.expression(operand, wanted);
        self.put(if operator == UnaryOperator::Repr { sign } else { "" });
    }

    /// A run of operators of one level is one group.
    fn binary(&mut self, mut left: Expression<'a>, operator: BinaryOperator, right: Expression<'a>) {
        let (own, tighter) = levels(operator);
        let mut rest = vec![(operator, right)];
        while let ExpressionKind::Binary(first, inner, second) = *left.kind
            && own != Level::Power
            && levels(inner).0 == own
        {
            rest.push((inner, second));
            left = first;
        }
        self.expression(left, if own == Level::Power { Level::Atom } else { own });
        for (operator, operand) in rest.into_iter().rev() {
            match value_of(operand) {
                Some(&Object::Int(mask @ 10..)) if own < Level::Shift => {
                    self.space_before(operand);
                    _ = write!(self.line.text, "{} {mask:#x}", operator.symbol());
                }
                _ => self.operand(operator.symbol(), operand, tighter),
            }
        }
    }

    /// `(a and b) and c` has jumps of its own, unless they were threaded.
    fn short_circuit(&mut self, whole: Expression<'a>, word: &str, wanted: Level) {
        let is_threaded = self.plans[self.unit].reading.is_optimized || self.units[self.unit].is_foreign;
        let (mut pending, mut is_first) = (vec![(whole, true)], true);
        while let Some((operand, is_last)) = pending.pop() {
            match *operand.kind {
                ExpressionKind::And(operands) | ExpressionKind::Or(operands)
                    if level(operand) == level(whole) && (is_last || is_threaded) =>
                {
                    pending.extend(operands.iter().rev().enumerate().map(|(index, &operand)| (operand, index == 0)));
                }
                _ if std::mem::take(&mut is_first) => self.expression(operand, wanted),
                _ => self.operand(word, operand, wanted),
            }
        }
    }

    fn call(&mut self, function: Expression<'a>, arguments: &Arguments<'a>) {
        let &Arguments { positional, keywords, star, double_star } = arguments;
        self.expression(function, Level::Atom);
        if let Some(only) = arguments.only()
            && let ExpressionKind::Comprehension(Comprehension { product: Product::Generator(_), .. }) = only.kind
        {
            return self.expression(only, Level::Atom);
        }
        self.bracketed("(", ")", |this| {
            this.expressions(positional);
            let mut is_first = positional.is_empty();
            for &(name, value) in keywords {
                this.comma(&mut is_first, value);
                this.name(name);
                this.put("=");
                this.expression(value, Level::Test);
            }
            for (stars, value) in [("*", star), ("**", double_star)] {
                if let Some(value) = value {
                    this.comma(&mut is_first, value);
                    this.put(stars);
                    this.expression(value, Level::Test);
                }
            }
        });
    }

    fn index(&mut self, index: Expression<'a>) {
        let was_index = std::mem::replace(&mut self.is_index, true);
        match (index.kind, value_of(index)) {
            (&ExpressionKind::Tuple(items @ [_]), _) => {
                self.expressions(items);
                self.put(",");
            }
            (_, Some(Object::Tuple(items))) if **items == [Object::Ellipsis] => self.put("...,"),
            _ => self.expression(index, Level::Tuple),
        }
        self.is_index = was_index;
    }

    fn slice(&mut self, &Slice { lower, upper, step }: &Slice<'a>) {
        if !self.is_index {
            self.fault("it makes a slice outside a subscript");
        }
        if let Some(lower) = lower {
            self.expression(lower, Level::Or);
        }
        self.put(":");
        if let Some(upper) = upper {
            self.expression(upper, Level::Or);
        }
        if let Some(step) = step {
            self.put(":");
            self.expression(step, Level::Test);
        }
    }

    fn lambda(&mut self, function: &Function<'a>) {
        let FunctionBody::Lambda(value) = function.body else {
            return self.fault("it makes a function or a class that it does not store");
        };
        self.defer_notes(function.scope.get());
        let Parameters { positional, star, double_star, .. } = function.parameters;
        self.put(if positional.is_empty() && star.or(double_star).is_none() { "lambda" } else { "lambda " });
        self.parameters(&function.parameters, function.scope.get(), |this| this.put(" "));
        self.put(": ");
        self.inside_expression(function.scope.get(), |this| this.expression(value, Level::Test));
    }

    /// An expression has no room for comments, so those of its unit go to the end of the file.
    fn defer_notes(&mut self, unit: UnitId) {
        if self.plans.get(unit).is_some_and(|plan| !plan.notes.is_empty()) {
            self.appendix.insert(unit);
        }
    }

    /// `space` writes what comes after a comma.
    pub(super) fn parameters(&mut self, parameters: &Parameters<'a>, unit: UnitId, space: impl Fn(&mut Self)) {
        let &Parameters { positional, defaults, star, double_star } = parameters;
        let mut is_first = true;
        let mut comma = |this: &mut Self| {
            if !std::mem::take(&mut is_first) {
                this.put(",");
                space(this);
            }
        };
        for (index, &parameter) in positional.iter().enumerate() {
            comma(self);
            self.inside_expression(unit, |this| this.expression(parameter, Level::Atom));
            if let Some(index) = (index + defaults.len()).checked_sub(positional.len()) {
                self.put("=");
                self.expression(defaults[index], Level::Test);
            }
        }
        for (stars, name) in [("*", star), ("**", double_star)] {
            if let Some(name) = name {
                comma(self);
                self.put(stars);
                self.inside_expression(unit, |this| this.private_name(name));
            }
        }
    }

    fn comprehension(&mut self, comprehension: &Comprehension<'a>) {
        let &Comprehension { product, iterable, target, clauses, ref scope } = comprehension;
        let unit = if matches!(product, Product::List(_)) {
            self.unit
        } else {
            self.defer_notes(scope.get());
            scope.get()
        };
        self.inside_expression(unit, |this| {
            match product {
                Product::List(element) | Product::Generator(element) | Product::Set(element) => {
                    this.expression(element, Level::Test)
                }
                Product::Dict { key, value } => this.dict_items(&[(key, value)]),
            }
            this.loop_target(target);
        });
        self.expression(iterable, Level::Or);
        self.inside_expression(unit, |this| {
            for &clause in clauses {
                match clause {
                    Clause::If(test) => this.operand("if", test, Level::Or),
                    Clause::For { target, iterable } => {
                        this.loop_target(target);
                        this.expression(iterable, Level::Or);
                    }
                }
            }
        });
    }

    fn loop_target(&mut self, target: Expression<'a>) {
        self.operand("for", target, Level::Tuple);
        self.put(" in ");
    }
}
