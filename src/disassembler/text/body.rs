//! One code object as text: its instructions with labels and line marks, its nested code, and its tables.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::exact_speller;
use super::fields::{Parameters, kind_of, line_marks};
use super::plan::{Plan, Reference};
use crate::bytecode::flow::{Flow, Piece};
use crate::bytecode::line_table::LineStart;
use crate::bytecode::usual::{self, Kind, Surroundings};
use crate::bytecode::{
    COMPARISONS, Code, Constant, Instruction, MAX_SHORT_ARGUMENT, Name, Object, Opcodes, Operand, descend,
};
use crate::disassembler::spell::{self, BRIEF, Speller};
use crate::disassembler::{describe, put};

const INDENT: &str = "    ";
/// Deeper code is not indented further, so that the text stays linear.
const DEEPEST_INDENT: usize = 10;
/// A list goes on in a new directive once its line is this long.
const LIST_WIDTH: usize = 100;
const JUNK_PER_LINE: usize = 12;

/// Where a code object stands in the text.
pub struct Place<'a> {
    pub depth: usize,
    /// What `@` calls it.
    pub id: Option<&'a str>,
    /// The last line mark of its parent.
    pub line: Option<i32>,
    pub filename: &'a [u8],
    pub surroundings: Surroundings,
}

type Ids = HashMap<*const Code, String>;

pub struct Body<'a> {
    pub out: &'a mut String,
    pub code: &'a Code,
    pub opcodes: &'a Opcodes,
    pub flow: &'a Flow,
    pub speller: Speller<'a>,
    pub kind: Kind,
    pub parameters: Parameters<'a>,
    depth: usize,
    surroundings_inside: Surroundings,
    ids: &'a Ids,
    /// The nested code objects that are written already.
    written: HashSet<*const Code>,
    last_line: Option<i32>,
    /// How many bytes the prefixes of all jumps take.
    jump_prefix_bytes: u32,
}

/// The plans of the constants, the names, the locals and the cells.
struct Plans([Plan; 4]);

const TABLES: [Operand; 4] = [Operand::Const, Operand::Name, Operand::Local, Operand::Cell];

fn table_number(operand: Operand) -> Option<usize> {
    TABLES.iter().position(|&table| table == operand)
}

pub fn write(out: &mut String, code: &Code, opcodes: &Opcodes, place: &Place<'_>) {
    let (flow, ids, kind) = (Flow::of(code, opcodes), ids_of_nested(code), kind_of(code, place.depth == 0));
    let write_code = |out: &mut String, code: &Arc<Code>| out.extend(["@", &ids[&Arc::as_ptr(code)]]);
    let jumps = flow.layout.instructions().filter(|instruction| instruction.op.operand().is_jump());
    let mut body = Body {
        out,
        code,
        opcodes,
        flow: &flow,
        speller: exact_speller(opcodes, &write_code),
        kind,
        parameters: Parameters::of(code).unwrap_or_default(),
        depth: place.depth,
        surroundings_inside: place.surroundings.inside(kind, code.flags),
        ids: &ids,
        written: HashSet::new(),
        last_line: None,
        jump_prefix_bytes: jumps.map(|jump| (jump.opcode_offset() - jump.offset) as u32).sum(),
    };
    let marks = line_marks(code, &flow.layout, opcodes.version());
    body.signature(place);
    body.fields(place, marks.as_deref());
    let plans = body.plans();
    if place.depth == 0 {
        body.out.push('\n');
    }
    body.pieces(&plans, &marks.unwrap_or_default());
    body.tables(&plans);
    if place.depth > 0 {
        body.begin_line(".end\n");
    }
}

/// A code object goes by its name. Namesakes and those with odd names get a number.
fn ids_of_nested(code: &Code) -> Ids {
    let (mut ids, mut taken, mut counts) = (Ids::new(), HashSet::new(), HashMap::new());
    for nested in code.nested() {
        ids.entry(Arc::as_ptr(nested)).or_insert_with(|| {
            let name = spell::bare(&nested.name).unwrap_or("code");
            let mut id = name.to_owned();
            while !taken.insert(id.clone()) {
                let count: &mut usize = counts.entry(name).or_insert(1);
                *count += 1;
                let stem = name.strip_prefix('<').filter(|word| word.starts_with(char::is_alphabetic));
                id = format!("{}_{count}", stem.map_or(name, |word| word.trim_end_matches('>')));
            }
            id
        });
    }
    ids
}

