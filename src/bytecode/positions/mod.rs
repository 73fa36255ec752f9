//! Where in the source each instruction comes from, in the line table of any version.

mod locations;
mod ranges;

pub use self::locations::{LocationEntry, location_entries};
use crate::line_table::{LineStart, Steps};
use crate::{Code, Op, Opcodes, Version};

/// A place in the source.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position {
    /// The line. From 3.10, an instruction that the compiler made up has none.
    pub line: Option<i32>,
    /// From 3.11, the part of the line.
    pub columns: Columns,
}

/// A part of a source line, counted in bytes from 0. By default nothing is known.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Columns {
    /// The first column.
    pub start: Option<u32>,
    /// How many lines further down it ends.
    pub more_lines: u32,
    /// The column just past it.
    pub end: Option<u32>,
}

impl Position {
    /// A whole line.
    pub fn on_line(line: i32) -> Self {
        Self { line: Some(line), columns: Columns::default() }
    }
}

/// The position of the instructions from an offset up to the next mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Mark {
    /// The offset in the code.
    pub offset: usize,
    /// The place in the source.
    pub position: Position,
}

impl From<LineStart> for Mark {
    fn from(LineStart { offset, line }: LineStart) -> Self {
        Self { offset, position: Position::on_line(line) }
    }
}

/// How a version stores positions.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// Before 1.5 there is no table, and only `SET_LINENO` tells the line.
    Instructions,
    /// Up to 3.5: pairs of steps, and lines that never go back.
    RisingLines,
    /// Up to 3.9: pairs of steps.
    Lines,
    /// 3.10: ranges of the code, each with a line or none.
    Ranges,
    /// From 3.11: ranges with lines and columns.
    Locations,
    /// The table of PyPy from 3.10, which is only kept as bytes.
    Opaque,
}

impl Format {
    /// The format of a version.
    pub fn of(version: Version) -> Self {
        match version {
            _ if version >= Version::V3_11 => Self::Locations,
            _ if version >= Version::PyPy3_10 => Self::Opaque,
            _ if version >= Version::V3_10 => Self::Ranges,
            _ if version >= Version::V3_6 => Self::Lines,
            _ if version >= Version::V1_5 => Self::RisingLines,
            _ => Self::Instructions,
        }
    }

    /// About how many entries a table needs only to get from one line to another.
    pub fn filler_for_step(self, from: i32, to: i32) -> usize {
        match self {
            Self::RisingLines => from.abs_diff(to) as usize / usize::from(u8::MAX),
            Self::Lines | Self::Ranges => from.abs_diff(to) as usize / i8::MAX as usize,
            _ => 0,
        }
    }

    /// Whether an instruction can be without a line.
    pub fn allows_no_line(self) -> bool {
        matches!(self, Self::Ranges | Self::Locations)
    }
}

fn steps(version: Version) -> Steps {
    match version {
        _ if version >= Version::V3_6 => Steps::Signed,
        _ if version >= Version::V2_1 => Steps::Unsigned,
        _ => Steps::Together,
    }
}

/// The offsets at which the position changes, the first being 0. A damaged table is read as far as it goes.
pub fn decode(code: &Code, opcodes: &Opcodes) -> Vec<Mark> {
    let version = opcodes.version();
    let table = &*code.line_table;
    let first_line = code.first_line;
    let start = Mark { offset: 0, position: Position::on_line(first_line) };
    let entries: Vec<Mark> = match Format::of(version) {
        Format::Instructions => {
            let setters = opcodes.instructions(&code.bytecode).filter(|found| found.op == Op::SetLineno);
            setters.map(|found| LineStart { offset: found.offset, line: found.argument as i32 }.into()).collect()
        }
        Format::RisingLines | Format::Lines => steps(version).entries(table, first_line).map(Mark::from).collect(),
        Format::Ranges => ended(ranges::entries(table, first_line), code),
        Format::Locations => ended(locations::entries(table, first_line), code),
        Format::Opaque => Vec::new(),
    };
    let mut marks = vec![start];
    for entry in entries {
        marks.pop_if(|last| last.offset == entry.offset);
        if marks.last().is_none_or(|last| last.position != entry.position) {
            marks.push(entry);
        }
    }
    marks
}

/// The marks of entries that each have a length. Code that they do not cover has no position.
fn ended(entries: impl Iterator<Item = (Mark, usize)>, code: &Code) -> Vec<Mark> {
    let (mut marks, mut end) = (Vec::new(), 0);
    for (mark, length) in entries {
        marks.push(mark);
        end = mark.offset + length;
    }
    if end < code.bytecode.len() {
        marks.push(Mark { offset: end, position: Position::default() });
    }
    marks
}

/// The position at an offset, given what [`decode`] gave.
pub fn at(marks: &[Mark], offset: usize) -> Position {
    marks[..marks.partition_point(|mark| mark.offset <= offset)].last().map(|mark| mark.position).unwrap_or_default()
}

