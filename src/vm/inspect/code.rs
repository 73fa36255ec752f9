//! A code object as plain data, which outlives the run.

use super::show::{self, Detail, show};
use super::text::{CodeMap, Origin, origin_of};
use crate::loading::constants;
use crate::prelude::*;
use bytecode::{self, Name, Object, Opcodes, Version, usual};

/// A code object that a run has executed.
#[derive(Debug, PartialEq, Eq)]
pub struct CodeView {
    /// Its name, safe on a terminal.
    pub name: String,
    /// The names of the code objects around it in its file, outermost first, and then its own.
    pub path: Vec<Name>,
    /// Its fields. A program can make a constant of any object, so these have stand-ins, which serve for control flow.
    pub fields: bytecode::Code,
    /// That of its bytecode.
    pub version: Version,
    /// The constants as text.
    pub constants: Vec<String>,
    /// The text that it was assembled from for this run.
    pub origin: Option<Origin>,
}

impl CodeView {
    pub(crate) fn of(code: &Code) -> Self {
        let fields = constants::with_constants(code, code.consts.iter().map(stand_in).collect());
        let constants = code.consts.iter().map(|constant| show(constant, Detail::Brief)).collect();
        let path = code.cache.path.get().map_or_else(|| vec![fields.name.clone()], |path| path.to_vec());
        Self { name: show::name(&code.name), path, fields, version: code.version(), constants, origin: origin_of(code) }
    }

    /// The path of code inside that with the path `outer`. Of a very long one it gives the end.
    pub fn path_inside(outer: &[Name], name: &Name) -> Vec<Name> {
        const LONGEST: usize = 32;
        let kept = &outer[outer.len().saturating_sub(LONGEST - 1)..];
        kept.iter().chain([name]).cloned().collect()
    }

    /// Its opcode numbers, given those of the run's main program.
    pub fn opcodes<'a>(&self, of_program: &'a Opcodes) -> &'a Opcodes {
        if self.version == of_program.version() { of_program } else { Opcodes::of(self.version) }
    }

    /// Its labels and lines, if it has an origin.
    pub fn map(&self) -> Option<&CodeMap> {
        self.origin.as_ref()?.map()
    }

    /// The `.pyasm` file that it was assembled from, or else its `co_filename`.
    pub fn file(&self) -> &[u8] {
        self.origin.as_ref().map_or(&self.fields.filename, |origin| &origin.text.path)
    }

    /// The line of an instruction in that file, unless the code tells of neither.
    pub fn line_at(&self, offset: usize) -> Option<i32> {
        match self.map() {
            Some(map) => map.line_at(offset),
            None if *self.fields.filename == *usual::FILENAME && self.fields.line_table.is_empty() => None,
            None => Some(self.fields.line_at(offset)),
        }
    }
}

/// Something with the same truth, or a list, whose truth the analysis takes as unknown.
fn stand_in(constant: &Value) -> Object {
    let length = constant.exact::<Str>().map(|text| text.len()).or(constant.exact::<Tuple>().map(|items| items.len()));
    match (constant.exact_int(), constant.as_bool().or(length.map(|length| length > 0))) {
        _ if constant.is_none() => Object::None,
        (Some(number), _) => Object::Int(number),
        (_, Some(truth)) => Object::Bool(truth),
        _ => Object::List(Default::default()),
    }
}
