//! `.pyasm` text that assembles to the very bytes that it came from.
//!
//! It shows values, names and labels. An index, a field or a marshal detail appears only where the assembler, left to
//! itself, would make other bytes.

mod body;
mod fields;
mod plan;

use std::sync::Arc;

use super::put;
use super::spell::Speller;
use crate::bytecode::marshal::{Choice, Detail, Subject};
use crate::bytecode::usual::{self, Surroundings};
use crate::bytecode::{Code, Header, Opcodes, Pyc};
use crate::literal::write_bytes;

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
        Some(Header { magic, timestamp, source_size }) => {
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
    for group in details.chunk_by(|one, next| one.occurrence == next.occurrence && one.subject == next.subject) {
        out.push_str(".marshal ");
        match &group[0].subject {
            Subject::Value(object) => speller.value(out, object),
            Subject::Container => out.push_str("container"),
        }
        put!(*out, " {}:", group[0].occurrence);
        for (index, detail) in group.iter().enumerate() {
            out.push_str(if index == 0 { " " } else { ", " });
            match &detail.choice {
                Choice::Type(type_code) => out.push_str(type_code.name()),
                Choice::Copy(nth) => put!(*out, "copy {nth}"),
                Choice::Flag(is_set) => out.push_str(if *is_set { "flag" } else { "no_flag" }),
                Choice::Digits(digits) => {
                    out.push_str("digits ");
                    write_bytes(out, digits);
                }
            }
        }
        out.push('\n');
    }
}
