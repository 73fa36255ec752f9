//! The location table, from 3.11. An entry opens with a byte that holds its form and how many words it covers.

use std::ops::Range;

use super::{Columns, Mark, Position};

/// The most bytes of code that one entry covers.
pub(super) const LONGEST: usize = 16;

/// The forms below this one stay on the line, and hold the upper bits of the first column.
const ONE_LINE: u8 = 10;
const NO_COLUMNS: u8 = 13;
const LONG: u8 = 14;
const NO_LINE: u8 = 15;

const STARTS_ENTRY: u8 = 0x80;
/// Numbers are written in groups of six bits, the lowest first. This is set in all but the last.
const CONTINUES: u8 = 0x40;
const BITS: u32 = 6;

/// An entry of the table as it is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LocationEntry {
    /// The bytes of the table that it takes.
    pub size: usize,
    /// The bytes of code that it covers.
    pub length: usize,
    /// How far the line moves, if the code has a line.
    pub line_step: Option<i32>,
    /// The part of the line.
    pub columns: Columns,
}

/// The entries of a location table, up to any damage.
pub fn location_entries(table: &[u8]) -> impl Iterator<Item = LocationEntry> {
    let mut reader = Reader { rest: table };
    std::iter::from_fn(move || reader.entry())
}

/// Each entry as a mark, with the length of the code that it covers.
pub(super) fn entries(table: &[u8], first_line: i32) -> impl Iterator<Item = (Mark, usize)> {
    Marks { reader: Reader { rest: table }, offset: 0, line: first_line }
}

struct Marks<'a> {
    reader: Reader<'a>,
    offset: usize,
    line: i32,
}

impl Iterator for Marks<'_> {
    type Item = (Mark, usize);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let LocationEntry { length, line_step, columns, .. } = self.reader.entry()?;
        self.line = self.line.checked_add(line_step.unwrap_or(0))?;
        let mark = Mark { offset: self.offset, position: Position { line: line_step.and(Some(self.line)), columns } };
        self.offset += length;
        Some((mark, length))
    }
}

struct Reader<'a> {
    rest: &'a [u8],
}

impl Reader<'_> {
    #[inline(always)]
    fn entry(&mut self) -> Option<LocationEntry> {
        let (size_before, opening) = (self.rest.len(), self.byte()?);
        let (line_step, columns) = self.content(opening >> 3 & 0xf)?;
        let length = 2 * (usize::from(opening & 7) + 1);
        Some(LocationEntry { size: size_before - self.rest.len(), length, line_step, columns })
    }

    #[inline(always)]
    fn content(&mut self, form: u8) -> Option<(Option<i32>, Columns)> {
        let between = |start: u8, end: u8| Columns { start: Some(start.into()), more_lines: 0, end: Some(end.into()) };
        let (step, columns) = match form {
            NO_LINE => return Some((None, Columns::default())),
            NO_COLUMNS => (self.signed()?, Columns::default()),
            LONG => {
                let (step, more_lines) = (self.signed()?, self.unsigned()?);
                // A column is stored plus one, so that 0 can stand for none.
                let start = self.unsigned()?.checked_sub(1);
                let end = self.unsigned()?.checked_sub(1);
                (step, Columns { start, more_lines, end })
            }
            ONE_LINE.. => ((form - ONE_LINE).into(), between(self.byte()?, self.byte()?)),
            _ => {
                let packed = self.byte()?;
                let start = form << 3 | packed >> 4 & 7;
                (0, between(start, start + (packed & 0xf)))
            }
        };
        Some((Some(step), columns))
    }

    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    fn unsigned(&mut self) -> Option<u32> {
        let mut value = 0;
        for shift in (0..u32::BITS).step_by(BITS as usize) {
            let byte = self.byte()?;
            value |= u32::from(byte % CONTINUES) << shift;
            if byte & CONTINUES == 0 {
                return Some(value);
            }
        }
        None
    }

    fn signed(&mut self) -> Option<i32> {
        let value = self.unsigned()?;
        let size = (value >> 1).cast_signed();
        Some(if value & 1 == 0 { size } else { -size })
    }
}

pub(super) fn encode(runs: impl Iterator<Item = (Range<usize>, Position)>, first_line: i32) -> Vec<u8> {
    let mut table = Vec::with_capacity(256);
    let mut last_line = first_line;
    for (range, position) in runs {
        for start in range.clone().step_by(LONGEST) {
            let words = (range.end - start).min(LONGEST).div_ceil(2) as u8;
            let step = position.line.map(|line| i64::from(line) - i64::from(last_line));
            last_line = position.line.unwrap_or(last_line);
            push_entry(&mut table, words, step, position.columns);
        }
    }
    table
}

/// Appends an entry in the shortest form that holds it. `step` is how far the line moves, if there is a line.
#[inline(always)]
fn push_entry(table: &mut Vec<u8>, words: u8, step: Option<i64>, columns: Columns) {
    let opening = |form: u8| STARTS_ENTRY | form << 3 | (words - 1);
    let Some(step) = step else { return table.push(opening(NO_LINE)) };
    let signed_step = step.unsigned_abs() << 1 | u64::from(step < 0);
    match (step, columns.more_lines, columns.start, columns.end) {
        (0, 0, Some(start @ ..80), Some(end)) if (start..start + 16).contains(&end) => {
            table.extend([opening(start as u8 >> 3), ((start & 7) << 4 | (end - start)) as u8]);
        }
        (0..3, 0, Some(start @ ..128), Some(end @ ..128)) => {
            table.extend([opening(ONE_LINE + step as u8), start as u8, end as u8]);
        }
        (_, 0, None, _) | (_, 0, _, None) => {
            table.push(opening(NO_COLUMNS));
            push_number(table, signed_step);
        }
        (_, more_lines, start, end) => {
            table.push(opening(LONG));
            let column = |column: Option<u32>| column.map_or(0, |column| u64::from(column) + 1);
            for number in [signed_step, more_lines.into(), column(start), column(end)] {
                push_number(table, number);
            }
        }
    }
}

fn push_number(table: &mut Vec<u8>, mut number: u64) {
    while number >= CONTINUES.into() {
        table.push((number as u8 % CONTINUES) | CONTINUES);
        number >>= BITS;
    }
    table.push(number as u8);
}
