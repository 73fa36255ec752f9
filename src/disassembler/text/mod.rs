//! `.pyasm` text that assembles to the very bytes that it came from.
//!
//! It shows values, names and labels. An index, a field or a marshal detail appears only where the assembler, left to
//! itself, would make other bytes.

mod body;
mod fields;
mod instructions;
mod plan;
mod prefixes;
mod tables;
mod variables;

use std::sync::Arc;

use hashbrown::HashSet;
use indexmap::IndexMap;

use super::put;
use super::source::SourceLines;
use super::spell::Speller;
use bytecode::literal::{str_repr, write_bytes};
use bytecode::marshal::{Choice, Detail, Subject};
use bytecode::{Code, Encoding, Header, Instruction, Opcodes, Operand, Pyc};

pub(super) fn write(
    pyc: &Pyc,
    details: &[Detail],
    opcodes: &Opcodes,
    source: &SourceLines<'_>,
    file_size: usize,
) -> String {
    const TYPICAL_GROWTH: usize = 6;
    let mut out = String::with_capacity(TYPICAL_GROWTH * file_size);
    put!(out, ".python {}\n", pyc.version);
    write_wrapping(&mut out, pyc);
    body::write(&mut out, &pyc.code, opcodes, source, &body::Place::outermost());
    write_details(&mut out, details, exact_speller(opcodes, &|_, _| {}));
    out
}

/// Some code objects of a module as `.code` blocks, each with all that is nested in it.
pub(super) fn write_excerpt(module: &Code, codes: &[&Code], opcodes: &Opcodes, source: &SourceLines<'_>) -> String {
    let mut out = format!(
        "# A part of the file. To change the file, edit the text of the whole.\n.python {}\n",
        opcodes.version()
    );
    let ids = body::ids_of(codes.iter().copied());
    let mut written = HashSet::new();
    for &code in codes {
        if !written.contains(&std::ptr::from_ref(code)) {
            written.extend(code.walk().map(std::ptr::from_ref));
            let id = Some(&ids[&std::ptr::from_ref(code)][..]).filter(|_| !std::ptr::eq(code, module));
            out.push('\n');
            body::write(&mut out, code, opcodes, source, &body::Place { id, ..body::Place::outermost() });
        }
    }
    out
}

/// Whether the assembler makes these very bytes of an instruction's mnemonic and operand.
#[inline]
pub(super) fn can_be_spelt(instruction: &Instruction, bytecode: &[u8]) -> bool {
    match instruction.version.encoding() {
        // A prefix makes CPython skip two bytes after an opcode that takes no argument.
        Encoding::Classic => instruction.prefix_count() == 0 || instruction.operand() != Operand::None,
        Encoding::Wordcode if instruction.next - instruction.offset == 2 => true,
        Encoding::Wordcode => {
            let caches = &bytecode[instruction.opcode_offset() + 2..instruction.next];
            instruction.prefix_count() <= Encoding::Wordcode.max_prefixes().into()
                && caches.iter().all(|&byte| byte == 0)
        }
    }
}

/// The offset that a jump's argument names, with the odd byte that 3.6 to 3.9 drop.
#[inline]
fn named_target(instruction: &Instruction) -> Option<usize> {
    let drops_odd_byte = instruction.version.encoding() == Encoding::Wordcode && instruction.version.jump_unit() == 1;
    Some(instruction.target()? + usize::from(drops_odd_byte && instruction.argument & 1 != 0))
}

fn exact_speller<'a>(opcodes: &Opcodes, write_code: &'a dyn Fn(&mut String, &Arc<Code>)) -> Speller<'a> {
    Speller { version: opcodes.version(), is_ascii: false, limit: usize::MAX, write_code }
}

fn write_wrapping(out: &mut String, pyc: &Pyc) {
    const CHECKED_HASH: u32 = Header::HAS_HASH | Header::CHECKS_SOURCE;
    match Header::parse(&pyc.header, pyc.version)
        .filter(|header| matches!(header.flags, 0 | Header::HAS_HASH | CHECKED_HASH))
    {
        Some(header) => {
            if header.magic != pyc.version.magic() {
                put!(*out, ".magic {}\n", header.magic);
            }
            if let Some(hash) = header.source_hash() {
                put!(*out, ".source_hash {hash:#018x}{}\n", if header.flags == CHECKED_HASH { " checked" } else { "" });
            } else {
                for (directive, value) in [(".timestamp", header.timestamp), (".source_size", header.source_size)] {
                    if value != 0 {
                        put!(*out, "{directive} {value}\n");
                    }
                }
            }
        }
        None => bytes_directive(out, ".header", &pyc.header),
    }
    if !pyc.trailer.is_empty() {
        bytes_directive(out, ".trailer", &pyc.trailer);
    }
}

fn bytes_directive(out: &mut String, directive: &str, bytes: &[u8]) {
    put!(*out, "{directive} b");
    write_bytes(out, bytes);
    out.push('\n');
}

fn write_details(out: &mut String, details: &[Detail], speller: Speller<'_>) {
    if !details.is_empty() {
        out.push_str(
            "\n# How the file stores some values. These lines change no value, and an edit may ignore them.\n",
        );
    }
    let mut by_choice: IndexMap<&Choice, Vec<&Detail>> = IndexMap::new();
    details.iter().for_each(|detail| by_choice.entry(&detail.choice).or_default().push(detail));
    for (choice, details) in by_choice {
        let mut opening = String::from(".marshal ");
        match choice {
            Choice::Type(type_code) => opening.push_str(type_code.name()),
            Choice::Copy(nth) => put!(opening, "copy {nth}"),
            Choice::Flag(is_set) => opening.push_str(if *is_set { "flag" } else { "no_flag" }),
            Choice::Digits(digits) => put!(opening, "digits {}", str_repr(digits)),
        }
        write_list(out, &(opening + ":"), details, |out, detail| {
            match &detail.subject {
                Subject::Value(object) => speller.value(out, object),
                Subject::Container => out.push_str("container"),
            }
            if detail.occurrence > 1 || detail.subject == Subject::Container {
                put!(*out, " {}", detail.occurrence);
            }
        });
    }
}

/// Writes items with commas between, on as many lines as they need. Each line starts with `opening`.
fn write_list<T>(
    out: &mut String,
    opening: &str,
    items: impl IntoIterator<Item = T>,
    mut write_item: impl FnMut(&mut String, T),
) {
    const WIDTH: usize = 100;
    let mut line_start = None;
    for item in items {
        if line_start.is_some_and(|start| out.len() - start < WIDTH) {
            out.push(',');
        } else {
            if line_start.is_some() {
                out.push('\n');
            }
            line_start = Some(out.len());
            out.push_str(opening);
        }
        out.push(' ');
        write_item(out, item);
    }
    if line_start.is_some() {
        out.push('\n');
    }
}
