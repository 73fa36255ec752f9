//! The ways in which a file may write a value other than as CPython would.

use super::TypeCode;
use crate::Object;

/// What a [`Detail`] is about.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Subject {
    /// A value that holds no others. It is known by its value, so edits elsewhere do not disturb it.
    Value(Object),
    /// A container or a code object. These are all counted together.
    Container,
}

/// A choice in writing one object. It never changes the value: one that cannot be followed is ignored.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Choice {
    /// Write it in full with this type code.
    Type(TypeCode),
    /// Refer back to an equal object that was written in full. They are counted from 1.
    Copy(usize),
    /// Set or clear the bit that allows references to it. An object that is referred to always has the bit.
    Flag(bool),
    /// Write a text float with these digits. The two parts of a complex have a space between them.
    Digits(Box<[u8]>),
}

/// A choice for one place in a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Detail {
    /// The value that it is about.
    pub subject: Subject,
    /// Which appearance of the subject in the file, counted from 1.
    pub occurrence: usize,
    /// How to write it there.
    pub choice: Choice,
}
