//! Hands a code object's items to the builder, and checks its labels.

use hashbrown::{HashMap, HashSet};

use super::link::Linker;
use super::syntax::{Anchor, Destination, Instruction, Item, Operand, Unit};
use super::tables::Arguments;
use bytecode::positions::{Format, Mark, Position};
use bytecode::{self, Argument, Builder, Code, Label, Op, Opcodes, usual};

/// The instructions of one code object as bytes.
pub struct Encoded<'s> {
    pub bytecode: Vec<u8>,
    /// The marks of lines and columns, each with its text.
    pub marks: Vec<(Mark, &'s str)>,
    /// Each instruction and `.byte`, in order.
    pub places: Vec<Place<'s>>,
    /// The offset of each anchor that is defined, and the text that defines it.
    pub anchors: HashMap<Anchor<'s>, (usize, &'s str)>,
    /// The offset that each `.hidden` counts from.
    pub hosts: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Place<'s, Offset = usize> {
    pub offset: Offset,
    pub at: &'s str,
    /// Whether `.faulty` stands ahead of it.
    pub is_faulty: bool,
}

impl<'s> Encoded<'s> {
    /// The line that gave the byte at an offset.
    pub fn place_at(&self, offset: usize) -> Option<&Place<'s>> {
        self.places[..self.places.partition_point(|place| place.offset <= offset)].last()
    }

    /// The offset that a destination stands for, if its label is defined.
    pub fn offset_of(&self, destination: Destination<'s>) -> Option<usize> {
        Some(self.anchors.get(&destination.anchor)?.0 + destination.displacement as usize)
    }

    /// The offset and the name of each label.
    pub fn labels(&self) -> impl Iterator<Item = (usize, &'s str)> {
        self.anchors.iter().filter(|(anchor, _)| matches!(anchor, Anchor::Label(_))).map(|(_, &place)| place)
    }
}

/// The builder, and the labels by which offsets are found once it has finished.
struct Draft<'s, 'b> {
    builder: Builder<'b>,
    /// The label for each anchor, and the text that defines it.
    anchors: HashMap<Anchor<'s>, (Label, Option<&'s str>)>,
    places: Vec<Place<'s, Label>>,
    marks: Vec<(Label, Position, &'s str)>,
    hosts: Vec<Label>,
}

impl<'s, 'b> Draft<'s, 'b> {
    fn new(unit: &Unit<'s>, opcodes: &'b Opcodes) -> Self {
        let mut builder = Builder::new(opcodes);
        let mut anchors = HashMap::new();
        for destination in unit.destinations() {
            anchors.entry(destination.anchor).or_insert_with(|| (builder.label(), None));
        }
        let places = Vec::with_capacity(unit.items.len());
        let marks = Vec::with_capacity(unit.items.len() / 2);
        Self { builder, anchors, places, marks, hosts: Vec::new() }
    }

    /// Starts the bytes of a line.
    fn start(&mut self, at: &'s str, is_faulty: bool) {
        self.places.push(Place { offset: self.builder.here(), at, is_faulty });
    }

    fn mark(&mut self, position: Position, at: &'s str) {
        self.marks.push((self.builder.here(), position, at));
    }

