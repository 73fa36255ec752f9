//! What overrules an interpreter's habits while a value is written: given details, or a file to be matched.

use byteorder::{ByteOrder, LittleEndian};
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::digits::unusual_digits;
use super::habits::Placed;
use super::write::{Spelling, Writer};
use super::{Choice, Detail, Subject, TypeCode};

type Choices = SmallVec<[Choice; 1]>;

pub(super) enum Guide<'a> {
    Habit,
    /// By the identity of a value, or none for a container, and by occurrence.
    Details(HashMap<(Option<u32>, usize), Choices>),
    /// Do as these bytes do, and note each difference with the entry that it is about.
    Original {
        bytes: &'a [u8],
        numbered: Vec<usize>,
        details: Vec<(Option<usize>, Detail)>,
    },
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
            Guide::Original { bytes, numbered, details } => {
                let rest = bytes.get(self.out.bytes.len()..).unwrap_or_default();
                let Some((type_code, flagged)) = rest.first().and_then(|&byte| TypeCode::split(byte, version)) else {
                    return;
                };
                let entry = type_code.takes_number(flagged).then_some(self.entries.len());
                numbered.extend(entry);
                let mut choices = Choices::new();
                if type_code.is_reference() {
                    let target =
                        rest.get(1..5).and_then(|number| numbered.get(LittleEndian::read_u32(number) as usize));
                    if let Some(target) = target.filter(|&&target| spelling.target != Some(target)) {
                        choices.push(Choice::Copy(copies.partition_point(|entry| entry < target) + 1));
                    }
                } else if spelling.target.is_some() || spelling.type_code != type_code {
                    choices.push(Choice::Type(type_code));
                }
                if flagged != (spelling.is_usually_flagged && !type_code.is_reference()) {
                    choices.push(Choice::Flag(flagged));
                }
                if let Some(digits) = unusual_digits(placed.value, type_code, &rest[1..]) {
                    choices.push(Choice::Digits(digits));
                }
                for choice in &choices {
                    let subject =
                        subject.and_then(|_| placed.value.to_leaf()).map_or(Subject::Container, Subject::Value);
                    details.push((entry, Detail { subject, occurrence, choice: choice.clone() }));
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
