//! The entries of the tables that a code object stores as bytes.

use crate::put;
use crate::spell::number;
use bytecode::marshal::Field;
use bytecode::positions::{self, Format};
use bytecode::{VariableKind, Version, exception_table};

const KINDS: [(u8, &str); 7] = [
    (VariableKind::LOCAL, "local"),
    (VariableKind::CELL, "cell"),
    (VariableKind::FREE, "free"),
    (VariableKind::HIDDEN, "hidden"),
    (VariableKind::POSITIONAL, "positional"),
    (VariableKind::KEYWORD, "keyword"),
    (VariableKind::STARRED, "starred"),
];

/// Gives `row` the length and the meaning of each entry, up to any damage.
pub fn explain(field: Field, table: &[u8], version: Version, row: &mut dyn FnMut(usize, &str)) {
    let mut meaning = String::new();
    match (field, Format::of(version)) {
        (Field::LocalKinds, _) => {
            for (index, kind) in table.iter().enumerate() {
                let words: Vec<_> = KINDS.iter().filter(|(bit, _)| kind & bit != 0).map(|&(_, word)| word).collect();
                row(1, &format!("[{index}] {}", words.join(", ")));
            }
        }
        (Field::ExceptionTable, _) => {
            for (entry, length) in exception_table::entries_with_sizes(table) {
                let lasti = if entry.pushes_offset { ", lasti" } else { "" };
                row(
                    length,
                    &format!(
                        "offsets {} to {}: handler {}, depth {}{lasti}",
                        entry.start, entry.end, entry.target, entry.depth
                    ),
                );
            }
        }
        (_, Format::Locations) => {
            for entry in positions::location_entries(table) {
                meaning.clear();
                describe_location(&mut meaning, &entry);
                row(entry.size, &meaning);
            }
        }
        (_, Format::Opaque) => row(table.len(), "in PyPy's own format"),
        (_, format) => {
            for &[bytes, lines] in table.as_chunks().0 {
                let step = if format == Format::RisingLines { i16::from(lines) } else { lines.cast_signed().into() };
                meaning.clear();
                meaning.push_str(if format == Format::Ranges { "length " } else { "offset +" });
                number(&mut meaning, bytes);
                if format == Format::Ranges && step == i16::from(i8::MIN) {
                    meaning.push_str(", no line");
                } else {
                    meaning.push_str(if step < 0 { ", line " } else { ", line +" });
                    number(&mut meaning, step);
                }
                row(2, &meaning);
            }
        }
    }
}

fn describe_location(out: &mut String, entry: &positions::LocationEntry) {
    put!(*out, "length {}, ", entry.length);
    let Some(step) = entry.line_step else { return out.push_str("no line") };
    put!(*out, "line {step:+}");
    if let Some((start, end)) = entry.columns.start.zip(entry.columns.end) {
        put!(*out, ", columns {start} to {end}");
    }
    if entry.columns.more_lines > 0 {
        put!(*out, ", ending at line +{}", entry.columns.more_lines);
    }
}
