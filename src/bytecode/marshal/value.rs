//! What the writer is given: objects, and the fields of code objects seen as the objects that stand for them.

use super::Field;
use crate::{Code, Name, Object, Unicode, Version};

/// A borrowed object. Strings and tuples have variants of their own, since a field is one without being an [`Object`].
#[derive(Clone, Copy)]
pub(super) enum Value<'a> {
    Bytes(&'a [u8]),
    /// In UTF-8.
    Text(&'a [u8]),
    Tuple(&'a [Object]),
    /// A tuple of the version's own strings.
    Names(&'a [Name]),
    Other(&'a Object),
}

/// The content of one field.
pub(super) enum Content<'a> {
    Number(i32),
    Value(Value<'a>),
}

impl<'a> From<&'a Object> for Value<'a> {
    #[inline]
    fn from(object: &'a Object) -> Self {
        match object {
            Object::Bytes(bytes) => Self::Bytes(bytes),
            Object::Unicode(text) => Self::Text(text.utf8()),
            Object::Tuple(items) => Self::Tuple(items),
            _ => Self::Other(object),
        }
    }
}

impl<'a> Value<'a> {
    #[inline]
    pub fn name(name: &'a [u8], version: Version) -> Self {
        if version.is_python3() { Self::Text(name) } else { Self::Bytes(name) }
    }

    /// How many items it has, if it is a tuple.
    #[inline]
    pub fn tuple_length(self) -> Option<usize> {
        match self {
            Self::Tuple(items) => Some(items.len()),
            Self::Names(names) => Some(names.len()),
            _ => None,
        }
    }

    #[inline]
    pub fn is_container(self) -> bool {
        self.tuple_length().is_some() || matches!(self, Self::Other(object) if object.is_container())
    }

    /// The value as an object, if it holds no others.
    pub fn to_leaf(self) -> Option<Object> {
        match self {
            _ if self.is_container() => None,
            Self::Bytes(bytes) => Some(Object::Bytes(bytes.into())),
            Self::Text(text) => Some(Object::Unicode(Unicode::from_valid(text.into()))),
            Self::Other(object) => Some(object.clone()),
            Self::Tuple(_) | Self::Names(_) => None,
        }
    }
}

impl Field {
    #[inline]
    pub(super) fn content(self, code: &Code, version: Version) -> Content<'_> {
        Content::Value(match self {
            Self::ArgCount => return Content::Number(code.arg_count),
            Self::PositionalOnlyCount => return Content::Number(code.positional_only_count),
            Self::KeywordOnlyCount => return Content::Number(code.keyword_only_count),
            Self::LocalCount => return Content::Number(code.local_count),
            Self::StackSize => return Content::Number(code.stack_size),
            Self::Flags => return Content::Number(code.flags.cast_signed()),
            Self::FirstLine => return Content::Number(code.first_line),
            Self::Bytecode => Value::Bytes(&code.bytecode),
            Self::Consts => Value::Tuple(&code.consts),
            Self::Names => Value::Names(&code.names),
            Self::Locals => Value::Names(&code.locals),
            Self::LocalKinds => Value::Bytes(&code.local_kinds),
            Self::FreeVars => Value::Names(&code.free_vars),
            Self::CellVars => Value::Names(&code.cell_vars),
            Self::Filename => Value::name(&code.filename, version),
            Self::Name => Value::name(&code.name, version),
            Self::QualifiedName => Value::name(&code.qualified_name, version),
            Self::LineTable => Value::Bytes(&code.line_table),
            Self::ExceptionTable => Value::Bytes(&code.exception_table),
        })
    }
}
