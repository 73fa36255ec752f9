//! Values to marshal bytes.

use std::sync::Arc;

use byteorder::{ByteOrder, LittleEndian};
use dashu_int::IBig;
use hashbrown::HashMap;
use smallvec::SmallVec;

use super::format::REFERABLE;
use super::habits::{Placed, Sharing};
use super::identity::Identities;
use super::read::parse_float;
use super::{Choice, Detail, Field, Format, Output, Subject, TypeCode};
use crate::limits::MAX_MARSHAL_DEPTH;
use crate::literal::float_with_precision;
use crate::{Code, Name, Object, Unicode, Version, descend};

/// Why a value cannot be marshalled.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum WriteError {
    /// Objects are nested past [`MAX_MARSHAL_DEPTH`].
    #[error("objects are nested more than {MAX_MARSHAL_DEPTH} deep")]
    TooDeep,
    /// A length does not fit in 31 bits.
    #[error("an object is too long for marshal")]
    TooLong,
    /// The version has no type code for a value.
    #[error("Python {1} cannot marshal a value of type `{name}`", name = .0.name())]
    NoSuchType(TypeCode, Version),
    /// A number does not fit in the 16 bits that an old version has for it.
    #[error("{} does not fit in 16 bits", .0.name())]
    FieldTooLarge(Field),
}

/// Marshals a value as CPython would. `format` is a [`Version`] or a [`Format`].
pub fn write(object: &Object, format: impl Into<Format>) -> Result<Vec<u8>, WriteError> {
    write_with(object, format, &[])
}

/// Marshals a value as CPython would, except where a detail says otherwise.
pub fn write_with(object: &Object, format: impl Into<Format>, details: &[Detail]) -> Result<Vec<u8>, WriteError> {
    let mut choices: Choices = HashMap::new();
    for detail in details {
        choices.entry((detail.subject.clone(), detail.occurrence)).or_default().push(detail.choice.clone());
    }
    let guide = if choices.is_empty() { Guide::Habit } else { Guide::Details(choices) };
    Ok(Writer::run(object, format.into(), guide)?.finish())
}

/// The details with which [`write_with`] turns `object` back into `original`, the bytes that it was read from.
pub fn details(object: &Object, version: Version, original: &[u8]) -> Result<Vec<Detail>, WriteError> {
    let guide = Guide::Original { bytes: original, numbered: Vec::new(), details: Vec::new() };
    if version < Version::V3_4 && write(object, version).is_ok_and(|bytes| bytes == original) {
        return Ok(Vec::new());
    }
    let writer = Writer::run(object, version.into(), guide)?;
    let Guide::Original { details, .. } = writer.guide else { return Ok(Vec::new()) };
    let is_implied = |(entry, detail): &(Option<usize>, Detail)| {
        matches!(detail.choice, Choice::Flag(true)) && entry.is_some_and(|entry| writer.entries[entry].is_referred_to)
    };
    Ok(details.into_iter().filter(|learned| !is_implied(learned)).map(|(_, detail)| detail).collect())
}

type Choices = HashMap<(Subject, usize), SmallVec<[Choice; 1]>>;

/// What overrules the interpreter's habits.
enum Guide<'a> {
    Habit,
    Details(Choices),
    /// Do as these bytes do, and note each difference with the entry that it is about.
    Original {
        bytes: &'a [u8],
        numbered: Vec<usize>,
        details: Vec<(Option<usize>, Detail)>,
    },
}

/// How one object is written.
struct Spelling {
    /// The type code, if it is written in full.
    type_code: TypeCode,
    /// The entry that it refers to, if it is not.
    target: Option<usize>,
    /// Without a choice, the flag follows from how widely the value is shared.
    flag: Option<bool>,
    digits: Option<Box<[u8]>>,
}

/// An object written in full that later ones could refer to.
struct Entry {
    offset: usize,
    type_code: TypeCode,
    sharing: Sharing,
    /// The offset of the code object that it lies in.
    owner: usize,
    is_referred_to: bool,
}

/// The entries that hold one value.
#[derive(Default)]
struct Copies {
    all: SmallVec<[usize; 1]>,
    /// The one that is shared everywhere.
    shared: Option<usize>,
}

struct Writer<'a> {
    out: Output,
    format: Format,
    guide: Guide<'a>,
    depth: usize,
    owner: usize,
    occurrences: HashMap<Subject, usize>,
    entries: Vec<Entry>,
    identities: Identities,
    /// By identity.
    copies: Vec<Copies>,
    /// Where each reference's number goes, and its entry. Numbers depend on flags, which are known only at the end.
    references: Vec<(usize, usize)>,
}

