//! The `.pyc` file: a header, a marshalled code object, and now and then bytes after it.

use std::sync::Arc;

use byteorder::{ByteOrder, LittleEndian};

use super::flow::Flow;
use super::marshal::{self, Detail, ReadError, TypeCode, WriteError};
use super::{Code, Object, OpcodeMapError, Target, Version};
use crate::limits::MAX_HEADER_SIZE;

/// The fields of a standard header.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Header {
    /// The number that names the version.
    pub magic: u16,
    /// When the source was last changed, in seconds since 1970.
    pub timestamp: u32,
    /// The size of the source, from 3.3.
    pub source_size: u32,
}

impl Header {
    /// The header with a version's own magic number and zeros for the rest.
    pub fn new(version: Version) -> Self {
        Self { magic: version.magic(), timestamp: 0, source_size: 0 }
    }

    /// The size of a version's header.
    pub fn size(version: Version) -> usize {
        if version >= Version::V3_3 { 12 } else { 8 }
    }

    /// The fields of these bytes, if they are a standard header.
    pub fn parse(bytes: &[u8], version: Version) -> Option<Self> {
        (bytes.len() == Self::size(version) && bytes[2..4] == *magic_suffix(version)).then(|| Self {
            magic: LittleEndian::read_u16(bytes),
            timestamp: LittleEndian::read_u32(&bytes[4..]),
            source_size: bytes.get(8..12).map_or(0, LittleEndian::read_u32),
        })
    }

    /// The header as a version writes it.
    pub fn to_bytes(self, version: Version) -> Vec<u8> {
        let mut bytes = vec![0; 12];
        LittleEndian::write_u16(&mut bytes, self.magic);
        bytes[2..4].copy_from_slice(magic_suffix(version));
        LittleEndian::write_u32_into(&[self.timestamp, self.source_size], &mut bytes[4..]);
        bytes.truncate(Self::size(version));
        bytes
    }
}

/// From 1.3 the magic ends in a line end, so that a copy in text mode spoils it.
fn magic_suffix(version: Version) -> &'static [u8; 2] {
    if version < Version::V1_3 { b"\x99\0" } else { b"\r\n" }
}

