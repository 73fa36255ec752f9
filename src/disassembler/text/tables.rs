//! The lines that declare table entries: cells and the docstring ahead of the instructions, the rest after them.

use hashbrown::HashSet;

use super::body::Body;
use super::plan::{Plan, Reference, Uses};
use super::write_list;
use crate::put;
use crate::spell::{BRIEF, Speller};
use bytecode::flow::Piece;
use bytecode::usual::{self, Kind};
use bytecode::{Constant, Flags, Instruction, Name, Object, Operand, Version};

const CONSTS: usize = 0;
const NAMES: usize = 1;
const LOCALS: usize = 2;
const CELLS: usize = 3;
const NO_TABLE: usize = 4;

/// How each table is written.
pub struct Plans {
    tables: [Plan; 4],
    /// The offsets, in order, of the instructions that the assembler would refuse.
    pub faults: Vec<usize>,
}

/// The table that each kind of operand indexes.
const TABLE_OF: [usize; Operand::COUNT] = {
    let mut tables = [NO_TABLE; _];
    tables[Operand::Const as usize] = CONSTS;
    tables[Operand::Name as usize] = NAMES;
    tables[Operand::Local as usize] = LOCALS;
    tables[Operand::Cell as usize] = CELLS;
    tables
};

impl Plans {
    /// How to write an index, if it is that of an entry.
    #[inline]
    pub fn reference(&self, operand: Operand, index: u32) -> Option<Reference> {
        self.tables.get(TABLE_OF[operand as usize])?.references.get(index as usize).copied()
    }

    /// Whether two names will do for a pair of variables.
    pub fn can_name_pair(&self, pair: &Instruction) -> bool {
        pair.prefix_count() == 0
            && pair.pair().iter().all(|&index| self.reference(Operand::Local, index) == Some(Reference::Value))
    }
}

impl Body<'_> {
    pub(super) fn plans(&self) -> Plans {
        let (code, layout) = (self.code, &self.flow.layout);
        let cell_count = code.cell_vars.len() + code.free_vars.len();
        // Operands that are no index all count as one entry of a fifth table, which saves a branch.
        let mut uses = [code.consts.len(), code.names.len(), code.locals.len(), cell_count, 1].map(Uses::new);
        let mut has_pairs = false;
        let mut faults: Vec<_> = self.flow.faults().map(|fault| fault.offset).collect();
        // An instruction that is written as bytes has indexes that no edit may shift.
        let mut is_pinned = !layout.overlapping.is_empty();
        for piece in &layout.pieces {
            let Some(instruction) = self.spelt(piece) else {
                is_pinned |= matches!(piece, Piece::Live(_)) || self.opcodes.is_mapped();
                continue;
            };
            let table = TABLE_OF[instruction.operand() as usize];
            if !uses[table].add(instruction.index() * u32::from(table != NO_TABLE)) {
                faults.push(instruction.offset);
            }
            if instruction.operand() == Operand::LocalPair {
                for index in instruction.pair() {
                    uses[LOCALS].add(index);
                }
                has_pairs = true;
            }
        }
        faults.sort_unstable();
        let [const_uses, name_uses, local_uses, cell_uses, _] = uses;
        let is_long = |name: &Name| name.len() > BRIEF;
        let consts: Vec<_> = code.consts.iter().map(Constant).collect();
        let cells = [&code.cell_vars[..], &code.free_vars].concat();
        let implied = usize::from(self.docstring().is_some() || self.has_empty_doc_slot());
        let tables = [
            Plan::new(&consts, const_uses, implied, |entry| self.speller.is_long(entry.0)),
            Plan::new(&code.names, name_uses, 0, is_long),
            self.plan_locals(local_uses),
            Plan::new(&cells, cell_uses, cells.len(), is_long),
        ];
        let mut plans = Plans { tables, faults };
        let mut pairs = layout.instructions().filter(|found| found.operand() == Operand::LocalPair);
        if is_pinned || (has_pairs && !pairs.all(|pair| plans.can_name_pair(pair))) {
            plans.tables[CONSTS].declared = (implied..code.consts.len()).collect();
            plans.tables[NAMES].declared = (0..code.names.len()).collect();
            plans.tables[LOCALS].declared = (self.parameters.count..self.variables.locals.len()).collect();
        }
        plans
    }

    fn plan_locals(&self, mut uses: Uses) -> Plan {
        let locals = self.variables.locals;
        let is_long = |name: &Name| name.len() > BRIEF;
        let is_merged = self.opcodes.version().has_merged_variables();
        let shared = if is_merged { self.variables.shared() } else { HashSet::new() };
        // The assembler takes such a name for a local only if it is declared as one.
        for (index, name) in self.code.locals.iter().enumerate() {
            if index >= locals.len() || shared.contains(name) {
                uses.forget(index);
            }
        }
        let mut plan = Plan::new(locals, uses, self.parameters.count, is_long);
        if !shared.is_empty() {
            let mut seen = HashSet::new();
            plan.references.resize(self.code.locals.len(), Reference::Value);
            for (name, reference) in
                self.code.locals.iter().zip(&mut plan.references).filter(|(name, _)| shared.contains(name))
            {
                match seen.insert(name) {
                    _ if is_long(name) => *reference = Reference::Index,
                    true => {}
                    false => *reference = Reference::IndexAndValue,
                }
            }
        }
        plan
    }

    /// The constant that `.doc` stands for.
    pub(super) fn docstring(&self) -> Option<&Object> {
        let (code, version) = (self.code, self.opcodes.version());
        let is_flagged =
            version >= Version::V3_14 && self.kind == Kind::Function && code.flags & Flags::HAS_DOCSTRING != 0;
        code.docstring().filter(|_| is_flagged || usual::has_doc_slot(self.kind, &code.name, version))
    }

    fn has_empty_doc_slot(&self) -> bool {
        self.code.consts.first() == Some(&Object::None)
            && usual::has_doc_slot(self.kind, &self.code.name, self.opcodes.version())
    }

    pub(super) fn opening_tables(&mut self) {
        let variables = self.variables;
        for (directive, names) in [(".cells", &variables.cells), (".free", &variables.free)] {
            self.declare(directive, names, 0..names.len(), |_| false, |speller, out, name| speller.name(out, name));
        }
        // Without either, the assembler would guess them.
        let is_odd = !variables.has_usual_kinds || !self.flow.findings.is_empty();
        if is_odd
            && self.opcodes.version().has_merged_variables()
            && variables.cells.is_empty()
            && variables.free.is_empty()
            && self.flow.layout.instructions().any(|found| found.op.needs_cell())
        {
            self.begin_line(".cells\n");
        }
        if self.docstring().is_some() {
            self.begin_line(".doc ");
            self.speller.value(self.out, &self.code.consts[0]);
            self.out.push('\n');
        }
    }

    pub(super) fn closing_tables(&mut self, Plans { tables: [consts, names, locals, _], .. }: &Plans) {
        let code = self.code;
        consts.declared.iter().for_each(|&index| self.nested_in(&code.consts[index]));
        // The assembler keeps slot 0 for a docstring, unless the text fills it or declares an empty table.
        let must_claim_slot = usual::has_doc_slot(self.kind, &code.name, self.opcodes.version())
            && self.docstring().is_none()
            && !self.has_empty_doc_slot();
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