impl<'a> Writer<'a> {
    fn run(object: &Object, format: Format, guide: Guide<'a>) -> Result<Self, WriteError> {
        let (out, occurrences, entries, identities, copies, references) = Default::default();
        let mut writer =
            Self { out, format, guide, depth: 0, owner: 0, occurrences, entries, identities, copies, references };
        writer.value(object, Field::Consts)?;
        Ok(writer)
    }

    fn finish(mut self) -> Vec<u8> {
        let mut numbers = Vec::with_capacity(self.entries.len());
        let mut count = 0;
        for entry in &self.entries {
            if entry.is_referred_to && self.format.level >= 3 {
                self.out.bytes[entry.offset] |= REFERABLE;
            }
            numbers.push(count);
            count += u32::from(entry.type_code.takes_number(self.out.bytes[entry.offset] & REFERABLE != 0));
        }
        for (offset, entry) in self.references {
            LittleEndian::write_u32(&mut self.out.bytes[offset..], numbers[entry]);
        }
        self.out.bytes
    }

    fn value(&mut self, object: &Object, field: Field) -> Result<(), WriteError> {
        self.object(Placed { object, field, is_table: false })
    }

    fn object(&mut self, placed: Placed<'_>) -> Result<(), WriteError> {
        if self.depth >= MAX_MARSHAL_DEPTH {
            return Err(WriteError::TooDeep);
        }
        let Format { version, level } = self.format;
        let type_code = placed.type_code(self.format);
        let sharing = match type_code {
            TypeCode::Interned => Sharing::Everywhere,
            _ if level >= 3 => placed.sharing(version),
            _ => Sharing::Nowhere,
        };
        let may_be_shared = level >= 3 || type_code == TypeCode::Interned || !matches!(self.guide, Guide::Habit);
        let identity =
            (may_be_shared && (level >= 3 || !placed.object.is_container())).then(|| self.identify(placed.object));
        let target = identity.and_then(|identity| self.usual_target(&self.copies[identity], sharing));
        let mut spelling = Spelling { type_code, target, flag: None, digits: None };
        let usual_flag = level >= 3
            && (placed.is_always_flagged(sharing, version)
                || (self.depth == 0 && type_code.takes_number(true) && !version.is_pypy()));
        self.consult_guide(placed, identity, usual_flag, &mut spelling);

        let Spelling { type_code, target, flag, digits } = spelling;
        let flag = if level >= 3 && flag.unwrap_or(usual_flag && target.is_none()) { REFERABLE } else { 0 };
        if let Some(entry) = target {
            let reference = if level >= 3 { TypeCode::Reference } else { TypeCode::StringReference };
            self.entries[entry].is_referred_to = true;
            self.references.push((self.out.bytes.len() + 1, entry));
            self.out.bytes.extend([reference.byte() | flag, 0, 0, 0, 0]);
            return Ok(());
        }
        if !type_code.exists_in(version) {
            return Err(WriteError::NoSuchType(type_code, version));
        }
        let entry = type_code.takes_number(level >= 3).then_some(self.entries.len());
        if entry.is_some() {
            let sharing = if type_code == TypeCode::Interned { Sharing::Everywhere } else { sharing };
            self.entries.push(Entry {
                offset: self.out.bytes.len(),
                type_code,
                sharing,
                owner: self.owner,
                is_referred_to: false,
            });
        }
        self.out.bytes.push(type_code.byte() | flag);
        self.depth += 1;
        descend(self.depth, || self.content(placed, type_code, digits.as_deref()))?;
        self.depth -= 1;
        if let Some((entry, identity)) = entry.zip(identity) {
            let copies = &mut self.copies[identity];
            copies.all.push(entry);
            if matches!(self.entries[entry].sharing, Sharing::Module | Sharing::Everywhere) {
                copies.shared.get_or_insert(entry);
            }
        }
        Ok(())
    }

    fn identify(&mut self, object: &Object) -> usize {
        let identity = self.identities.of(object, self.depth);
        self.copies.resize_with(self.copies.len().max(identity + 1), Copies::default);
        identity
    }

