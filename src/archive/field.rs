//! Numbers and runs of bytes at offsets that a file gives, and that cannot be trusted.

use std::ops::Range;

use byteorder::{BigEndian, ByteOrder, LittleEndian};

use crate::{Damage, Error};

/// Greater numbers are read as this one. No file is as large, and sums of offsets cannot overflow.
const HUGE: u64 = 1 << 48;

/// The place of an unsigned number in a file.
#[derive(Debug, Clone, Copy)]
pub struct Field {
    pub offset: u64,
    pub width: usize,
    pub is_big_endian: bool,
}

impl Field {
    pub const fn little(offset: u64, width: usize) -> Self {
        Self { offset, width, is_big_endian: false }
    }

    pub const fn big(offset: u64, width: usize) -> Self {
        Self { offset, width, is_big_endian: true }
    }

    /// This field of a record that starts at an offset.
    pub const fn of(self, record: u64) -> Self {
        Self { offset: record + self.offset, ..self }
    }

    /// The greatest number that fits.
    pub const fn maximum(self) -> u64 {
        u64::MAX >> (64 - 8 * self.width)
    }

    pub fn get(self, bytes: &[u8]) -> Result<u64, Damage> {
        let bytes = slice(bytes, span(self.offset, self.width as u64))?;
        let read = if self.is_big_endian { BigEndian::read_uint } else { LittleEndian::read_uint };
        Ok(read(bytes, self.width).min(HUGE))
    }

    pub fn set(self, bytes: &mut [u8], value: u64) -> Result<(), Error> {
        self.get(bytes)?;
        if value > self.maximum() {
            return Err(Error::Full);
        }
        let write = if self.is_big_endian { BigEndian::write_uint } else { LittleEndian::write_uint };
        write(&mut bytes[self.offset as usize..], value, self.width);
        Ok(())
    }
}

pub const fn span(start: u64, length: u64) -> Range<u64> {
    start..start + length
}

pub fn slice(bytes: &[u8], range: Range<u64>) -> Result<&[u8], Damage> {
    if range.start > range.end || range.end > bytes.len() as u64 {
        return Err(Damage::at(range.start.min(bytes.len() as u64), "the data is cut short"));
    }
    Ok(&bytes[range.start as usize..range.end as usize])
}

pub fn has_at(bytes: &[u8], offset: u64, signature: &[u8]) -> bool {
    slice(bytes, span(offset, signature.len() as u64)).is_ok_and(|found| found == signature)
}

/// The bytes up to the first NUL.
pub fn c_string(bytes: &[u8]) -> &[u8] {
    &bytes[..memchr::memchr(0, bytes).unwrap_or(bytes.len())]
}
