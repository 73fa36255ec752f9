//! A compiled pattern.

use std::cell::RefCell;

use super::engine::{Matcher, Program};
use super::scanner::{MatchIterator, Scanner, Spans, Start};
use super::substitute::substitute;
use vm::prelude::*;

static PATTERN: TypeDef = TypeDef::new("_sre.SRE_Pattern", define).weak();

pub struct Pattern {
    pub program: Program,
    /// Kept for its memory. No Python code runs while it is borrowed.
    pub matcher: RefCell<Matcher>,
    pub source: Value,
    pub flags: i32,
    pub groups: usize,
    pub numbers_by_name: Value,
    pub names_by_number: Value,
}

payload!(Pattern: PATTERN, traces(source, numbers_by_name, names_by_number));

impl Pattern {
    pub fn group_named(&self, name: &Value) -> Result<Option<Value>> {
        let Some(numbers) = self.numbers_by_name.get::<Dict>() else { return Ok(None) };
        Ok(numbers.get(name).catch(&TYPE_ERROR)?.flatten())
    }
}

/// Adds a method that takes a text and the part of it to look at.
fn scanning_method(members: &mut Members, name: &'static str, apply: impl Fn(Scanner) -> Result<Value> + 'static) {
    let method = move |pattern: Ref<Pattern>, text: Value, start: Option<i64>, end: Option<i64>| {
        apply(Scanner::new(pattern, text, start, end)?)
    };
    members.method(name, method).keywords(&["string", "pos", "endpos"]);
}

fn define(members: &mut Members) {
    scanning_method(members, "match", |scanner| Ok(scanner.next_match(Start::Here)?.into()));
    scanning_method(members, "search", |scanner| Ok(scanner.next_match(Start::Anywhere)?.into()));
    scanning_method(members, "findall", find_all);
    scanning_method(members, "finditer", |scanner| Ok(Value::new(MatchIterator(Ref::new(scanner)))));
    scanning_method(members, "scanner", |scanner| Ok(Value::new(scanner)));
    members.method("split", split).keywords(&["string", "maxsplit"]);
    let sub = |pattern: Ref<Pattern>, replacement: &Value, text: Value, most: Option<i64>| {
        substitute(pattern, replacement, text, most).map(|(result, _)| result)
    };
    members.method("sub", sub).keywords(&["repl", "string", "count"]);
    members.method("subn", substitute).keywords(&["repl", "string", "count"]);
    members.method("__copy__", |_: &Pattern| Err::<(), _>(type_error!("cannot copy this pattern object")));
    members.method("__deepcopy__", |_: &Pattern, _: &Value| {
        Err::<(), _>(type_error!("cannot deepcopy this pattern object"))
    });
    members.getter("pattern", |pattern: &Pattern| pattern.source.clone());
    members.getter("flags", |pattern: &Pattern| pattern.flags);
    members.getter("groups", |pattern: &Pattern| pattern.groups);
    members.getter("groupindex", |pattern: &Pattern| pattern.numbers_by_name.clone());
}

/// A `count` or `maxsplit` argument, in which 0 stands for no limit.
pub fn limit(argument: Option<i64>) -> usize {
    match argument {
        None | Some(0) => usize::MAX,
        Some(count) => semantics::count(count),
    }
}

fn find_all(scanner: Scanner) -> Result<Value> {
    let (mut found, mut spans) = (Vec::new(), Spans::default());
    while scanner.find(Start::Anywhere, &mut spans)? {
        let text_of = |group| scanner.subject.slice(spans.group(group).unwrap_or_default());
        found.push(match scanner.pattern.groups {
            only @ (0 | 1) => text_of(only)?,
            groups => Tuple::try_new((1..groups + 1).map(text_of))?,
        });
    }
    Ok(found.into())
}

fn split(pattern: Ref<Pattern>, text: Value, most: Option<i64>) -> Result<Vec<Value>> {
    let scanner = Scanner::new(pattern, text, None, None)?;
    let (mut parts, mut spans) = (Vec::new(), Spans::default());
    let (mut splits_left, mut done) = (limit(most), 0);
    while splits_left > 0 && scanner.find(Start::Anywhere, &mut spans)? {
        let separator = spans.whole();
        if separator.is_empty() {
            continue;
        }
        parts.push(scanner.subject.slice(done..separator.start)?);
        for group in 1..scanner.pattern.groups + 1 {
            parts.push(spans.group(group).map(|span| scanner.subject.slice(span)).transpose()?.into());
        }
        (splits_left, done) = (splits_left - 1, separator.end);
    }
    parts.push(scanner.subject.slice(done..scanner.subject.len)?);
    Ok(parts)
}
