//! A file inside a container.

use bytecode::{Header, Pyc, Version};

use crate::Error;
use crate::field::slice;
use crate::name::make_safe;
use crate::packing::Packed;

/// A file inside a container.
#[derive(Debug, Clone)]
pub struct Member {
    pub(crate) name: String,
    pub(crate) slot: Slot,
    pub(crate) modified: Option<[u16; 2]>,
    pub(crate) is_script: bool,
    content: Content,
}

/// Which entry of which table a member is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    /// 0 for the container's own table, and from 1 for the PYZ archives in it.
    pub table: usize,
    pub entry: usize,
}

#[derive(Debug, Clone)]
pub enum Content {
    File(Packed),
    /// Marshal data of an interpreter, with or without the header of a `.pyc`.
    Module(Packed, Interpreter),
    /// One code object of a py2exe program's list, as a `.pyc`.
    Script(Vec<u8>),
    Unreadable(Error),
}

/// A member's new content, as it goes into the container.
pub struct Change {
    pub slot: Slot,
    pub packed: Vec<u8>,
    pub size: u64,
    pub crc: u32,
}

impl Member {
    pub(crate) fn new(name: &[u8], slot: Slot, content: Content) -> Self {
        Self { name: make_safe(name), slot, modified: None, is_script: false, content }
    }

    /// A relative path with `/` between its parts, which no other member has. It cannot lead out of a folder: `..`,
    /// `:`, control characters and bytes that are not UTF-8 are written as `%2E` and the like.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The size of the content, if the container states it.
    pub fn size(&self) -> Option<u64> {
        match &self.content {
            Content::File(packed) => packed.size,
            Content::Script(pyc) => Some(pyc.len() as u64),
            Content::Module(..) | Content::Unreadable(_) => None,
        }
    }

    /// When a zip file's member was last changed, as a date and a time in the format of MS-DOS.
    pub fn modified(&self) -> Option<[u16; 2]> {
        self.modified
    }

    /// Whether it is one of the [scripts](crate::Archive::scripts) that a program runs.
    pub fn is_script(&self) -> bool {
        self.is_script
    }

    pub(crate) fn read(&self, container: &[u8]) -> Result<Vec<u8>, Error> {
        match &self.content {
            Content::File(packed) => packed.unpack(container),
            Content::Module(packed, interpreter) => Ok(interpreter.with_header(packed.unpack(container)?)),
            Content::Script(pyc) => Ok(pyc.clone()),
            Content::Unreadable(error) => Err(error.clone()),
        }
    }

    pub(crate) fn change_to(&self, container: &[u8], content: &[u8]) -> Result<Change, Error> {
        let (packed, content) = match &self.content {
            Content::File(packed) => (packed, content),
            Content::Module(packed, interpreter) => {
                let body = interpreter.body_of(content)?;
                (packed, if interpreter.has_header(&packed.unpack(container)?) { content } else { body })
            }
            Content::Script(_) => return Err(Error::ReadOnlyScript),
            Content::Unreadable(error) => return Err(error.clone()),
        };
        let size = content.len() as u64;
        let crc = crc32fast::hash(content);
        Ok(Change { slot: self.slot, packed: packed.method.pack(content), size, crc })
    }

    /// Whether the same packed bytes give both the same content.
    pub(crate) fn unpacks_like(&self, other: &Self) -> bool {
        match (&self.content, &other.content) {
            (Content::File(one), Content::File(other)) => one.unpacks_like(other),
            (Content::Module(one, interpreter), Content::Module(other, other_interpreter)) => {
                one.unpacks_like(other) && interpreter == other_interpreter
            }
            (Content::Script(_) | Content::Unreadable(_), _) => true,
            _ => false,
        }
    }

    /// Its bytes in the container, or none if they cannot be found.
    pub(crate) fn packed_bytes<'a>(&self, container: &'a [u8]) -> &'a [u8] {
        match &self.content {
            Content::File(packed) | Content::Module(packed, _) => {
                slice(container, packed.range.clone()).unwrap_or_default()
            }
            Content::Script(_) | Content::Unreadable(_) => &[],
        }
    }
}

/// The Python that a frozen program carries.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Interpreter {
    /// The first bytes of its `.pyc` files.
    pub magic: [u8; 4],
    /// Its version, unless that is newer than all that are known.
    pub version: Option<Version>,
}

impl Interpreter {
    /// The size of the header from Python 3.7 on.
    const NEWEST_HEADER_SIZE: usize = 16;

    pub fn of_version(version: Version) -> Self {
        let [low, high] = version.magic().to_le_bytes();
        Self { magic: [low, high, b'\r', b'\n'], version: Some(version) }
    }

    /// The interpreter with a magic number. If a vendor changed that, the version is the one stated elsewhere.
    pub fn of_magic(magic: [u8; 4], stated: Option<Version>) -> Self {
        Self { magic, version: Pyc::named_version(&magic).ok().flatten().or(stated) }
    }

    fn header_size(self) -> usize {
        self.version.map_or(Self::NEWEST_HEADER_SIZE, Header::size)
    }

    fn has_header(self, bytes: &[u8]) -> bool {
        let has_same_version = || self.version.is_some() && Pyc::named_version(bytes).ok().flatten() == self.version;
        bytes.starts_with(&self.magic) || has_same_version()
    }

    fn with_header(self, bytes: Vec<u8>) -> Vec<u8> {
        if self.has_header(&bytes) {
            return bytes;
        }
        let mut pyc = self.magic.to_vec();
        pyc.resize(self.header_size(), 0);
        pyc.extend(bytes);
        pyc
    }

    /// The marshal data of a `.pyc` file that this interpreter can load.
    fn body_of(self, pyc: &[u8]) -> Result<&[u8], Error> {
        pyc.get(self.header_size()..).filter(|_| self.has_header(pyc)).ok_or_else(|| {
            Error::WrongVersion(self.version.map_or("its own Python".to_owned(), |version| format!("Python {version}")))
        })
    }
}
