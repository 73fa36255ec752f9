//! The bytes at an offset, and what they say.

use bytecode::literal::printable;
use bytecode::{DecodeError, Instruction, Opcodes, Operand};
use disassembler::{describe_operand, hex};
use vm::inspect::CodeView;

/// What the CPU fetches at an offset, which may be no instruction.
pub struct Fetched<'a> {
    code: &'a CodeView,
    opcodes: &'a Opcodes,
    offset: usize,
    /// What the bytes decode to.
    pub instruction: Result<Instruction, DecodeError>,
}

impl<'a> Fetched<'a> {
    /// Decodes with the opcode numbers of the run.
    pub fn at(code: &'a CodeView, opcodes: &'a Opcodes, offset: usize) -> Self {
        let opcodes = code.opcodes(opcodes);
        Self { code, opcodes, offset, instruction: opcodes.decode(&code.fields.bytecode, offset) }
    }

    /// The offsets of its bytes.
    pub fn range(&self) -> std::ops::Range<usize> {
        self.offset..self.instruction.map_or(self.offset + 1, |instruction| instruction.next)
    }

    /// Its bytes, as in `64 01 00`.
    pub fn hex(&self) -> String {
        hex(self.code.fields.bytecode.get(self.range()).unwrap_or_default())
    }

    /// The name of its opcode.
    pub fn mnemonic(&self) -> Option<&'static str> {
        self.instruction.ok().map(|instruction| instruction.op.name())
    }

    /// How many values it takes from the top of the stack, or looks at.
    pub fn operand_count(&self) -> usize {
        self.instruction.map_or(0, |it| it.op.effect(it.argument, self.opcodes.version()).pops as usize)
    }

    /// Its raw argument, if it takes one.
    pub fn argument(&self) -> Option<u32> {
        self.instruction.ok().filter(|it| it.op.operand() != Operand::None).map(|it| it.argument)
    }

    /// What the argument stands for.
    pub fn meaning(&self) -> Option<String> {
        let instruction = self.instruction.ok()?;
        match self.opcodes.operand(instruction.op) {
            Operand::Const => self.code.constants.get(instruction.argument as usize).cloned(),
            _ if let Some(label) = instruction.target().and_then(|target| self.code.map()?.label_at(target)) => {
                Some(printable(label.as_bytes()))
            }
            _ => describe_operand(&self.code.fields, self.opcodes, &instruction),
        }
    }

    /// Such as `LOAD_CONST 1 (5)`, with this `meaning` in the brackets.
    pub fn text(&self, meaning: Option<String>) -> String {
        match (self.instruction.map(|instruction| instruction.op.name()), self.argument(), meaning) {
            (Err(error), ..) => format!("({error})"),
            (Ok(name), None, _) => name.to_owned(),
            (Ok(name), Some(argument), None) => format!("{name} {argument}"),
            (Ok(name), Some(argument), Some(meaning)) => format!("{name} {argument} ({meaning})"),
        }
    }
}