impl Body<'_> {
    pub(super) fn begin_line(&mut self, text: &str) {
        (0..self.depth.min(DEEPEST_INDENT)).for_each(|_| self.out.push_str(INDENT));
        self.out.push_str(text);
    }

    /// Plans the tables, and writes the directives that follow from them.
    fn plans(&mut self) -> Plans {
        let code = self.code;
        let mut uses: [Vec<u32>; 4] = Default::default();
        let mut is_sound = self.flow.faults().next().is_none();
        for instruction in self.flow.layout.instructions() {
            let operand = self.opcodes.operand(instruction.op);
            match table_number(operand).zip(code.table_len(operand)) {
                Some((table, length)) if (instruction.argument as usize) < length => {
                    uses[table].push(instruction.argument)
                }
                Some(_) => is_sound = false,
                None => {}
            }
        }
        if !is_sound {
            self.begin_line(".unchecked\n");
        }
        let is_long_value = |constant: &Constant| {
            let mut text = String::new();
            Speller { limit: 2 * BRIEF, ..self.speller }.value(&mut text, &constant.0);
            text.len() > 2 * BRIEF || text.contains("<integer of ")
        };
        let is_long = |name: &Name| name.len() > BRIEF;
        let consts: Vec<_> = code.consts.iter().cloned().map(Constant).collect();
        let cells = [&code.cell_vars[..], &code.free_vars].concat();
        let has_implied_doc = usual::has_doc_slot(self.kind, &code.name)
            && matches!(code.consts.first(), Some(Object::None | Object::Bytes(_) | Object::Unicode(_)));
        let plans = Plans([
            Plan::new(&consts, &uses[0], has_implied_doc.into(), is_long_value),
            Plan::new(&code.names, &uses[1], 0, is_long),
            Plan::new(&code.locals, &uses[2], self.parameters.count, is_long),
            Plan::new(&cells, &uses[3], cells.len(), is_long),
        ]);
        for (directive, names) in [(".cells", &code.cell_vars), (".free", &code.free_vars)] {
            self.list(directive, 0..names.len(), |_| false, |body, index| body.speller.name(body.out, &names[index]));
        }
        if let Some(doc) = code.consts.first().filter(|doc| has_implied_doc && **doc != Object::None) {
            self.begin_line(".doc ");
            self.speller.value(self.out, doc);
            self.out.push('\n');
        }
        plans
    }

    fn tables(&mut self, Plans([consts, names, locals, _]): &Plans) {
        let code = self.code;
        consts.declared.iter().for_each(|&index| self.nested_in(&code.consts[index]));
        // The slot of the docstring is filled unless the text says what is there, or declares an empty table.
        if usual::has_doc_slot(self.kind, &code.name) && !consts.declared.contains(&0) {
            match code.consts.first() {
                Some(Object::None | Object::Bytes(_) | Object::Unicode(_)) => {}
                _ if consts.declared.is_empty() => self.begin_line(".consts\n"),
                _ => self.list(".consts", [0], |_| true, |body, _| body.speller.value(body.out, &code.consts[0])),
            }
        }
        self.list(
            ".consts",
            consts.declared.iter().copied(),
            |_| false,
            |body, index| body.speller.value(body.out, &code.consts[index]),
        );
        for (directive, plan, names) in [(".names", names, &code.names), (".locals", locals, &code.locals)] {
            let is_repeat = |index: usize| plan.references[index] != Reference::Value;
            self.list(directive, plan.declared.iter().copied(), is_repeat, |body, index| {
                body.speller.name(body.out, &names[index])
            });
        }
    }

    /// Declares entries of a table. One that does not follow on from the last gets its index.
    fn list(
        &mut self,
        directive: &str,
        indexes: impl IntoIterator<Item = usize>,
        needs_index: impl Fn(usize) -> bool,
        write_entry: impl Fn(&mut Self, usize),
    ) {
        let (mut expected, mut line_start) = (0, None);
        for index in indexes {
            if line_start.is_some_and(|start| self.out.len() - start < LIST_WIDTH) {
                self.out.push(',');
            } else {
                self.out.extend(line_start.map(|_| '\n'));
                line_start = Some(self.out.len());
                self.begin_line(directive);
            }
            if index != expected || needs_index(index) {
                put!(*self.out, " {index}:");
            }
            self.out.push(' ');
            write_entry(self, index);
            expected = index + 1;
        }
        self.out.extend(line_start.map(|_| '\n'));
    }

    /// Writes the code objects in a constant, unless that is done.
    fn nested_in(&mut self, constant: &Object) {
        if self.written.len() == self.ids.len() || !constant.is_container() {
            return;
        }
        for nested in Code::nested_in(std::slice::from_ref(constant)) {
            if self.written.insert(Arc::as_ptr(nested)) {
                let place = Place {
                    depth: self.depth + 1,
                    id: Some(&self.ids[&Arc::as_ptr(nested)]),
                    line: self.last_line,
                    filename: &self.code.filename,
                    surroundings: self.surroundings_inside,
                };
                descend(place.depth, || write(self.out, nested, self.opcodes, &place));
            }
        }
    }

    /// The start of the piece that holds an offset, or the end of the code. That is where a label can stand.
    fn anchor(&self, offset: usize) -> Option<usize> {
        let at_end = (offset == self.code.bytecode.len()).then_some(offset);
        self.flow.layout.piece_at(offset).map(|piece| piece.range().start).or(at_end)
    }

    fn pieces(&mut self, plans: &Plans, mut marks: &[LineStart]) {
        let (code, layout) = (self.code, &self.flow.layout);
        let mut has_label = vec![false; code.bytecode.len() + 1];
        let targets = layout.instructions().filter_map(Instruction::target);
        targets.filter_map(|target| self.anchor(target)).for_each(|anchor| has_label[anchor] = true);
        let mut is_loaded = vec![false; code.consts.len()];
        for piece in &layout.pieces {
            let offset = piece.range().start;
            self.marks(offset, has_label[offset], &mut marks);
            match piece.instruction() {
                // A prefix makes CPython skip two bytes after an opcode that takes no argument.
                Some(instruction) if instruction.op.operand() != Operand::None || instruction.prefix_count() == 0 => {
                    let index = instruction.argument as usize;
                    if instruction.op.operand() == Operand::Const && is_loaded.get(index) == Some(&false) {
                        is_loaded[index] = true;
                        self.nested_in(&code.consts[index]);
                    }
                    self.instruction(instruction, plans);
                    self.out.push_str(if matches!(piece, Piece::Dead(_)) { "  # never runs\n" } else { "\n" });
                }
                _ => {
                    for row in code.bytecode[piece.range()].chunks(JUNK_PER_LINE) {
                        self.begin_line(INDENT);
                        put!(*self.out, ".byte 0x{}\n", spell::hex(row).replace(' ', ", 0x"));
                    }
                }
            }
            for inner in layout.overlapping_in(piece) {
                self.begin_line(INDENT);
                let text = describe(code, self.opcodes, inner);
                put!(*self.out, "# from byte {} on, this also runs as {text}\n", inner.offset - offset);
            }
        }
        self.marks(code.bytecode.len(), has_label[code.bytecode.len()], &mut marks);
    }

    fn marks(&mut self, offset: usize, has_label: bool, marks: &mut &[LineStart]) {
        while let Some(mark) = marks.first().filter(|mark| mark.offset == offset) {
            self.begin_line(".line ");
            spell::number(self.out, mark.line);
            self.out.push('\n');
            self.last_line = Some(mark.line);
            *marks = &marks[1..];
        }
        if has_label {
            self.begin_line("L");
            spell::number(self.out, offset);
            self.out.push_str(":\n");
        }
    }

    /// Whether the assembler would give the instruction just the prefixes that it has.
    fn has_usual_prefixes(&self, instruction: &Instruction) -> bool {
        match (instruction.prefix_count(), instruction.target()) {
            (0, _) => true,
            // A jump might do without if all jumps did, and one that wraps around has to be asked for.
            (1, Some(target)) => {
                let wraps = instruction.op.operand() == Operand::Relative && target < instruction.next;
                !wraps && instruction.argument.saturating_sub(self.jump_prefix_bytes) > MAX_SHORT_ARGUMENT
            }
            (1, None) => instruction.argument > MAX_SHORT_ARGUMENT,
            _ => false,
        }
    }

    fn instruction(&mut self, instruction: &Instruction, plans: &Plans) {
        if !self.has_usual_prefixes(instruction) {
            for prefix in self.opcodes.prefixes(&self.code.bytecode, instruction) {
                self.begin_line(INDENT);
                put!(*self.out, "{} {}\n", prefix.op.name(), prefix.argument);
            }
        }
        self.begin_line(INDENT);
        self.out.push_str(instruction.op.name());
        let (operand, argument) = (self.opcodes.operand(instruction.op), instruction.argument);
        if operand == Operand::None {
            return;
        }
        self.out.push(' ');
        let reference = table_number(operand).and_then(|table| plans.0[table].references.get(argument as usize));
        let place = instruction.target().and_then(|target| Some((self.anchor(target)?, target)));
        match (reference, place) {
            (Some(Reference::Value), _) => self.entry(operand, argument, false),
            (Some(Reference::IndexAndValue), _) => {
                put!(*self.out, "{argument} ");
                self.entry(operand, argument, true);
            }
            (_, Some((anchor, target))) => {
                self.out.push('L');
                spell::number(self.out, anchor);
                if target > anchor {
                    put!(*self.out, "+{}", target - anchor);
                }
            }
            _ => match COMPARISONS.get(argument as usize).filter(|_| operand == Operand::Compare) {
                Some(comparison) => self.out.push_str(comparison),
                None => spell::number(self.out, argument),
            },
        }
    }

    fn entry(&mut self, operand: Operand, index: u32, follows_index: bool) {
        let constant = self.code.consts.get(index as usize).filter(|_| operand == Operand::Const);
        // A bare number would be an index.
        let is_number = matches!(constant, Some(Object::Int(_) | Object::Long(_) | Object::Float(_)))
            || matches!(constant, Some(Object::Complex(real, _)) if real.to_bits() == 0);
        let (opening, closing) = if follows_index || is_number { ("(", ")") } else { ("", "") };
        self.out.push_str(opening);
        match (constant, self.code.name_at(operand, index)) {
            (Some(constant), _) => self.speller.value(self.out, constant),
            (_, name) => name.into_iter().for_each(|name| self.speller.name(self.out, name)),
        }
        self.out.push_str(closing);
    }
}
