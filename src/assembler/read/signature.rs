//! `.code NAME(PARAMETERS) as ID` and `.end`.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::combinator::{consumed, opt};
use nom::sequence::preceded;

use super::token::{Advice, Outcome, Parsed, expect, fail, fail_with, keyword, list, skip_space, symbol};
use super::{Dialect, Reader};
use crate::limits::MAX_CODE_DEPTH;
use crate::syntax::{Entry, Parameters, Unit};
use bytecode::Version;

impl<'s> Reader<'s, '_> {
    pub(super) fn open_code(&mut self, at: &'s str, input: &'s str) -> Outcome<'s, &'s str> {
        let line_in_parent = self.unit().last_line;
        self.start_unit(Unit { at, parent: Some(self.current), line_in_parent, ..Unit::default() });
        self.depth += 1;
        if self.depth > MAX_CODE_DEPTH {
            return fail(at, format!("code objects are nested more than {MAX_CODE_DEPTH} deep"));
        }
        self.signature(input)
    }

    pub(super) fn close_code(&mut self, at: &'s str) -> Outcome<'s, ()> {
        // An xasm method has a parent too, but no `.code` opened it.
        let parent = self.unit().parent.filter(|_| self.depth > 0);
        let Some(parent) = parent else { return fail(at, "this `.end` has no `.code`") };
        self.current = parent;
        self.depth -= 1;
        self.is_faulty = false;
        Ok(())
    }

    pub(super) fn signature(&mut self, input: &'s str) -> Outcome<'s, &'s str> {
        let dialect = self.dialect;
        let name = |input| expect("a name", consumed(|input| dialect.name(input)))(input);
        let unit = self.unit();
        let (rest, (at, own_name)) = name(input)?;
        (unit.at, unit.id, unit.name) = (at, own_name.clone(), own_name);
        let parameters = opt(preceded(symbol("("), |input| dialect.parameters(input)));
        let (rest, (parameters, id)) = (parameters, opt(preceded(keyword("as"), name))).parse(rest)?;
        unit.parameters = parameters;
        if let Ok((_, colon)) = symbol(":")(rest) {
            return fail_with(
                colon,
                "a `.code` line has no colon",
                Advice::Help("remove it; `.end` closes the block".into()),
            );
        }
        if let Some((at, id)) = id {
            (unit.at, unit.id) = (at, id);
        }
        Ok(rest)
    }
}

impl Dialect {
    /// What follows the opening bracket, as in Python but without defaults.
    pub(super) fn parameters(self, input: &str) -> Parsed<'_, Parameters<'_>> {
        let parameter = |input| {
            let name = |input| consumed(|input| self.name(input)).parse(skip_space(input));
            consumed((opt(alt((tag("**"), tag("*"), tag("/")))), opt(name))).parse(input)
        };
        let (rest, (listed, _)) = list(input, |rest| rest.starts_with(')'), parameter)?;
        if let Ok((_, sign)) = symbol("=")(rest) {
            let help = "push default values ahead of the code object, for `MAKE_FUNCTION` to take";
            return fail_with(sign, "a parameter has no default here", Advice::Help(help.into()));
        }
        let (rest, _) = expect("a comma or `)`", tag(")"))(rest)?;
        let mut parameters = Parameters::default();
        let mut after_star = false;
        for (at, (stars, name)) in listed {
            match (stars, name.map(|(at, value)| Entry { index: None, value, at })) {
                _ if parameters.keywords.is_some() => return fail(at, "no parameter can follow the one with `**`"),
                (Some("/"), _) if self.version < Version::V3_8 => {
                    return fail(at, "positional-only parameters need Python 3.8");
                }
                (Some("/"), None) if !after_star => parameters.positional_only_count = parameters.positional.len(),
                (Some("/"), _) => return fail(at, "`/` stands alone, after positional parameters"),
                (Some("*"), _) if after_star => return fail(at, "only one parameter can have `*`"),
                (Some("*"), entry) => (parameters.rest, after_star) = (entry, true),
                (_, None) => return fail(at, "expected a parameter's name"),
                (Some(_), entry) => parameters.keywords = entry,
                (None, Some(entry)) if !after_star => parameters.positional.push(entry),
                (None, Some(entry)) if self.version.is_python3() => parameters.keyword_only.push(entry),
                (None, Some(_)) => return fail(at, "keyword-only parameters need Python 3"),
            }
        }
        Ok((rest, parameters))
    }
}
