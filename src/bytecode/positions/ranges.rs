//! The line table of 3.10: pairs of a length in bytes and a signed step in the line.

use std::ops::Range;

use super::{Mark, Position};

/// The most bytes of code that one pair covers.
pub(super) const LONGEST: usize = 254;
const NO_LINE: i8 = i8::MIN;
const LONGEST_STEP: i64 = i8::MAX as i64;

/// Each pair that covers any code, with its length.
pub(super) fn entries(table: &[u8], first_line: i32) -> impl Iterator<Item = (Mark, usize)> {
    let (mut offset, mut line) = (0, first_line);
    table.as_chunks().0.iter().filter_map(move |&[length, step]: &[u8; 2]| {
        let mut mark = Mark { offset, position: Position::default() };
        if step.cast_signed() != NO_LINE {
            line = line.saturating_add(step.cast_signed().into());
            mark.position.line = Some(line);
        }
        offset += usize::from(length);
        (length > 0).then_some((mark, length.into()))
    })
}

pub(super) fn encode(runs: impl Iterator<Item = (Range<usize>, Position)>, first_line: i32) -> Vec<u8> {
    let mut table = Vec::with_capacity(64);
    let mut last_line = first_line;
    for (range, position) in runs {
        let mut step = position.line.map_or(0, |line| i64::from(line) - i64::from(last_line));
        last_line = position.line.unwrap_or(last_line);
        while step.abs() > LONGEST_STEP {
            table.extend([0, (LONGEST_STEP * step.signum()) as u8]);
            step -= LONGEST_STEP * step.signum();
        }
        for start in range.clone().step_by(LONGEST) {
            let step = if position.line.is_some() { std::mem::take(&mut step) as i8 } else { NO_LINE };
            table.extend([(range.end - start).min(LONGEST) as u8, step.cast_unsigned()]);
        }
    }
    table
}