    fn usual_target(&self, copies: &Copies, sharing: Sharing) -> Option<usize> {
        match sharing {
            Sharing::Nowhere => None,
            Sharing::Module | Sharing::Everywhere => copies.shared,
            Sharing::Constants => {
                // Copies inside nested code may lie in between, but a few steps back keep this linear.
                const LOOK_BACK: usize = 16;
                let recent = copies.all.iter().rev().take(LOOK_BACK);
                recent
                    .copied()
                    .find(|&entry| (self.entries[entry].owner, self.entries[entry].sharing) == (self.owner, sharing))
            }
        }
    }

    fn consult_guide(
        &mut self,
        placed: Placed<'_>,
        identity: Option<usize>,
        usual_flag: bool,
        spelling: &mut Spelling,
    ) {
        if matches!(self.guide, Guide::Habit) {
            return;
        }
        let subject = placed.subject(self.format.version);
        let count = self.occurrences.entry(subject.clone()).or_default();
        *count += 1;
        let occurrence = *count;
        let copies = || identity.map_or(&[][..], |identity| &self.copies[identity].all);
        let choices = match &mut self.guide {
            Guide::Habit => return,
            Guide::Details(choices) => choices.remove(&(subject, occurrence)).unwrap_or_default(),
            Guide::Original { bytes, numbered, details } => {
                let rest = bytes.get(self.out.bytes.len()..).unwrap_or_default();
                let Some((type_code, flagged)) =
                    rest.first().and_then(|&byte| TypeCode::split(byte, self.format.version))
                else {
                    return;
                };
                let mut choices = SmallVec::new();
                let entry = type_code.takes_number(flagged).then_some(self.entries.len());
                numbered.extend(entry);
                if type_code.is_reference() {
                    let target =
                        rest.get(1..5).and_then(|number| numbered.get(LittleEndian::read_u32(number) as usize));
                    if let Some(target) = target.filter(|&&target| spelling.target != Some(target)) {
                        choices.push(Choice::Copy(copies().partition_point(|entry| entry < target) + 1));
                    }
                } else if spelling.target.is_some() || spelling.type_code != type_code {
                    choices.push(Choice::Type(type_code));
                }
                if flagged != (usual_flag && !type_code.is_reference()) {
                    choices.push(Choice::Flag(flagged));
                }
                choices.extend(unusual_digits(placed.object, type_code, &rest[1..]).map(Choice::Digits));
                let detail = |choice: &Choice| Detail { subject: subject.clone(), occurrence, choice: choice.clone() };
                details.extend(choices.iter().map(|choice| (entry, detail(choice))));
                choices
            }
        };
        for choice in choices {
            match choice {
                Choice::Type(type_code)
                    if type_code == spelling.type_code || placed.fits(type_code, self.format.version) =>
                {
                    (spelling.type_code, spelling.target) = (type_code, None);
                }
                Choice::Type(_) => {}
                Choice::Copy(nth) => spelling.target = copies().get(nth.wrapping_sub(1)).copied().or(spelling.target),
                Choice::Flag(flag) => spelling.flag = Some(flag),
                Choice::Digits(digits) => spelling.digits = Some(digits),
            }
        }
    }

    fn content(&mut self, placed: Placed<'_>, type_code: TypeCode, digits: Option<&[u8]>) -> Result<(), WriteError> {
        match (placed.object, type_code) {
            (Object::None | Object::Ellipsis | Object::StopIteration | Object::Bool(_), _) | (_, TypeCode::None) => {}
            (Object::Int(value), TypeCode::Int) => self.out.number(*value, 4),
            (Object::Int(value), TypeCode::Int64) => self.out.number(*value, 8),
            (Object::Int(value), _) => self.out.long(&IBig::from(*value))?,
            (Object::Long(value), _) => self.out.long(value)?,
            (Object::Float(_) | Object::Complex(..), TypeCode::Float | TypeCode::Complex) => {
                float_parts(placed.object).for_each(|part| self.out.float(part));
            }
            (Object::Float(_) | Object::Complex(..), _) => {
                let mut texts = digits.unwrap_or_default().split(|&byte| byte == b' ');
                for part in float_parts(placed.object) {
                    let usual = usual_digits(part);
                    let is_exact =
                        |text: &&[u8]| text.len() < 256 && parse_float(text).map(f64::to_bits) == Some(part.to_bits());
                    self.out.digits(texts.next().filter(is_exact).unwrap_or(&usual));
                }
            }
            (Object::Unicode(text), _) if type_code.is_ascii() && !text.utf8().is_ascii() => {
                self.out.length(text.code_points().count(), type_code)?;
                self.out.bytes.extend(text.code_points().map(|point| point as u8));
            }
            (Object::Bytes(bytes) | Object::Unicode(Unicode(bytes)), _) => self.out.string(bytes, type_code)?,
            (Object::Tuple(items) | Object::List(items) | Object::Set(items) | Object::FrozenSet(items), _) => {
                self.out.length(items.len(), type_code)?;
                items.iter().try_for_each(|item| self.value(item, placed.field))?;
            }
            (Object::Slice(parts), _) => {
                (0..3).try_for_each(|index| self.value(parts.get(index).unwrap_or(&Object::None), placed.field))?;
            }
            (Object::Dict(_), _) => {
                placed.object.children().try_for_each(|child| self.value(child, placed.field))?;
                self.out.bytes.push(TypeCode::End.byte());
            }
            (Object::Code(code), _) => {
                let outer = std::mem::replace(&mut self.owner, self.out.bytes.len());
                Field::all_in(self.format.version).try_for_each(|field| self.field(code, field))?;
                self.owner = outer;
            }
        }
        Ok(())
    }

