//! Zip files: each member behind a local header, then a directory of them all, then an end record.

mod read;
mod write;

use std::ops::Range;

use memchr::memmem;

use crate::field::{Field, has_at, span};

/// The header ahead of a member's data. A name and extra fields follow it.
mod local {
    use super::Field;

    pub const SIGNATURE: &[u8] = b"PK\x03\x04";
    pub const FLAGS: Field = Field::little(6, 2);
    pub const CRC: Field = Field::little(14, 4);
    pub const PACKED_SIZE: Field = Field::little(18, 4);
    pub const SIZE: Field = Field::little(22, 4);
    pub const NAME_LENGTH: Field = Field::little(26, 2);
    pub const EXTRA_LENGTH: Field = Field::little(28, 2);
    pub const LENGTH: u64 = 30;
}

/// A member's record in the directory. A name, extra fields and a comment follow it.
mod central {
    use super::Field;

    pub const SIGNATURE: &[u8] = b"PK\x01\x02";
    pub const FLAGS: Field = Field::little(8, 2);
    pub const METHOD: Field = Field::little(10, 2);
    pub const TIME: Field = Field::little(12, 2);
    pub const DATE: Field = Field::little(14, 2);
    pub const CRC: Field = Field::little(16, 4);
    pub const PACKED_SIZE: Field = Field::little(20, 4);
    pub const SIZE: Field = Field::little(24, 4);
    pub const NAME_LENGTH: Field = Field::little(28, 2);
    pub const EXTRA_LENGTH: Field = Field::little(30, 2);
    pub const COMMENT_LENGTH: Field = Field::little(32, 2);
    pub const HEADER_OFFSET: Field = Field::little(42, 4);
    pub const LENGTH: u64 = 46;
}

/// The fields of an end record, which says where the directory is.
#[derive(Clone, Copy)]
struct End {
    counts: [Field; 2],
    directory_size: Field,
    directory_offset: Field,
}

impl End {
    const SIGNATURE: &[u8] = b"PK\x05\x06";
    const COMMENT_LENGTH: Field = Field::little(20, 2);
    const LENGTH: u64 = 22;

    /// Zip64 puts a record with wider fields, and then a locator of it, ahead of the usual one.
    const WIDE_SIGNATURE: &[u8] = b"PK\x06\x06";
    const WIDE_LENGTH: u64 = 56;
    const LOCATOR_OFFSET: Field = Field::little(Self::WIDE_LENGTH + 8, 8);
    const LOCATOR_LENGTH: u64 = 20;

    fn at(start: u64) -> Self {
        let field = |offset, width| Field::little(offset, width).of(start);
        Self { counts: [field(8, 2), field(10, 2)], directory_size: field(12, 4), directory_offset: field(16, 4) }
    }

    fn wide_at(start: u64) -> Self {
        let field = |offset| Field::little(offset, 8).of(start);
        Self { counts: [field(24), field(32)], directory_size: field(40), directory_offset: field(48) }
    }
}

const IS_ENCRYPTED: u64 = 1;
/// The checksum and the sizes follow the data.
const HAS_DESCRIPTOR: u64 = 1 << 3;
const ZIP64_TAG: u64 = 1;

/// The tables of a zip file.
pub struct Zip {
    /// Where the file's own offsets count from: not 0 if it was appended to a program.
    base: u64,
    directory: Range<u64>,
    end: End,
    wide_end: Option<End>,
    records: Vec<Record>,
}

/// An entry of the directory. Its last three fields may lie among Zip64's extra fields.
struct Record {
    start: u64,
    size: Field,
    packed_size: Field,
    header_offset: Field,
}

/// Whether the bytes start as a zip file does.
pub fn starts(bytes: &[u8]) -> bool {
    bytes.starts_with(local::SIGNATURE) || bytes.starts_with(End::SIGNATURE)
}

/// The place of the end record with its comment.
pub fn find_end(bytes: &[u8]) -> Option<Range<u64>> {
    let tail = bytes.len().saturating_sub((End::LENGTH + End::COMMENT_LENGTH.maximum()) as usize);
    memmem::rfind_iter(&bytes[tail..], End::SIGNATURE).find_map(|found| {
        let start = (tail + found) as u64;
        let record = span(start, End::LENGTH + End::COMMENT_LENGTH.of(start).get(bytes).ok()?);
        // The signature may also be part of a comment, or of a program's code.
        let size = End::at(start).directory_size.get(bytes).ok()?;
        let follows_directory = wide_end_before(bytes, start).is_some()
            || size == 0 && record.end == bytes.len() as u64
            || has_at(bytes, start.checked_sub(size)?, central::SIGNATURE);
        follows_directory.then_some(record)
    })
}

fn wide_end_before(bytes: &[u8], end: u64) -> Option<u64> {
    end.checked_sub(End::WIDE_LENGTH + End::LOCATOR_LENGTH).filter(|&start| has_at(bytes, start, End::WIDE_SIGNATURE))
}

/// The tag of each extra field in a range, and its place with the four bytes of its tag and length.
fn extra_fields(bytes: &[u8], mut rest: Range<u64>) -> impl Iterator<Item = (u64, Range<u64>)> {
    std::iter::from_fn(move || {
        let tag = Field::little(rest.start, 2).get(bytes).ok()?;
        let field = span(rest.start, 4 + Field::little(rest.start + 2, 2).get(bytes).ok()?);
        rest.start = field.end;
        (field.end <= rest.end).then_some((tag, field))
    })
}
