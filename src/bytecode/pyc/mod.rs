//! The `.pyc` file: a header, a marshalled code object, and now and then bytes after it.

mod guess;

use std::sync::Arc;

use byteorder::{ByteOrder, LittleEndian};

use super::header::magic_suffix;
use super::marshal::{self, Detail, ReadError, TypeCode, WriteError};
use super::{Code, Header, Object, OpcodeMapError, Target, Version};
use crate::limits::MAX_HEADER_SIZE;
use crate::literal::as_plain_text;

/// Why a file could not be read as compiled Python.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PycError {
    /// The file has no bytes.
    #[error("the file is empty")]
    Empty,
    /// The file is text.
    #[error("offset 0: there is no magic number, and this is text, not compiled Python")]
    Text,
    /// The file is from the interpreter named, whose format is another.
    #[error("this file is from {0}, which pyasm does not read")]
    Unsupported(String),
    /// The version that was asked for does not fit, and another does.
    #[error("this is not sound code of Python {asked}, but it is of Python {found}; leave out --python")]
    #[allow(missing_docs)]
    WrongVersion { asked: Version, found: Version },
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
        let Some(asked) = target.version else {
            return match Self::named_version(bytes)? {
                Some(version) => Self::read_as(bytes, version),
                None => Self::guess(bytes, target),
            };
        };
        let read = Self::read_as(bytes, asked);
        let named = Self::named_version(bytes).ok().flatten();
        if named == Some(asked) || read.as_ref().is_ok_and(|pyc| named.is_none() || pyc.is_sound(target)) {
            return read;
        }
        match Self::read(bytes, &Target { version: None, ..target.clone() }) {
            Ok(other) if other.is_sound(target) => Err(PycError::WrongVersion { asked, found: other.version }),
            _ => read,
        }
    }

    /// The version that a file seems to be of, if it can be read as `target` asks and that is likely a mistake.
    pub fn likelier_version(bytes: &[u8], target: &Target) -> Option<Version> {
        let asked = target.version?;
        let other = match Self::named_version(bytes).ok()? {
            Some(named) => named,
            None if Self::read_as(bytes, asked).ok()?.is_sound(target) => return None,
            None => Self::guess(bytes, target).ok()?.version,
        };
        // Two versions share a magic number, and some releases of PyPy use that of CPython.
        let is_alike = other.magic() == asked.magic() || asked.name().strip_prefix("pypy") == Some(other.name());
        (!is_alike && Self::read(bytes, target).is_ok()).then_some(other)
    }

    /// The version that a file's magic number names.
    pub fn named_version(bytes: &[u8]) -> Result<Option<Version>, PycError> {
        let Some((magic, suffix)) = bytes.get(..4).map(|start| (LittleEndian::read_u16(start), &start[2..])) else {
            return Ok(None);
        };
        match Version::unsupported_name(magic) {
            Some(name) if as_plain_text(bytes).is_none() => Err(PycError::Unsupported(name)),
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