    fn field(&mut self, code: &Code, field: Field) -> Result<(), WriteError> {
        let is_python3 = self.format.version.is_python3();
        let name =
            |name: &Name| if is_python3 { Object::Unicode(Unicode(name.clone())) } else { Object::Bytes(name.clone()) };
        // The default is shared, and costs no allocation.
        let names = |names: &[Name]| {
            Object::Tuple(if names.is_empty() { Arc::default() } else { names.iter().map(name).collect() })
        };
        let object = match field {
            Field::ArgCount => return self.number_field(code.arg_count, field),
            Field::PositionalOnlyCount => return self.number_field(code.positional_only_count, field),
            Field::KeywordOnlyCount => return self.number_field(code.keyword_only_count, field),
            Field::LocalCount => return self.number_field(code.local_count, field),
            Field::StackSize => return self.number_field(code.stack_size, field),
            Field::Flags => return self.number_field(code.flags.cast_signed(), field),
            Field::FirstLine => return self.number_field(code.first_line, field),
            Field::Bytecode => Object::Bytes(Arc::clone(&code.bytecode)),
            Field::Consts => Object::Tuple(Arc::clone(&code.consts)),
            Field::Names => names(&code.names),
            Field::Locals => names(&code.locals),
            Field::FreeVars => names(&code.free_vars),
            Field::CellVars => names(&code.cell_vars),
            Field::Filename => name(&code.filename),
            Field::Name => name(&code.name),
            Field::QualifiedName => name(&code.qualified_name),
            Field::LocalKinds => Object::Bytes(Arc::clone(&code.local_kinds)),
            Field::ExceptionTable => Object::Bytes(Arc::clone(&code.exception_table)),
            Field::LineTable => Object::Bytes(Arc::clone(&code.line_table)),
        };
        self.object(Placed { object: &object, field, is_table: object.is_container() })
    }

    fn number_field(&mut self, value: i32, field: Field) -> Result<(), WriteError> {
        let is_short = Field::numbers_are_short(self.format.version);
        if is_short && u16::try_from(value).is_err() {
            return Err(WriteError::FieldTooLarge(field));
        }
        self.out.number(value.into(), if is_short { 2 } else { 4 });
        Ok(())
    }
}

fn float_parts(object: &Object) -> impl Iterator<Item = f64> {
    let parts = match *object {
        Object::Float(value) => [Some(value), None],
        Object::Complex(real, imaginary) => [Some(real), Some(imaginary)],
        _ => [None, None],
    };
    parts.into_iter().flatten()
}

fn usual_digits(value: f64) -> Vec<u8> {
    const ROUND_TRIP_PRECISION: usize = 17;
    float_with_precision(value, ROUND_TRIP_PRECISION).into_bytes()
}

/// The digits with which `content` writes a text float or complex, if they are not the usual ones.
fn unusual_digits(object: &Object, type_code: TypeCode, mut content: &[u8]) -> Option<Box<[u8]>> {
    if !matches!(type_code, TypeCode::TextFloat | TypeCode::TextComplex) {
        return None;
    }
    let mut texts = Vec::new();
    for _ in float_parts(object) {
        let length = *content.split_off_first()?;
        texts.push(content.split_off(..usize::from(length))?);
    }
    let is_usual = float_parts(object).zip(&texts).all(|(part, text)| usual_digits(part) == *text);
    (!is_usual).then(|| texts.join(&b' ').into())
}
