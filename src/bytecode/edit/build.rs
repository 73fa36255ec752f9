//! A list of instructions to a code object.

use std::hash::Hash;

use hashbrown::HashMap;

use super::{Handler, InstructionList, Item, Step, Value};
use crate::exception_table::{self, Entry};
use crate::flow::Flow;
use crate::marshal::Field;
use crate::positions::{self, Format, Mark};
use crate::{Argument, Builder, Built, Code, Constant, Label, Name, Op, Opcodes, Operand, Version, usual};

/// Why a list of instructions makes no code object.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BuildError {
    /// The list still has an [`Item::Invalid`].
    #[error("control may reach offset {0}, where there is no instruction")]
    Invalid(usize),
    /// The version, or its opcode map, has no number for an instruction.
    #[error("Python {1} has no {name}", name = .0.name())]
    NoSuchInstruction(Op, Version),
    /// A step's value does not suit its instruction.
    #[error("{} cannot take this operand", .0.name())]
    WrongOperand(Op),
    /// A label that is named is not among the items exactly once.
    #[error("a label is missing, or is placed twice")]
    BadLabel,
    /// An argument needs `EXTENDED_ARG`, which the version lacks.
    #[error("the code is too large for Python {0}")]
    TooLarge(Version),
}

impl InstructionList {
    /// Lays the instructions out. A jump whose target lies the wrong way becomes the one for that direction, or goes by
    /// way of a jump at the end. The stack size grows if it must. The result is not verified: see [`Flow`].
    pub fn build(&self, opcodes: &Opcodes) -> Result<Code, BuildError> {
        let mut writer = Writer {
            opcodes,
            builder: Builder::new(opcodes),
            consts: Table::new(self.code.consts.iter().cloned().map(Constant)),
            names: Table::new(self.code.names.iter().cloned()),
            places: HashMap::new(),
            detours: Vec::new(),
            steps: Vec::new(),
        };
        for (index, item) in self.items.iter().enumerate() {
            if let Item::Label(label) = item
                && writer.places.insert(*label, (index, writer.builder.label())).is_some()
            {
                return Err(BuildError::BadLabel);
            }
        }
        for (index, item) in self.items.iter().enumerate() {
            match item {
                Item::Label(label) => writer.builder.bind(writer.places[label].1),
                Item::Step(step) => writer.step(index, step)?,
                Item::Invalid(offset) => return Err(BuildError::Invalid(*offset)),
            }
        }
        writer.finish(&self.code)
    }
}

/// The entries that a table had, and those that are added.
struct Table<T> {
    entries: Vec<T>,
    indexes: HashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Table<T> {
    fn new(entries: impl Iterator<Item = T>) -> Self {
        let entries: Vec<T> = entries.collect();
        let indexes = entries.iter().enumerate().rev().map(|(index, entry)| (entry.clone(), index as u32)).collect();
        Self { entries, indexes }
    }

    fn index(&mut self, entry: T) -> u32 {
        *self.indexes.entry(entry).or_insert_with_key(|entry| {
            self.entries.push(entry.clone());
            self.entries.len() as u32 - 1
        })
    }
}

/// A jump back at the end of the code, for a step that can only jump forward.
struct Detour<'a> {
    start: Label,
    target: Label,
    step: &'a Step,
}

struct Writer<'a> {
    opcodes: &'a Opcodes,
    builder: Builder<'a>,
    consts: Table<Constant>,
    names: Table<Name>,
    /// For each label of the list, its index among the items and the builder's label.
    places: HashMap<Label, (usize, Label)>,
    detours: Vec<Detour<'a>>,
    /// Where each step starts.
    steps: Vec<(Label, &'a Step)>,
}

impl<'a> Writer<'a> {
    fn step(&mut self, index: usize, step: &'a Step) -> Result<(), BuildError> {
        let (op, version) = (step.op, self.opcodes.version());
        self.steps.push((self.builder.here(), step));
        let flag_count = op.name_flags(version).len();
        let argument = match (&step.value, self.opcodes.operand(op)) {
            (Value::Target(label), operand) if operand.is_jump() => return self.jump(index, step, *label),
            (Value::None, Operand::None) => 0,
            (Value::Number(number), _) | (Value::Variable(number), Operand::Local | Operand::Cell) => *number,
            (Value::Const(constant), Operand::Const) => self.consts.index(Constant(constant.clone())),
            (Value::Name(name, flags), Operand::Name) if flags >> flag_count == 0 => {
                self.names.index(name.clone()) << flag_count | flags
            }
            (Value::Pair([first, second @ ..16]), Operand::LocalPair) => first << 4 | second,
            _ => return Err(BuildError::WrongOperand(op)),
        };
        self.check_size(argument as usize)?;
        self.emit(op, Argument::Raw(argument))
    }

