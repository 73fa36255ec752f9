//! Values to marshal bytes.

use byteorder::{ByteOrder, LittleEndian};
use dashu_int::IBig;
use smallvec::SmallVec;

use super::digits::{float_parts, parse_float, usual_digits};
use super::format::REFERABLE;
use super::guide::{Difference, Guide, Original};
use super::habits::{Placed, Sharing};
use super::identity::Identities;
use super::value::{Content, Value};
use super::{Choice, Detail, Field, Format, Output, TypeCode};
use crate::limits::MAX_MARSHAL_DEPTH;
use crate::literal::code_points;
use crate::{Code, Object, Version, descend};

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
    let mut writer = Writer::new(format.into(), Guide::Habit, 0);
    writer.follow(details);
    writer.root(object)?;
    Ok(writer.finish())
}

/// The details with which [`write_with`] turns `object` back into `original`, the bytes that it was read from.
pub fn details(object: &Object, version: Version, original: &[u8]) -> Result<Vec<Detail>, WriteError> {
    let new_writer = |guide| Writer::new(version.into(), guide, original.len());
    if version < Version::V3_4 {
        // Most such files need none, and habit alone is quicker.
        let mut writer = new_writer(Guide::Habit);
        if writer.root(object).is_ok() && writer.finish() == original {
            return Ok(Vec::new());
        }
    }
    let mut writer = new_writer(Guide::Original(Original::new(original)));
    writer.root(object)?;
    let Guide::Original(Original { differences, .. }) = writer.guide else { return Ok(Vec::new()) };
    let is_implied = |Difference { entry, detail }: &Difference| {
        matches!(detail.choice, Choice::Flag(true)) && entry.is_some_and(|entry| writer.entries[entry].is_referred_to)
    };
    Ok(differences.into_iter().filter(|found| !is_implied(found)).map(|found| found.detail).collect())
}

/// How one object is written.
pub(super) struct Spelling {
    /// The type code, if it is written in full.
    pub type_code: TypeCode,
    /// The entry that it refers to, if it is not.
    pub target: Option<usize>,
    /// Whether it has the flag when it is written in full and no choice is made.
    pub is_usually_flagged: bool,
    pub flag: Option<bool>,
    pub digits: Option<Box<[u8]>>,
}

/// An object written in full that later ones could refer to.
pub(super) struct Entry {
    offset: usize,
    type_code: TypeCode,
    sharing: Sharing,
    /// The offset of the code object that it lies in.
    owner: usize,
    is_referred_to: bool,
}

/// The entries that hold one value.
#[derive(Default)]
pub(super) struct Copies {
    pub all: SmallVec<[usize; 1]>,
    /// The one that is shared everywhere.
    shared: Option<usize>,
    /// How often the value has appeared, in full or not. It is counted only for a guide.
    pub occurrences: usize,
}

pub(super) struct Writer<'a> {
    pub out: Output,
    pub format: Format,
    pub guide: Guide<'a>,
    /// How many containers have appeared. They are counted only for a guide.
    pub counted: usize,
    pub entries: Vec<Entry>,
    /// By identity.
    pub copies: Vec<Copies>,
    identities: Identities<'a>,
    depth: usize,
    owner: usize,
    /// Where each reference's number goes, and its entry. Numbers depend on flags, which are known only at the end.
    references: Vec<(usize, usize)>,
}

impl<'a> Writer<'a> {
    fn new(format: Format, guide: Guide<'a>, expected_size: usize) -> Self {
        const BYTES_PER_VALUE: usize = 32;
        let count = (expected_size / BYTES_PER_VALUE).clamp(256, 1 << 16);
        Self {
            out: Output { bytes: Vec::with_capacity(expected_size) },
            format,
            guide,
            counted: 0,
            entries: Vec::with_capacity(count),
            copies: Vec::with_capacity(count),
            identities: Identities::new(format.version, count),
            depth: 0,
            owner: 0,
            references: Vec::with_capacity(count),
        }
    }

