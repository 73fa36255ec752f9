//! Blocks, lines and simple statements.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::{delimited, preceded};

use super::compound::{compound, starts_compound};
use super::expression::{arithmetic, expression, expressions, yield_or_expressions};
use super::import::{import, import_from};
use super::input::{Input, Parsed, name, token};
use super::list::{Gathered, commas, items, separated_after, trailing_comma};
use super::target::{Action, check_target};
use crate::token::{BinaryOperator, Keyword, Kind, Symbol};
use crate::tree::{Block, Expression, ExpressionKind, Statement, StatementKind};
use crate::with_stack;

/// A colon and the statements that it governs.
pub fn suite(input: Input<'_>) -> Parsed<'_, Block<'_>> {
    let (rest, _) = token(Symbol::Colon).parse(input)?;
    if rest.at(Kind::Newline) {
        with_stack(|| delimited(token(Kind::Indent), statements, token(Kind::Dedent)).parse(rest.advance()))
    } else {
        line(rest)
    }
}

/// Statements up to the end of a block or of the source.
pub fn statements(input: Input<'_>) -> Parsed<'_, Block<'_>> {
    let mut block = Gathered::new();
    let mut rest = input;
    while !matches!(rest.kind(), Kind::Dedent | Kind::Newline | Kind::End) {
        if starts_compound(rest) {
            let (after, statement) = compound(rest)?;
            block.push(statement);
            rest = after;
        } else {
            let (after, statements) = line(rest)?;
            block.extend_from_slice(statements);
            rest = after;
        }
    }
    Ok((rest, input.store_all(&block)))
}

/// Simple statements through the end of their line.
pub fn line(input: Input<'_>) -> Parsed<'_, Block<'_>> {
    let (rest, first) = simple(input)?;
    let (rest, statements) = separated_after(rest, first, Symbol::Semicolon, simple)?;
    (opt(token(Symbol::Semicolon)), token(Kind::Newline)).map(|_| statements).parse(rest)
}

fn simple(input: Input<'_>) -> Parsed<'_, Statement<'_>> {
    let (rest, kind) = match input.kind() {
        Kind::Keyword(Keyword::Pass) => (input.advance(), StatementKind::Pass),
        Kind::Keyword(Keyword::Break) => (input.advance(), StatementKind::Break),
        Kind::Keyword(Keyword::Continue) => (input.advance(), StatementKind::Continue),
        Kind::Keyword(Keyword::Return) => opt(expressions).map(StatementKind::Return).parse(input.advance())?,
        Kind::Keyword(Keyword::Global) => {
            (|names| commas(names, name)).map(StatementKind::Global).parse(input.advance())?
        }
        Kind::Keyword(Keyword::Assert) => (expression, next_operand)
            .map(|(test, message)| StatementKind::Assert { test, message })
            .parse(input.advance())?,
        Kind::Keyword(Keyword::Print) => print(input.advance())?,
        Kind::Keyword(Keyword::Del) => delete(input.advance())?,
        Kind::Keyword(Keyword::Raise) => raise(input.advance())?,
        Kind::Keyword(Keyword::Exec) => exec(input.advance())?,
        Kind::Keyword(Keyword::Import) => import(input.advance())?,
        Kind::Keyword(Keyword::From) => import_from(input.advance())?,
        _ => assignment_or_expression(input)?,
    };
    Ok((rest, input.statement(kind, input.place_until(rest))))
}

fn next_operand(input: Input<'_>) -> Parsed<'_, Option<Expression<'_>>> {
    opt(preceded(token(Symbol::Comma), expression)).parse(input)
}

fn assignment_or_expression(input: Input<'_>) -> Parsed<'_, StatementKind<'_>> {
    let (mut rest, mut value) = yield_or_expressions(input)?;
    if input.at(Keyword::Yield) {
        return Ok((rest, StatementKind::Expression(value)));
    }
    if let Kind::Augmented(operator) = rest.kind() {
        let target = value;
        check_target(input, target, Action::Assign);
        if matches!(target.kind, ExpressionKind::Tuple(_) | ExpressionKind::List(_)) {
            input.reject("illegal expression for augmented assignment", input.place_until(rest));
        }
        let assignment = |value| StatementKind::AugmentedAssign { target, operator, value };
        return yield_or_expressions.map(assignment).parse(rest.advance());
    }
    let mut targets = Gathered::new();
    let mut start = input;
    while rest.at(Symbol::Equals) {
        if start.at(Keyword::Yield) {
            input.reject("assignment to yield expression not possible", value.place);
        }
        check_target(start, value, Action::Assign);
        targets.push(value);
        start = rest.advance();
        (rest, value) = yield_or_expressions(start)?;
    }
    if targets.is_empty() {
        return Ok((rest, StatementKind::Expression(value)));
    }
    Ok((rest, StatementKind::Assign { targets: input.store_all(&targets), value }))
}

fn print(input: Input<'_>) -> Parsed<'_, StatementKind<'_>> {
    let (rest, destination) = opt(preceded(token(BinaryOperator::RightShift), expression)).parse(input)?;
    let values = |input| commas(input, expression);
    let (rest, values) = match destination {
        Some(_) => opt((preceded(token(Symbol::Comma), values), trailing_comma)).parse(rest)?,
        None => opt((values, trailing_comma)).parse(rest)?,
    };
    let (values, has_comma) = values.unwrap_or_default();
    Ok((rest, StatementKind::Print { destination, values, ends_line: !has_comma }))
}

fn delete<'a>(input: Input<'a>) -> Parsed<'a, StatementKind<'a>> {
    let (rest, targets) = items(input, |start: Input<'a>| {
        let (rest, target) = arithmetic(start)?;
        check_target(start, target, Action::Delete);
        Ok((rest, target))
    })?;
    Ok((rest, StatementKind::Delete(targets)))
}

fn raise(input: Input<'_>) -> Parsed<'_, StatementKind<'_>> {
    let (rest, operands) = opt((expression, next_operand, next_operand)).parse(input)?;
    Ok((rest, StatementKind::Raise(operands.map_or(&[], |operands| present(input, operands)))))
}

fn exec(input: Input<'_>) -> Parsed<'_, StatementKind<'_>> {
    let (rest, (code, namespaces)) = (arithmetic, opt((token(Keyword::In), expression, next_operand))).parse(input)?;
    let operands = match (code.kind, namespaces) {
        (_, Some((_, globals, locals))) => present(input, (code, Some(globals), locals)),
        // `exec(code, globals)` means what it does in Python 3.
        (&ExpressionKind::Tuple(items @ ([_, _] | [_, _, _])), None) => items,
        (_, None) => input.store_all(&[code]),
    };
    Ok((rest, StatementKind::Exec(operands)))
}

type Operands<'a> = (Expression<'a>, Option<Expression<'a>>, Option<Expression<'a>>);

fn present<'a>(input: Input<'a>, (first, second, third): Operands<'a>) -> &'a [Expression<'a>] {
    input.store_all(&[Some(first), second, third].into_iter().flatten().collect::<Gathered<_>>())
}