/// The table that the version's compiler writes for marks in order of offset. What it cannot hold is left out. Code
/// ahead of the first mark is on the first line.
pub fn encode(marks: &[Mark], bytecode: &[u8], first_line: i32, opcodes: &Opcodes) -> Vec<u8> {
    let version = opcodes.version();
    let start = Mark { offset: 0, position: Position::on_line(first_line) };
    let ends = marks.iter().map(|mark| mark.offset).chain([bytecode.len()]);
    let runs = [&start].into_iter().chain(marks).zip(ends).map(|(mark, end)| (mark.offset..end, mark.position));
    let runs = runs.filter(|(range, _)| !range.is_empty());
    match Format::of(version) {
        Format::Instructions | Format::Opaque => Vec::new(),
        Format::RisingLines | Format::Lines => {
            let lines =
                marks.iter().filter_map(|mark| Some(LineStart { offset: mark.offset, line: mark.position.line? }));
            steps(version).encode(lines, first_line)
        }
        Format::Ranges => ranges::encode(runs, first_line),
        // 3.11 gives each instruction an entry of its own.
        Format::Locations if version == Version::V3_11 => {
            let by_instruction = runs.flat_map(|(mut range, position)| {
                std::iter::from_fn(move || {
                    let start = range.start;
                    let next = opcodes.decode(bytecode, start).map_or(range.end, |found| found.next);
                    range.start = next.min(range.end);
                    (start < range.end).then_some((start..range.start, position))
                })
            });
            locations::encode(by_instruction, first_line)
        }
        Format::Locations => locations::encode(runs, first_line),
    }
}

/// The marks from which [`encode`] gives the very table that the code has, if there are any.
pub fn exact_marks(code: &Code, opcodes: &Opcodes) -> Option<Vec<Mark>> {
    let version = opcodes.version();
    let table = &*code.line_table;
    let first_line = code.first_line;
    let marks = match Format::of(version) {
        Format::Instructions | Format::Opaque => Vec::new(),
        Format::RisingLines | Format::Lines => {
            return Some(steps(version).marks(table, first_line)?.into_iter().map(Mark::from).collect());
        }
        Format::Ranges => joined(ranges::entries(table, first_line), |length| length == ranges::LONGEST),
        Format::Locations => joined(locations::entries(table, first_line), |length| {
            length == locations::LONGEST || version == Version::V3_11
        }),
    };
    let is_inside = marks.last().is_none_or(|last| last.offset < code.bytecode.len());
    (is_inside && encode(&marks, &code.bytecode, first_line, opcodes) == table).then_some(marks)
}

/// The marks of entries, without those that repeat the position after an entry of a length that has to be split.
fn joined(entries: impl Iterator<Item = (Mark, usize)>, is_split: impl Fn(usize) -> bool) -> Vec<Mark> {
    let (mut marks, mut continued) = (Vec::with_capacity(64), None);
    for (mark, length) in entries {
        if continued != Some(mark.position) {
            marks.push(mark);
        }
        continued = is_split(length).then_some(mark.position);
    }
    marks
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Asserts that the marks and the table, which that version of CPython wrote, give each other.
    #[track_caller]
    fn assert_table(version: Version, code_size: usize, marks: &[Mark], table: &[u8]) {
        let opcodes = Opcodes::of(version);
        let bytecode = vec![0; code_size].into();
        let code = Code { bytecode, line_table: table.into(), first_line: 1, ..Code::default() };
        assert_eq!(decode(&code, opcodes), marks);
        assert_eq!(encode(marks, &code.bytecode, 1, opcodes), table);
    }

    #[test]
    fn long_steps_are_split_as_each_version_splits_them() {
        let marks = |last| [(0, 1), (4, 301), (last, 302)].map(|(offset, line)| LineStart { offset, line }.into());
        assert_table(Version::V2_7, 406, &marks(398), &[4, 255, 0, 45, 255, 0, 139, 1]);
        assert_table(Version::V3_8, 276, &marks(268), &[4, 127, 0, 127, 0, 46, 255, 0, 9, 1]);
        assert_table(Version::V3_10, 536, &marks(528), &[4, 0, 0, 127, 0, 127, 254, 46, 254, 0, 16, 0, 8, 1]);
    }

    #[test]
    fn a_location_takes_the_shortest_form_that_holds_it() {
        let mark = |(offset, line, more_lines, start, end)| {
            let columns = Columns { start: Some(start), more_lines, end: Some(end) };
            Mark { offset, position: Position { line: Some(line), columns } }
        };
        let marks = [
            (0, 0, 1, 0, 0),
            (2, 1, 0, 1, 2),
            (4, 2, 0, 1, 2),
            (6, 1, 1, 0, 3),
            (10, 3, 0, 0, 90),
            (12, 3, 0, 91, 92),
            (14, 3, 0, 0, 92),
        ];
        let table = b"\xf0\x03\x01\x01\x01\xd8\x01\x02\xd8\x01\x02\xf1\x03\x01\x01\x04\xe0\x00Z\xd0[\\\xd3\x00\\";
        assert_table(Version::V3_12, 22, &marks.map(mark), table);
    }
}
