//! The parameters of `def` and `lambda`.

use nom::Parser;
use nom::combinator::opt;
use nom::sequence::preceded;

use super::expression::expression;
use super::input::{Input, Parsed, name, token};
use super::list::{Gathered, one_or_tuple, parenthesized, trailing_comma};
use super::target::{bound_name, check_name};
use crate::token::{BinaryOperator, Kind, Place, Symbol};
use crate::tree::{Expression, ExpressionKind, Parameters};

pub fn parameters(input: Input<'_>) -> Parsed<'_, Parameters<'_>> {
    let mut positional = Gathered::new();
    let mut defaults = Gathered::new();
    let mut rest = input;
    let mut takes_more = true;
    while takes_more && (rest.at(Kind::Name) || rest.at(Symbol::OpenParenthesis)) {
        let (after, parameter) = pattern(rest, rest.place().line)?;
        let (after, default) = opt(preceded(token(Symbol::Equals), expression)).parse(after)?;
        let place = Place { line: input.place().line, ..parameter.place };
        match default {
            Some(_) if rest.at(Symbol::OpenParenthesis) && matches!(parameter.kind, ExpressionKind::Name(_)) => {
                input.reject("parenthesized arg with default", place);
            }
            Some(default) => defaults.push(default),
            None if defaults.is_empty() => {}
            None => input.reject("non-default argument follows default argument", place),
        }
        positional.push(parameter);
        (rest, takes_more) = trailing_comma(after)?;
    }
    let mut parameters = Parameters {
        positional: input.store_all(&positional),
        defaults: input.store_all(&defaults),
        ..Parameters::default()
    };
    let double_star = preceded(token(BinaryOperator::Power), bound_name);
    if takes_more && rest.at(BinaryOperator::Multiply) {
        let mut both = (bound_name.map(Some), opt(preceded(token(Symbol::Comma), double_star)));
        (rest, (parameters.star, parameters.double_star)) = both.parse(rest.advance())?;
    } else if takes_more {
        (rest, parameters.double_star) = opt(double_star).parse(rest)?;
    }
    Ok((rest, parameters))
}

/// A name, or a bracketed tuple of patterns. A forbidden name is reported on `line`, where its tuple starts.
fn pattern(input: Input<'_>, line: u32) -> Parsed<'_, Expression<'_>> {
    if input.at(Symbol::OpenParenthesis) {
        let line = input.advance().place().line;
        return input
            .nested(|input| parenthesized(|inside| one_or_tuple(inside, |item| pattern(item, line))).parse(input));
    }
    let (rest, name) = name(input)?;
    check_name(input, name, Place { line, ..input.place() });
    input.expression_until(rest, ExpressionKind::Name(name))
}
