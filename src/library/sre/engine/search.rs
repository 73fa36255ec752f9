//! Finds the positions at which a match is worth trying.

use std::ops::Range;

use memchr::memmem::Finder;

use super::class::{Class, FewBytes, Symbol, Symbols};
use super::leading::Leading;
use super::matcher::{Matcher, Poll, holds};
use super::program::{Anchor, ClassId, Instruction, Program};
use super::text::{Character, run_length};

/// What is known about the way every match of a program begins.
pub(super) struct Opening {
    anchor: Option<Anchor>,
    /// Two or more bytes that every match starts with.
    prefix: Option<Box<Finder<'static>>>,
    first_bytes: Option<FewBytes>,
    leading: Option<Box<Leading>>,
    /// The class of an unbounded run that comes first. After a failure, starting further on in
    /// the same run would only try some of the same paths again.
    run: Option<ClassId>,
}

impl Opening {
    pub fn of(instructions: &[Instruction], classes: &[Class], first_symbols: &Symbols) -> Self {
        let reads_groups = instructions.iter().any(|instruction| {
            matches!(instruction, Instruction::SameAsGroup { .. } | Instruction::JumpUnlessGroup { .. })
        });
        let run = match steps(instructions).next() {
            Some(Instruction::Run { class, bounds, .. }) if bounds.is_open() && !reads_groups => Some(class),
            _ => None,
        };
        let first_bytes = first_symbols.few_bytes();
        let leading = Leading::of(instructions, classes);
        Self { first_bytes, leading, run, ..Self::literal(instructions) }
    }

    /// Only what comes before any choice.
    pub fn literal(instructions: &[Instruction]) -> Self {
        let prefix: Vec<u8> = steps(instructions)
            .filter(|instruction| !matches!(instruction, Instruction::Anchor(_)))
            .map_while(|instruction| match instruction {
                Instruction::Literal(code) => u8::try_from(code).ok(),
                _ => None,
            })
            .collect();
        let anchor = match steps(instructions).next() {
            Some(Instruction::Anchor(anchor)) => Some(anchor),
            _ => None,
        };
        let first_bytes = prefix.first().map(|&byte| FewBytes::One(byte));
        let prefix = (prefix.len() > 1).then(|| Box::new(Finder::new(&prefix).into_owned()));
        Self { anchor, prefix, first_bytes, leading: None, run: None }
    }
}

/// The instructions apart from those that open and close groups.
fn steps(instructions: &[Instruction]) -> impl Iterator<Item = Instruction> {
    let is_about_groups =
        |it: &_| matches!(it, Instruction::OpenGroup(_) | Instruction::CloseGroup(_) | Instruction::Mark(_));
    instructions.iter().copied().filter(move |instruction| !is_about_groups(instruction))
}

impl Program {
    /// The first position from `start` on at which a match may begin.
    #[inline]
    fn candidate<C: Character>(&self, text: &[C], start: usize) -> Option<usize> {
        let rest = text.get(start..)?;
        let first_symbols = &self.viable[0];
        let found = match (C::as_bytes(rest), &self.opening) {
            (_, Opening { anchor: Some(Anchor::TextStart), .. }) => return (start == 0).then_some(0),
            (_, Opening { anchor: Some(Anchor::LineStart), prefix: None, .. }) => return line_start(text, start),
            (Some(bytes), Opening { prefix: Some(prefix), .. }) => prefix.find(bytes),
            (Some(bytes), Opening { first_bytes: Some(only @ FewBytes::One(_)), .. }) => only.find(bytes),
            (_, Opening { leading: Some(leading), .. }) => leading.find(rest),
            (Some(bytes), Opening { first_bytes: Some(first_bytes), .. }) => first_bytes.find(bytes),
            _ => rest.iter().position(|&character| first_symbols.contains(Symbol::of(character.into()))),
        };
        found.or(first_symbols.contains(Symbol::END).then_some(rest.len())).map(|offset| start + offset)
    }
}

fn line_start<C: Character>(text: &[C], start: usize) -> Option<usize> {
    let Some(before) = start.checked_sub(1) else { return Some(0) };
    let newline = match C::as_bytes(&text[before..]) {
        Some(bytes) => memchr::memchr(b'\n', bytes),
        None => text[before..].iter().position(|&character| character.into() == u32::from(b'\n')),
    };
    newline.map(|offset| start + offset)
}

impl Matcher {
    /// The span of the first match that begins at or after `start`.
    pub fn search<C: Character, E>(
        &mut self,
        program: &Program,
        text: &[C],
        mut start: usize,
        poll: Poll<E>,
    ) -> Result<Option<Range<usize>>, E> {
        self.reset(program);
        while let Some(candidate) = program.candidate(text, start) {
            if text.len() - candidate < program.shortest_match {
                break;
            }
            self.steps += candidate - start + 1;
            if program.opening.anchor.is_some_and(|anchor| !holds(anchor, program, text, candidate)) {
                start = candidate + 1;
                continue;
            }
            if !program.has_marks {
                self.reset(program);
            }
            if let Some(end) = self.attempt(program, text, candidate, poll)? {
                return Ok(Some(candidate..end));
            }
            let run = program.opening.run.map(|class| &program.classes[class as usize]);
            start = candidate + run.map_or(0, |class| run_length(&text[candidate..], class)) + 1;
        }
        // Looking for a candidate takes far less time for each character than a step does.
        poll(text.len().saturating_sub(start) / 16).map(|()| None)
    }
}
