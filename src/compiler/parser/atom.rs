//! Names, bracketed expressions, displays and comprehensions.

use nom::Parser;
use nom::branch::alt;
use nom::sequence::{preceded, separated_pair, terminated};

use super::expression::{ExpressionRule, disjunction, expression, unconditional, yield_or_expressions};
use super::input::{Input, Parsed, name, token};
use super::list::{commas, items_after, repeated, trailing_comma, tuple_after};
use super::literal;
use super::target::loop_target;
use crate::token::{Keyword, Kind, Symbol};
use crate::tree::{Clause, Comprehension, Expression, ExpressionKind, Product, ScopeLink, UnaryOperator};

pub fn atom<'a>(input: Input<'a>) -> Parsed<'a, Expression<'a>> {
    let enclosed = |inside: ExpressionRule, close: Symbol, empty: ExpressionKind<'a>| {
        if input.advance().at(close) {
            return input.expression_until(input.advance().advance(), empty);
        }
        terminated(inside, token(close)).parse(input)
    };
    match input.kind() {
        Kind::Name => variable(input),
        Kind::Number => literal::number(input),
        Kind::String => literal::strings(input),
        Kind::Symbol(Symbol::OpenParenthesis) => enclosed(group, Symbol::CloseParenthesis, ExpressionKind::Tuple(&[])),
        Kind::Symbol(Symbol::OpenBracket) => enclosed(list, Symbol::CloseBracket, ExpressionKind::List(&[])),
        Kind::Symbol(Symbol::OpenBrace) => enclosed(dict_or_set, Symbol::CloseBrace, ExpressionKind::Dict(&[])),
        Kind::Symbol(Symbol::Backquote) => backquoted(input),
        _ => input.mismatch(Kind::Number),
    }
}

pub fn variable(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    name.map(|name| input.expression(ExpressionKind::Name(name), input.place())).parse(input)
}

/// From `(` up to `)`.
fn group(open: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let input = open.advance();
    if input.at(Keyword::Yield) {
        return yield_or_expressions(input);
    }
    let (rest, first) = expression(input)?;
    if rest.at(Keyword::For) {
        return comprehension(input, rest, Product::Generator(first));
    }
    tuple_after(input, rest, first, expression)
}

/// From `[` up to `]`.
fn list(open: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let (rest, first) = expression(open.advance())?;
    if rest.at(Keyword::For) {
        return comprehension(open.advance(), rest, Product::List(first));
    }
    let (rest, items) = items_after(rest, first, expression)?;
    display(open, rest, ExpressionKind::List(items))
}

/// From `{` up to `}`.
fn dict_or_set(open: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let (rest, first) = expression(open.advance())?;
    if rest.at(Keyword::For) {
        return comprehension(open.advance(), rest, Product::Set(first));
    }
    if !rest.at(Symbol::Colon) {
        let (rest, items) = items_after(rest, first, expression)?;
        return display(open, rest, ExpressionKind::Set(items));
    }
    let (rest, value) = expression(rest.advance())?;
    if rest.at(Keyword::For) {
        return comprehension(open.advance(), rest, Product::Dict { key: first, value });
    }
    let (rest, pairs) =
        items_after(rest, (first, value), separated_pair(expression, token(Symbol::Colon), expression))?;
    display(open, rest, ExpressionKind::Dict(pairs))
}

fn display<'a>(open: Input<'a>, close: Input<'a>, kind: ExpressionKind<'a>) -> Parsed<'a, Expression<'a>> {
    Ok((close, open.expression(kind, open.place().through(close.place()))))
}

fn backquoted(open: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let input = open.advance();
    let (rest, operand) = match commas(input, expression)? {
        (rest, &[only]) => (rest, only),
        (rest, items) => input.expression_until(rest, ExpressionKind::Tuple(items))?,
    };
    let (rest, _) = token(Symbol::Backquote).parse(rest)?;
    open.expression_until(rest, ExpressionKind::Unary(UnaryOperator::Repr, operand))
}

/// The clauses at `input` of a comprehension whose element began at `start`.
pub fn comprehension<'a>(start: Input<'a>, input: Input<'a>, product: Product<'a>) -> Parsed<'a, Expression<'a>> {
    let iterable: ExpressionRule = if matches!(product, Product::List(_)) { list_iterable } else { disjunction };
    let for_clause = |input: Input<'a>| {
        let mut parts = preceded(token(Keyword::For), separated_pair(loop_target, token(Keyword::In), iterable));
        input.nested(|input| parts.parse(input))
    };
    let (rest, (target, iterable)) = for_clause(input)?;
    let later_for = for_clause.map(|(target, iterable)| Clause::For { target, iterable });
    let (rest, clauses) =
        repeated(rest, alt((later_for, preceded(token(Keyword::If), unconditional).map(Clause::If))))?;
    let comprehension = Comprehension { product, iterable, target, clauses, scope: ScopeLink::default() };
    start.expression_until(rest, ExpressionKind::Comprehension(start.store(comprehension)))
}

/// A list comprehension may run over a tuple without brackets, if it has two items or more.
fn list_iterable(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    match commas(input, unconditional)? {
        (rest, &[only]) => Ok((rest, only)),
        (rest, items) => input.expression_until(trailing_comma(rest)?.0, ExpressionKind::Tuple(items)),
    }
}
