//! Statements that hold blocks.

use nom::Parser;
use nom::branch::alt;
use nom::combinator::{cond, opt};
use nom::sequence::{preceded, terminated};

use super::atom::variable;
use super::call::call;
use super::expression::{ExpressionRule, arithmetic, expression, expressions};
use super::input::{Input, Parsed, Rule, name, token};
use super::list::{commas, items, parenthesized, repeated, separated_after};
use super::parameters::parameters;
use super::statement::suite;
use super::target::{Action, bound_name, check_target, loop_target};
use crate::token::{Keyword, Kind, Symbol};
use crate::tree::{
    Block, Branch, Class, Expression, ExpressionKind, Function, FunctionBody, Handler, ScopeLink, Statement,
    StatementKind, WithItem,
};

type CompoundRule = for<'a> fn(Input<'a>) -> Parsed<'a, StatementKind<'a>>;

fn rule_for(kind: Kind) -> Option<CompoundRule> {
    Some(match kind {
        Kind::Keyword(Keyword::If) => if_statement,
        Kind::Keyword(Keyword::While) => while_statement,
        Kind::Keyword(Keyword::For) => for_statement,
        Kind::Keyword(Keyword::Try) => try_statement,
        Kind::Keyword(Keyword::With) => with_statement,
        Kind::Keyword(Keyword::Def | Keyword::Class) | Kind::Symbol(Symbol::At) => definition,
        _ => return None,
    })
}

pub fn starts_compound(input: Input<'_>) -> bool {
    rule_for(input.kind()).is_some()
}

/// The place of a compound statement is that of its first token.
pub fn compound(input: Input<'_>) -> Parsed<'_, Statement<'_>> {
    match rule_for(input.kind()) {
        Some(rule) => rule.map(|kind| input.statement(kind, input.place())).parse(input),
        None => input.mismatch(Keyword::If),
    }
}

fn else_block(input: Input<'_>) -> Parsed<'_, Block<'_>> {
    opt(preceded(token(Keyword::Else), suite)).map(Option::unwrap_or_default).parse(input)
}

fn if_statement(input: Input<'_>) -> Parsed<'_, StatementKind<'_>> {
    let (rest, first) = branch(input.advance())?;
    let (rest, branches) = separated_after(rest, first, Keyword::Elif, branch)?;
    else_block.map(|otherwise| StatementKind::If { branches, otherwise }).parse(rest)
}

fn branch(input: Input<'_>) -> Parsed<'_, Branch<'_>> {
    (expression, suite).map(|(test, body)| Branch { line: input.place().line, test, body }).parse(input)
}

fn while_statement(input: Input<'_>) -> Parsed<'_, StatementKind<'_>> {
    (expression, suite, else_block)
        .map(|(test, body, otherwise)| StatementKind::While { test, body, otherwise })
        .parse(input.advance())
}

fn for_statement(input: Input<'_>) -> Parsed<'_, StatementKind<'_>> {
    (loop_target, token(Keyword::In), expressions, suite, else_block)
        .map(|(target, _, iterable, body, otherwise)| StatementKind::For { target, iterable, body, otherwise })
        .parse(input.advance())
}

fn try_statement(input: Input<'_>) -> Parsed<'_, StatementKind<'_>> {
    let mut finally = preceded(token(Keyword::Finally), suite);
    let (rest, body) = suite(input.advance())?;
    let (rest, handlers) = repeated(rest, handler)?;
    if handlers.is_empty() {
        let (rest, finally) = finally.parse(rest)?;
        return Ok((rest, StatementKind::TryFinally { body, finally }));
    }
    let (rest, (otherwise, finally)) = (else_block, opt(finally)).parse(rest)?;
    let guarded = StatementKind::TryExcept { body, handlers, otherwise };
    let Some(finally) = finally else { return Ok((rest, guarded)) };
    let body = input.store_all(&[input.statement(guarded, input.place())]);
    Ok((rest, StatementKind::TryFinally { body, finally }))
}

fn handler(input: Input<'_>) -> Parsed<'_, Handler<'_>> {
    let (rest, (place, class)) = (token(Keyword::Except), opt(expression)).parse(input)?;
    let target = preceded(alt((token(Keyword::As), token(Symbol::Comma))), assigned(expression));
    (cond(class.is_some(), opt(target)), suite)
        .map(|(target, body)| Handler { place, class, target: target.flatten(), body })
        .parse(rest)
}

fn assigned<'a>(target: ExpressionRule) -> impl Rule<'a, Expression<'a>> {
    move |start: Input<'a>| -> Parsed<'a, Expression<'a>> {
        let (rest, target) = target(start)?;
        check_target(start, target, Action::Assign);
        Ok((rest, target))
    }
}

fn with_statement(input: Input<'_>) -> Parsed<'_, StatementKind<'_>> {
    let (rest, items) = commas(input.advance(), with_item)?;
    suite.map(|body| StatementKind::With { items, body }).parse(rest)
}

fn with_item(input: Input<'_>) -> Parsed<'_, WithItem<'_>> {
    (expression, opt(preceded(token(Keyword::As), assigned(arithmetic))))
        .map(|(manager, target)| WithItem { place: input.place(), manager, target })
        .parse(input)
}

fn definition(input: Input<'_>) -> Parsed<'_, StatementKind<'_>> {
    let (rest, decorators) = repeated(input, terminated(decorator, token(Kind::Newline)))?;
    alt((
        function.map(|function| StatementKind::Function { decorators, function }),
        class.map(|class| StatementKind::Class { decorators, class }),
    ))
    .parse(rest)
}

fn decorator(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let (mut rest, mut value) = preceded(token(Symbol::At), variable).parse(input)?;
    let place = value.place;
    while rest.at(Symbol::Dot) {
        (rest, value) =
            name.map(|name| input.expression(ExpressionKind::Attribute(value, name), place)).parse(rest.advance())?;
    }
    opt(|rest| call(rest, value)).map(|call| call.map_or(value, |call| input.expression(call, place))).parse(rest)
}

fn function(input: Input<'_>) -> Parsed<'_, Function<'_>> {
    let (rest, (_, name, parameters, body)) =
        (token(Keyword::Def), bound_name, parenthesized(parameters), suite).parse(input)?;
    Ok((rest, Function { name, parameters, body: FunctionBody::Block(body), scope: ScopeLink::default() }))
}

fn class(input: Input<'_>) -> Parsed<'_, Class<'_>> {
    let bases = opt(parenthesized(opt(|inside| items(inside, expression))));
    let (rest, (_, name, bases, body)) = (token(Keyword::Class), bound_name, bases, suite).parse(input)?;
    Ok((rest, Class { name, bases: bases.flatten().unwrap_or_default(), body, scope: ScopeLink::default() }))
}
