//! Replacing and adding members of a zip file.

use super::read::Local;
use super::{End, HAS_DESCRIPTOR, Record, ZIP64_TAG, Zip, central, extra_fields, local};
use crate::Error;
use crate::edit::{Edit, Splice};
use crate::executable;
use crate::field::{Field, has_at, slice};
use crate::member::Change;
use crate::packing::Method;

const DESCRIPTOR_SIGNATURE: &[u8] = b"PK\x07\x08";

impl Zip {
    pub fn rewrite(&self, bytes: &[u8], changes: Vec<Change>, added: &[(&str, &[u8])]) -> Result<Vec<u8>, Error> {
        let mut splices =
            changes.iter().map(|change| self.replacement(bytes, change)).collect::<Result<Vec<_>, _>>()?;
        let entries: Vec<_> =
            added.iter().map(|(name, content)| NewEntry::new(name, content)).collect::<Result<_, _>>()?;
        let locals: Vec<u8> = entries.iter().flat_map(|entry| &entry.local).copied().collect();
        let records: Vec<u8> = entries.iter().flat_map(|entry| &entry.record).copied().collect();
        let locals_size = locals.len() as u64;
        let records_size = records.len() as u64;
        splices.push(Splice { old: self.directory.start..self.directory.start, new: locals });
        splices.push(Splice { old: self.directory.end..self.directory.end, new: records });
        let mut edit = Edit::new(bytes, splices)?;

        for record in &self.records {
            let header = self.base + record.header_offset.get(bytes)?;
            edit.set(record.header_offset, edit.moved(header).saturating_sub(self.base))?;
        }
        for change in &changes {
            self.records[change.slot.entry].update(bytes, &mut edit, change)?;
        }
        let directory_end = edit.moved(self.directory.end);
        let directory_size = self.directory.end - self.directory.start + records_size;
        let directory_offset = (directory_end - directory_size).saturating_sub(self.base);
        let mut header = directory_offset.saturating_sub(locals_size);
        let mut record = directory_end - records_size;
        for entry in &entries {
            central::HEADER_OFFSET.of(record).set(&mut edit.bytes, header)?;
            header += entry.local.len() as u64;
            record += entry.record.len() as u64;
        }
        self.update_ends(
            bytes,
            &mut edit,
            (self.records.len() + added.len()) as u64,
            directory_offset,
            directory_size,
        )?;
        executable::finish(bytes, edit)
    }

    /// A member's header with the new checksum and sizes, and the new data. It needs neither Zip64 nor a descriptor.
    fn replacement(&self, bytes: &[u8], change: &Change) -> Result<Splice, Error> {
        let Local { start, extra, data } = self.local(bytes, &self.records[change.slot.entry])?;
        let mut new = slice(bytes, start..extra.start)?.to_vec();
        let zip64 = extra_fields(bytes, extra.clone()).find(|&(tag, _)| tag == ZIP64_TAG).map(|(_, field)| field);
        let dropped = zip64.clone().unwrap_or(extra.end..extra.end);
        let kept = [slice(bytes, extra.start..dropped.start)?, slice(bytes, dropped.end..extra.end)?].concat();
        let flags = local::FLAGS.get(&new)?;
        local::FLAGS.set(&mut new, flags & !HAS_DESCRIPTOR)?;
        local::CRC.set(&mut new, change.crc.into())?;
        local::PACKED_SIZE.set(&mut new, change.packed.len() as u64)?;
        local::SIZE.set(&mut new, change.size)?;
        local::EXTRA_LENGTH.set(&mut new, kept.len() as u64)?;
        new.extend(kept);
        new.extend_from_slice(&change.packed);

        let mut end = data.end;
        if flags & HAS_DESCRIPTOR != 0 {
            end += if has_at(bytes, end, DESCRIPTOR_SIGNATURE) { 4 } else { 0 };
            end += if zip64.is_some() { 20 } else { 12 };
        }
        if end > self.directory.start {
            return Err(Error::Overlap);
        }
        Ok(Splice { old: start..end, new })
    }

    fn update_ends(&self, bytes: &[u8], edit: &mut Edit, count: u64, offset: u64, size: u64) -> Result<(), Error> {
        for end in self.wide_end.iter().chain([&self.end]) {
            let [count_here, count_in_all] = end.counts;
            let values = [
                (count_here, count),
                (count_in_all, count),
                (end.directory_size, size),
                (end.directory_offset, offset),
            ];
            for (field, value) in values {
                // With Zip64, a narrow field that is full refers to the wide one.
                if self.wide_end.is_none() {
                    edit.set(field, value)?;
                } else if field.get(bytes)? != field.maximum() {
                    edit.set(field, value.min(field.maximum()))?;
                }
            }
        }
        if self.wide_end.is_some() {
            edit.set(End::LOCATOR_OFFSET.of(self.directory.end), offset + size)?;
        }
        Ok(())
    }
}

impl Record {
    fn update(&self, bytes: &[u8], edit: &mut Edit, change: &Change) -> Result<(), Error> {
        let flags = central::FLAGS.of(self.start);
        edit.set(flags, flags.get(bytes)? & !HAS_DESCRIPTOR)?;
        edit.set(central::CRC.of(self.start), change.crc.into())?;
        edit.set(self.packed_size, change.packed.len() as u64)?;
        edit.set(self.size, change.size)
    }
}

/// A new member: its header with its data, and its record for the directory, which still lacks the header's offset.
struct NewEntry {
    local: Vec<u8>,
    record: Vec<u8>,
}

impl NewEntry {
    fn new(name: &str, content: &[u8]) -> Result<Self, Error> {
        const VERSION_2_0: u64 = 20;
        const NAME_IS_UTF8: u64 = 1 << 11;
        const DEFLATE: u64 = 8;
        /// Midnight on 1 January 1980, the earliest time there is, so that equal inputs give equal files.
        const TIME: u64 = 0x21 << 16;

        let packed = Method::Deflate.pack(content);
        let crc = crc32fast::hash(content).into();
        let [size, packed_size, name_length] = [content.len(), packed.len(), name.len()].map(|length| length as u64);
        let fields = [(2, VERSION_2_0), (2, NAME_IS_UTF8), (2, DEFLATE), (4, TIME), (4, crc), (4, packed_size)];
        // Both the header and the record have these fields, in this order.
        let mut shared = Vec::new();
        for (width, value) in fields.into_iter().chain([(4, size), (2, name_length), (2, 0)]) {
            let field = Field::little(shared.len() as u64, width);
            shared.resize(shared.len() + width, 0);
            field.set(&mut shared, value)?;
        }
        let mut record = [central::SIGNATURE, &[VERSION_2_0 as u8, 0], &shared].concat();
        record.resize(central::LENGTH as usize, 0);
        record.extend_from_slice(name.as_bytes());
        Ok(Self { local: [local::SIGNATURE, &shared, name.as_bytes(), &packed].concat(), record })
    }
}