    fn jump(&mut self, index: usize, step: &'a Step, label: Label) -> Result<(), BuildError> {
        let &(place, mut target) = self.places.get(&label).ok_or(BuildError::BadLabel)?;
        let mut op = step.op;
        let is_wrong_way = match self.opcodes.operand(op) {
            Operand::Relative => place < index,
            Operand::Backward => place > index,
            _ => false,
        };
        match op.reversed(self.opcodes.version()) {
            Some(reversed) if is_wrong_way => op = reversed,
            None if is_wrong_way && place < index => {
                let detour = self.builder.label();
                self.detours.push(Detour { start: detour, target, step });
                target = detour;
            }
            // `END_ASYNC_FOR` cannot name what comes after it, and only monitoring looks there.
            None if is_wrong_way => target = self.builder.here(),
            _ => {}
        }
        self.emit(op, Argument::Target(target, 0))
    }

    fn emit(&mut self, op: Op, argument: Argument) -> Result<(), BuildError> {
        self.opcodes.number(op).ok_or(BuildError::NoSuchInstruction(op, self.opcodes.version()))?;
        self.builder.instruction(op, argument, 0);
        Ok(())
    }

    fn check_size(&self, argument: usize) -> Result<(), BuildError> {
        let version = self.opcodes.version();
        let fits = argument <= version.encoding().max_short_argument() as usize;
        if fits || self.opcodes.number(Op::ExtendedArg).is_some() { Ok(()) } else { Err(BuildError::TooLarge(version)) }
    }

    fn finish(mut self, fields: &Code) -> Result<Code, BuildError> {
        let (opcodes, version) = (self.opcodes, self.opcodes.version());
        let back = if version >= Version::V3_11 { Op::JumpBackward } else { Op::JumpAbsolute };
        for Detour { start, target, step } in std::mem::take(&mut self.detours) {
            self.builder.bind(start);
            self.steps.push((start, step));
            self.emit(back, Argument::Target(target, 0))?;
        }
        let built = std::mem::replace(&mut self.builder, Builder::new(opcodes)).finish();
        self.check_size(built.bytecode.len())?;
        let line_table = match Format::of(version) {
            Format::Opaque if *built.bytecode == *fields.bytecode => fields.line_table.clone(),
            _ => positions::encode(&self.marks(&built), &built.bytecode, fields.first_line, opcodes).into(),
        };
        let mut code = Code {
            line_table,
            exception_table: exception_table::encode(&self.entries(&built)?).into(),
            bytecode: built.bytecode.into(),
            consts: self.consts.entries.into_iter().map(|constant| constant.0).collect(),
            names: self.names.entries,
            ..fields.clone()
        };
        if Field::StackSize.exists_in(version) {
            let flow = Flow::of(&code, opcodes);
            if code.stack_size < flow.max_depth {
                code.stack_size = usual::stack_size(&code, &flow, version);
            }
        }
        Ok(code)
    }

    fn marks(&self, built: &Built) -> Vec<Mark> {
        let mark = |&(start, step): &(Label, &Step)| -> Option<Mark> {
            step.position.map(|position| Mark { offset: built.offset(start), position })
        };
        let mut marks: Vec<Mark> = self.steps.iter().filter_map(mark).collect();
        marks.dedup_by_key(|mark| mark.position);
        marks
    }

    fn entries(&self, built: &Built) -> Result<Vec<Entry>, BuildError> {
        let mut runs: Vec<_> = self.steps.iter().map(|&(start, step)| (built.offset(start), step.handler)).collect();
        runs.dedup_by_key(|&mut (_, handler)| handler);
        let ends = runs.iter().skip(1).map(|&(start, _)| start).chain([built.bytecode.len()]);
        let mut entries = Vec::new();
        for (&(start, handler), end) in runs.iter().zip(ends) {
            if let Some(Handler { target, depth, pushes_offset }) = handler {
                let target = built.offset(self.places.get(&target).ok_or(BuildError::BadLabel)?.1);
                entries.push(Entry { start, end, target, depth, pushes_offset });
            }
        }
        Ok(entries)
    }
}
