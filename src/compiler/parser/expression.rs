//! Operators, from `lambda` down to `**`.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::preceded;

use super::atom::atom;
use super::call::primary;
use super::input::{Input, Parsed, token};
use super::list::{one_or_tuple, repeated, separated_after};
use super::literal;
use super::parameters::parameters;
use crate::token::{BinaryOperator, Comparison, Keyword, Kind, Place, Symbol};
use crate::tree::{Conditional, Expression, ExpressionKind, Function, FunctionBody, ScopeLink, UnaryOperator};

pub type ExpressionRule = for<'a> fn(Input<'a>) -> Parsed<'a, Expression<'a>>;

/// An expression, or a tuple without brackets.
pub fn expressions(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    one_or_tuple(input, expression)
}

/// What may stand as a statement or on the right of `=`.
pub fn yield_or_expressions(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    if !input.at(Keyword::Yield) {
        return expressions(input);
    }
    let (rest, value) = opt(expressions).parse(input.advance())?;
    input.expression_until(rest, ExpressionKind::Yield(value))
}

pub fn expression(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    if is_single_token(input) {
        return atom(input);
    }
    input.nested(|input| {
        if input.at(Keyword::Lambda) {
            return lambda(input, expression);
        }
        let (rest, then) = disjunction(input)?;
        if !rest.at(Keyword::If) {
            return Ok((rest, then));
        }
        let (rest, (test, _, otherwise)) = (disjunction, token(Keyword::Else), expression).parse(rest.advance())?;
        input.expression_until(rest, ExpressionKind::Conditional(input.store(Conditional { test, then, otherwise })))
    })
}

/// Most expressions are one token, and need no descent through the operators.
fn is_single_token(input: Input<'_>) -> bool {
    use Symbol::{CloseBrace, CloseBracket, CloseParenthesis, Colon, Comma, Equals};
    matches!(input.kind(), Kind::Name | Kind::Number | Kind::String)
        && matches!(
            input.advance().kind(),
            Kind::Newline | Kind::Symbol(Comma | Colon | Equals | CloseParenthesis | CloseBracket | CloseBrace)
        )
}

/// An expression with no bare `if`, which in a comprehension starts the next clause.
pub fn unconditional(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    input.nested(|input| if input.at(Keyword::Lambda) { lambda(input, unconditional) } else { disjunction(input) })
}

fn lambda<'a>(input: Input<'a>, body: ExpressionRule) -> Parsed<'a, Expression<'a>> {
    let (rest, (parameters, _, body)) = (parameters, token(Symbol::Colon), body).parse(input.advance())?;
    let body = FunctionBody::Lambda(body);
    let function = input.store(Function { name: "<lambda>", parameters, body, scope: ScopeLink::default() });
    input.expression_until(rest, ExpressionKind::Lambda(function))
}

pub fn disjunction(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    connected(input, Keyword::Or, conjunction, ExpressionKind::Or)
}

fn conjunction(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    connected(input, Keyword::And, negation, ExpressionKind::And)
}

fn connected<'a>(
    input: Input<'a>,
    connective: Keyword,
    operand: impl Fn(Input<'a>) -> Parsed<'a, Expression<'a>>,
    node: impl Fn(&'a [Expression<'a>]) -> ExpressionKind<'a>,
) -> Parsed<'a, Expression<'a>> {
    let (rest, first) = operand(input)?;
    if !rest.at(connective) {
        return Ok((rest, first));
    }
    let (rest, operands) = separated_after(rest, first, connective, operand)?;
    input.expression_until(rest, node(operands))
}

fn negation(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    if input.at(Keyword::Not) { prefixed(input, UnaryOperator::Not, negation) } else { comparison(input) }
}

fn prefixed<'a>(input: Input<'a>, operator: UnaryOperator, operand: ExpressionRule) -> Parsed<'a, Expression<'a>> {
    let (rest, operand) = input.advance().nested(operand)?;
    input.expression_until(rest, ExpressionKind::Unary(operator, operand))
}

fn comparison(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let (rest, first) = arithmetic(input)?;
    if !matches!(rest.kind(), Kind::Comparison(_) | Kind::Keyword(Keyword::In | Keyword::Not | Keyword::Is)) {
        return Ok((rest, first));
    }
    let (rest, links) = repeated(rest, (comparison_operator, arithmetic))?;
    input.expression_until(rest, ExpressionKind::Compare(first, links))
}

fn comparison_operator(input: Input<'_>) -> Parsed<'_, Comparison> {
    match input.kind() {
        Kind::Comparison(comparison) => Ok((input.advance(), comparison)),
        Kind::Keyword(Keyword::Is) => {
            let (rest, not) = opt(token(Keyword::Not)).parse(input.advance())?;
            Ok((rest, if not.is_some() { Comparison::IsNot } else { Comparison::Is }))
        }
        Kind::Keyword(Keyword::Not) => token(Keyword::In).map(|_| Comparison::NotIn).parse(input.advance()),
        _ => token(Keyword::In).map(|_| Comparison::In).parse(input),
    }
}

/// An expression with no comparison, so that it stops at the `in` of a `for`.
pub fn arithmetic(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    binary(input, 0)
}

/// Operands joined by operators that bind tighter than `floor`.
fn binary(input: Input<'_>, floor: u8) -> Parsed<'_, Expression<'_>> {
    let (mut rest, mut left) = factor(input)?;
    let mut previous_level = 0;
    while let Kind::Binary(operator) = rest.kind()
        && let level = operator.precedence()
        && level > floor
    {
        // In a run of operators of one level, each but the first is on its own line.
        let line = if level == previous_level { rest.place().line } else { input.place().line };
        let (after, right) = binary(rest.advance(), level)?;
        left =
            input.expression(ExpressionKind::Binary(left, operator, right), Place { line, ..input.place_until(after) });
        (rest, previous_level) = (after, level);
    }
    Ok((rest, left))
}

fn factor(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    match input.kind() {
        Kind::Binary(BinaryOperator::Subtract) if is_bare_number(input.advance()) => literal::negative_number(input),
        Kind::Binary(BinaryOperator::Subtract) => prefixed(input, UnaryOperator::Minus, factor),
        Kind::Binary(BinaryOperator::Add) => prefixed(input, UnaryOperator::Plus, factor),
        Kind::Symbol(Symbol::Tilde) => prefixed(input, UnaryOperator::Invert, factor),
        _ => power(input),
    }
}

/// Whether a number is next, and nothing binds it tighter than a sign does.
fn is_bare_number(input: Input<'_>) -> bool {
    input.at(Kind::Number)
        && !matches!(
            input.advance().kind(),
            Kind::Binary(BinaryOperator::Power)
                | Kind::Symbol(Symbol::OpenParenthesis | Symbol::OpenBracket | Symbol::Dot)
        )
}

fn power(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let (rest, base) = primary(input)?;
    if !rest.at(BinaryOperator::Power) {
        return Ok((rest, base));
    }
    let (rest, exponent) = rest.nested(|rest| preceded(token(BinaryOperator::Power), factor).parse(rest))?;
    input.expression_until(rest, ExpressionKind::Binary(base, BinaryOperator::Power, exponent))
}
