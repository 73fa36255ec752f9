//! The choices that each interpreter makes when it marshals a freshly compiled module.

use super::format::LAMBDA_NAME;
use super::value::Value;
use super::{Field, Format, TypeCode};
use crate::literal::{code_points, is_word_byte};
use crate::{Object, Version};

/// How widely an interpreter shares one object among all uses of its value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    Nowhere,
    /// Among the constants of one code object.
    Constants,
    /// Among the constants and tables of one module, from 3.8.
    Module,
    Everywhere,
}

/// A value and the field of a code object that it lies in.
#[derive(Clone, Copy)]
pub(super) struct Placed<'a> {
    pub value: Value<'a>,
    /// Data outside any code object counts as a constant.
    pub field: Field,
    /// Whether it is the tuple that makes up the field, not something inside it.
    pub is_table: bool,
}

impl Placed<'_> {
    /// The type code for writing the value in full.
    #[inline]
    pub fn type_code(self, format: Format) -> TypeCode {
        let Format { version, level } = format;
        let pick = |condition, yes, no| if condition { yes } else { no };
        let object = match self.value {
            Value::Bytes(_) if version.is_python3() || level == 0 => return TypeCode::String,
            Value::Bytes(bytes) => return pick(self.is_interned(bytes, version), TypeCode::Interned, TypeCode::String),
            Value::Text(_) if level < 3 => return TypeCode::Unicode,
            Value::Text(text) => return self.text_type_code(text, version),
            Value::Tuple(_) | Value::Names(_) if self.is_table && version == Version::V1_0 => return TypeCode::List,
            Value::Tuple(_) | Value::Names(_) => {
                return pick(
                    level >= 4 && self.value.tuple_length() < Some(256),
                    TypeCode::ShortTuple,
                    TypeCode::Tuple,
                );
            }
            Value::Other(object) => object,
        };
        match object {
            Object::None => TypeCode::None,
            Object::Ellipsis => TypeCode::Ellipsis,
            Object::StopIteration => TypeCode::StopIteration,
            Object::Bool(value) => pick(*value, TypeCode::True, TypeCode::False),
            Object::Int(value) if i32::try_from(*value).is_ok() => TypeCode::Int,
            Object::Int(_) => pick(version < Version::V3_3, TypeCode::Int64, TypeCode::Long),
            Object::Long(_) => TypeCode::Long,
            Object::Float(_) => pick(level >= 2, TypeCode::Float, TypeCode::TextFloat),
            Object::Complex(..) => pick(level >= 2, TypeCode::Complex, TypeCode::TextComplex),
            Object::Bytes(_) => TypeCode::String,
            Object::Unicode(_) => TypeCode::Unicode,
            Object::Tuple(_) => TypeCode::Tuple,
            Object::List(_) => TypeCode::List,
            Object::Set(_) => TypeCode::Set,
            Object::FrozenSet(_) => TypeCode::FrozenSet,
            Object::Dict(_) => TypeCode::Dict,
            Object::Slice(_) => TypeCode::Slice,
            Object::Code(_) => pick(version < Version::V1_3, TypeCode::OldCode, TypeCode::Code),
        }
    }

    fn text_type_code(self, text: &[u8], version: Version) -> TypeCode {
        let has_ascii_forms = !version.is_pypy() || version >= Version::V3_9;
        match (self.is_interned(text, version), has_ascii_forms && text.is_ascii(), text.len() < 256) {
            (true, true, true) => TypeCode::InternedShortAscii,
            (false, true, true) => TypeCode::ShortAscii,
            (true, true, false) => TypeCode::InternedAscii,
            (false, true, false) => TypeCode::Ascii,
            (true, false, _) => TypeCode::InternedUnicode,
            (false, false, _) => TypeCode::Unicode,
        }
    }

    fn is_interned(self, text: &[u8], version: Version) -> bool {
        let is_like_a_name = || text.iter().all(|&byte| is_word_byte(byte));
        match (self.field, text) {
            (Field::Filename | Field::Name | Field::QualifiedName, _) if version >= Version::V3_13 => true,
            (Field::Locals, _) if version.is_pypy() && version.is_python3() => false,
            (Field::Consts, [_]) if version >= Version::V3_13 => true,
            (Field::Name, [b'<', ..]) if version >= Version::V3_11 => false,
            (Field::QualifiedName, _) => is_like_a_name(),
            (Field::Name, [b'<', ..]) if version >= Version::V3_6 && !version.is_pypy() => true,
            // There is only one empty string.
            (_, []) if version != Version::PyPy2_7 => true,
            (Field::Bytecode | Field::LineTable, _) => false,
            (Field::Filename, _) => version == Version::PyPy2_7,
            (Field::Name, [b'<', ..]) => version == Version::PyPy2_7 || matches!(text, b"<module>" | b"<lambda>"),
            // One-character strings come from an interned cache, unless the source had to escape them.
            (Field::Consts, &[byte]) if version < Version::PyPy2_7 => matches!(byte, b' '..=b'~') && byte != b'\\',
            (Field::Consts, _) => is_like_a_name(),
            _ => true,
        }
    }

    /// How widely the value is shared, in the versions that can refer back to any object. `type_code` is its usual one.
    #[inline]
    pub fn sharing(self, type_code: TypeCode, version: Version) -> Sharing {
        let is_constant = self.field == Field::Consts;
        match self.value {
            _ if type_code.is_interned() => Sharing::Everywhere,
            _ if version.is_pypy() => Sharing::Nowhere,
            Value::Bytes([]) if is_constant || version >= Version::V3_6 => Sharing::Everywhere,
            Value::Bytes([_]) if is_constant && version >= Version::V3_6 => Sharing::Everywhere,
            Value::Other(Object::Int(-5..=256)) | Value::Tuple([]) | Value::Names([]) | Value::Text([_]) => {
                Sharing::Everywhere
            }
            Value::Other(Object::Int(257..=1024)) if version >= Version::V3_15 => Sharing::Everywhere,
            Value::Text(_) if matches!(self.field, Field::Filename | Field::Name) => Sharing::Everywhere,
            _ if version >= Version::V3_8 && self.is_merged(version) => Sharing::Module,
            _ if version >= Version::V3_8 || self.is_table || !is_constant => Sharing::Nowhere,
            Value::Other(Object::Int(_) | Object::Long(_) | Object::Float(_) | Object::Complex(..)) => {
                Sharing::Constants
            }
            Value::Bytes(_) | Value::Text(_) | Value::Tuple(_) => Sharing::Constants,
            _ => Sharing::Nowhere,
        }
    }

    /// Whether the compiler keeps one copy of the value for a whole module.
    fn is_merged(self, version: Version) -> bool {
        match (self.field, self.value) {
            (_, Value::Other(Object::Code(_))) | (Field::LocalKinds, _) => false,
            (_, Value::Tuple(items)) => !items.iter().any(|item| matches!(item, Object::Code(_))),
            (Field::Bytecode, _) => version == Version::V3_10,
            (Field::LineTable, _) => version >= Version::V3_10,
            _ => true,
        }
    }

    /// Whether the value is marked as one that may be referred to, even if nothing does.
    pub fn is_always_flagged(self, sharing: Sharing, version: Version) -> bool {
        match self.value {
            _ if sharing == Sharing::Everywhere => true,
            Value::Text(_) | Value::Bytes(_) if version.is_pypy() => {
                self.field == Field::Consts || (self.field == Field::Filename && version >= Version::V3_9)
            }
            _ => self.field == Field::Bytecode && version >= Version::V3_11,
        }
    }

    /// Whether a [`Detail`](super::Detail) knows the value only by its count. From 3.6 that goes for the bytes of a
    /// code object too, since they are long and change with every edit.
    pub fn is_counted(self, version: Version) -> bool {
        self.value.is_container()
            || (version >= Version::V3_6 && self.field != Field::Consts && matches!(self.value, Value::Bytes(_)))
    }

    /// Whether a type code can hold the value.
    pub fn fits(self, type_code: TypeCode, version: Version) -> bool {
        let is_short_enough = |length: usize| !type_code.is_short() || length < 256;
        let holds = match (self.value, type_code) {
            (Value::Other(Object::Int(_)), TypeCode::Int64) => true,
            (Value::Other(Object::Int(_)), TypeCode::Long) => version.is_python3(),
            (Value::Other(Object::Float(_)), TypeCode::Float | TypeCode::TextFloat) => true,
            (Value::Other(Object::Complex(..)), TypeCode::Complex | TypeCode::TextComplex) => true,
            (Value::Bytes(_), TypeCode::String | TypeCode::Interned) => true,
            (Value::Bytes(LAMBDA_NAME), TypeCode::None) => (version, self.field) == (Version::V1_0, Field::Name),
            (Value::Text(_), TypeCode::Unicode | TypeCode::InternedUnicode) => true,
            (Value::Text(text), _) if type_code.is_ascii() => {
                code_points(text).all(|point| point < 256) && is_short_enough(code_points(text).count())
            }
            (value, TypeCode::Tuple | TypeCode::ShortTuple) => value.tuple_length().is_some_and(is_short_enough),
            (_, TypeCode::List) => self.is_table && version < Version::V1_3,
            _ => false,
        };
        holds && type_code.exists_in(version)
    }
}
