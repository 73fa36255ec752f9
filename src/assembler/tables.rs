//! Fills a code object's tables, and finds the index that each operand stands for.

use std::hash::Hash;

use hashbrown::HashSet;

use super::link::Linker;
use super::syntax::{Entry, Instruction, Name, Operand, Parameters, Unit, Value};
use super::table::Table;
use bytecode::literal::printable;
use bytecode::usual::{self, Kind};
use bytecode::{self, Code, Constant, Object, Op};

struct Tables<'s> {
    consts: Table<'s, Constant>,
    names: Table<'s, Name<'s>>,
    locals: Table<'s, Name<'s>>,
    /// The cell variables, then the free ones.
    cells: Table<'s, Name<'s>>,
    cell_count: usize,
}

impl<'s> Tables<'s> {
    fn of_names(&mut self, kind: bytecode::Operand) -> &mut Table<'s, Name<'s>> {
        match kind {
            bytecode::Operand::Local => &mut self.locals,
            bytecode::Operand::Cell => &mut self.cells,
            _ => &mut self.names,
        }
    }
}

impl<'s> Linker<'s, '_> {
    /// A code object with only its tables, and the argument of each instruction that is not a jump to a label.
    pub(super) fn fill_tables(&mut self, unit: &Unit<'s>) -> (Code, Vec<u32>) {
        let mut tables = self.declared_tables(unit);
        // Indexes that instructions give are honoured before any value takes a free slot.
        for instruction in unit.instructions() {
            self.place_operand(unit, &mut tables, instruction);
        }
        let declares_no_consts = unit.consts.as_ref().is_some_and(Vec::is_empty);
        let arguments_checked = !unit.settings.is_unchecked && !unit.is_incomplete;
        for instruction in unit.instructions().filter(|_| arguments_checked) {
            self.check_bare_index(&mut tables, instruction);
        }
        if usual::has_doc_slot(unit.kind(), &unit.name, self.program.opcodes.version()) && !declares_no_consts {
            // If the text has put something else there, that stays.
            let _ = tables.consts.place(0, Constant(Object::None), unit.at);
        }
        let arguments = unit.instructions().map(|instruction| self.argument(&mut tables, instruction)).collect();

        let consts = self.finish(tables.consts, |_| Constant(Object::None));
        let mut names = |table| -> Vec<bytecode::Name> {
            let unused = |index| Name::from(format!("_unused_{index}").into_bytes());
            self.finish(table, unused).into_iter().map(|name| name.into()).collect()
        };
        let (names, locals, mut cell_vars) = (names(tables.names), names(tables.locals), names(tables.cells));
        let free_vars = cell_vars.split_off(tables.cell_count.min(cell_vars.len()));
        let consts = consts.into_iter().map(|constant| constant.0).collect();
        (Code { consts, names, locals, cell_vars, free_vars, ..Code::default() }, arguments)
    }

    fn declared_tables(&mut self, unit: &Unit<'s>) -> Tables<'s> {
        let (consts, names, locals, cells) = (Table::new(), Table::new(), Table::new(), Table::new());
        let mut tables = Tables { consts, names, locals, cells, cell_count: 0 };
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

        let (cells, free) = match (&unit.cells, &unit.free) {
            (None, None) => self.infer_cells(unit),
            (cells, free) => (cells.clone().unwrap_or_default(), free.clone().unwrap_or_default()),
        };
        tables.cell_count = cells.len();
        self.declare(&mut tables.cells, 0, cells.iter().chain(&free), name);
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
            self.place(table, index, value, entry.at, false);
            next = index.saturating_add(1);
        }
        next
    }

    /// A variable is this code's own if it is a parameter or is stored here, and otherwise comes from outside.
    fn infer_cells(&mut self, unit: &Unit<'s>) -> (Vec<Entry<'s, Name<'s>>>, Vec<Entry<'s, Name<'s>>>) {
        let uses = unit.instructions().filter_map(|instruction| match &instruction.operand {
            Operand::Name(entry) if instruction.op.operand() == bytecode::Operand::Cell => {
                Some((instruction.op, entry))
            }
            _ => None,
        });
        let mut uses: Vec<_> = uses.collect();
        uses.sort_by_key(|(_, entry)| entry.index.unwrap_or(u32::MAX));
        let stored = uses.iter().filter(|(op, _)| *op == Op::StoreDeref).map(|&(_, entry)| entry);
        let parameters = unit.parameters.iter().flat_map(Parameters::all).filter(|_| !uses.is_empty());
        let own: HashSet<_> = stored.chain(parameters).map(|entry| &entry.value).collect();
        let mut seen = HashSet::new();
        let distinct = uses.iter().filter(|(_, entry)| seen.insert(&entry.value));
        let (cells, free): (Vec<_>, Vec<_>) = distinct
            .map(|&(_, entry)| Entry { index: None, ..entry.clone() })
            .partition(|entry| own.contains(&entry.value));
        if let Some(entry) = free.first().filter(|_| unit.kind() == Kind::Module) {
            let name = printable(&entry.value);
            self.log.error(entry.at, format!("`{name}` is a variable of an enclosing function, which the text lacks"));
        }
        (cells, free)
    }

    fn place_operand(&mut self, unit: &Unit<'s>, tables: &mut Tables<'s>, instruction: &Instruction<'s>) {
        match instruction.operand {
            Operand::Const(Entry { index: Some(index), ref value, at }) => {
                let constant = self.constant(value);
                self.place(&mut tables.consts, index, constant, at, unit.consts.is_some());
            }
            Operand::Name(Entry { index: Some(index), ref value, at }) => {
                let is_declared = match instruction.op.operand() {
                    bytecode::Operand::Name => unit.names.is_some(),
                    bytecode::Operand::Local => unit.locals.is_some(),
                    _ => true,
                };
                // Listed from a function, a local that is read before any store is most likely a parameter.
                let is_new = instruction.op == Op::LoadFast && tables.locals.placed_at(index).is_none();
                if is_new && !is_declared && unit.kind() == Kind::Module && !unit.settings.is_unchecked {
                    let message = format!(
                        "`{}` is read before it is set: the listing lacks its function's parameters",
                        printable(value)
                    );
                    let help = "put it between `.code NAME(PARAMETERS)` and `.end`, or declare `.locals`";
                    self.log.error_with(at, message, |error| error.with_help(help));
                }
                self.place(tables.of_names(instruction.op.operand()), index, value.clone(), at, is_declared);
            }
            _ => {}
        }
    }

    fn place<T: Clone + Eq + Hash>(
        &mut self,
        table: &mut Table<'s, T>,
        index: u32,
        value: T,
        at: &'s str,
        must_exist: bool,
    ) {
        if must_exist && table.placed_at(index).is_none() {
            self.log.error(at, format!("the index disagrees with the table, which has no entry {index}"));
        } else if let Err(first) = table.place(index, value, at) {
            self.log.repeated(at, first, format!("the index and the value disagree: entry {index} is something else"));
        }
    }

    fn check_bare_index(
        &mut self,
        tables: &mut Tables<'s>,
        &Instruction { op, ref operand, at, .. }: &Instruction<'s>,
    ) {
        let &Operand::Number(index) = operand else { return };
        let (entry, directive) = match self.program.opcodes.operand(op) {
            bytecode::Operand::Const => (tables.consts.placed_at(index), ".consts"),
            bytecode::Operand::Name => (tables.names.placed_at(index), ".names"),
            bytecode::Operand::Local => (tables.locals.placed_at(index), ".locals"),
            bytecode::Operand::Cell => (tables.cells.placed_at(index), ".cells` or `.free"),
            _ => return,
        };
        if entry.is_none() {
            let (mnemonic, noun) = (op.name(), op.operand().noun());
            let help = match op {
                Op::LoadConst => format!("to load the number itself, write `LOAD_CONST ({index})`"),
                _ => format!("write the name itself, as in `{mnemonic} total`"),
            };
            let message = format!("index {index} is out of range: no `{directive}` declares {noun} {index}");
            self.log.error_with(at, message, |error| error.with_help(help));
        }
    }

    fn argument(&mut self, tables: &mut Tables<'s>, instruction: &Instruction<'s>) -> u32 {
        match &instruction.operand {
            Operand::Number(raw) => *raw,
            Operand::Jump(_) => 0,
            Operand::Const(Entry { index: Some(index), .. }) | Operand::Name(Entry { index: Some(index), .. }) => {
                *index
            }
            Operand::Const(entry) => tables.consts.find_or_add(&self.constant(&entry.value)),
            Operand::Name(entry) if instruction.op.operand() == bytecode::Operand::Cell => {
                tables.cells.find(&entry.value).unwrap_or_else(|| {
                    self.log.error(entry.at, "this name is in neither `.cells` nor `.free`");
                    0
                })
            }
            Operand::Name(entry) => tables.of_names(instruction.op.operand()).find_or_add(&entry.value),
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
