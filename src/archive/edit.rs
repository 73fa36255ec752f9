//! A file with some runs of bytes replaced, which knows where all the other bytes went.

use std::ops::Range;

use crate::Error;
use crate::field::{Field, slice};

/// New bytes for a run of old ones.
pub struct Splice {
    pub old: Range<u64>,
    pub new: Vec<u8>,
}

pub struct Edit {
    pub bytes: Vec<u8>,
    /// Where each splice ends, in the old file and in the new.
    ends: Vec<(u64, u64)>,
}

impl Edit {
    pub fn new(original: &[u8], mut splices: Vec<Splice>) -> Result<Self, Error> {
        splices.sort_by_key(|splice| (splice.old.start, splice.old.end));
        let mut edit = Self { bytes: Vec::with_capacity(original.len()), ends: Vec::new() };
        let mut copied = 0;
        for Splice { old, new } in splices {
            edit.bytes.extend_from_slice(slice(original, copied..old.start).or(Err(Error::Overlap))?);
            edit.bytes.extend_from_slice(&new);
            edit.ends.push((old.end, edit.bytes.len() as u64));
            copied = old.end;
        }
        edit.bytes.extend_from_slice(slice(original, copied..original.len() as u64)?);
        Ok(edit)
    }

    /// The new offset of an old byte.
    pub fn moved(&self, offset: u64) -> u64 {
        match self.ends[..self.ends.partition_point(|&(old_end, _)| old_end <= offset)].last() {
            Some(&(old_end, new_end)) => new_end + (offset - old_end),
            None => offset,
        }
    }

    /// The new distance between two old offsets.
    pub fn distance(&self, old: Range<u64>) -> u64 {
        self.moved(old.end).saturating_sub(self.moved(old.start))
    }

    /// Sets a field of the old file, wherever it went.
    pub fn set(&mut self, field: Field, value: u64) -> Result<(), Error> {
        Field { offset: self.moved(field.offset), ..field }.set(&mut self.bytes, value)
    }
}
