//! An instruction in a few words, for the views that are only read.

use std::sync::Arc;

use super::put;
use super::spell::{BRIEF, Speller};
use bytecode::literal::printable;
use bytecode::{Code, Instruction, Op, Opcodes, Operand, Version};

/// An instruction on one short line that is safe on a terminal, such as `LOAD_CONST 1 (5)`.
pub fn describe(code: &Code, opcodes: &Opcodes, instruction: &Instruction) -> String {
    let mut out = String::new();
    push_description(&mut out, code, opcodes, instruction);
    out
}

pub(super) fn push_description(out: &mut String, code: &Code, opcodes: &Opcodes, instruction: &Instruction) {
    out.push_str(instruction.op.name());
    if instruction.operand() == Operand::None {
        return;
    }
    out.push(' ');
    out.push_str(itoa::Buffer::new().format(instruction.argument));
    let without_meaning = out.len();
    out.push_str(" (");
    match push_meaning(out, code, instruction, brief_speller(opcodes.version())) {
        Some(()) => out.push(')'),
        None => out.truncate(without_meaning),
    }
}

/// What an instruction's argument stands for, cut short if it is long: a value, a name, a choice or a target.
pub fn describe_operand(code: &Code, opcodes: &Opcodes, instruction: &Instruction) -> Option<String> {
    meaning(code, instruction, brief_speller(opcodes.version()))
}

/// A constant as Python writes it, on one line that is safe on a terminal. It is cut short past about `limit` characters.
pub fn describe_constant(constant: &bytecode::Object, version: Version, limit: usize) -> String {
    let mut out = String::new();
    Speller { limit, ..brief_speller(version) }.value(&mut out, constant);
    out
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

pub(super) fn meaning(code: &Code, instruction: &Instruction, speller: Speller<'_>) -> Option<String> {
    let mut out = String::new();
    push_meaning(&mut out, code, instruction, speller).map(|()| out)
}

/// Appends what Python's `dis` shows in brackets. It also counts a call's keyword arguments, which 2.x does not.
fn push_meaning(out: &mut String, code: &Code, instruction: &Instruction, speller: Speller<'_>) -> Option<()> {
    let Instruction { op, argument, version, .. } = *instruction;
    match instruction.operand() {
        Operand::Const => speller.value(out, code.consts.get(argument as usize)?),
        Operand::Compare | Operand::Choice => {
            out.push_str(op.choice(argument, version).filter(|word| !word.is_empty())?)
        }
        Operand::Call if argument > 0xff || version >= Version::V3_3 => {
            let pair = if version >= Version::V3_3 { " pair" } else { "" };
            put!(*out, "{} positional, {} keyword{pair}", argument & 0xff, argument >> 8 & 0xff);
        }
        Operand::Absolute if version < Version::V3_10 => return None,
        Operand::Relative | Operand::Backward | Operand::Absolute => {
            put!(*out, "{} {}", if op == Op::EndAsyncFor { "from" } else { "to" }, instruction.target()?);
        }
        Operand::LocalPair => {
            let [first, second] = instruction.pair().map(|index| code.locals.get(index as usize));
            let (first, second) = first.zip(second)?;
            push_name(out, first, speller);
            out.push_str(", ");
            push_name(out, second, speller);
        }
        table => {
            let name = code.name_at(table, instruction.index())?;
            let has_null = argument & 1 != 0 && !op.name_flags(version).is_empty();
            if version < Version::V3_13 && has_null {
                out.extend([op.name_flags(version)[0], " + "]);
            }
            push_name(out, name, speller);
            if version >= Version::V3_13 {
                push_flags(out, instruction, if op == Op::LoadSuperAttr { 1 } else { usize::MAX });
            }
        }
    }
    Some(())
}

fn push_name(out: &mut String, name: &[u8], speller: Speller<'_>) {
    // As in Python's own listing, `_[1]` and the empty name have no quotes.
    let is_plain = name.len() <= BRIEF && name.iter().all(|byte| b"_[]".contains(byte) || byte.is_ascii_digit());
    if is_plain { out.push_str(&printable(name)) } else { speller.name(out, name) }
}

/// Appends ` + FLAG` for each of the first few flags that an instruction has below the index of its name.
#[inline]
pub(super) fn push_flags(out: &mut String, instruction: &Instruction, most: usize) {
    for (bit, flag) in instruction.op.name_flags(instruction.version).iter().take(most).enumerate() {
        if instruction.argument >> bit & 1 != 0 {
            out.extend([" + ", flag]);
        }
    }
}

/// Appends a comment if these bytes are one instruction whose opcode the opcode map lacks.
pub(super) fn note_unknown_opcode(out: &mut String, bytes: &[u8], opcodes: &Opcodes) {
    let Some((&number, argument)) = bytes.split_first() else { return };
    if opcodes.op(number).is_none() && opcodes.size_of_unknown(number) == Some(bytes.len()) {
        put!(*out, "  # unknown opcode {number}");
        if !argument.is_empty() {
            put!(*out, ", argument {}", argument.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte)));
        }
    }
}
