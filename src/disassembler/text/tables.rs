//! The lines that declare table entries: cells and the docstring ahead of the instructions, the rest after them.

use super::body::Body;
use super::plan::{Plan, Reference};
use super::write_list;
use crate::put;
use crate::spell::{BRIEF, Speller};
use bytecode::{Constant, Name, Object, Operand, usual};

const TABLES: [Operand; 4] = [Operand::Const, Operand::Name, Operand::Local, Operand::Cell];

/// A plan for each of [`TABLES`].
pub struct Plans([Plan; 4]);

fn table_number(operand: Operand) -> Option<usize> {
    TABLES.iter().position(|&table| table == operand)
}

impl Plans {
    /// How to write an argument, if it is the index of an entry.
    pub fn reference(&self, operand: Operand, argument: u32) -> Option<Reference> {
        self.0[table_number(operand)?].references.get(argument as usize).copied()
    }
}

impl Body<'_> {
    /// Plans the tables. Code that the assembler would refuse is marked on the way.
    pub(super) fn plans(&mut self) -> Plans {
        let code = self.code;
        let mut uses: [Vec<u32>; 4] = Default::default();
        let mut is_sound = self.flow.faults().next().is_none();
        for instruction in self.flow.layout.instructions() {
            let (operand, index) = (self.opcodes.operand(instruction.op), instruction.argument);
            match table_number(operand).zip(code.table_len(operand)) {
                Some((table, length)) if (index as usize) < length => uses[table].push(index),
                Some(_) => is_sound = false,
                None => {}
            }
        }
        if !is_sound {
            self.begin_line(".unchecked\n");
        }
        let is_long = |name: &Name| name.len() > BRIEF;
        let consts: Vec<_> = code.consts.iter().cloned().map(Constant).collect();
        let cells = [&code.cell_vars[..], &code.free_vars].concat();
        Plans([
            Plan::new(&consts, &uses[0], self.has_usual_doc_slot().into(), |entry| self.speller.is_long(&entry.0)),
            Plan::new(&code.names, &uses[1], 0, is_long),
            Plan::new(&code.locals, &uses[2], self.parameters.count, is_long),
            Plan::new(&cells, &uses[3], cells.len(), is_long),
        ])
    }

    fn has_usual_doc_slot(&self) -> bool {
        let is_usual = self.code.docstring().is_some() || self.code.consts.first() == Some(&Object::None);
        is_usual && usual::has_doc_slot(self.kind, &self.code.name, self.opcodes.version())
    }

    pub(super) fn opening_tables(&mut self) {
        let code = self.code;
        for (directive, names) in [(".cells", &code.cell_vars), (".free", &code.free_vars)] {
            self.declare(directive, names, 0..names.len(), |_| false, |speller, out, name| speller.name(out, name));
        }
        if let Some(doc) = code.docstring().filter(|_| self.has_usual_doc_slot()) {
            self.begin_line(".doc ");
            self.speller.value(self.out, doc);
            self.out.push('\n');
        }
    }

    pub(super) fn closing_tables(&mut self, Plans([consts, names, locals, _]): &Plans) {
        let code = self.code;
        consts.declared.iter().for_each(|&index| self.nested_in(&code.consts[index]));
        // The assembler keeps slot 0 for a docstring, unless the text fills it or declares an empty table.
        let must_claim_slot =
            usual::has_doc_slot(self.kind, &code.name, self.opcodes.version()) && !self.has_usual_doc_slot();
        if must_claim_slot && consts.declared.is_empty() {
            self.begin_line(".consts\n");
        }
        let claimed = consts.declared.first().filter(|&&first| must_claim_slot && first > 0).map(|_| 0);
        let declared = claimed.into_iter().chain(consts.declared.iter().copied());
        self.declare(".consts", &code.consts, declared, |_| false, |speller, out, value| speller.value(out, value));
        for (directive, plan, names) in [(".names", names, &code.names), (".locals", locals, &code.locals)] {
            let needs_index = |index: usize| plan.references[index] != Reference::Value;
            let declared = plan.declared.iter().copied();
            self.declare(directive, names, declared, needs_index, |speller, out, name| speller.name(out, name));
        }
    }

    /// Declares entries of a table. One that does not follow on from the last gets its index.
    fn declare<T>(
        &mut self,
        directive: &str,
        entries: &[T],
        indexes: impl Iterator<Item = usize>,
        needs_index: impl Fn(usize) -> bool,
        write_entry: impl Fn(Speller<'_>, &mut String, &T),
    ) {
        let (mut indexes, mut expected) = (indexes.peekable(), 0);
        if indexes.peek().is_none() {
            return;
        }
        write_list(self.out, &[self.margin, directive].concat(), indexes, |out, index| {
            if index != expected || needs_index(index) {
                put!(*out, "{index}: ");
            }
            write_entry(self.speller, out, &entries[index]);
            expected = index + 1;
        });
    }
}
