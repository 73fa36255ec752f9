//! Fills a code object's tables, and finds the index that each operand stands for.

use std::hash::Hash;

use super::link::Linker;
use super::syntax::{Entry, Instruction, Name, Operand, Parameters, Unit, Value};
use super::table::Table;
use super::variables::Cells;
use bytecode::usual;
use bytecode::{self, Code, Constant, Object, Op};

/// The argument of an instruction, or the two indexes of a pair.
pub type Arguments = [u32; 2];

struct Tables<'s> {
    consts: Table<'s, Constant>,
    names: Table<'s, Name<'s>>,
    locals: Table<'s, Name<'s>>,
    /// Up to 3.10: the cell variables, then the free ones.
    cells: Table<'s, Name<'s>>,
    declared_cells: Cells<'s>,
}

impl<'s> Tables<'s> {
    fn of_names(&mut self, kind: bytecode::Operand) -> &mut Table<'s, Name<'s>> {
        match kind {
            bytecode::Operand::Local | bytecode::Operand::LocalPair => &mut self.locals,
            bytecode::Operand::Cell => &mut self.cells,
            _ => &mut self.names,
        }
    }
}

impl<'s> Linker<'s, '_> {
    /// Gives `code` its tables, and finds the argument of each instruction that is not a jump to a label.
    pub(super) fn fill_tables(&mut self, unit: &Unit<'s>, code: &mut Code) -> Vec<Arguments> {
        let version = self.program.opcodes.version();
        let mut tables = self.declared_tables(unit);
        // Indexes that instructions give are honoured before any value takes a free slot.
        for instruction in unit.instructions() {
            self.place_operand(unit, &mut tables, instruction);
        }
        if !unit.settings.is_unchecked && !unit.is_incomplete {
            self.check_bare_indexes(unit, &tables);
        }
        let declares_no_consts = unit.consts.as_ref().is_some_and(Vec::is_empty);
        if usual::has_doc_slot(unit.kind(), &unit.name, version) && !declares_no_consts {
            // If the text has put something else there, that stays.
            let _ = tables.consts.place(0, Constant(Object::None), unit.at);
        }
        let mut arguments = Vec::with_capacity(unit.items.len());
        arguments.extend(unit.instructions().map(|instruction| self.arguments(&mut tables, instruction)));

        code.consts =
            self.finish(tables.consts, |_| Constant(Object::None)).into_iter().map(|constant| constant.0).collect();
        let mut names = |table| -> Vec<bytecode::Name> {
            let unused = |index| Name::from(format!("_unused_{index}").into_bytes());
            self.finish(table, unused).into_iter().map(|name| name.into()).collect()
        };
        (code.names, code.locals) = (names(tables.names), names(tables.locals));
        if version.has_merged_variables() {
            self.merge_variables(unit, &tables.declared_cells, code, &mut arguments);
        } else {
            code.cell_vars = names(tables.cells);
            code.free_vars = code.cell_vars.split_off(tables.declared_cells.cells.len().min(code.cell_vars.len()));
        }
        arguments
    }

    fn declared_tables(&mut self, unit: &Unit<'s>) -> Tables<'s> {
        let consts = Table::new();
        let names = Table::new();
        let locals = Table::new();
        let cells = Table::new();
        let mut tables = Tables { consts, names, locals, cells, declared_cells: self.cells(unit) };
        let constant = |linker: &mut Self, value: &Value<'s>| linker.constant(value);
        let name = |_: &mut Self, name: &Name<'s>| name.clone();
        let after_doc = self.declare(&mut tables.consts, 0, &unit.settings.doc, constant);
        self.declare(&mut tables.consts, after_doc, unit.consts.iter().flatten(), constant);
        self.declare(&mut tables.names, 0, unit.names.iter().flatten(), name);

        let mut next = 0;
        for entry in unit.parameters.iter().flat_map(Parameters::all).chain(unit.locals.iter().flatten()) {
            let earlier = tables.locals.find(&entry.value).and_then(|index| tables.locals.placed_at(index));
            if let Some(first) = earlier.filter(|_| entry.index.is_none() && !self.program.is_xasm) {
                self.log.repeated(entry.at, first, "this local variable is declared twice");
            }
            next = self.declare(&mut tables.locals, next, [entry], name);
        }

        if !self.program.opcodes.version().has_merged_variables() {
            let Cells { cells, free, .. } = &tables.declared_cells;
            self.declare(&mut tables.cells, 0, cells.iter().chain(free), name);
        }
        tables
    }

    /// Places entries one after another from an index on, and gives the index after the last.
    fn declare<'e, Written: 'e, T: Clone + Eq + Hash>(
        &mut self,
        table: &mut Table<'s, T>,
        mut next: u32,
        entries: impl IntoIterator<Item = &'e Entry<'s, Written>>,
        convert: impl Fn(&mut Self, &Written) -> T,
    ) -> u32
    where
        's: 'e,
    {
        for entry in entries {
            let index = entry.index.unwrap_or(next);
            let value = convert(self, &entry.value);
            self.place(table, index, value, entry.at);
            next = index.saturating_add(1);
        }
        next
    }

    fn place_operand(&mut self, unit: &Unit<'s>, tables: &mut Tables<'s>, instruction: &Instruction<'s>) {
        if let Operand::Const(Entry { index: Some(index), ref value, at }) = instruction.operand {
            let constant = self.constant(value);
            if unit.consts.is_none() || self.check_placed(&tables.consts, index, at) {
                self.place(&mut tables.consts, index, constant, at);
            }
        }
        let kind = self.program.opcodes.operand(instruction.op);
        for &Entry { index, ref value, at } in instruction.variables() {
            let Some(index) = index.filter(|_| !tables.declared_cells.is_merged(kind, value)) else { continue };
            let is_declared = match kind {
                bytecode::Operand::Name => unit.names.is_some(),
                bytecode::Operand::Cell => true,
                _ => unit.locals.is_some(),
            };
            let table = tables.of_names(kind);
            if !is_declared || self.check_placed(table, index, at) {
                self.place(table, index, value.clone(), at);
            }
        }
    }

    /// An operand's index may fill a table that is not declared, but not add to one that is.
    fn check_placed<T: Clone + Eq + Hash>(&mut self, table: &Table<'s, T>, index: u32, at: &'s str) -> bool {
        let is_placed = table.placed_at(index).is_some();
        if !is_placed {
            self.log.error(at, format!("the index disagrees with the table, which has no entry {index}"));
        }
        is_placed
    }

    fn place<T: Clone + Eq + Hash>(&mut self, table: &mut Table<'s, T>, index: u32, value: T, at: &'s str) {
        if let Err(first) = table.place(index, value, at) {
            self.log.repeated(at, first, format!("the index and the value disagree: entry {index} is something else"));
        }
    }

    /// Reports the first index into each table that names no entry.
    fn check_bare_indexes(&mut self, unit: &Unit<'s>, tables: &Tables<'s>) {
        let mut reported = Vec::new();
        for &Instruction { op, ref operand, is_faulty, at, .. } in unit.instructions() {
            let raw = match *operand {
                Operand::Number(raw) if !is_faulty => raw,
                _ => continue,
            };
            let kind = self.program.opcodes.operand(op);
            let version = self.program.opcodes.version();
            let index = raw >> op.name_flags(version).len();
            let (entry, directive) = match kind {
                bytecode::Operand::Const => (tables.consts.placed_at(index), ".consts"),
                bytecode::Operand::Name => (tables.names.placed_at(index), ".names"),
                // The merged table is not complete yet, and the verifier will look.
                bytecode::Operand::Local if tables.declared_cells.are_merged() => continue,
                bytecode::Operand::Local => (tables.locals.placed_at(index), ".locals"),
                bytecode::Operand::Cell => (tables.cells.placed_at(index), ".cells` or `.free"),
                _ => continue,
            };
            // Without any table, each number was meant as a value and has its own cure.
            let is_repeat = reported.contains(&kind) && (kind != bytecode::Operand::Const || unit.consts.is_some());
            if entry.is_none() && !is_repeat && !self.log.is_full() {
                reported.push(kind);
                let message =
                    format!("index {index} is out of range: no `{directive}` declares {} {index}", kind.noun());
                self.log.error_with(at, message, |error| error.with_help(bare_index_help(unit, op, kind, index)));
            }
        }
    }

    fn arguments(&mut self, tables: &mut Tables<'s>, instruction: &Instruction<'s>) -> Arguments {
        let (op, opcodes) = (instruction.op, &self.program.opcodes);
        match &instruction.operand {
            Operand::Number(raw) => [*raw, 0],
            Operand::Jump(_) => [0, 0],
            Operand::Const(Entry { index: Some(index), .. }) => [*index, 0],
            Operand::Const(entry) => [tables.consts.find_or_add(&self.constant(&entry.value)), 0],
            Operand::Name(entry) => {
                let index = self.index_of(tables, opcodes.operand(op), entry);
                [index << op.name_flags(opcodes.version()).len() | u32::from(instruction.flags), 0]
            }
            Operand::Pair(pair) => pair.each_ref().map(|entry| self.index_of(tables, bytecode::Operand::Local, entry)),
        }
    }

    fn index_of(&mut self, tables: &mut Tables<'s>, kind: bytecode::Operand, entry: &Entry<'s, Name<'s>>) -> u32 {
        match (entry.index, kind) {
            // Its place is known only when all locals are.
            _ if tables.declared_cells.is_merged(kind, &entry.value) => 0,
            (Some(index), _) => index,
            (None, bytecode::Operand::Cell) => tables.cells.find(&entry.value).unwrap_or_else(|| {
                self.log.error(entry.at, "this name is in neither `.cells` nor `.free`");
                0
            }),
            (None, _) => tables.of_names(kind).find_or_add(&entry.value),
        }
    }

    fn finish<T: Clone + Eq + Hash>(&mut self, table: Table<'s, T>, filler: impl Fn(usize) -> T) -> Vec<T> {
        if let Some((gaps, at)) = table.gaps().filter(|&(gaps, _)| !self.use_spare(gaps)) {
            self.log.error(at, format!("the index is out of range: it would leave {gaps} entries unused"));
            return Vec::new();
        }
        table.finish(filler)
    }
}

fn bare_index_help(unit: &Unit<'_>, op: Op, kind: bytecode::Operand, index: u32) -> String {
    match (kind, unit.consts.as_deref()) {
        (
            bytecode::Operand::Const,
            Some([Entry { value: Value::Plain(Object::Tuple(items) | Object::List(items)), at, .. }]),
        ) if (index as usize) < items.len() => {
            format!("the brackets make one constant of all; drop them: `.consts {}`", &at[1..at.len() - 1])
        }
        (bytecode::Operand::Const, Some(declared)) if index as usize == declared.len() => {
            format!("indexes count from 0; to load the number itself, write `{} ({index})`", op.name())
        }
        (bytecode::Operand::Const, _) if unit.is_listed && op == Op::KwNames => {
            "the listing lacks the names; add them in brackets".to_owned()
        }
        (bytecode::Operand::Const, _) => format!("to load the number itself, write `{} ({index})`", op.name()),
        _ => format!("write the name itself, as in `{} total`", op.name()),
    }
}
