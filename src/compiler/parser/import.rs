//! `import` and `from ... import`.

use nom::Parser;
use nom::combinator::{cond, opt};
use nom::multi::many0_count;
use nom::sequence::preceded;

use super::input::{Input, Parsed, Rule, name, token};
use super::list::{commas, items, parenthesized, separated_after, trailing_comma};
use super::target::check_name;
use crate::token::{BinaryOperator, Keyword, Kind, Symbol};
use crate::tree::{Alias, StatementKind};

/// What follows `import`.
pub fn import(input: Input<'_>) -> Parsed<'_, StatementKind<'_>> {
    let (rest, modules) = commas(input, alias(dotted_name))?;
    Ok((rest, StatementKind::Import(modules)))
}

/// What follows `from`.
pub fn import_from(input: Input<'_>) -> Parsed<'_, StatementKind<'_>> {
    let (rest, dots) = many0_count(token(Symbol::Dot)).parse(input)?;
    let (rest, module) = cond(dots == 0 || rest.at(Kind::Name), dotted_name).parse(rest)?;
    let (rest, names) = preceded(token(Keyword::Import), imported_names).parse(rest)?;
    Ok((rest, StatementKind::ImportFrom { dots, module: module.unwrap_or_default(), names }))
}

fn imported_names(input: Input<'_>) -> Parsed<'_, &[Alias<'_>]> {
    if input.at(BinaryOperator::Multiply) {
        return Ok((input.advance(), &[Alias { name: "*", rename: None }]));
    }
    if input.at(Symbol::OpenParenthesis) {
        return parenthesized(|inside| items(inside, alias(name))).parse(input);
    }
    let (rest, names) = commas(input, alias(name))?;
    let (after, has_comma) = trailing_comma(rest)?;
    if has_comma {
        input.reject("trailing comma not allowed without surrounding parentheses", rest.place());
    }
    Ok((after, names))
}

fn alias<'a>(imported: fn(Input<'a>) -> Parsed<'a, &'a str>) -> impl Rule<'a, Alias<'a>> {
    move |input: Input<'a>| {
        let (rest, (imported, rename)) = (imported, opt(preceded(token(Keyword::As), name))).parse(input)?;
        check_name(input, rename.unwrap_or(imported), input.place_until(rest));
        Ok((rest, Alias { name: imported, rename }))
    }
}

fn dotted_name(input: Input<'_>) -> Parsed<'_, &str> {
    let (rest, first) = name(input)?;
    let (rest, parts) = separated_after(rest, first, Symbol::Dot, name)?;
    Ok((rest, if parts.len() == 1 { first } else { input.context.arena.alloc_str(&parts.join(".")) }))
}
