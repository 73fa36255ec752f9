//! The cell and free variables of a code object, which from 3.11 share a table with its locals.

use hashbrown::{HashMap, HashSet};

use super::link::Linker;
use super::syntax::{Entry, Name, Parameters, Unit};
use super::tables::Arguments;
use bytecode::literal::printable;
use bytecode::usual::{Kind, Variables};
use bytecode::{Code, Op, Operand};

type Entries<'s> = Vec<Entry<'s, Name<'s>>>;

pub struct Cells<'s> {
    pub cells: Entries<'s>,
    pub free: Entries<'s>,
    /// From 3.11, the names of both.
    merged: HashSet<Name<'s>>,
}

impl Cells<'_> {
    /// Whether there are any that go into the table of locals.
    pub fn are_merged(&self) -> bool {
        !self.merged.is_empty()
    }

    /// Whether an operand names one of those.
    #[inline]
    pub fn is_merged(&self, kind: Operand, name: &[u8]) -> bool {
        self.are_merged() && kind != Operand::Name && self.merged.contains(name)
    }
}

impl<'s> Linker<'s, '_> {
    pub(super) fn cells(&mut self, unit: &Unit<'s>) -> Cells<'s> {
        let (cells, free) = match (&unit.cells, &unit.free) {
            (None, None) => infer_cells(unit),
            (cells, free) => (cells.clone().unwrap_or_default(), free.clone().unwrap_or_default()),
        };
        let is_guessed = unit.is_listed || (unit.cells.is_none() && unit.free.is_none());
        if let Some(entry) = free.first().filter(|_| is_guessed && unit.kind() == Kind::Module) {
            let name = printable(&entry.value);
            self.log.error(entry.at, format!("`{name}` is a variable of an enclosing function, which the text lacks"));
        }
        let is_merged = self.program.opcodes.version().has_merged_variables();
        let merged = cells.iter().chain(&free).filter(|_| is_merged).map(|entry| entry.value.clone()).collect();
        Cells { cells, free, merged }
    }

    /// Appends the cell and free variables to the locals, and gives the instructions that name them their indexes.
    pub(super) fn merge_variables(
        &mut self,
        unit: &Unit<'s>,
        declared: &Cells<'s>,
        code: &mut Code,
        arguments: &mut [Arguments],
    ) {
        let opcodes = &self.program.opcodes;
        let names = |entries: &Entries<'s>| -> Vec<bytecode::Name> {
            entries.iter().map(|entry| entry.value[..].into()).collect()
        };
        let variables =
            Variables { locals: &code.locals, cells: &names(&declared.cells), free: &names(&declared.free) };
        let (others, kinds) = variables.merged(code, unit.kind(), opcodes.version());
        code.locals.extend(others);
        code.local_kinds = unit.settings.local_kinds.clone().unwrap_or(kinds).into();
        if !declared.are_merged() {
            return;
        }
        // The first index of each name, and whether there are more.
        let mut places: HashMap<&[u8], (u32, bool)> = HashMap::new();
        for (name, index) in code.locals.iter().zip(0..) {
            places.entry(name).and_modify(|(_, is_repeated)| *is_repeated = true).or_insert((index, false));
        }
        for (instruction, arguments) in unit.instructions().zip(arguments) {
            for (entry, argument) in instruction.variables().zip(arguments) {
                if !declared.is_merged(opcodes.operand(instruction.op), &entry.value) {
                    continue;
                }
                *argument = match (entry.index, places.get(&entry.value[..])) {
                    (None, Some(&(first, _))) | (_, Some(&(first, false))) => first,
                    (Some(index), _) if code.locals.get(index as usize).is_some_and(|name| **name == *entry.value) => {
                        index
                    }
                    _ => {
                        self.log.error(entry.at, "several variables have this name, and none has this index");
                        0
                    }
                };
            }
        }
    }
}

/// A variable is this code's own if it is a parameter or is stored here, and otherwise comes from outside.
fn infer_cells<'s>(unit: &Unit<'s>) -> (Entries<'s>, Entries<'s>) {
    let of_cells = unit.instructions().filter(|instruction| instruction.op.needs_cell());
    let mut uses: Vec<_> = of_cells.flat_map(|found| found.variables().map(|entry| (found.op, entry))).collect();
    if uses.is_empty() {
        return Default::default();
    }
    uses.sort_by_key(|(_, entry)| entry.index.unwrap_or(u32::MAX));
    let says_which = unit.instructions().any(|found| matches!(found.op, Op::MakeCell | Op::CopyFreeVars));
    let making = if says_which { Op::MakeCell } else { Op::StoreDeref };
    let made = uses.iter().filter(|(op, _)| *op == making).map(|&(_, entry)| entry);
    let own: HashSet<_> =
        made.chain(unit.parameters.iter().flat_map(Parameters::all)).map(|entry| &entry.value).collect();
    let mut seen = HashSet::new();
    let distinct = uses.iter().filter(|(_, entry)| seen.insert(&entry.value));
    distinct.map(|&(_, entry)| Entry { index: None, ..entry.clone() }).partition(|entry| own.contains(&entry.value))
}
