//! The lines that declare table entries: cells and the docstring ahead of the instructions, the rest after them.

use hashbrown::HashSet;
use smallvec::SmallVec;

use super::body::Body;
use super::plan::{PerEntry, Plan, Reference};
use super::{can_be_spelt, write_list};
use crate::put;
use crate::spell::{BRIEF, Speller};
use bytecode::flow::Piece;
use bytecode::usual::{self, Kind};
use bytecode::{Constant, Flags, Instruction, Name, Object, Operand, Version};

const TABLES: [Operand; 4] = [Operand::Const, Operand::Name, Operand::Local, Operand::Cell];
const CONSTS: usize = 0;
const NAMES: usize = 1;
const LOCALS: usize = 2;
const CELLS: usize = 3;

/// How each table is written.
pub struct Plans {
    tables: [Plan; 4],
    /// The offsets, in order, of the instructions that the assembler would refuse.
    pub faults: Vec<usize>,
}

#[inline]
fn table_of(operand: Operand) -> Option<usize> {
    match operand {
        Operand::Const => Some(CONSTS),
        Operand::Name => Some(NAMES),
        Operand::Local => Some(LOCALS),
        Operand::Cell => Some(CELLS),
        _ => None,
    }
}

impl Plans {
    /// How to write an index, if it is that of an entry.
    #[inline]
    pub fn reference(&self, operand: Operand, index: u32) -> Option<Reference> {
        self.tables[table_of(operand)?].references.get(index as usize).copied()
    }

    /// Whether two names will do for a pair of variables.
    pub fn can_name_pair(&self, pair: &Instruction) -> bool {
        pair.prefix_count() == 0
            && pair.pair().iter().all(|&index| self.reference(Operand::Local, index) == Some(Reference::Value))
    }
}

impl Body<'_> {
    pub(super) fn plans(&mut self) -> Plans {
        let (code, layout) = (self.code, &self.flow.layout);
        if code.bytecode.is_empty() {
            self.begin_line(".unchecked\n");
        }
        let mut uses: [SmallVec<[u32; 64]>; 4] = Default::default();
        let lengths = TABLES.map(|operand| code.table_len(operand).unwrap_or(0));
        let mut has_pairs = false;
        let mut faults: Vec<_> = self.flow.faults().map(|fault| fault.offset).collect();
        // An instruction that is written as bytes has indexes that no edit may shift.
        let mut is_pinned = !layout.overlapping.is_empty();
        for piece in &layout.pieces {
            let Some(instruction) = piece.instruction().filter(|found| can_be_spelt(found, &code.bytecode)) else {
                is_pinned |= matches!(piece, Piece::Live(_)) || self.opcodes.is_mapped();
                continue;
            };
            match (instruction.operand(), table_of(instruction.operand())) {
                (_, Some(table)) if (instruction.index() as usize) < lengths[table] => {
                    uses[table].push(instruction.index())
                }
                (_, Some(_)) => faults.push(instruction.offset),
                (Operand::LocalPair, _) => {
                    uses[LOCALS].extend(instruction.pair());
                    has_pairs = true;
                }
                _ => {}
            }
        }
        faults.sort_unstable();
        let is_long = |name: &Name| name.len() > BRIEF;
        let consts: PerEntry<_> = code.consts.iter().map(Constant).collect();
        let cells = [&code.cell_vars[..], &code.free_vars].concat();
        let implied = usize::from(self.docstring().is_some() || self.has_empty_doc_slot());
        let tables = [
            Plan::new(&consts, &uses[CONSTS], implied, |entry| self.speller.is_long(entry.0)),
            Plan::new(&code.names, &uses[NAMES], 0, is_long),
            self.plan_locals(&mut uses[LOCALS]),
            Plan::new(&cells, &uses[CELLS], cells.len(), is_long),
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

    fn plan_locals(&self, uses: &mut SmallVec<[u32; 64]>) -> Plan {
        let (locals, is_long) = (self.variables.locals, |name: &Name| name.len() > BRIEF);
        let is_merged = self.opcodes.version().has_merged_variables();
        let shared = if is_merged { self.variables.shared() } else { HashSet::new() };
        // The assembler takes such a name for a local only if it is declared as one.
        uses.retain(|&mut index| {
            locals.get(index as usize).is_some_and(|name| shared.is_empty() || !shared.contains(name))
        });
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
