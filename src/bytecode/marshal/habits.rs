//! The choices that each interpreter makes when it marshals a freshly compiled module.

use super::format::LAMBDA_NAME;
use super::{Field, Format, Subject, TypeCode};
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
    pub object: &'a Object,
    /// Data outside any code object counts as a constant.
    pub field: Field,
    /// Whether it is the tuple that makes up the field, not something inside it.
    pub is_table: bool,
}

impl Placed<'_> {
    /// The type code for writing the value in full.
    pub fn type_code(self, format: Format) -> TypeCode {
        let Format { version, level } = format;
        let pick = |condition, yes, no| if condition { yes } else { no };
        match self.object {
            Object::None => TypeCode::None,
            Object::Ellipsis => TypeCode::Ellipsis,
            Object::StopIteration => TypeCode::StopIteration,
            Object::Bool(value) => pick(*value, TypeCode::True, TypeCode::False),
            Object::Int(value) if i32::try_from(*value).is_ok() => TypeCode::Int,
            Object::Int(_) => pick(version < Version::V3_3, TypeCode::Int64, TypeCode::Long),
            Object::Long(_) => TypeCode::Long,
            Object::Float(_) => pick(level >= 2, TypeCode::Float, TypeCode::TextFloat),
            Object::Complex(..) => pick(level >= 2, TypeCode::Complex, TypeCode::TextComplex),
            Object::Bytes(_) if version.is_python3() || level == 0 => TypeCode::String,
            Object::Bytes(bytes) => pick(self.is_interned(bytes, version), TypeCode::Interned, TypeCode::String),
            Object::Unicode(_) if level < 3 => TypeCode::Unicode,
            Object::Unicode(text) => {
                let interned = self.is_interned(text.utf8(), version);
                match text.utf8().len() {
                    _ if !text.utf8().is_ascii() || (version.is_pypy() && version < Version::V3_9) => {
                        pick(interned, TypeCode::InternedUnicode, TypeCode::Unicode)
                    }
                    ..256 => pick(interned, TypeCode::InternedShortAscii, TypeCode::ShortAscii),
                    _ => pick(interned, TypeCode::InternedAscii, TypeCode::Ascii),
                }
            }
            Object::Tuple(_) if self.is_table && version == Version::V1_0 => TypeCode::List,
            Object::Tuple(items) => pick(level >= 4 && items.len() < 256, TypeCode::ShortTuple, TypeCode::Tuple),
            Object::List(_) => TypeCode::List,
            Object::Set(_) => TypeCode::Set,
            Object::FrozenSet(_) => TypeCode::FrozenSet,
            Object::Dict(_) => TypeCode::Dict,
            Object::Slice(_) => TypeCode::Slice,
            Object::Code(_) => pick(version < Version::V1_3, TypeCode::OldCode, TypeCode::Code),
        }
    }

    fn is_interned(self, text: &[u8], version: Version) -> bool {
        let is_like_a_name = || text.iter().all(|&byte| byte.is_ascii_alphanumeric() || byte == b'_');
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

    /// How widely the value is shared, in the versions that can refer back to any object.
    pub fn sharing(self, version: Version) -> Sharing {
        match self.object {
            Object::Unicode(text) if version.is_pypy() && self.is_interned(text.utf8(), version) => Sharing::Everywhere,
            _ if version.is_pypy() => Sharing::Nowhere,
            Object::Bytes(bytes) if bytes.is_empty() && version >= Version::V3_6 => Sharing::Everywhere,
            Object::Bytes(bytes) if bytes.len() == 1 && self.field == Field::Consts && version >= Version::V3_6 => {
                Sharing::Everywhere
            }
            Object::Int(257..=1024) if version >= Version::V3_15 => Sharing::Everywhere,
            Object::Int(-5..=256) => Sharing::Everywhere,
            Object::Tuple(items) if items.is_empty() => Sharing::Everywhere,
            Object::Bytes(bytes) if bytes.is_empty() && self.field == Field::Consts => Sharing::Everywhere,
            Object::Unicode(text) if text.utf8().len() == 1 || matches!(self.field, Field::Filename | Field::Name) => {
                Sharing::Everywhere
            }
            Object::Unicode(text) if self.is_interned(text.utf8(), version) => Sharing::Everywhere,
            _ if version >= Version::V3_8 => {
                if self.is_merged(version) {
                    Sharing::Module
                } else {
                    Sharing::Nowhere
                }
            }
            _ if self.is_table || self.field != Field::Consts => Sharing::Nowhere,
            Object::Int(_) | Object::Long(_) | Object::Float(_) | Object::Complex(..) => Sharing::Constants,
            Object::Bytes(_) | Object::Unicode(_) | Object::Tuple(_) => Sharing::Constants,
            _ => Sharing::Nowhere,
        }
    }

    /// Whether the compiler keeps one copy of the value for a whole module.
    fn is_merged(self, version: Version) -> bool {
        match (self.field, self.object) {
            (_, Object::Code(_)) | (Field::LocalKinds, _) => false,
            (_, object) if object.children().any(|child| matches!(child, Object::Code(_))) => false,
            (Field::Bytecode, _) => version == Version::V3_10,
            (Field::LineTable, _) => version >= Version::V3_10,
            _ => true,
        }
    }

    /// Whether the value is marked as one that may be referred to, even if nothing does.
    pub fn is_always_flagged(self, sharing: Sharing, version: Version) -> bool {
        match self.object {
            _ if sharing == Sharing::Everywhere => true,
            Object::Unicode(_) | Object::Bytes(_) if version.is_pypy() => {
                self.field == Field::Consts || (self.field == Field::Filename && version >= Version::V3_9)
            }
            _ => self.field == Field::Bytecode && version >= Version::V3_11,
        }
    }

    /// What a [`Detail`](super::Detail) calls the value. From 3.6 a code object's bytes are only counted, since they
    /// are long and change with every edit.
    pub fn subject(self, version: Version) -> Subject {
        let is_counted = self.object.is_container()
            || (version >= Version::V3_6 && self.field != Field::Consts && matches!(self.object, Object::Bytes(_)));
        if is_counted { Subject::Container } else { Subject::Value(self.object.clone()) }
    }

    /// Whether a type code can hold the value.
    pub fn fits(self, type_code: TypeCode, version: Version) -> bool {
        let is_short_enough = |length: usize| !type_code.is_short() || length < 256;
        let holds = match (self.object, type_code) {
            (Object::Int(_), TypeCode::Int64) => true,
            (Object::Int(_), TypeCode::Long) => version.is_python3(),
            (Object::Float(_), TypeCode::Float | TypeCode::TextFloat) => true,
            (Object::Complex(..), TypeCode::Complex | TypeCode::TextComplex) => true,
            (Object::Bytes(_), TypeCode::String | TypeCode::Interned) => true,
            (Object::Bytes(name), TypeCode::None) => {
                (version, self.field) == (Version::V1_0, Field::Name) && **name == *LAMBDA_NAME
            }
            (Object::Unicode(_), TypeCode::Unicode | TypeCode::InternedUnicode) => true,
            (Object::Unicode(text), _) if type_code.is_ascii() => {
                text.code_points().all(|point| point < 256) && is_short_enough(text.code_points().count())
            }
            (Object::Tuple(items), TypeCode::Tuple | TypeCode::ShortTuple) => is_short_enough(items.len()),
            (Object::Tuple(_), TypeCode::List) => self.is_table && version < Version::V1_3,
            _ => false,
        };
        holds && type_code.exists_in(version)
    }
}
