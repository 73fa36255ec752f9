//! Windows programs: their resources, and the two fields that depend on what is appended to them.

use std::ops::Range;

use crate::Error;
use crate::edit::Edit;
use crate::field::{Field, has_at, span};

const HEADER_OFFSET: Field = Field::little(0x3c, 4);

// From the signature of the header.
const SECTION_COUNT: Field = Field::little(6, 2);
const OPTIONAL_HEADER_SIZE: Field = Field::little(20, 2);
const OPTIONAL_HEADER: u64 = 24;
const CHECKSUM: Field = Field::little(OPTIONAL_HEADER + 64, 4);

// The data directories that matter here.
const RESOURCES: u64 = 2;
const CERTIFICATES: u64 = 4;

const SECTION_ADDRESS: Field = Field::little(12, 4);
const SECTION_SIZE: Field = Field::little(16, 4);
const SECTION_OFFSET: Field = Field::little(20, 4);
const SECTION_LENGTH: u64 = 40;

/// In the tree of resources, the top bit of an offset only tells what it leads to.
const OFFSET_BITS: u64 = 0x7fff_ffff;

pub struct Pe<'a> {
    bytes: &'a [u8],
    header: u64,
}

impl<'a> Pe<'a> {
    pub fn read(bytes: &'a [u8]) -> Option<Self> {
        let header = HEADER_OFFSET.get(bytes).ok()?;
        (bytes.starts_with(b"MZ") && has_at(bytes, header, b"PE\0\0")).then_some(Self { bytes, header })
    }

    /// The place of the first resource whose type has this name.
    pub fn resource(&self, type_name: &str) -> Option<Range<u64>> {
        const NAMED_COUNT: Field = Field::little(12, 2);
        const FIRST_ENTRY: u64 = 16;
        let root = self.offset_of(self.get(self.data_directory(RESOURCES))?)?;
        let follow = |offset| Some(root + (self.get(Field::little(offset, 4))? & OFFSET_BITS));

        // A name is its length and its letters, all in 16 bits. An entry is the offset of one, and that of a child.
        let units = [type_name.len() as u16].into_iter().chain(type_name.encode_utf16());
        let name: Vec<u8> = units.flat_map(u16::to_le_bytes).collect();
        let mut types = (0..self.get(NAMED_COUNT.of(root))?).map(|index| root + FIRST_ENTRY + 8 * index);
        let entry = types.find(|&entry| follow(entry).is_some_and(|found| has_at(self.bytes, found, &name)))?;
        let by_name = follow(entry + 4)?;
        let by_language = follow(by_name + FIRST_ENTRY + 4)?;
        let leaf = follow(by_language + FIRST_ENTRY + 4)?;
        Some(span(self.offset_of(self.get(Field::little(leaf, 4))?)?, self.get(Field::little(leaf + 4, 4))?))
    }

    /// Brings the place of the certificates and the checksum up to date, where the program has them.
    pub fn update(&self, edit: &mut Edit) -> Result<(), Error> {
        let certificates = self.data_directory(CERTIFICATES);
        edit.set(certificates, edit.moved(certificates.get(self.bytes)?))?;
        let field = CHECKSUM.of(self.header);
        if field.get(self.bytes)? != 0 {
            edit.set(field, 0)?;
            edit.set(field, checksum(&edit.bytes))?;
        }
        Ok(())
    }

    fn get(&self, field: Field) -> Option<u64> {
        field.get(self.bytes).ok()
    }

    fn data_directory(&self, index: u64) -> Field {
        let optional_header = self.header + OPTIONAL_HEADER;
        let is_64_bit = has_at(self.bytes, optional_header, &[0x0b, 0x02]);
        Field::little(optional_header + if is_64_bit { 112 } else { 96 } + 8 * index, 4)
    }

    /// Where an address of the loaded program lies in the file.
    fn offset_of(&self, address: u64) -> Option<u64> {
        let table = self.header + OPTIONAL_HEADER + self.get(OPTIONAL_HEADER_SIZE.of(self.header))?;
        (0..self.get(SECTION_COUNT.of(self.header))?).find_map(|index| {
            let get = |field: Field| self.get(field.of(table + index * SECTION_LENGTH));
            let inside = address.checked_sub(get(SECTION_ADDRESS)?)?;
            (inside < get(SECTION_SIZE)?).then_some(get(SECTION_OFFSET)? + inside)
        })
    }
}

/// The sum of all 16-bit words with each carry added back in, plus the length.
fn checksum(bytes: &[u8]) -> u64 {
    let words = bytes.chunks(2).map(|pair| u64::from(u16::from_le_bytes([pair[0], *pair.get(1).unwrap_or(&0)])));
    let mut sum: u64 = words.sum();
    while sum > 0xffff {
        sum = (sum & 0xffff) + (sum >> 16);
    }
    sum + bytes.len() as u64
}
