//! A place to stop at. It names code by its content, since each replay makes the code objects anew.

use std::fmt;
use std::sync::Arc;

use super::filter::is_in_file;
use vm::inspect::CodeView;

/// The instructions before which a motion stops.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Breakpoint {
    /// An offset in each code object with this name.
    Named(String, usize),
    /// An offset in the code object with this name and these bytes.
    Exact(String, Arc<[u8]>, usize),
    /// The start of a line of a source file.
    Line(String, i32),
}

impl Breakpoint {
    pub(super) fn at(code: &CodeView, offset: usize) -> Self {
        Self::Exact(code.name.clone(), code.fields.bytecode.clone(), offset)
    }

    pub(super) fn offsets_in(&self, code: &CodeView) -> Vec<usize> {
        match self {
            Self::Named(name, offset) if *name == code.name => vec![*offset],
            Self::Exact(name, bytes, offset) if *name == code.name && *bytes == code.fields.bytecode => vec![*offset],
            Self::Line(file, line) if is_in_file(code, file) => {
                let starts = code.fields.line_starts().into_iter();
                starts.filter(|start| start.line == *line).map(|start| start.offset).collect()
            }
            _ => Vec::new(),
        }
    }
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Named(name, offset) | Self::Exact(name, _, offset) => write!(out, "{name}*{offset}"),
            Self::Line(file, line) => write!(out, "{}:{line}", bytecode::literal::printable(file.as_bytes())),
        }
    }
}
