//! Repetitions, collected into the arena.

use nom::Parser;
use nom::combinator::opt;
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded};
use smallvec::{SmallVec, smallvec};

use super::input::{Input, Parsed, Rule, token};
use crate::token::{Kind, Symbol};
use crate::tree::{Expression, ExpressionKind};

/// A list that is still growing. Most are short enough to need no allocation.
pub type Gathered<T> = SmallVec<[T; 4]>;

/// Any number of `item`.
pub fn repeated<'a, T: Copy + 'a>(input: Input<'a>, item: impl Rule<'a, T>) -> Parsed<'a, &'a [T]> {
    extend(input, Gathered::new(), item)
}

/// `first`, which is already parsed, and then any number of `separator item`.
pub fn separated_after<'a, T: Copy + 'a>(
    input: Input<'a>,
    first: T,
    separator: impl Into<Kind>,
    item: impl Rule<'a, T>,
) -> Parsed<'a, &'a [T]> {
    extend(input, smallvec![first], preceded(token(separator), item))
}

/// One or more of `item`, with commas between them.
pub fn commas<'a, T: Copy + 'a>(input: Input<'a>, mut item: impl Rule<'a, T>) -> Parsed<'a, &'a [T]> {
    let (rest, first) = item.parse(input)?;
    separated_after(rest, first, Symbol::Comma, item)
}

/// Whether a comma ends a list.
pub fn trailing_comma(input: Input<'_>) -> Parsed<'_, bool> {
    opt(token(Symbol::Comma)).map(|comma| comma.is_some()).parse(input)
}

/// `first`, which is already parsed, and the items after it. A comma may end them.
pub fn items_after<'a, T: Copy + 'a>(input: Input<'a>, first: T, item: impl Rule<'a, T>) -> Parsed<'a, &'a [T]> {
    let (rest, items) = separated_after(input, first, Symbol::Comma, item)?;
    trailing_comma.map(|_| items).parse(rest)
}

/// One or more of `item`. A comma may end them.
pub fn items<'a, T: Copy + 'a>(input: Input<'a>, mut item: impl Rule<'a, T>) -> Parsed<'a, &'a [T]> {
    let (rest, first) = item.parse(input)?;
    items_after(rest, first, item)
}

/// One `item`, or a tuple of them if there is a comma.
pub fn one_or_tuple<'a>(input: Input<'a>, mut item: impl Rule<'a, Expression<'a>>) -> Parsed<'a, Expression<'a>> {
    let (rest, first) = item.parse(input)?;
    tuple_after(input, rest, first, item)
}

/// The same, when `first` is already parsed from the tokens between `start` and `rest`.
pub fn tuple_after<'a>(
    start: Input<'a>,
    rest: Input<'a>,
    first: Expression<'a>,
    item: impl Rule<'a, Expression<'a>>,
) -> Parsed<'a, Expression<'a>> {
    if !rest.at(Symbol::Comma) {
        return Ok((rest, first));
    }
    let (rest, items) = items_after(rest, first, item)?;
    start.expression_until(rest, ExpressionKind::Tuple(items))
}

pub fn parenthesized<'a, T>(inner: impl Rule<'a, T>) -> impl Rule<'a, T> {
    delimited(token(Symbol::OpenParenthesis), inner, token(Symbol::CloseParenthesis))
}

fn extend<'a, T: Copy + 'a>(input: Input<'a>, mut items: Gathered<T>, item: impl Rule<'a, T>) -> Parsed<'a, &'a [T]> {
    let (rest, ()) = fold_many0(item, || (), |(), item| items.push(item)).parse(input)?;
    Ok((rest, input.store_all(&items)))
}
