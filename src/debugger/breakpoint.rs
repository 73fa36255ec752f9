//! A reason to stop. It names code by its content or its text, since each replay makes the code objects anew.

use std::fmt;
use std::sync::Arc;

use super::filter::{ends_in, is_named};
use super::{Condition, Watchpoint};
use bytecode::literal::printable;
use vm::inspect::{CodeView, Origin};

/// The instructions before which a motion stops.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Breakpoint {
    /// An offset in each code object with this name, or at the end of a path such as `Class.method`.
    Named(String, usize),
    /// An offset in the code object with this name and these bytes.
    Exact(String, Arc<[u8]>, usize),
    /// An offset in the code object with this name that a `.pyasm` text defines here.
    Assembled(String, Origin, usize),
    /// The start of a line of a source file or of a `.pyasm` file.
    Line(String, i32),
    /// One of the above, while a condition holds.
    When(Box<Breakpoint>, Condition),
    /// Forwards, after an instruction that changes a value. Backwards, before it.
    Change(Watchpoint),
}

impl Breakpoint {
    /// At an offset of this code object.
    pub fn at(code: &CodeView, offset: usize) -> Self {
        match &code.origin {
            Some(origin) => Self::Assembled(code.name.clone(), origin.clone(), offset),
            None => Self::Exact(code.name.clone(), code.fields.bytecode.clone(), offset),
        }
    }

    /// Where it lies in a code object, whether or not its condition holds.
    pub fn offsets_in(&self, code: &CodeView) -> Vec<usize> {
        match self {
            Self::Named(name, offset) if is_named(code, name) => vec![*offset],
            Self::Exact(name, bytes, offset) if *name == code.name && *bytes == code.fields.bytecode => vec![*offset],
            Self::Assembled(_, origin, offset) if code.origin.as_ref() == Some(origin) => vec![*offset],
            Self::Line(file, line) if let Some(map) = code.map().filter(|_| ends_in(code.file(), file)) => {
                map.lines.iter().filter(|(_, own)| own == line).map(|&(offset, _)| offset).collect()
            }
            Self::Line(file, line) if ends_in(&code.fields.filename, file) => {
                let starts = code.fields.line_starts().into_iter();
                starts.filter(|start| start.line == *line).map(|start| start.offset).collect()
            }
            Self::When(place, _) => place.offsets_in(code),
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name, offset) | Self::Exact(name, _, offset) | Self::Assembled(name, _, offset) => {
                write!(out, "{name}*{offset}")
            }
            Self::Line(file, line) => write!(out, "{}:{line}", printable(file.as_bytes())),
            Self::When(place, condition) => write!(out, "{place} if {condition}"),
            Self::Change(watchpoint) => write!(out, "a change of {watchpoint}"),
        }
    }
}
