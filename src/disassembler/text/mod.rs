//! `.pyasm` text that assembles to the very bytes that it came from.
//!
//! It shows values, names and labels. An index, a field or a marshal detail appears only where the assembler, left to
//! itself, would make other bytes.

mod body;
mod fields;
mod plan;
mod tables;

use std::sync::Arc;

use indexmap::IndexMap;

use super::put;
use super::spell::Speller;
use bytecode::literal::{str_repr, write_bytes};
use bytecode::marshal::{Choice, Detail, Subject};
use bytecode::usual::{self, Surroundings};
use bytecode::{Code, Header, Opcodes, Pyc};

pub(super) fn write(pyc: &Pyc, details: &[Detail], opcodes: &Opcodes, file_size: usize) -> String {
    const TYPICAL_GROWTH: usize = 4;
    let mut out = String::with_capacity(TYPICAL_GROWTH * file_size);
    put!(out, ".python {}\n", pyc.version);
    write_wrapping(&mut out, pyc);
    let place = body::Place {
        depth: 0,
        id: None,
        line: None,
        filename: usual::FILENAME,
        surroundings: Surroundings::default(),
    };
    body::write(&mut out, &pyc.code, opcodes, &place);
    write_details(&mut out, details, exact_speller(opcodes, &|_, _| {}));
    out
}

fn exact_speller<'a>(opcodes: &Opcodes, write_code: &'a dyn Fn(&mut String, &Arc<Code>)) -> Speller<'a> {
    Speller { version: opcodes.version(), is_ascii: false, limit: usize::MAX, write_code }
}

fn write_wrapping(out: &mut String, pyc: &Pyc) {
    match Header::parse(&pyc.header, pyc.version) {
        Some(Header { magic, timestamp, source_size, .. }) => {
            let usual_magic = pyc.version.magic().into();
            let fields =
                [("magic", magic.into(), usual_magic), ("timestamp", timestamp, 0), ("source_size", source_size, 0)];
            for (name, value, _) in fields.into_iter().filter(|(_, value, usual)| value != usual) {
                put!(*out, ".{name} {value}\n");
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
            out.extend(line_start.map(|_| '\n'));
            line_start = Some(out.len());
            out.push_str(opening);
        }
        out.push(' ');
        write_item(out, item);
    }
    out.extend(line_start.map(|_| '\n'));
}
