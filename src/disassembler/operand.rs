//! An instruction in a few words, for the views that are only read.

use std::sync::Arc;

use super::put;
use super::spell::{BRIEF, Speller};
use bytecode::literal::printable;
use bytecode::{COMPARISONS, Code, Instruction, Opcodes, Operand, Version};

/// An instruction on one short line that is safe on a terminal, such as `LOAD_CONST 1 (5)`.
pub fn describe(code: &Code, opcodes: &Opcodes, instruction: &Instruction) -> String {
    let mut out = String::new();
    push_description(&mut out, code, opcodes, instruction);
    out
}

pub(super) fn push_description(out: &mut String, code: &Code, opcodes: &Opcodes, instruction: &Instruction) {
    out.push_str(instruction.op.name());
    if instruction.op.operand() == Operand::None {
        return;
    }
    out.push(' ');
    out.push_str(itoa::Buffer::new().format(instruction.argument));
    let without_meaning = out.len();
    out.push_str(" (");
    match push_meaning(out, code, opcodes, instruction, brief_speller(opcodes.version())) {
        Some(()) => out.push(')'),
        None => out.truncate(without_meaning),
    }
}

/// What an instruction's argument stands for, cut short if it is long: a value, a name, a comparison or a target.
pub fn describe_operand(code: &Code, opcodes: &Opcodes, instruction: &Instruction) -> Option<String> {
    meaning(code, opcodes, instruction, brief_speller(opcodes.version()))
}

/// A name from a file, escaped and cut short.
pub fn brief_name(name: &[u8]) -> String {
    printable(&name[..name.len().min(BRIEF)]) + if name.len() > BRIEF { "..." } else { "" }
}

pub(super) fn brief_speller(version: Version) -> Speller<'static> {
    fn write_code(out: &mut String, code: &Arc<Code>) {
        put!(*out, "<code object {}, line {}>", brief_name(&code.name), code.first_line);
    }
    Speller { version, is_ascii: false, limit: BRIEF, write_code: &write_code }
}

pub(super) fn meaning(
    code: &Code,
    opcodes: &Opcodes,
    instruction: &Instruction,
    speller: Speller<'_>,
) -> Option<String> {
    let mut out = String::new();
    push_meaning(&mut out, code, opcodes, instruction, speller).map(|()| out)
}

fn push_meaning(
    out: &mut String,
    code: &Code,
    opcodes: &Opcodes,
    instruction: &Instruction,
    speller: Speller<'_>,
) -> Option<()> {
    let index = instruction.argument as usize;
    match opcodes.operand(instruction.op) {
        Operand::Const => speller.value(out, code.consts.get(index)?),
        Operand::Compare => out.push_str(COMPARISONS.get(index)?),
        Operand::Relative => put!(*out, "to {}", instruction.target()?),
        table => {
            let name = code.name_at(table, instruction.argument)?;
            // As in Python's own listing, `_[1]` and the empty name have no quotes.
            let is_plain =
                name.len() <= BRIEF && name.iter().all(|byte| b"_[]".contains(byte) || byte.is_ascii_digit());
            if is_plain { out.push_str(&printable(name)) } else { speller.name(out, name) }
        }
    }
    Some(())
}
