//! `co_lnotab`: pairs of unsigned bytes, each a step in the code's offset and a step in the source line.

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

/// Where each pair of the table leads.
pub fn entries(table: &[u8], first_line: i32) -> impl Iterator<Item = LineStart> {
    table.as_chunks().0.iter().scan(LineStart { offset: 0, line: first_line }, |place, &[bytes, lines]| {
        place.offset += usize::from(bytes);
        place.line = place.line.saturating_add(lines.into());
        Some(*place)
    })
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
    let mut table = Vec::with_capacity(64);
    let mut last = LineStart { offset: 0, line: first_line };
    for (index, mark) in marks.into_iter().enumerate() {
        if mark.line < last.line || index == 0 && mark == last {
            continue;
        }
        let (long_steps, mut bytes) = split_step(mark.offset - last.offset);
        table.extend([MAX_STEP, 0].repeat(long_steps));
        let (long_steps, lines) = split_step(mark.line.abs_diff(last.line) as usize);
        for _ in 0..long_steps {
            table.extend([std::mem::take(&mut bytes), MAX_STEP]);
        }
        table.extend([bytes, lines]);
        last = mark;
    }
    table
}

/// A step as a count of full pairs and what is left for the last one.
fn split_step(step: usize) -> (usize, u8) {
    let full = usize::from(MAX_STEP);
    if step <= full { (0, step as u8) } else { (step / full, (step % full) as u8) }
}

/// The marks from which [`encode`] gives this very table, if there are any.
pub fn marks(table: &[u8], first_line: i32) -> Option<Vec<LineStart>> {
    let pairs = table.as_chunks::<2>().0;
    let continues = |index: usize| {
        matches!((pairs[index], pairs.get(index + 1)), ([MAX_STEP, 0], Some(_)) | ([_, MAX_STEP], Some([0, _])))
    };
    let joined = entries(table, first_line).enumerate().filter(|&(index, _)| !continues(index));
    let exact = |marks: &Vec<LineStart>| encode(marks.iter().copied(), first_line) == table;
    Some(joined.map(|(_, mark)| mark).collect())
        .filter(exact)
        .or_else(|| Some(entries(table, first_line).collect()).filter(exact))
}

impl Code {
    /// The source line of the instruction at an offset.
    pub fn line_at(&self, offset: usize) -> i32 {
        line_at(&self.line_table, self.first_line, offset)
    }

    /// The offsets at which the source line changes, the first being 0.
    pub fn line_starts(&self) -> Vec<LineStart> {
        line_starts(&self.line_table, self.first_line)
    }
}
