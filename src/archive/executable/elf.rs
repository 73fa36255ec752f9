//! Linux programs. PyInstaller makes its package a section, so that tools such as `strip` keep it.

use crate::Error;
use crate::edit::Edit;
use crate::field::{Field, has_at};

/// The type of a section that takes no room in the file.
const NO_BITS: u64 = 8;

/// Brings the places and sizes of the sections up to date.
pub fn update(original: &[u8], edit: &mut Edit) -> Result<(), Error> {
    let is_64_bit = has_at(original, 4, &[2]);
    let is_big_endian = has_at(original, 5, &[2]);
    let word = if is_64_bit { 8 } else { 4 };
    // Each offset is so many bytes and so many words into its header.
    let field = |bytes: u64, words: u64, width| Field { offset: bytes + words * word as u64, width, is_big_endian };
    let table_offset = field(24, 2, word);
    let header_size = field(34, 3, 2);
    let count = field(36, 3, 2);
    let section_type = field(4, 0, 4);
    let section_offset = field(8, 2, word);
    let section_size = field(8, 3, word);

    let table = table_offset.get(original)?;
    edit.set(table_offset, edit.moved(table))?;
    for index in 0..count.get(original)? {
        let header = table + index * header_size.get(original)?;
        let start = section_offset.of(header).get(original)?;
        edit.set(section_offset.of(header), edit.moved(start))?;
        if section_type.of(header).get(original)? != NO_BITS {
            let end = start + section_size.of(header).get(original)?;
            edit.set(section_size.of(header), edit.distance(start..end))?;
        }
    }
    Ok(())
}
