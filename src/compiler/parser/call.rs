//! Calls, attributes and subscripts.

use foldhash::{HashSet, HashSetExt};
use nom::Parser;
use nom::combinator::opt;
use nom::sequence::{preceded, terminated};

use super::atom::{atom, comprehension};
use super::expression::expression;
use super::input::{Input, Parsed, name, token};
use super::list::{Gathered, items, one_or_tuple, parenthesized, repeated};
use super::target::check_name;
use crate::token::{BinaryOperator, Keyword, Kind, Place, Symbol};
use crate::tree::{Arguments, Expression, ExpressionKind, Literal, Product, Slice};

/// `CALL_FUNCTION` counts arguments in a byte.
pub const MAX_ARGUMENTS: usize = u8::MAX as usize;

/// An atom with its calls, attributes and subscripts.
pub fn primary(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let (mut rest, mut value) = atom(input)?;
    loop {
        let (after, kind) = match rest.kind() {
            Kind::Symbol(Symbol::OpenParenthesis) => call(rest, value)?,
            Kind::Symbol(Symbol::Dot) => {
                name.map(|name| ExpressionKind::Attribute(value, name)).parse(rest.advance())?
            }
            Kind::Symbol(Symbol::OpenBracket) => terminated(index, token(Symbol::CloseBracket))
                .map(|index| ExpressionKind::Subscript(value, index))
                .parse(rest.advance())?,
            _ => return Ok((rest, value)),
        };
        value = input.expression(kind, Place { line: value.place.line, ..input.place_until(after) });
        rest = after;
    }
}

#[derive(Clone, Copy)]
enum Argument<'a> {
    Positional(Expression<'a>),
    /// A generator expression without brackets of its own.
    Generator(Expression<'a>),
    Keyword(Expression<'a>, Expression<'a>),
}

/// The bracketed arguments of `function`.
pub fn call<'a>(input: Input<'a>, function: Expression<'a>) -> Parsed<'a, ExpressionKind<'a>> {
    parenthesized(arguments).map(|arguments| ExpressionKind::Call(function, input.store(arguments))).parse(input)
}

fn arguments<'a>(input: Input<'a>) -> Parsed<'a, Arguments<'a>> {
    if input.at(Symbol::CloseParenthesis) {
        return Ok((input, Arguments::default()));
    }
    let starred = |stars: BinaryOperator| preceded(token(stars), expression);
    let (mut rest, leading) = opt(|input| items(input, argument)).parse(input)?;
    let mut arguments = Arguments::default();
    let mut after_star: &[Argument] = &[];
    let takes_more = leading.is_none() || input.last_before(rest).kind == Symbol::Comma.into();
    if takes_more && rest.at(BinaryOperator::Multiply) {
        (rest, arguments.star) = starred(BinaryOperator::Multiply).map(Some).parse(rest)?;
        (rest, after_star) = repeated(rest, preceded(token(Symbol::Comma), argument))?;
        (rest, arguments.double_star) =
            opt(preceded(token(Symbol::Comma), starred(BinaryOperator::Power))).parse(rest)?;
    } else if takes_more && rest.at(BinaryOperator::Power) {
        (rest, arguments.double_star) = starred(BinaryOperator::Power).map(Some).parse(rest)?;
    }
    let leading = leading.unwrap_or_default();
    let count = leading.len() + after_star.len();
    if count > 1 && leading.iter().chain(after_star).any(|argument| matches!(argument, Argument::Generator(_))) {
        input.reject("Generator expression must be parenthesized if not sole argument", input.place_until(rest));
    }
    if count > MAX_ARGUMENTS {
        input.reject(format!("more than {MAX_ARGUMENTS} arguments"), input.place());
    }
    sort_arguments(input, leading, after_star, &mut arguments);
    Ok((rest, arguments))
}

fn argument(input: Input<'_>) -> Parsed<'_, Argument<'_>> {
    let (rest, first) = expression(input)?;
    match rest.kind() {
        Kind::Symbol(Symbol::Equals) => expression.map(|value| Argument::Keyword(first, value)).parse(rest.advance()),
        Kind::Keyword(Keyword::For) => {
            let (rest, generator) = comprehension(input, rest, Product::Generator(first))?;
            Ok((rest, Argument::Generator(generator)))
        }
        _ => Ok((rest, Argument::Positional(first))),
    }
}

/// Separates positional from keyword arguments, and rejects what is out of order.
fn sort_arguments<'a>(
    input: Input<'a>,
    leading: &[Argument<'a>],
    after_star: &[Argument<'a>],
    into: &mut Arguments<'a>,
) {
    let mut positional = Gathered::new();
    let mut keywords = Gathered::new();
    let mut seen = HashSet::new();
    for (index, &argument) in leading.iter().chain(after_star).enumerate() {
        match argument {
            Argument::Positional(value) if !keywords.is_empty() => {
                input.reject("non-keyword arg after keyword arg", value.place);
            }
            Argument::Positional(value) if index >= leading.len() => {
                input.reject("only named arguments may follow *expression", value.place);
            }
            Argument::Positional(value) | Argument::Generator(value) => positional.push(value),
            Argument::Keyword(Expression { kind, place }, value) => match *kind {
                ExpressionKind::Name(keyword) => {
                    check_name(input, keyword, place);
                    if !seen.insert(keyword) {
                        input.reject("keyword argument repeated", place);
                    }
                    keywords.push((keyword, value));
                }
                ExpressionKind::Lambda(_) => input.reject("lambda cannot contain assignment", place),
                _ => input.reject("keyword can't be an expression", place),
            },
        }
    }
    into.positional = input.store_all(&positional);
    into.keywords = input.store_all(&keywords);
}

/// What stands in a subscript's brackets.
fn index(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let (rest, index) = one_or_tuple(input, dimension)?;
    let is_bare_tuple = matches!(index.kind, ExpressionKind::Tuple([_, ..])) && index.place == input.place_until(rest);
    Ok((rest, if is_bare_tuple { without_line(index) } else { index }))
}

fn dimension(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    let (rest, kind) = if input.at(Symbol::Dot) {
        let dot = token(Symbol::Dot);
        (dot, dot, dot).map(|_| ExpressionKind::Literal(Literal::Ellipsis)).parse(input)?
    } else {
        let (rest, lower) = opt(expression).parse(input)?;
        if !rest.at(Symbol::Colon) {
            return lower.map_or_else(|| input.mismatch(Kind::Number), |index| Ok((rest, index)));
        }
        let (rest, (upper, step)) = (opt(expression), opt(step)).parse(rest.advance())?;
        (rest, ExpressionKind::Slice(input.store(Slice { lower, upper, step })))
    };
    Ok((rest, without_line(input.expression(kind, input.place_until(rest)))))
}

/// A second colon with nothing after it stands for the name `None`.
fn step(input: Input<'_>) -> Parsed<'_, Expression<'_>> {
    preceded(token(Symbol::Colon), opt(expression))
        .map(|step| step.unwrap_or_else(|| input.expression(ExpressionKind::Name("None"), input.place())))
        .parse(input)
}

/// The punctuation of a subscript never starts a line in the line table.
fn without_line(expression: Expression<'_>) -> Expression<'_> {
    Expression { place: Place { line: 0, ..expression.place }, ..expression }
}