/// Why a file could not be read as compiled Python.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PycError {
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file is text.
    #[error("offset 0: there is no magic number, and this is text, not compiled Python")]
    Text,
    /// The file is from 3.6 or later.
    #[error("this is Python {0}, whose instructions are two-byte wordcode; pyasm handles versions up to 3.5")]
    Wordcode(String),
    /// Neither the header nor the content gives the version away. The versions that fit are listed.
    #[error("offset 0: there is no known magic number, {}; name the version with --python", describe_fits(.0))]
    UnknownVersion(Vec<Version>),
    /// The marshal data is damaged.
    #[error(transparent)]
    Marshal(#[from] ReadError),
    /// The marshal data at this offset is sound, but no code object.
    #[error("offset {0}: the marshalled value is not a code object")]
    NotCode(usize),
    /// The values cannot be marshalled again.
    #[error(transparent)]
    Unwritable(#[from] WriteError),
    /// The opcode map does not suit the file's version.
    #[error(transparent)]
    OpcodeMap(#[from] OpcodeMapError),
}

fn describe_fits(versions: &[Version]) -> String {
    let names: Vec<_> = versions.iter().map(|version| version.name()).collect();
    match &names[..] {
        [] => "and the content is not sound code of any version".to_owned(),
        names => format!("and the content fits Python {}", names.join(", ")),
    }
}

/// A compiled module with its wrapping.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pyc {
    /// The version whose bytecode it holds.
    pub version: Version,
    /// All bytes ahead of the code object: see [`Header::parse`]. Raw marshal data has none.
    pub header: Vec<u8>,
    /// The module's code.
    pub code: Arc<Code>,
    /// All bytes after it.
    pub trailer: Vec<u8>,
}

impl Pyc {
    /// A module with a standard header whose timestamp is zero.
    pub fn new(code: impl Into<Arc<Code>>, version: Version) -> Self {
        Self { version, header: Header::new(version).to_bytes(version), code: code.into(), trailer: Vec::new() }
    }

    /// Reads a file as it is found: with a standard, zeroed or over-long header, or with none.
    pub fn read(bytes: &[u8], target: &Target) -> Result<Self, PycError> {
        if bytes.is_empty() {
            return Err(PycError::Empty);
        }
        match target.version.map_or_else(|| Self::named_version(bytes), |version| Ok(Some(version)))? {
            Some(version) => Self::read_as(bytes, version),
            None => Self::guess(bytes, target),
        }
    }

    /// The version that a file's magic number names.
    pub fn named_version(bytes: &[u8]) -> Result<Option<Version>, PycError> {
        let Some((magic, suffix)) = bytes.get(..4).map(|start| (LittleEndian::read_u16(start), &start[2..])) else {
            return Ok(None);
        };
        match Version::wordcode_name(magic) {
            Some(name) if suffix == b"\r\n" => Err(PycError::Wordcode(name)),
            _ => Ok(Version::from_magic(magic).filter(|&version| suffix == magic_suffix(version))),
        }
    }

    /// The file's bytes, with the marshal data written as CPython would.
    pub fn to_bytes(&self) -> Result<Vec<u8>, WriteError> {
        self.to_bytes_with(&[])
    }

    /// The file's bytes, with the marshal data written as the details say.
    pub fn to_bytes_with(&self, details: &[Detail]) -> Result<Vec<u8>, WriteError> {
        let body = marshal::write_with(&Object::Code(self.code.clone()), self.version, details)?;
        Ok([&self.header[..], &body, &self.trailer].concat())
    }

    /// The details that give back `original`, the bytes that this was read from.
    pub fn details(&self, original: &[u8]) -> Result<Vec<Detail>, WriteError> {
        let body = original.get(self.header.len()..original.len().saturating_sub(self.trailer.len()));
        marshal::details(&Object::Code(self.code.clone()), self.version, body.unwrap_or_default())
    }

    /// The version of a file that cannot be read, and the offset at which its code seems to start.
    pub fn locate(bytes: &[u8], target: &Target) -> Option<(Version, usize)> {
        let version = target.version.or_else(|| Self::named_version(bytes).ok()?)?;
        Some((version, likely_starts(bytes, version).next().unwrap_or(Header::size(version))))
    }

    fn read_as(bytes: &[u8], version: Version) -> Result<Self, PycError> {
        let mut attempts = likely_starts(bytes, version).map(|start| Self::read_at(bytes, start, version));
        let first = attempts.next().unwrap_or_else(|| Self::read_at(bytes, Header::size(version), version));
        first.or_else(|error| attempts.find(Result::is_ok).unwrap_or(Err(error)))
    }

    fn read_at(bytes: &[u8], start: usize, version: Version) -> Result<Self, PycError> {
        if bytes.len() < start {
            return Err(cut_short(bytes));
        }
        match marshal::read_observed(bytes, start, version, &mut ())? {
            (Object::Code(code), end) => {
                Ok(Self { version, header: bytes[..start].to_vec(), code, trailer: bytes[end..].to_vec() })
            }
            _ => Err(PycError::NotCode(start)),
        }
    }

    /// Reads a file with no known magic as 2.7 if that makes sound code of it, or else as the only version that does.
    fn guess(bytes: &[u8], target: &Target) -> Result<Self, PycError> {
        let read_sound = |version| {
            let (pyc, opcodes) = (Self::read_as(bytes, version).ok()?, target.opcodes(version).ok()?);
            let is_sound = pyc.code.walk().all(|code| Flow::of(code, &opcodes).faults().next().is_none());
            is_sound.then_some(pyc)
        };
        if let Some(pyc) = read_sound(Version::V2_7) {
            return Ok(pyc);
        }
        let mut fits: Vec<Self> = Version::ALL.iter().copied().filter_map(read_sound).collect();
        match fits.len() {
            1 => Ok(fits.remove(0)),
            0 if is_text(bytes) => Err(PycError::Text),
            0 if bytes.len() < Header::size(Version::V2_7) => Err(cut_short(bytes)),
            _ => Err(PycError::UnknownVersion(fits.iter().map(|pyc| pyc.version).collect())),
        }
    }
}

/// The offsets at which a code object opens, the end of a standard header first.
fn likely_starts(bytes: &[u8], version: Version) -> impl Iterator<Item = usize> {
    let standard = Header::size(version);
    let others = (0..=MAX_HEADER_SIZE).step_by(4).filter(move |&start| start != standard);
    std::iter::once(standard).chain(others).filter(move |&start| {
        let opening = bytes.get(start).and_then(|&byte| TypeCode::split(byte, version));
        matches!(opening, Some((TypeCode::Code | TypeCode::OldCode, _)))
    })
}

fn cut_short(bytes: &[u8]) -> PycError {
    ReadError { offset: bytes.len(), kind: marshal::ReadErrorKind::CutShort }.into()
}

fn is_text(bytes: &[u8]) -> bool {
    str::from_utf8(bytes)
        .is_ok_and(|text| !text.contains(|character: char| character.is_control() && !character.is_whitespace()))
}
