//! One code object as text: its instructions with labels and line marks, its nested code, and its tables.

use std::cell::OnceCell;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::exact_speller;
use super::fields::{Parameters, kind_of, line_marks};
use super::plan::Reference;
use super::tables::Plans;
use crate::spell::{self, Speller};
use crate::{describe, put};
use bytecode::flow::{Flow, Piece};
use bytecode::line_table::LineStart;
use bytecode::usual::{Kind, Surroundings};
use bytecode::{COMPARISONS, Code, Instruction, MAX_SHORT_ARGUMENT, Object, Opcodes, Operand, descend};

const INDENT: usize = 4;
/// Deeper code is not indented further, so that the text stays linear.
const DEEPEST_INDENT: usize = 10;
const SPACES: &str = "                                            ";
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
    pub margin: &'a str,
    depth: usize,
    surroundings_inside: Surroundings,
    ids: &'a Ids,
    /// The nested code objects that are written already.
    written: HashSet<*const Code>,
    last_line: Option<i32>,
    /// How many bytes the prefixes of all jumps take. Few code objects need to know.
    jump_prefix_bytes: OnceCell<u32>,
}

pub fn write(out: &mut String, code: &Code, opcodes: &Opcodes, place: &Place<'_>) {
    let (flow, ids, kind) = (Flow::of(code, opcodes), ids_of_nested(code), kind_of(code, place.depth == 0));
    let write_code = |out: &mut String, code: &Arc<Code>| out.extend(["@", &ids[&Arc::as_ptr(code)]]);
    let mut body = Body {
        out,
        code,
        opcodes,
        flow: &flow,
        speller: exact_speller(opcodes, &write_code),
        kind,
        parameters: Parameters::of(code).unwrap_or_default(),
        margin: &SPACES[..INDENT * place.depth.min(DEEPEST_INDENT)],
        depth: place.depth,
        surroundings_inside: place.surroundings.inside(kind, code.flags, opcodes.version()),
        ids: &ids,
        written: HashSet::new(),
        last_line: None,
        jump_prefix_bytes: OnceCell::new(),
    };
    let marks = line_marks(code, &flow.layout, opcodes);
    body.signature(place);
    body.fields(place, marks.as_deref());
    let plans = body.plans();
    body.opening_tables();
    if place.depth == 0 {
        body.out.push('\n');
    }
    body.pieces(&plans, &marks.unwrap_or_default());
    body.closing_tables(&plans);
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
        self.out.push_str(self.margin);
        self.out.push_str(text);
    }

    fn begin_instruction(&mut self) {
        self.out.push_str(&SPACES[..self.margin.len() + INDENT]);
    }

    /// Writes the code objects in a constant, unless that is done.
    pub(super) fn nested_in(&mut self, constant: &Object) {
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
        let mut is_loaded = vec![false; if self.ids.is_empty() { 0 } else { code.consts.len() }];
        for piece in &layout.pieces {
            let offset = piece.range().start;
            if has_label[offset] || marks.first().is_some_and(|mark| mark.offset == offset) {
                self.marks(offset, has_label[offset], &mut marks);
            }
            match piece.instruction() {
                // A prefix makes CPython skip two bytes after an opcode that takes no argument.
                Some(instruction) if instruction.op.operand() != Operand::None || instruction.prefix_count() == 0 => {
                    let index = instruction.argument as usize;
                    if instruction.op.operand() == Operand::Const && is_loaded.get(index) == Some(&false) {
                        is_loaded[index] = true;
                        self.nested_in(&code.consts[index]);
                    }
                    self.instruction(instruction, plans);
                    if matches!(piece, Piece::Dead(_)) {
                        self.out.push_str("  # never runs");
                    }
                    self.out.push('\n');
                }
                _ => {
                    for row in code.bytecode[piece.range()].chunks(JUNK_PER_LINE) {
                        self.begin_instruction();
                        put!(*self.out, ".byte 0x{}\n", spell::hex(row).replace(' ', ", 0x"));
                    }
                }
            }
            for inner in layout.overlapping_in(piece) {
                self.begin_instruction();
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
                let jumps = self.flow.layout.instructions().filter(|jump| jump.op.operand().is_jump());
                let prefix_bytes = || jumps.map(|jump| (jump.opcode_offset() - jump.offset) as u32).sum();
                !wraps
                    && instruction.argument.saturating_sub(*self.jump_prefix_bytes.get_or_init(prefix_bytes))
                        > MAX_SHORT_ARGUMENT
            }
            (1, None) => instruction.argument > MAX_SHORT_ARGUMENT,
            _ => false,
        }
    }

    fn instruction(&mut self, instruction: &Instruction, plans: &Plans) {
        if !self.has_usual_prefixes(instruction) {
            for prefix in self.opcodes.prefixes(&self.code.bytecode, instruction) {
                self.begin_instruction();
                put!(*self.out, "{} {}\n", prefix.op.name(), prefix.argument);
            }
        }
        self.begin_instruction();
        self.out.push_str(instruction.op.name());
        let (operand, argument) = (self.opcodes.operand(instruction.op), instruction.argument);
        if operand == Operand::None {
            return;
        }
        self.out.push(' ');
        let reference = plans.reference(operand, argument);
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
        let has_brackets = follows_index || is_number;
        if has_brackets {
            self.out.push('(');
        }
        match (constant, self.code.name_at(operand, index)) {
            (Some(constant), _) => self.speller.value(self.out, constant),
            (_, name) => name.into_iter().for_each(|name| self.speller.name(self.out, name)),
        }
        if has_brackets {
            self.out.push(')');
        }
    }
}
