//! `co_exceptiontable`, from 3.11: which handler guards which range of the code.
//!
//! An entry is four numbers. Each is written in groups of six bits, the highest first.

/// Set in the first byte of an entry.
const STARTS_ENTRY: u8 = 0x80;
/// Set in every byte of a number but the last.
const CONTINUES: u8 = 0x40;
const BITS: u32 = 6;
/// The most bytes that the interpreter writes for one number.
const LONGEST_NUMBER: usize = 5;

/// A range of the code, and where its exceptions go.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Entry {
    /// The first offset of the range.
    pub start: usize,
    /// The offset just past it.
    pub end: usize,
    /// The offset of the handler.
    pub target: usize,
    /// How many values the stack is cut back to, before the exception is pushed.
    pub depth: u32,
    /// Whether the offset of the instruction that raised is pushed under the exception. Python calls it `lasti`.
    pub pushes_offset: bool,
}

impl Entry {
    /// The greatest depth that an entry can hold.
    pub const MAX_DEPTH: u32 = (1 << 29) - 1;
}

/// The entries of a table, up to any damage.
pub fn decode(table: &[u8]) -> Vec<Entry> {
    entries_with_sizes(table).map(|(entry, _)| entry).collect()
}

/// The same, each with the bytes of the table that it takes.
pub fn entries_with_sizes(mut table: &[u8]) -> impl Iterator<Item = (Entry, usize)> {
    std::iter::from_fn(move || {
        let size_before = table.len();
        let mut number = || {
            let length = table.iter().take(LONGEST_NUMBER).position(|byte| byte & CONTINUES == 0)? + 1;
            Some(table.split_off(..length)?.iter().fold(0, |value, byte| value << BITS | usize::from(byte % CONTINUES)))
        };
        let start = number()?;
        let length = number()?;
        let target = number()?;
        let last = number()?;
        let depth = (last >> 1) as u32;
        let pushes_offset = last & 1 != 0;
        let entry = Entry { start: 2 * start, end: 2 * (start + length), target: 2 * target, depth, pushes_offset };
        Some((entry, size_before - table.len()))
    })
}

/// The table for entries that are in order and do not overlap.
pub fn encode(entries: &[Entry]) -> Vec<u8> {
    let mut table = Vec::new();
    for entry in entries {
        let first_byte = table.len();
        let last = (entry.depth as usize) << 1 | usize::from(entry.pushes_offset);
        for number in [entry.start / 2, (entry.end - entry.start) / 2, entry.target / 2, last] {
            for place in (0..=(number | 1).ilog2() / BITS).rev() {
                let bits = (number >> (place * BITS)) as u8 % CONTINUES;
                table.push(if place > 0 { bits | CONTINUES } else { bits });
            }
        }
        table[first_byte] |= STARTS_ENTRY;
    }
    table
}

/// Whether these entries are all that a table holds, and are in order, so that any search finds the same one.
pub fn is_well_formed(table: &[u8], entries: &[Entry]) -> bool {
    entries.is_sorted_by(|one, next| one.end <= next.start) && encode(entries) == table
}

/// The index of the entry that guards an offset.
#[inline]
pub fn find(entries: &[Entry], offset: usize) -> Option<usize> {
    let index = entries.partition_point(|entry| entry.end <= offset);
    entries.get(index).filter(|entry| entry.start <= offset).map(|_| index)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What CPython 3.12 writes for a `try` around forty statements.
    const TABLE: &[u8] = b"\x82A\x10A\x13\x00\xc1\x13\x02A\x17\x03";
    const ENTRIES: [Entry; 2] = [
        Entry { start: 4, end: 164, target: 166, depth: 0, pushes_offset: false },
        Entry { start: 166, end: 170, target: 174, depth: 1, pushes_offset: true },
    ];

    #[test]
    fn numbers_of_one_byte_and_of_two_are_read_and_written() {
        assert_eq!(decode(TABLE), ENTRIES);
        assert_eq!(encode(&ENTRIES), TABLE);
    }

    #[test]
    fn a_table_that_is_cut_short_is_read_up_to_the_cut() {
        let cut = &TABLE[..TABLE.len() - 1];
        assert_eq!(decode(cut), ENTRIES[..1]);
        assert!(!is_well_formed(cut, &decode(cut)));
    }

    #[test]
    fn a_range_holds_its_start_and_not_its_end() {
        assert_eq!([2, 4, 162, 164, 166].map(|offset| find(&ENTRIES, offset)), [None, Some(0), Some(0), None, Some(1)]);
    }
}
