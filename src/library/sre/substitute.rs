//! Builds new text out of matches: `sub`, `subn` and `expand`.

use std::ops::Range;

use super::match_object::Match;
use super::pattern::{Pattern, limit};
use super::scanner::{Scanner, Spans, Start};
use super::subject::Subject;
use super::template::{self, Piece, fault};
use vm::object::text::{Text, Unit};
use vm::prelude::*;

/// The new text and the number of replacements.
pub fn substitute(
    pattern: Ref<Pattern>,
    replacement: &Value,
    text: Value,
    most: Option<i64>,
) -> Result<(Value, usize)> {
    let replace = if text.holds::<Unicode>() { replace_matches::<u32> } else { replace_matches::<u8> };
    replace(&Scanner::new(pattern, text, None, None)?, replacement, limit(most))
}

fn replace_matches<U: Unit>(scanner: &Scanner, replacement: &Value, most: usize) -> Result<(Value, usize)> {
    let is_function = !replacement.holds::<Str>() && replacement.is_callable();
    let template = if is_function { None } else { Some(template::parse(replacement, &scanner.pattern)?) };
    let mut output = Output::<U>::new(&scanner.subject);
    let mut spans = Spans::default();
    let (mut count, mut done) = (0, 0);
    while count < most && scanner.find(Start::Anywhere, &mut spans)? {
        let found = spans.whole();
        // An empty match just after the previous one does not count.
        if found.end == done && count > 0 {
            continue;
        }
        output.push_span(done..found.start)?;
        if let Some(template) = &template {
            output.push_template(template, &scanner.pattern, &spans)?;
        } else if let Some(text) = replacement.call(&[scanner.match_object(std::mem::take(&mut spans))])?.unless_none()
        {
            output.push(text)?;
        }
        (count, done) = (count + 1, found.end);
    }
    if count == 0 {
        return Ok((scanner.subject.slice(0..scanner.subject.len)?, 0));
    }
    output.push_span(done..scanner.subject.len)?;
    Ok((output.finish()?, count))
}

pub fn expand(found: &Match, template: &Value) -> Result<Value> {
    let mut output = Output::<u8>::new(&found.subject);
    output.push_template(&template::parse(template, &found.pattern)?, &found.pattern, &found.spans)?;
    output.finish()
}

/// Gathers units while all text is of the subject's type, and otherwise leaves the mixing of types to `join`.
struct Output<'a, U> {
    subject: &'a Subject,
    /// The subject, as long as units are being gathered.
    plain: Option<&'a [U]>,
    units: Vec<U>,
    pieces: Vec<Value>,
}

impl<'a, U: Unit> Output<'a, U> {
    fn new(subject: &'a Subject) -> Self {
        let plain = subject.value.exact::<Text<U>>().map(|text| &**text);
        Self { subject, plain, units: Vec::new(), pieces: Vec::new() }
    }

    #[inline]
    fn push_units(&mut self, units: &[U]) -> Result<()> {
        if self.units.capacity() - self.units.len() < units.len() {
            let growth = units.len().max(self.units.len()).max(self.subject.len.min(256));
            budget::reserve::<U>(growth)?;
            self.units.reserve_exact(growth);
        }
        self.units.extend_from_slice(units);
        Ok(())
    }

    #[inline]
    fn push_span(&mut self, span: Range<usize>) -> Result<()> {
        match self.plain {
            _ if span.is_empty() => Ok(()),
            Some(text) => self.push_units(&text[span]),
            None => self.push(&self.subject.slice(span)?),
        }
    }

    #[inline]
    fn push(&mut self, piece: &Value) -> Result<()> {
        if self.plain.is_some() {
            if let Some(text) = piece.exact::<Text<U>>() {
                return self.push_units(text);
            }
            if let Some(text) = piece.exact::<Str>().filter(|text| text.is_ascii()) {
                return text.iter().try_for_each(|&byte| self.push_units(&[byte.into()]));
            }
            self.plain = None;
            self.pieces.extend((!self.units.is_empty()).then(|| Text::new(&self.units).into()));
        }
        self.pieces.push(piece.clone());
        budget::charge(1)
    }

    fn push_template(&mut self, template: &[Piece], pattern: &Pattern, spans: &Spans) -> Result<()> {
        budget::charge(template.len())?;
        template.iter().try_for_each(|piece| match *piece {
            Piece::Literal(ref text) => self.push(text),
            Piece::Group(number) if number > pattern.groups => Err(fault("invalid group reference")),
            Piece::Group(number) => self.push_span(spans.group(number).ok_or_else(|| fault("unmatched group"))?),
        })
    }

    fn finish(self) -> Result<Value> {
        match self.plain {
            Some(_) => Ok(Text::new(&self.units).into()),
            None => self.subject.slice(0..0)?.call_method(name!("join"), &[self.pieces.into()]),
        }
    }
}
