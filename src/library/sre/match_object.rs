//! The result of a successful match.

use std::ops::Range;

use super::pattern::Pattern;
use super::scanner::Spans;
use super::subject::Subject;
use super::substitute;
use vm::prelude::*;

static MATCH: TypeDef = TypeDef::new("_sre.SRE_Match", define);

pub struct Match {
    pub pattern: Ref<Pattern>,
    pub subject: Subject,
    pub window: Range<usize>,
    pub spans: Spans,
}

payload!(Match: MATCH, traces(pattern, subject));

fn define(members: &mut Members) {
    members.method("group", Match::group);
    members.method("groups", Match::groups).keywords(&["default"]);
    members.method("groupdict", Match::named_groups).keywords(&["default"]);
    members.method("span", Match::span);
    members.method("start", |found: &Match, group: Option<&Value>| found.span(group).map(|(start, _)| start));
    members.method("end", |found: &Match, group: Option<&Value>| found.span(group).map(|(_, end)| end));
    members.method("expand", substitute::expand).keywords(&["template"]);
    members.getter("string", |found: &Match| found.subject.value.clone());
    members.getter("re", |found: &Match| found.pattern.clone());
    members.getter("pos", |found: &Match| found.window.start);
    members.getter("endpos", |found: &Match| found.window.end);
    members.getter("lastindex", |found: &Match| found.spans.last_group);
    members.getter("lastgroup", |found: &Match| {
        found.spans.last_group.and_then(|number| found.pattern.names_by_number.builtin_item_at(number as i64))
    });
    members.getter("regs", |found: &Match| {
        Tuple::new((0..found.pattern.groups + 1).map(|number| found.bounds(number).into()))
    });
}

impl Match {
    /// The number of the group that a program gave by number or by name.
    #[inline]
    fn number_of(&self, group: &Value) -> Result<usize> {
        let number = match group.as_int() {
            Some(number) => Some(number),
            None if group.holds::<Long>() => group.to_slice_bound()?,
            None => self.pattern.group_named(group)?.and_then(|number| number.as_int()),
        };
        let number = number.and_then(|number| usize::try_from(number).ok());
        number.filter(|&number| number <= self.pattern.groups).ok_or_else(|| index_error!("no such group"))
    }

    #[inline]
    fn text(&self, number: usize, default: Option<&Value>) -> Result<Value> {
        self.spans.group(number).map_or_else(|| Ok(default.into()), |span| self.subject.slice(span))
    }

    fn bounds(&self, number: usize) -> (i64, i64) {
        self.spans.group(number).map_or((-1, -1), |span| (span.start as i64, span.end as i64))
    }

    fn span(&self, group: Option<&Value>) -> Result<(i64, i64)> {
        Ok(self.bounds(group.map_or(Ok(0), |group| self.number_of(group))?))
    }

    fn group(&self, groups: &[Value]) -> Result<Value> {
        let text_of = |group| self.text(self.number_of(group)?, None);
        match groups {
            [] => self.text(0, None),
            [group] => text_of(group),
            _ => Tuple::try_new(groups.iter().map(text_of)),
        }
    }

    fn groups(&self, default: Option<&Value>) -> Result<Value> {
        Tuple::try_new((1..self.pattern.groups + 1).map(|number| self.text(number, default)))
    }

    fn named_groups(&self, default: Option<&Value>) -> Result<Ref<Dict>> {
        let texts = Dict::new();
        for (name, number) in self.pattern.numbers_by_name.get::<Dict>().into_iter().flat_map(Dict::items) {
            texts.set(name, self.text(self.number_of(&number)?, default)?)?;
        }
        Ok(texts)
    }
}
