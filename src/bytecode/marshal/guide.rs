//! What overrules an interpreter's habits while a value is written: given details, or a file to be matched.

use byteorder::{ByteOrder, LittleEndian};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::digits::unusual_digits;
use super::habits::Placed;
use super::value::Value;
use super::write::{Spelling, Writer};
use super::{Choice, Detail, Subject, TypeCode};
use crate::Version;

type Choices = SmallVec<[Choice; 1]>;

pub(super) enum Guide<'a> {
    Habit,
    /// By the identity of a value, or none for a container, and by occurrence.
    Details(HashMap<(Option<u32>, usize), Choices>),
    Original(Original<'a>),
}

/// The bytes that a value was read from. The writer does as they do, and notes where that is not its habit.
pub(super) struct Original<'a> {
    bytes: &'a [u8],
    /// The writer's entry for each number that a reference in these bytes can have.
    numbered: Vec<usize>,
    pub differences: Vec<Difference>,
}

pub(super) struct Difference {
    /// The writer's entry for the object, if it takes a number.
    pub entry: Option<usize>,
    pub detail: Detail,
}

impl<'a> Original<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, numbered: Vec::new(), differences: Vec::new() }
    }

    /// The choices that turn the usual spelling of a value into the one that was found. `copies` are the entries that
    /// hold the value.
    #[inline]
    fn choices(&self, found: &Found<'_>, value: Value<'_>, usual: &Spelling, copies: &[usize]) -> Choices {
        let Found { type_code, is_flagged, content } = *found;
        let mut choices = Choices::new();
        if type_code.is_reference() {
            let target = content.get(..4).and_then(|number| self.numbered.get(LittleEndian::read_u32(number) as usize));
            if let Some(&target) = target
                && usual.target != Some(target)
            {
                choices.push(Choice::Copy(copies.partition_point(|&entry| entry < target) + 1));
            }
        } else if usual.target.is_some() || usual.type_code != type_code {
            choices.push(Choice::Type(type_code));
        }
        if is_flagged != (usual.is_usually_flagged && !type_code.is_reference()) {
            choices.push(Choice::Flag(is_flagged));
        }
        if let Some(digits) = unusual_digits(value, type_code, content) {
            choices.push(Choice::Digits(digits));
        }
        choices
    }

    #[inline]
    fn object_at(&self, offset: usize, version: Version) -> Option<Found<'a>> {
        let (&byte, content) = self.bytes.get(offset..)?.split_first()?;
        let (type_code, is_flagged) = TypeCode::split(byte, version)?;
        Some(Found { type_code, is_flagged, content })
    }
}

/// An object as the original has it.
struct Found<'a> {
    type_code: TypeCode,
    is_flagged: bool,
    /// All bytes after the type code.
    content: &'a [u8],
}

impl<'a> Writer<'a> {
    pub(super) fn follow(&mut self, details: &'a [Detail]) {
        let mut choices: HashMap<_, Choices> = HashMap::new();
        for detail in details {
            let identity =
                if let Subject::Value(object) = &detail.subject { Some(self.identify(object.into())) } else { None };
            choices.entry((identity, detail.occurrence)).or_default().push(detail.choice.clone());
        }
        self.guide = if choices.is_empty() { Guide::Habit } else { Guide::Details(choices) };
    }

    /// Changes the usual spelling as the guide says.
    pub(super) fn consult_guide(&mut self, placed: Placed<'_>, identity: Option<u32>, spelling: &mut Spelling) {
        let version = self.format.version;
        let subject = identity.filter(|_| !placed.is_counted(version));
        let count = subject.map_or(&mut self.counted, |identity| &mut self.copies[identity as usize].occurrences);
        *count += 1;
        let occurrence = *count;
        let copies = identity.map_or(&[][..], |identity| &self.copies[identity as usize].all);
        let choices = match &mut self.guide {
            Guide::Habit => return,
            Guide::Details(choices) => choices.remove(&(subject, occurrence)).unwrap_or_default(),
            Guide::Original(original) => {
                let Some(found) = original.object_at(self.out.bytes.len(), version) else { return };
                let entry = found.type_code.takes_number(found.is_flagged).then_some(self.entries.len());
                original.numbered.extend(entry);
                let choices = original.choices(&found, placed.value, spelling, copies);
                for choice in &choices {
                    let subject =
                        subject.and_then(|_| placed.value.to_leaf()).map_or(Subject::Container, Subject::Value);
                    let detail = Detail { subject, occurrence, choice: choice.clone() };
                    original.differences.push(Difference { entry, detail });
                }
                choices
            }
        };
        for choice in choices {
            match choice {
                Choice::Type(type_code) if type_code == spelling.type_code || placed.fits(type_code, version) => {
                    (spelling.type_code, spelling.target) = (type_code, None);
                }
                Choice::Type(_) => {}
                Choice::Copy(nth) => spelling.target = copies.get(nth.wrapping_sub(1)).copied().or(spelling.target),
                Choice::Flag(flag) => spelling.flag = Some(flag),
                Choice::Digits(digits) => spelling.digits = Some(digits),
            }
        }
    }
}
