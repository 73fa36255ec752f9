//! Instruction bytes alone, as a textbook prints them, with no file around them and no tables.

use super::operand::push_description;
use super::put;
use super::spell::{hex, push_byte_directive};
use bytecode::{Code, Encoding, Instruction, Op, Opcodes, Operand, Version};

/// Text for runs of instruction bytes, read from the start of each. It assembles to the same instructions.
pub fn disassemble_code(runs: &[Vec<u8>], opcodes: &Opcodes) -> String {
    let mut out = format!(".python {}\n", opcodes.version());
    let Some((module, others)) = runs.split_first() else { return out };
    write_run(&mut out, module, opcodes);
    for (run, number) in others.iter().zip(2..) {
        put!(out, "\n.code code_{number}\n");
        write_run(&mut out, run, opcodes);
        out.push_str(".end\n");
    }
    out
}

fn write_run(out: &mut String, bytes: &[u8], opcodes: &Opcodes) {
    out.push_str(".unchecked  # The indexes have no tables.\n");
    if opcodes.version() >= Version::V3_10 {
        out.push_str(".no_prologue\n");
    }
    let no_tables = Code::default();
    let encoding = opcodes.version().encoding();
    let mut offset = 0;
    while offset < bytes.len() {
        let decoded = opcodes.decode(bytes, offset).ok().filter(|found| super::text::can_be_spelt(found, bytes));
        let next = decoded
            .map_or(offset + if encoding == Encoding::Classic { 1 } else { 2 }, |found| found.next)
            .min(bytes.len());
        let mut text = String::new();
        match decoded {
            Some(found) => push_instruction(&mut text, &no_tables, bytes, opcodes, &found),
            None => push_byte_directive(&mut text, &bytes[offset..next]),
        }
        let caches = decoded.map_or(0, |found| 2 * opcodes.cache_entries(found.op));
        put!(*out, "    {text:35} # {offset:4}: {}\n", hex(&bytes[offset..next - caches]));
        offset = next;
    }
}

fn push_instruction(out: &mut String, no_tables: &Code, bytes: &[u8], opcodes: &Opcodes, instruction: &Instruction) {
    for prefix in opcodes.prefixes(bytes, instruction) {
        put!(*out, "{} {}\n    ", Op::ExtendedArg.name(), prefix.argument);
    }
    push_description(out, no_tables, opcodes, instruction);
    if instruction.operand() == Operand::None && instruction.argument != 0 {
        put!(*out, " unused {}", instruction.argument);
    }
}
