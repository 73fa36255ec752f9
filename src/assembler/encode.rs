//! Hands a code object's items to the builder, and checks its labels.

use hashbrown::HashMap;

use super::link::Linker;
use super::syntax::{Anchor, Destination, Instruction, Item, Operand, Unit};
use bytecode::line_table::LineStart;
use bytecode::{self, Argument, Builder, Built, Label, MAX_SHORT_ARGUMENT, Op};

/// The instructions of one code object as bytes.
pub struct Encoded<'s> {
    pub bytecode: Vec<u8>,
    /// The line marks, each with its text.
    pub lines: Vec<(LineStart, &'s str)>,
    /// The offset and the text of each instruction and `.byte`.
    pub places: Vec<(usize, &'s str)>,
    /// The offset and the name of each label.
    pub labels: Vec<(usize, &'s str)>,
}

impl<'s> Encoded<'s> {
    /// The text that gave the byte at an offset.
    pub fn text_at(&self, offset: usize) -> Option<&'s str> {
        self.places[..self.places.partition_point(|&(start, _)| start <= offset)].last().map(|&(_, at)| at)
    }
}

/// The builder's label for each anchor, and the text that defines it.
type Anchors<'s> = HashMap<Anchor<'s>, (Label, Option<&'s str>)>;

impl<'s> Linker<'s, '_> {
    pub(super) fn encode(&mut self, unit: &Unit<'s>, arguments: Vec<u32>) -> Encoded<'s> {
        let mut builder = Builder::new(&self.program.opcodes);
        let mut anchors = Anchors::new();
        for destination in unit.instructions().filter_map(destination) {
            anchors.entry(destination.anchor).or_insert_with(|| (builder.label(), None));
        }
        let mut arguments = arguments.into_iter();
        let (mut places, mut marks, mut jumps) = (Vec::with_capacity(unit.items.len()), Vec::new(), Vec::new());
        for item in &unit.items {
            match item {
                Item::Label(name) => self.define(&mut builder, &mut anchors, Anchor::Label(name), name),
                // An offset that no jump names may be anything, as on a line that was copied.
                Item::Offset(offset, _) if !anchors.contains_key(&Anchor::Offset(*offset)) => {}
                Item::Offset(offset, at) => self.define(&mut builder, &mut anchors, Anchor::Offset(*offset), at),
                Item::Line(line, at) => {
                    builder.line(*line);
                    marks.push(*at);
                }
                Item::Bytes(bytes, at) => {
                    places.push((builder.here(), *at));
                    builder.bytes(bytes);
                }
                Item::Instruction(instruction) => {
                    let (start, raw) = (builder.here(), arguments.next().unwrap_or_default());
                    places.push((start, instruction.at));
                    jumps.extend(destination(instruction).map(|destination| (start, instruction, destination)));
                    let target = |to: Destination<'s>| Argument::Target(anchors[&to.anchor].0, to.displacement);
                    let argument = destination(instruction).map_or(Argument::Raw(raw), target);
                    if raw > MAX_SHORT_ARGUMENT {
                        self.need_prefix(instruction.at);
                    }
                    builder.instruction(instruction.op, argument, instruction.is_extended);
                }
            }
        }
        let built = builder.finish();
        for (start, instruction, destination) in jumps {
            self.check_jump(unit, &built, &anchors, built.offset(start), instruction, destination);
        }
        let places = places.into_iter().map(|(label, at)| (built.offset(label), at)).collect();
        let named = anchors.iter().filter(|(anchor, _)| matches!(anchor, Anchor::Label(_)));
        let labels = named.filter_map(|(_, &(label, name))| Some((built.offset(label), name?))).collect();
        Encoded { labels, bytecode: built.bytecode, lines: built.lines.into_iter().zip(marks).collect(), places }
    }

    fn define(&mut self, builder: &mut Builder<'_>, anchors: &mut Anchors<'s>, anchor: Anchor<'s>, at: &'s str) {
        let (label, definition) = anchors.entry(anchor).or_insert_with(|| (builder.label(), None));
        match (*definition, anchor) {
            (Some(first), Anchor::Label(_)) => self.log.repeated(at, first, format!("duplicate label `{at}`")),
            (Some(first), _) => self.log.repeated(at, first, format!("a jump names offset {at}, which two lines have")),
            (None, _) => {
                *definition = Some(at);
                builder.bind(*label);
            }
        }
    }

    fn need_prefix(&mut self, at: &str) {
        let opcodes = &self.program.opcodes;
        if opcodes.number(Op::ExtendedArg).is_none() {
            self.log
                .error(at, format!("the argument is out of range: Python {} has no EXTENDED_ARG", opcodes.version()));
        }
    }

    fn check_jump(
        &mut self,
        unit: &Unit<'s>,
        built: &Built,
        anchors: &Anchors<'s>,
        offset: usize,
        instruction: &Instruction<'s>,
        Destination { anchor, displacement, at }: Destination<'s>,
    ) {
        let (label, definition) = anchors[&anchor];
        let target = built.offset(label) + displacement as usize;
        let is_relative = instruction.op.operand() == bytecode::Operand::Relative;
        let base = if is_relative { offset + bytecode::Instruction::SIZE_WITH_ARGUMENT } else { 0 };
        match (definition, anchor) {
            (None, Anchor::Label(name)) => {
                let labels =
                    unit.items.iter().filter_map(|item| if let Item::Label(name) = item { Some(*name) } else { None });
                self.log
                    .error_with(name, format!("undefined label `{name}`"), |error| error.with_suggestion(name, labels));
            }
            (None, Anchor::Offset(_)) if unit.is_incomplete => {}
            (None, Anchor::Offset(offset)) => {
                self.log.error(at, format!("the jump leads to offset {offset}, and the listing has no such line"));
            }
            _ if target < base && !instruction.is_extended => {
                let message = format!("{} can only jump forward, and its target lies behind it", instruction.op.name());
                self.log.error_with(at, message, |error| error.with_help("JUMP_ABSOLUTE goes either way"));
            }
            _ if target.saturating_sub(base) > MAX_SHORT_ARGUMENT as usize => self.need_prefix(at),
            _ => {}
        }
    }
}

fn destination<'s>(instruction: &Instruction<'s>) -> Option<Destination<'s>> {
    if let Operand::Jump(destination) = instruction.operand { Some(destination) } else { None }
}