    /// Lays the code out, and turns each label into its offset.
    fn finish(self) -> Encoded<'s> {
        let built = self.builder.finish();
        let defined = |(anchor, (label, at)): (_, (Label, Option<&'s str>))| Some((anchor, (built.offset(label), at?)));
        let place = |Place { offset, at, is_faulty }| Place { offset: built.offset(offset), at, is_faulty };
        let mark = |(label, position, at)| (Mark { offset: built.offset(label), position }, at);
        Encoded {
            marks: self.marks.into_iter().map(mark).collect(),
            places: self.places.into_iter().map(place).collect(),
            anchors: self.anchors.into_iter().filter_map(defined).collect(),
            hosts: self.hosts.into_iter().map(|label| built.offset(label)).collect(),
            bytecode: built.bytecode,
        }
    }
}

impl<'s> Linker<'s, '_> {
    /// `code` has its tables already.
    pub(super) fn encode(&mut self, unit: &Unit<'s>, code: &Code, arguments: Vec<Arguments>) -> Encoded<'s> {
        let opcodes = &self.program.opcodes;
        let mut draft = Draft::new(unit, opcodes);
        for (op, argument) in prologue(unit, code, opcodes.version()) {
            draft.start(unit.at, false);
            self.emit(&mut draft, op, Argument::Raw(argument), 0, unit.at);
        }
        // Before 1.5 a mark becomes an instruction, unless the text has its own.
        let sets_lines = Format::of(opcodes.version()) == Format::Instructions
            && unit.instructions().all(|instruction| instruction.op != Op::SetLineno);
        let mut arguments = arguments.into_iter();
        let mut jumps = Vec::new();
        let mut line = None;
        for item in &unit.items {
            match *item {
                Item::Label(name) => self.define(&mut draft, Anchor::Label(name), name),
                // An offset that no jump names may be anything, as on a line that was copied.
                Item::Offset(offset, _) if !draft.anchors.contains_key(&Anchor::Offset(offset)) => {}
                Item::Offset(offset, at) => self.define(&mut draft, Anchor::Offset(offset), at),
                Item::Line(Some(line), at) if sets_lines => {
                    draft.start(at, false);
                    self.emit(&mut draft, Op::SetLineno, Argument::Raw(line.cast_unsigned()), 0, at);
                }
                Item::Line(new_line, at) => {
                    line = new_line;
                    draft.mark(Position { line, ..Position::default() }, at);
                }
                Item::Columns(columns, at) => draft.mark(Position { line, columns }, at),
                Item::Hidden => draft.hosts.push(draft.builder.here()),
                Item::Bytes { ref bytes, is_faulty, at } => {
                    draft.start(at, is_faulty);
                    draft.builder.bytes(bytes);
                }
                Item::Instruction(ref instruction) => {
                    if let Some(destination) = instruction.destination() {
                        jumps.push((draft.places.len(), instruction, destination));
                    }
                    draft.start(instruction.at, instruction.is_faulty);
                    self.instruction(&mut draft, instruction, arguments.next().unwrap_or_default());
                }
            }
        }
        self.define(&mut draft, Anchor::End, unit.at);

        let encoded = draft.finish();
        self.check_anchors(unit, &encoded);
        for (place, instruction, destination) in jumps {
            self.check_jump(&encoded, encoded.places[place].offset, instruction, destination);
        }
        encoded
    }

    fn instruction(&mut self, draft: &mut Draft<'s, '_>, instruction: &Instruction<'s>, [first, second]: Arguments) {
        let &Instruction { op, prefixes, at, .. } = instruction;
        let argument = match instruction.operand {
            Operand::Jump(to) => Argument::Target(draft.anchors[&to.anchor].0, to.displacement),
            Operand::Pair(_) if second < 16 && (first < 16 || prefixes > 0) => Argument::Raw(first << 4 | second),
            // An edit has moved a variable out of reach of four bits.
            Operand::Pair(_) => {
                let [one, other] = halves(op);
                self.emit(draft, one, Argument::Raw(first), 0, at);
                return self.emit(draft, other, Argument::Raw(second), 0, at);
            }
            _ => Argument::Raw(first),
        };
        self.emit(draft, op, argument, prefixes, at);
    }

    fn emit(&mut self, draft: &mut Draft<'s, '_>, op: Op, argument: Argument, prefixes: u8, at: &str) {
        if self.program.opcodes.number(op).is_none() {
            return self.log.error(at, format!("this needs {}, which the opcode map lacks", op.name()));
        } else if let Argument::Raw(raw) = argument {
            self.check_size(raw as usize, at);
        }
        draft.builder.instruction(op, argument, prefixes);
    }

    fn define(&mut self, draft: &mut Draft<'s, '_>, anchor: Anchor<'s>, at: &'s str) {
        let (label, definition) = draft.anchors.entry(anchor).or_insert_with(|| (draft.builder.label(), None));
        match (*definition, anchor) {
            (Some(first), Anchor::Label(_)) => self.log.repeated(at, first, format!("duplicate label `{at}`")),
            (Some(first), _) => self.log.repeated(at, first, format!("a jump names offset {at}, which two lines have")),
            (None, _) => {
                *definition = Some(at);
                draft.builder.bind(*label);
            }
        }
    }

    fn check_size(&mut self, argument: usize, at: &str) {
        let opcodes = &self.program.opcodes;
        let version = self.program.opcodes.version();
        if argument > version.encoding().max_short_argument() as usize && opcodes.number(Op::ExtendedArg).is_none() {
            self.log.error(at, format!("the argument is out of range: Python {version} has no EXTENDED_ARG"));
        }
    }

    /// Reports each anchor that is named and not defined, once.
    fn check_anchors(&mut self, unit: &Unit<'s>, encoded: &Encoded<'s>) {
        let mut reported = HashSet::new();
        for Destination { anchor, at, .. } in unit.destinations() {
            if encoded.anchors.contains_key(&anchor) || self.log.is_full() || !reported.insert(anchor) {
                continue;
            }
            match anchor {
                Anchor::Label(name) => {
                    let is_elsewhere = self.program.units.iter().flat_map(Unit::labels).any(|label| label == name);
                    let help = match is_elsewhere {
                        true => "another code object has it, but a jump cannot leave its own".to_owned(),
                        false => format!("write `{name}:` ahead of the instruction to jump to"),
                    };
                    let explain = |error: bytecode::diagnostic::Diagnostic| {
                        error.with_help(help).with_suggestion(name, unit.labels())
                    };
                    self.log.error_with(name, format!("undefined label `{name}`"), explain);
                }
                Anchor::Offset(offset) if !unit.is_incomplete => {
                    self.log.error(at, format!("the jump leads to offset {offset}, and the listing has no such line"));
                }
                _ => {}
            }
        }
    }

    fn check_jump(&mut self, encoded: &Encoded<'s>, offset: usize, jump: &Instruction<'s>, to: Destination<'s>) {
        let (opcodes, op) = (&self.program.opcodes, jump.op);
        let Some(target) = encoded.offset_of(to) else { return };
        let version = opcodes.version();
        let next = opcodes.decode(&encoded.bytecode, offset).map_or(offset + opcodes.size(op), |found| found.next);
        let (distance, wrong_way) = match opcodes.operand(op) {
            bytecode::Operand::Relative => {
                (target.checked_sub(next), "can only jump forward, and its target lies behind it")
            }
            bytecode::Operand::Backward => {
                (next.checked_sub(target), "can only jump back, and its target lies ahead of it")
            }
            _ => (Some(target), ""),
        };
        // With all of its prefixes the argument can be negative, as obfuscators make it.
        let can_wrap = jump.prefixes >= version.encoding().max_prefixes();
        if distance.is_none() && !can_wrap {
            let help = wrong_way_help(op, opcodes);
            self.log.error_with(to.at, format!("{} {wrong_way}", op.name()), |error| error.with_help(help));
        } else if !offset.is_multiple_of(version.jump_unit()) || !target.is_multiple_of(version.jump_unit()) {
            self.log.error(to.at, "a jump counts in words of two bytes, and so cannot start or end at an odd offset");
        } else {
            self.check_size(distance.unwrap_or(0), to.at);
        }
    }
}

fn wrong_way_help(op: Op, opcodes: &Opcodes) -> String {
    match (op.reversed(opcodes.version()), opcodes.number(Op::JumpAbsolute)) {
        (Some(Op::JumpAbsolute), _) => "JUMP_ABSOLUTE goes either way".to_owned(),
        (Some(reversed), _) => format!("write `{}`", reversed.name()),
        (None, Some(_)) => "let it lead to a `JUMP_ABSOLUTE` further down, which goes either way".to_owned(),
        (None, None) => "let it lead to a `JUMP_BACKWARD` further down".to_owned(),
    }
}

/// The two instructions that one with a pair of variables stands for.
fn halves(op: Op) -> [Op; 2] {
    match op {
        Op::StoreFastLoadFast => [Op::StoreFast, Op::LoadFast],
        Op::StoreFastStoreFast => [Op::StoreFast; 2],
        Op::LoadFastBorrowLoadFastBorrow => [Op::LoadFastBorrow; 2],
        _ => [Op::LoadFast; 2],
    }
}

/// The instructions that must open the code, if the text leaves all of them out.
fn prologue(unit: &Unit<'_>, code: &Code, version: bytecode::Version) -> Vec<(Op, u32)> {
    let raw = |instruction: &Instruction<'_>| if let Operand::Number(raw) = instruction.operand { raw } else { 0 };
    if unit.settings.has_no_prologue || unit.instructions().next().is_none() {
        return Vec::new();
    }
    usual::missing_prologue(unit.instructions().map(|found| (found.op, raw(found))), code, version)
}
