//! Reading a zip file's directory.

use std::ops::Range;

use super::{End, IS_ENCRYPTED, Record, ZIP64_TAG, Zip, central, extra_fields, find_end, local, wide_end_before};
use crate::field::{Field, has_at, slice, span};
use crate::member::{Content, Slot};
use crate::packing::{Method, Packed};
use crate::{Damage, Error, Member};

/// Where the parts behind a local header lie.
pub struct Local {
    pub start: u64,
    pub extra: Range<u64>,
    pub data: Range<u64>,
}

impl Zip {
    pub fn read(bytes: &[u8]) -> Result<(Self, Vec<Member>), Damage> {
        let mut zip = Self::locate_directory(bytes)?;
        let mut members = Vec::new();
        let mut start = zip.directory.start;
        while start < zip.directory.end {
            if !has_at(bytes, start, central::SIGNATURE) {
                return Err(Damage::at(start, "expected an entry of the directory"));
            }
            let name = span(start + central::LENGTH, central::NAME_LENGTH.of(start).get(bytes)?);
            let extra = span(name.end, central::EXTRA_LENGTH.of(start).get(bytes)?);
            let record = Record::read(bytes, start, extra.clone())?;
            let name = slice(bytes, name)?;
            if !name.ends_with(b"/") {
                let content = zip.packed(bytes, &record).map_or_else(Content::Unreadable, Content::File);
                let mut member = Member::new(name, Slot { table: 0, entry: zip.records.len() }, content);
                let date = central::DATE.of(start).get(bytes)?;
                let time = central::TIME.of(start).get(bytes)?;
                member.modified = Some([date as u16, time as u16]);
                members.push(member);
            }
            zip.records.push(record);
            start = extra.end + central::COMMENT_LENGTH.of(start).get(bytes)?;
        }
        // Of two members with one name, Python imports the later.
        members.reverse();
        Ok((zip, members))
    }

    fn locate_directory(bytes: &[u8]) -> Result<Self, Damage> {
        let no_end = || Damage::at(bytes.len() as u64, "there is no directory at its end; it may be cut short");
        let end_start = find_end(bytes).ok_or_else(no_end)?.start;
        let wide_start = wide_end_before(bytes, end_start);
        let end = End::at(end_start);
        let wide_end = wide_start.map(End::wide_at);
        let End { directory_size, directory_offset, .. } = wide_end.unwrap_or(end);

        let directory_end = wide_start.unwrap_or(end_start);
        let misplaced = || Damage::at(directory_end, "the directory is not where the end record says");
        let directory_start = directory_end.checked_sub(directory_size.get(bytes)?).ok_or_else(misplaced)?;
        let base = directory_start.checked_sub(directory_offset.get(bytes)?).ok_or_else(misplaced)?;
        Ok(Self { base, directory: directory_start..directory_end, end, wide_end, records: Vec::new() })
    }

    pub(super) fn local(&self, bytes: &[u8], record: &Record) -> Result<Local, Damage> {
        let start = self.base + record.header_offset.get(bytes)?;
        if !has_at(bytes, start, local::SIGNATURE) {
            return Err(Damage::at(start, "expected the member's header"));
        }
        let name = span(start + local::LENGTH, local::NAME_LENGTH.of(start).get(bytes)?);
        let extra = span(name.end, local::EXTRA_LENGTH.of(start).get(bytes)?);
        Ok(Local { start, data: span(extra.end, record.packed_size.get(bytes)?), extra })
    }

    fn packed(&self, bytes: &[u8], record: &Record) -> Result<Packed, Error> {
        let get = |field: Field| field.of(record.start).get(bytes);
        if get(central::FLAGS)? & IS_ENCRYPTED != 0 {
            return Err(Error::Encrypted("a password"));
        }
        let method = match get(central::METHOD)? {
            0 => Method::Stored,
            8 => Method::Deflate,
            9 => return Err(Error::UnknownMethod("Deflate64")),
            12 => return Err(Error::UnknownMethod("bzip2")),
            14 => return Err(Error::UnknownMethod("LZMA")),
            93 => return Err(Error::UnknownMethod("Zstandard")),
            _ => return Err(Error::UnknownMethod("an unknown method")),
        };
        let size = record.size.get(bytes)?;
        let crc = get(central::CRC)? as u32;
        Ok(Packed { range: self.local(bytes, record)?.data, method, size: Some(size), crc: Some(crc) })
    }
}

impl Record {
    /// A field that holds its greatest number stands for the next eight bytes of Zip64's extra field.
    fn read(bytes: &[u8], start: u64, extra: Range<u64>) -> Result<Self, Damage> {
        let zip64 = extra_fields(bytes, extra).find(|&(tag, _)| tag == ZIP64_TAG).map_or(0..0, |(_, field)| field);
        let mut wide_fields = (zip64.start + 4..zip64.end).step_by(8).map(|offset| Field::little(offset, 8));
        let mut widened = |field: Field| {
            let field = field.of(start);
            let is_full = field.get(bytes)? == field.maximum();
            Ok(if is_full { wide_fields.next().unwrap_or(field) } else { field })
        };
        let size = widened(central::SIZE)?;
        let packed_size = widened(central::PACKED_SIZE)?;
        Ok(Self { start, size, packed_size, header_offset: widened(central::HEADER_OFFSET)? })
    }
}
