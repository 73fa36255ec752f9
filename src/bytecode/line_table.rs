//! `co_lnotab`: pairs of bytes, each a step in the code's offset and a step in the source line.
//!
//! The functions here read and write it as 2.1 to 3.5 do. [`positions`](super::positions) takes any version.

use super::Code;

const MAX_STEP: u8 = u8::MAX;

/// The place where a source line's instructions begin.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LineStart {
    /// The offset in the code.
    pub offset: usize,
    /// The source line.
    pub line: i32,
}

/// How steps in the line are stored, and how one that is too long for a pair is split.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Steps {
    /// Up to 2.0: unsigned, and each pair takes as much of both steps as it can.
    Together,
    /// Up to 3.5: unsigned, and the offset goes first.
    Unsigned,
    /// Up to 3.9: signed, and the offset goes first.
    Signed,
}

/// Where each pair of the table leads.
pub fn entries(table: &[u8], first_line: i32) -> impl Iterator<Item = LineStart> {
    Steps::Unsigned.entries(table, first_line)
}

/// The source line of the instruction at an offset.
pub fn line_at(table: &[u8], first_line: i32, offset: usize) -> i32 {
    entries(table, first_line).take_while(|entry| entry.offset <= offset).last().map_or(first_line, |entry| entry.line)
}

/// The offsets at which the line changes, the first being 0.
pub fn line_starts(table: &[u8], first_line: i32) -> Vec<LineStart> {
    let mut starts = vec![LineStart { offset: 0, line: first_line }];
    for entry in entries(table, first_line) {
        match starts.last_mut() {
            Some(last) if last.offset == entry.offset => last.line = entry.line,
            Some(last) if last.line == entry.line => {}
            _ => starts.push(entry),
        }
    }
    starts
}

/// The table for marks in order of offset, as CPython's compiler writes it. A mark that repeats a line gets a pair too.
/// One that goes back to an earlier line cannot be written, and is left out.
pub fn encode(marks: impl IntoIterator<Item = LineStart>, first_line: i32) -> Vec<u8> {
    Steps::Unsigned.encode(marks, first_line)
}

impl Steps {
    pub fn entries(self, table: &[u8], first_line: i32) -> impl Iterator<Item = LineStart> {
        table.as_chunks().0.iter().scan(LineStart { offset: 0, line: first_line }, move |place, &[bytes, lines]| {
            place.offset += usize::from(bytes);
            let lines = if self == Self::Signed { lines.cast_signed().into() } else { lines.into() };
            place.line = place.line.saturating_add(lines);
            Some(*place)
        })
    }

    pub fn encode(self, marks: impl IntoIterator<Item = LineStart>, first_line: i32) -> Vec<u8> {
        let mut table = Vec::with_capacity(64);
        let mut last = LineStart { offset: 0, line: first_line };
        for (index, mark) in marks.into_iter().enumerate() {
            if (mark.line < last.line && self != Self::Signed) || (index == 0 && mark == last) {
                continue;
            }
            self.push_step(&mut table, (mark.offset - last.offset) as i64, i64::from(mark.line) - i64::from(last.line));
            last = mark;
        }
        table
    }

    fn push_step(self, table: &mut Vec<u8>, mut bytes: i64, mut lines: i64) {
        let most_bytes = i64::from(MAX_STEP);
        let most_lines = match self {
            Self::Signed if lines < 0 => i8::MIN.into(),
            Self::Signed => i8::MAX.into(),
            _ => most_bytes,
        };
        if self == Self::Together {
            while bytes > most_bytes || lines > most_lines {
                let pair = [bytes.min(most_bytes), lines.min(most_lines)];
                table.extend(pair.map(|step| step as u8));
                (bytes, lines) = (bytes - pair[0], lines - pair[1]);
            }
        }
        if bytes > most_bytes {
            table.extend([MAX_STEP, 0].repeat((bytes / most_bytes) as usize));
            bytes %= most_bytes;
        }
        if lines.abs() > most_lines.abs() {
            for _ in 0..lines / most_lines {
                table.extend([bytes as u8, most_lines as u8]);
                bytes = 0;
            }
            lines %= most_lines;
        }
        table.extend([bytes as u8, lines as u8]);
    }

    /// The marks from which [`encode`](Self::encode) gives this very table, if there are any.
    pub fn marks(self, table: &[u8], first_line: i32) -> Option<Vec<LineStart>> {
        let pairs = table.as_chunks::<2>().0;
        let continues = |index: usize| match (self, pairs[index], pairs.get(index + 1)) {
            (Self::Together, [MAX_STEP, _], Some(&[_, lines])) => lines == 0,
            (_, [MAX_STEP, 0], Some(_)) => true,
            (Self::Signed, [_, lines], Some([0, _])) => matches!(lines.cast_signed(), i8::MIN | i8::MAX),
            (_, [_, MAX_STEP], Some([0, _])) => true,
            _ => false,
        };
        let joined = self.entries(table, first_line).enumerate().filter(|&(index, _)| !continues(index));
        let if_exact =
            |marks: Vec<LineStart>| (self.encode(marks.iter().copied(), first_line) == table).then_some(marks);
        // A pair that looks like a part of a long step may also be a mark of its own.
        if_exact(joined.map(|(_, mark)| mark).collect()).or_else(|| if_exact(self.entries(table, first_line).collect()))
    }
}

impl Code {
    /// The source line of the instruction at an offset, in 1.5 to 3.5.
    pub fn line_at(&self, offset: usize) -> i32 {
        line_at(&self.line_table, self.first_line, offset)
    }

    /// The offsets at which the source line changes, the first being 0, in 1.5 to 3.5.
    pub fn line_starts(&self) -> Vec<LineStart> {
        line_starts(&self.line_table, self.first_line)
    }
}
