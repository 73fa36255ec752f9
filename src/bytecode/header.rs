//! The header of a `.pyc` file.

use byteorder::{ByteOrder, LittleEndian};

use super::Version;

/// The fields of a standard header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Header {
    /// The number that names the version.
    pub magic: u16,
    /// From 3.7: [`HAS_HASH`](Self::HAS_HASH) and [`CHECKS_SOURCE`](Self::CHECKS_SOURCE).
    pub flags: u32,
    /// When the source was last changed, in seconds since 1970.
    pub timestamp: u32,
    /// The size of the source, from 3.3.
    pub source_size: u32,
}

impl Header {
    /// The flag that says that a hash of the source stands in place of the timestamp and the size.
    pub const HAS_HASH: u32 = 1;
    /// The flag that has the interpreter compare that hash with the source.
    pub const CHECKS_SOURCE: u32 = 2;

    /// The header with a version's own magic number and zeros for the rest.
    pub fn new(version: Version) -> Self {
        Self { magic: version.magic(), flags: 0, timestamp: 0, source_size: 0 }
    }

    /// The size of a version's header.
    pub fn size(version: Version) -> usize {
        match version {
            _ if Self::has_flags(version) => 16,
            _ if version >= Version::V3_3 => 12,
            _ => 8,
        }
    }

    /// Whether a version's header has the field of flags.
    pub fn has_flags(version: Version) -> bool {
        version >= Version::V3_7
    }

    /// The hash of the source, if the header holds one.
    pub fn source_hash(self) -> Option<u64> {
        (self.flags & Self::HAS_HASH != 0).then_some(u64::from(self.source_size) << 32 | u64::from(self.timestamp))
    }

    /// The fields of these bytes, if they are a standard header.
    pub fn parse(bytes: &[u8], version: Version) -> Option<Self> {
        if bytes.len() != Self::size(version) || bytes[2..4] != *magic_suffix(version) {
            return None;
        }
        let mut words = bytes[4..].chunks(4).map(LittleEndian::read_u32);
        let flags = if Self::has_flags(version) { words.next()? } else { 0 };
        let timestamp = words.next()?;
        let source_size = words.next().unwrap_or(0);
        Some(Self { magic: LittleEndian::read_u16(bytes), flags, timestamp, source_size })
    }

    /// The header as a version writes it.
    pub fn to_bytes(self, version: Version) -> Vec<u8> {
        let mut bytes = vec![0; 16];
        LittleEndian::write_u16(&mut bytes, self.magic);
        bytes[2..4].copy_from_slice(magic_suffix(version));
        LittleEndian::write_u32_into(&[self.flags, self.timestamp, self.source_size], &mut bytes[4..]);
        if !Self::has_flags(version) {
            bytes.drain(4..8);
        }
        bytes.truncate(Self::size(version));
        bytes
    }
}

/// From 1.3 the magic ends in a line end, so that a copy in text mode spoils it.
pub(super) fn magic_suffix(version: Version) -> &'static [u8; 2] {
    if version < Version::V1_3 { b"\x99\0" } else { b"\r\n" }
}
