//! Steps through the matches of a pattern in a text.

use std::cell::Cell;
use std::ops::Range;

use smallvec::SmallVec;

use super::engine::Character;
use super::match_object::Match;
use super::pattern::Pattern;
use super::subject::{Subject, Units};
use vm::prelude::*;

static SCANNER: TypeDef = TypeDef::new("_sre.SRE_Scanner", define);
static MATCH_ITERATOR: TypeDef = TypeDef::new("callable-iterator", Members::iterator);

#[derive(Clone, Copy, PartialEq)]
pub enum Start {
    Here,
    Anywhere,
}

/// Where a match and its groups lie.
#[derive(Default)]
pub struct Spans {
    ranges: SmallVec<[Range<usize>; 4]>,
    pub last_group: Option<usize>,
}

impl Spans {
    const ABSENT: Range<usize> = Range { start: usize::MAX, end: usize::MAX };

    #[inline]
    pub fn whole(&self) -> Range<usize> {
        self.ranges[0].clone()
    }

    #[inline]
    pub fn group(&self, number: usize) -> Option<Range<usize>> {
        self.ranges.get(number).filter(|&range| *range != Self::ABSENT).cloned()
    }
}

pub struct Scanner {
    pub pattern: Ref<Pattern>,
    pub subject: Subject,
    pub window: Range<usize>,
    /// Past the window once there is no more to find.
    position: Cell<usize>,
}

payload!(Scanner: SCANNER, traces(pattern, subject));

impl Scanner {
    #[inline]
    pub fn new(pattern: Ref<Pattern>, text: Value, start: Option<i64>, end: Option<i64>) -> Result<Self> {
        let subject = Subject::new(text)?;
        let window = subject.window(start, end);
        Ok(Self { pattern, subject, position: window.start.into(), window })
    }

    /// Puts the next match in `spans`, and says whether there was one.
    pub fn find(&self, start: Start, spans: &mut Spans) -> Result<bool> {
        let found = self.subject.read(|units| match units {
            Units::Narrow(text) => self.find_in(text, start, spans),
            Units::Wide(text) => self.find_in(text, start, spans),
        })?;
        self.position.set(found.as_ref().map_or(usize::MAX, |span| span.end + usize::from(span.is_empty())));
        Ok(found.is_some())
    }

    fn find_in<C: Character>(&self, text: &[C], start: Start, spans: &mut Spans) -> Result<Option<Range<usize>>> {
        let text = &text[..self.window.end.min(text.len())];
        let position = self.position.get();
        if position > text.len() {
            return Ok(None);
        }
        let program = &self.pattern.program;
        let mut matcher = self.pattern.matcher.borrow_mut();
        let found = match start {
            Start::Here => matcher.match_at(program, text, position, &mut budget::charge)?.map(|end| position..end),
            Start::Anywhere => matcher.search(program, text, position, &mut budget::charge)?,
        };
        matcher.release_spare_memory();
        if let Some(whole) = &found {
            spans.ranges.clear();
            spans.ranges.push(whole.clone());
            for group in 1..self.pattern.groups + 1 {
                spans.ranges.push(matcher.group(group).unwrap_or(Spans::ABSENT));
            }
            spans.last_group = matcher.last_group();
        }
        Ok(found)
    }

    #[inline]
    pub fn match_object(&self, spans: Spans) -> Value {
        let pattern = self.pattern.clone();
        let subject = self.subject.clone();
        Value::new(Match { pattern, subject, window: self.window.clone(), spans })
    }

    #[inline]
    pub fn next_match(&self, start: Start) -> Result<Option<Value>> {
        let mut spans = Spans::default();
        Ok(self.find(start, &mut spans)?.then(|| self.match_object(spans)))
    }
}

fn define(members: &mut Members) {
    members.method("match", |scanner: &Scanner| scanner.next_match(Start::Here));
    members.method("search", |scanner: &Scanner| scanner.next_match(Start::Anywhere));
    members.getter("pattern", |scanner: &Scanner| scanner.pattern.clone());
}

/// What `finditer` returns.
pub struct MatchIterator(pub Ref<Scanner>);

payload!(MatchIterator: MATCH_ITERATOR, traces(0), iterator);

impl MatchIterator {
    fn advance(&self) -> Result<Option<Value>> {
        self.0.next_match(Start::Anywhere)
    }
}
