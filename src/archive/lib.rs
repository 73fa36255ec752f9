//! Containers as folders: zip files, PyInstaller programs and py2exe programs. Bytes go in and bytes come out.
//!
//! The formats are read here, and not by a library, because a change must keep every other byte of a file: that takes
//! the place of each field, which libraries do not give out.

mod edit;
mod error;
mod executable;
mod field;
pub mod limits;
mod member;
mod name;
mod packing;
mod py2exe;
mod pyinstaller;
mod signature;
mod zip;

use std::collections::BTreeMap;
use std::fmt;

pub use error::{Damage, Error};
pub use member::Member;
pub use signature::is_container;

use member::Slot;
use pyinstaller::{Package, Pyz};
use zip::Zip;

/// The formats of container.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A zip file, with or without other bytes ahead of it.
    Zip,
    /// A program that PyInstaller made, or its `.pkg` file. The modules of its PYZ archive are among its members.
    PyInstaller,
    /// PyInstaller's archive of modules, on its own.
    Pyz,
    /// A program that py2exe made: its scripts, and the zip file at its end if it has one.
    Py2exe,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::Zip => "zip file",
            Self::PyInstaller => "PyInstaller program",
            Self::Pyz => "PYZ archive",
            Self::Py2exe => "py2exe program",
        })
    }
}

/// The tables of a container, which a change has to bring up to date.
enum Tables {
    Zip(Zip),
    Package(Package),
    Pyz(Pyz),
    None,
}

/// An open container. A member is unpacked only when it is read.
pub struct Archive {
    bytes: Vec<u8>,
    kind: Kind,
    tables: Tables,
    members: Vec<Member>,
}

impl Archive {
    /// Reads the tables of a container of any kind.
    pub fn open(bytes: Vec<u8>) -> Result<Self, Error> {
        let kind = signature::kind_of(&bytes)?;
        let (tables, mut members) = read_tables(&bytes, kind).map_err(|damage| Error::Damaged(kind, damage))?;
        // Members that share their bytes would let a small file cost any amount of work.
        if members.iter().map(|member| member.packed_bytes(&bytes).len() as u64).sum::<u64>() > bytes.len() as u64 {
            return Err(Error::Overlap);
        }
        name::make_unique(&mut members);
        members.sort_by(|left, right| left.name.cmp(&right.name));
        Ok(Self { bytes, kind, tables, members })
    }

    /// The format.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The bytes that it was opened from.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Every member, sorted by name. Folders are not members.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// The member with a name such as `game/keys.pyc`.
    pub fn member(&self, name: &str) -> Option<&Member> {
        let index = self.members.binary_search_by(|member| member.name.as_str().cmp(name)).ok()?;
        Some(&self.members[index])
    }

    /// The members in and below a folder such as `game`. The empty name stands for the top.
    pub fn members_under(&self, folder: &str) -> &[Member] {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let rest = &self.members[self.members.partition_point(|member| member.name < prefix)..];
        &rest[..rest.partition_point(|member| member.name.starts_with(&prefix))]
    }

    /// The scripts that a PyInstaller or py2exe program runs, in their order. Those that set Python up come first.
    pub fn scripts(&self) -> Vec<&Member> {
        let mut scripts: Vec<_> = self.members.iter().filter(|member| member.is_script).collect();
        scripts.sort_by_key(|member| member.slot);
        scripts
    }

    /// A member's content. Bytecode that the container keeps without a header gets one, so that it is a `.pyc` file.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, Error> {
        self.member(name).ok_or(Error::NoSuchMember)?.read(&self.bytes)
    }

    /// The bytes of this container with new contents for some members. A zip file also takes new members. All else
    /// stays as it is, apart from the offsets and checksums that must follow.
    pub fn with_members(&self, contents: &BTreeMap<String, Vec<u8>>) -> Result<Vec<u8>, Error> {
        let (mut replaced, mut added) = (Vec::new(), Vec::new());
        for (name, content) in contents {
            let in_member = |cause| Error::InMember(name.clone(), Box::new(cause));
            match self.member(name) {
                Some(member) if member.read(&self.bytes).is_ok_and(|old| old == *content) => {}
                Some(member) => replaced.push(member.change_to(&self.bytes, content).map_err(in_member)?),
                None if !matches!(self.tables, Tables::Zip(_)) => return Err(in_member(Error::CannotAdd(self.kind))),
                None if name::make_safe(name.as_bytes()) != *name => return Err(in_member(Error::UnsafeName)),
                None => added.push((name.as_str(), &content[..])),
            }
        }
        if replaced.is_empty() && added.is_empty() {
            return Ok(self.bytes.clone());
        }
        let packed = replaced.iter().map(|change| (change.slot, change.packed.clone())).collect();
        let bytes = match &self.tables {
            Tables::Zip(zip) => zip.rewrite(&self.bytes, replaced, &added)?,
            Tables::Package(package) => package.rewrite(&self.bytes, replaced)?,
            Tables::Pyz(pyz) => pyz.rewrite(&self.bytes, replaced)?,
            Tables::None => return Err(Error::ReadOnlyScript),
        };
        self.check_rewrite(Self::open(bytes)?, &packed)
    }

    /// Makes sure that each member has the bytes that it should. It does not if it shares them with another, or with a
    /// table that was brought up to date.
    fn check_rewrite(&self, rewritten: Self, changed: &BTreeMap<Slot, Vec<u8>>) -> Result<Vec<u8>, Error> {
        let is_sound = |old: &Member| match (rewritten.member(&old.name), changed.get(&old.slot)) {
            (Some(new), Some(packed)) => {
                new.packed_bytes(&rewritten.bytes) == packed && new.read(&rewritten.bytes).is_ok()
            }
            (Some(new), None) => {
                old.unpacks_like(new) && new.packed_bytes(&rewritten.bytes) == old.packed_bytes(&self.bytes)
            }
            (None, _) => false,
        };
        if self.members.iter().all(is_sound) { Ok(rewritten.bytes) } else { Err(Error::Overlap) }
    }
}

/// Gives the members in the order in which they win a name that several have.
fn read_tables(bytes: &[u8], kind: Kind) -> Result<(Tables, Vec<Member>), Damage> {
    Ok(match kind {
        Kind::Zip => {
            let (zip, members) = Zip::read(bytes)?;
            (Tables::Zip(zip), members)
        }
        Kind::PyInstaller => {
            let (package, members) = Package::read(bytes)?;
            (Tables::Package(package), members)
        }
        Kind::Pyz => {
            let (pyz, members) = Pyz::read(bytes, 0..bytes.len() as u64, 0, None)?;
            (Tables::Pyz(pyz), members)
        }
        Kind::Py2exe if zip::find_end(bytes).is_some() => {
            let (zip, modules) = Zip::read(bytes)?;
            (Tables::Zip(zip), [py2exe::scripts(bytes, &modules)?, modules].concat())
        }
        Kind::Py2exe => (Tables::None, py2exe::scripts(bytes, &[])?),
    })
}
