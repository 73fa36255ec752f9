//! Splits a code object's variables into the lists that a text declares.

use std::borrow::Cow;

use hashbrown::HashSet;

use bytecode::usual::{self, Kind};
use bytecode::{Code, Name, VariableKind, Version};

pub struct Variables<'a> {
    /// The parameters and other locals. From 3.11, `Code::locals` goes on after them.
    pub locals: &'a [Name],
    pub cells: Cow<'a, [Name]>,
    pub free: Cow<'a, [Name]>,
    /// Whether the assembler works out `co_localspluskinds` from these.
    pub has_usual_kinds: bool,
}

impl<'a> Variables<'a> {
    pub fn of(code: &'a Code, kind: Kind, version: Version) -> Self {
        let locals = &code.locals[..];
        let cells = Cow::from(&code.cell_vars);
        let free = Cow::from(&code.free_vars);
        if !version.has_merged_variables() {
            return Self { locals, cells, free, has_usual_kinds: true };
        }
        let count =
            code.local_kinds.iter().take(locals.len()).take_while(|&kind| kind & VariableKind::LOCAL != 0).count();
        let (cells, free): (Vec<_>, Vec<_>) =
            (code.cell_names().cloned().collect(), code.free_names().cloned().collect());
        let (names, kinds) =
            usual::Variables { locals: &locals[..count], cells: &cells, free: &free }.merged(code, kind, version);
        if names == locals[count..] {
            return Self {
                locals: &locals[..count],
                cells: cells.into(),
                free: free.into(),
                has_usual_kinds: kinds == *code.local_kinds,
            };
        }
        Self { locals, cells: Cow::default(), free: Cow::default(), has_usual_kinds: false }
    }

    /// The names of the cell and free variables.
    pub fn shared(&self) -> HashSet<&Name> {
        self.cells.iter().chain(&*self.free).collect()
    }
}