    fn finish(mut self) -> Vec<u8> {
        let mut numbers = Vec::with_capacity(self.entries.len());
        let mut count = 0;
        for entry in &self.entries {
            if entry.is_referred_to && self.format.can_refer_to_any() {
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

    fn root(&mut self, object: &'a Object) -> Result<(), WriteError> {
        self.object(Placed { value: object.into(), field: Field::Consts, is_table: false }, None)
    }

    /// `known` is the identity of the value, if its container has told it.
    fn object(&mut self, placed: Placed<'a>, known: Option<u32>) -> Result<(), WriteError> {
        if self.depth >= MAX_MARSHAL_DEPTH {
            return Err(WriteError::TooDeep);
        }
        let version = self.format.version;
        let has_flags = self.format.can_refer_to_any();
        let type_code = placed.type_code(self.format);
        let is_guided = !matches!(self.guide, Guide::Habit);
        let can_be_shared = has_flags || type_code == TypeCode::Interned;
        let sharing = if can_be_shared { placed.sharing(type_code, version) } else { Sharing::Nowhere };
        let needs_identity = can_be_shared || (is_guided && !placed.value.is_container());
        let identity = known.or_else(|| needs_identity.then(|| self.identify(placed.value)));
        let target = identity.and_then(|identity| self.usual_target(&self.copies[identity as usize], sharing));
        let is_flagged_root = self.depth == 0 && type_code.takes_number(true) && !version.is_pypy();
        let is_usually_flagged = has_flags && (is_flagged_root || placed.is_always_flagged(sharing, version));
        let mut spelling = Spelling { type_code, target, is_usually_flagged, flag: None, digits: None };
        if is_guided {
            self.consult_guide(placed, identity, &mut spelling);
        }

        let Spelling { type_code, target, flag, digits, .. } = spelling;
        let flag = if has_flags && flag.unwrap_or(is_usually_flagged && target.is_none()) { REFERABLE } else { 0 };
        if let Some(entry) = target {
            self.reference(entry, flag);
            return Ok(());
        }
        if !type_code.exists_in(version) {
            return Err(WriteError::NoSuchType(type_code, version));
        }
        let entry = type_code.takes_number(has_flags).then_some(self.entries.len());
        let sharing = if type_code == TypeCode::Interned { Sharing::Everywhere } else { sharing };
        if entry.is_some() {
            self.entries.push(Entry {
                offset: self.out.bytes.len(),
                type_code,
                sharing,
                owner: self.owner,
                is_referred_to: false,
            });
        }
        self.out.bytes.push(type_code.byte() | flag);
        if placed.value.is_container() {
            self.depth += 1;
            descend(self.depth, || self.container(placed, type_code, identity))?;
            self.depth -= 1;
        } else {
            self.leaf(placed.value, type_code, digits.as_deref())?;
        }
        if let Some((entry, identity)) = entry.zip(identity) {
            let copies = &mut self.copies[identity as usize];
            copies.all.push(entry);
            if matches!(sharing, Sharing::Module | Sharing::Everywhere) {
                copies.shared.get_or_insert(entry);
            }
        }
        Ok(())
    }

    #[inline]
    fn reference(&mut self, entry: usize, flag: u8) {
        let type_code = if self.format.can_refer_to_any() { TypeCode::Reference } else { TypeCode::StringReference };
        self.entries[entry].is_referred_to = true;
        self.references.push((self.out.bytes.len() + 1, entry));
        self.out.bytes.extend_from_slice(&[type_code.byte() | flag, 0, 0, 0, 0]);
    }

    pub(super) fn identify(&mut self, value: Value<'a>) -> u32 {
        let identity = self.identities.of(value, self.depth);
        self.copies.resize_with(self.identities.count(), Copies::default);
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

    fn leaf(&mut self, value: Value<'_>, type_code: TypeCode, digits: Option<&[u8]>) -> Result<(), WriteError> {
        match (value, type_code) {
            (_, TypeCode::None) => {}
            (Value::Text(text), _) if type_code.is_ascii() && !text.is_ascii() => {
                self.out.length(code_points(text).count(), type_code)?;
                self.out.bytes.extend(code_points(text).map(|point| point as u8));
            }
            (Value::Bytes(bytes) | Value::Text(bytes), _) => {
                self.out.string(bytes, type_code)?;
            }
            (Value::Other(Object::Int(value)), TypeCode::Int) => self.out.number(*value, 4),
            (Value::Other(Object::Int(value)), TypeCode::Int64) => self.out.number(*value, 8),
            (Value::Other(Object::Int(value)), _) => self.out.long(&IBig::from(*value))?,
            (Value::Other(Object::Long(value)), _) => self.out.long(value)?,
            (_, TypeCode::Float | TypeCode::Complex) => {
                float_parts(value).for_each(|part| self.out.float(part));
            }
            (_, TypeCode::TextFloat | TypeCode::TextComplex) => {
                let mut texts = digits.unwrap_or_default().split(|&byte| byte == b' ');
                for part in float_parts(value) {
                    let usual = usual_digits(part);
                    let is_exact =
                        |text: &&[u8]| text.len() < 256 && parse_float(text).map(f64::to_bits) == Some(part.to_bits());
                    let text = texts.next().filter(is_exact).unwrap_or(&usual);
                    self.out.digits(text);
                }
            }
            // The type code says all about a singleton.
            _ => {}
        }
        Ok(())
    }

    fn container(&mut self, placed: Placed<'a>, type_code: TypeCode, identity: Option<u32>) -> Result<(), WriteError> {
        let version = self.format.version;
        let item = |writer: &mut Self, (index, value): (usize, Value<'a>)| {
            let known = identity.and_then(|identity| writer.identities.of_part(identity, index));
            writer.object(Placed { value, is_table: false, ..placed }, known)
        };
        match placed.value {
            Value::Names(names) => {
                self.out.length(names.len(), type_code)?;
                names.iter().map(|name| Value::name(name, version)).enumerate().try_for_each(|name| item(self, name))
            }
            Value::Tuple(items) => {
                self.out.length(items.len(), type_code)?;
                items.iter().map(Value::from).enumerate().try_for_each(|value| item(self, value))
            }
            Value::Other(Object::Code(code)) => self.code(code, identity),
            Value::Other(Object::Slice(parts)) => {
                (0..3).try_for_each(|index| item(self, (index, parts.get(index).unwrap_or(&Object::None).into())))
            }
            Value::Other(object) => {
                if let Some(items) = object.items() {
                    self.out.length(items.len(), type_code)?;
                }
                object.children().map(Value::from).enumerate().try_for_each(|value| item(self, value))?;
                if type_code == TypeCode::Dict {
                    self.out.bytes.push(TypeCode::End.byte());
                }
                Ok(())
            }
            Value::Bytes(_) | Value::Text(_) => self.leaf(placed.value, type_code, None),
        }
    }

    fn code(&mut self, code: &'a Code, identity: Option<u32>) -> Result<(), WriteError> {
        let outer = std::mem::replace(&mut self.owner, self.out.bytes.len());
        for (index, field) in Field::all_in(self.format.version).enumerate() {
            match field.content(code, self.format.version) {
                Content::Number(number) => self.number_field(number, field)?,
                Content::Value(value) => {
                    let known = identity.and_then(|identity| self.identities.of_part(identity, index));
                    self.object(Placed { value, field, is_table: value.is_container() }, known)?;
                }
            }
        }
        self.owner = outer;
        Ok(())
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
