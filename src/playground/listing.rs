//! The rows of instructions and of the hex dump, each with the numbers that tie it to its counterparts.

use std::collections::HashMap;
use std::fmt::Write;
use std::ops::Range;
use std::sync::Arc;

use serde::Serialize;

use crate::program::Program;
use pyasm::bytecode::flow::Flow;
use pyasm::bytecode::marshal::{self, Field, Observer, Part};
use pyasm::bytecode::{Code, Object, Target, positions};
use pyasm::disassembler::{brief_name, describe, hex, hexdump};

/// No more of a long run of junk is shown.
const SHOWN_BYTES: usize = 8;

/// By column, since a page takes in a few long arrays far sooner than many objects.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Listing {
    version: String,
    /// The name of each code object, in the order of [`Code::walk`].
    names: Vec<String>,
    /// A line for each row: the bytes, the label and the instruction with tabs between, or a heading.
    rows: String,
    /// For each row, the index of its code object, its offset, and its line in the editor. A heading has neither.
    codes: Vec<usize>,
    offsets: Vec<Option<usize>>,
    lines: Vec<Option<i32>>,
    dump: String,
    /// For each line of the dump, the row whose bytes it shows.
    dump_rows: Vec<Option<usize>>,
}

pub fn of(program: &Program) -> Listing {
    let mut listing = Listing { version: program.pyc.version.to_string(), ..Listing::default() };
    let mut places = Vec::new();
    for (index, (code, start)) in program.pyc.code.walk().zip(code_positions(program)).enumerate() {
        listing.add_code(program, code, index, |range, row| places.push((start + range.start..start + range.end, row)));
    }
    places.sort_by_key(|(range, _)| range.start);
    listing.dump = hexdump(&program.bytes, &Target::default(), false).text;
    let row_of = |line: &str| {
        let position = usize::from_str_radix(line.split(' ').next()?, 16).ok()?;
        let (range, row) = places.get(places.partition_point(|(range, _)| range.end <= position))?;
        range.contains(&position).then_some(*row)
    };
    listing.dump_rows = listing.dump.lines().map(row_of).collect();
    listing
}

impl Listing {
    /// Tells `placed` the offsets and the row of each instruction.
    fn add_code(&mut self, program: &Program, code: &Code, index: usize, mut placed: impl FnMut(Range<usize>, usize)) {
        let name = brief_name(&code.name);
        let opcodes = program.opcodes();
        self.add_row(format_args!("{name}"), index, None, None);
        self.names.push(name);
        let map = program.text.as_ref().and_then(|text| text.map().codes.get(index));
        let marks = positions::decode(code, opcodes);
        for piece in Flow::of(code, opcodes).layout.pieces {
            let (range, offset) = (piece.range(), piece.range().start);
            let bytes = hex(&code.bytecode[offset..range.end.min(offset + SHOWN_BYTES)]);
            let label = map.and_then(|map| map.label_at(offset)).unwrap_or_default();
            let text = piece.instruction().map_or("(junk)".into(), |instruction| describe(code, opcodes, instruction));
            let line = map.map_or_else(|| positions::at(&marks, offset).line, |map| map.line_at(offset));
            placed(range, self.codes.len());
            self.add_row(format_args!("{bytes}\t{label}\t{text}"), index, Some(offset), line);
        }
    }

    fn add_row(&mut self, text: std::fmt::Arguments, code: usize, offset: Option<usize>, line: Option<i32>) {
        // Writing to a string cannot fail.
        _ = writeln!(self.rows, "{text}");
        self.codes.push(code);
        self.offsets.push(offset);
        self.lines.push(line);
    }

    /// The first line from this one on that has an instruction.
    pub fn line_with_code(&self, from: i32) -> Option<i32> {
        self.lines.iter().flatten().copied().filter(|&line| line >= from).min()
    }
}

/// Where the instructions of each code object start in the file.
fn code_positions(program: &Program) -> Vec<usize> {
    let mut finder = Finder::default();
    let read = marshal::read_observed(&program.bytes, program.pyc.header.len(), program.pyc.version, &mut finder);
    let Ok((Object::Code(module), _)) = read else { return Vec::new() };
    module.walk().map(|code| finder.found.get(&std::ptr::from_ref(code)).copied().unwrap_or(0)).collect()
}

#[derive(Default)]
struct Finder {
    is_at_bytecode: bool,
    /// For each code object that is being read.
    open: Vec<usize>,
    found: HashMap<*const Code, usize>,
}

impl Observer for Finder {
    fn see(&mut self, end: usize, part: Part<'_>) {
        match part {
            Part::Field(field) => self.is_at_bytecode = field == Field::Bytecode,
            Part::Leaf(_, Object::Bytes(bytes)) if self.is_at_bytecode => {
                self.open.push(end.saturating_sub(bytes.len()))
            }
            Part::Close(Object::Code(code)) => {
                self.found.extend(self.open.pop().map(|start| (Arc::as_ptr(code), start)))
            }
            _ => {}
        }
    }
}
