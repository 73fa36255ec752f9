//! The one table in which, from 3.11, a code object keeps its local, cell and free variables.

use hashbrown::HashSet;

use super::Kind;
use crate::{Code, Flags, Name, VariableKind, Version};

/// The variables of a code object as a text declares them.
#[derive(Debug, Clone, Copy)]
pub struct Variables<'a> {
    /// The parameters, then the other local variables.
    pub locals: &'a [Name],
    /// The cell variables, those among the locals included.
    pub cells: &'a [Name],
    /// The free variables.
    pub free: &'a [Name],
}

impl Variables<'_> {
    /// What `co_localsplusnames` has after the locals, and all of `co_localspluskinds`, from 3.11. Of `code`, only
    /// its counts and flags matter.
    pub fn merged(self, code: &Code, kind: Kind, version: Version) -> (Vec<Name>, Vec<u8>) {
        let mut other_cells: HashSet<&Name> = self.cells.iter().collect();
        let hidden = if kind != Kind::Function && version >= Version::V3_12 { VariableKind::HIDDEN } else { 0 };
        let local_kind = |(index, name)| {
            let role = if version >= Version::V3_14 { parameter_kind(code, index) } else { 0 };
            let is_cell = !other_cells.is_empty() && other_cells.remove(name);
            VariableKind::LOCAL | role | hidden | if is_cell { VariableKind::CELL } else { 0 }
        };
        let mut kinds: Vec<u8> = self.locals.iter().enumerate().map(local_kind).collect();
        let mut names: Vec<Name> = self.cells.iter().filter(|name| other_cells.contains(name)).cloned().collect();
        kinds.resize(self.locals.len() + names.len(), VariableKind::CELL);
        names.extend_from_slice(self.free);
        kinds.resize(self.locals.len() + names.len(), VariableKind::FREE);
        (names, kinds)
    }
}

fn parameter_kind(code: &Code, index: usize) -> u8 {
    let positional_end = i64::from(code.arg_count);
    let keyword_end = positional_end + i64::from(code.keyword_only_count);
    let rest_end = keyword_end + i64::from(code.flags & Flags::VARARGS != 0);
    let ranges = [
        (code.positional_only_count.into(), VariableKind::POSITIONAL),
        (positional_end, VariableKind::POSITIONAL | VariableKind::KEYWORD),
        (keyword_end, VariableKind::KEYWORD),
        (rest_end, VariableKind::STARRED | VariableKind::POSITIONAL),
        (rest_end + i64::from(code.flags & Flags::VARKEYWORDS != 0), VariableKind::STARRED | VariableKind::KEYWORD),
    ];
    ranges.into_iter().find(|&(end, _)| (index as i64) < end).map_or(0, |(_, kind)| kind)
}
