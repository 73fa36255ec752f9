//! Which folders a program may use, and the way from a path to a place inside one.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

use cap_std::ambient_authority;
use cap_std::fs::Dir;
use vm::guest::PATH_MAX;
use vm::guest::errno::{ENAMETOOLONG, ENOENT};
use vm::host::Fault;

use crate::code::is_code;
use crate::error::{Error, Result};
use crate::system::{self, Identity};

/// What a program may do in a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Right {
    /// Import modules.
    Import,
    /// List folders, read files and import modules.
    Read,
    /// Make, change and remove files and folders.
    Write,
}

pub const READ: &[Right] = &[Right::Read];
pub const WRITE: &[Right] = &[Right::Write];
/// Any of these rights lets a program see that a file is there.
pub const LOOK: &[Right] = &[Right::Read, Right::Write];
/// Any of these lets it see code.
pub const CODE: &[Right] = &[Right::Import, Right::Read];

/// Which files of a folder a program can get the contents of.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exposure {
    Nothing,
    Code,
    Everything,
}

impl Exposure {
    pub fn shows(self, file: &Path) -> bool {
        self == Self::Everything || (self == Self::Code && is_code(file))
    }
}

struct Grant {
    right: Right,
    /// The absolute path as the user gave it, and the one without symbolic links.
    spellings: [PathBuf; 2],
    /// The granted folder, or the one that holds the granted file.
    folder: Dir,
    file: Option<OsString>,
    /// That of the granted folder or file.
    identity: Identity,
}

impl Grant {
    /// The path from the grant's folder, given what is left of a path once it has reached the grant.
    fn inner_path(&self, rest: &Path) -> Option<PathBuf> {
        let is_itself = rest.as_os_str().is_empty();
        let Some(name) = &self.file else { return Some(if is_itself { ".".into() } else { rest.into() }) };
        // Another file may have been given the name since.
        let is_same = self.folder.symlink_metadata(name).is_ok_and(|now| system::identity(&now) == self.identity);
        (is_itself && is_same).then(|| name.into())
    }
}

pub struct Grants {
    grants: Vec<Grant>,
    working_folder: PathBuf,
    first_working_folder: PathBuf,
    /// The files that imports have found, which the program may also open by name.
    found_code: HashSet<PathBuf>,
}

impl Grants {
    pub fn new() -> Self {
        let start = std::env::current_dir().map_or_else(|_| "/".into(), system::simplified);
        Self {
            grants: Vec::new(),
            working_folder: start.clone(),
            first_working_folder: start,
            found_code: HashSet::new(),
        }
    }

    pub fn add_folder(&mut self, right: Right, path: &Path) -> io::Result<()> {
        let folder = Dir::open_ambient_dir(path, ambient_authority())?;
        let identity = system::identity(&folder.dir_metadata()?);
        self.grants.push(Grant { right, spellings: self.spellings(path)?, folder, file: None, identity });
        Ok(())
    }

    pub fn add_readable_file(&mut self, path: &Path) -> io::Result<()> {
        let spellings = self.spellings(path)?;
        let (parent, name) = spellings[1].parent().zip(spellings[1].file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        let (folder, file) = (Dir::open_ambient_dir(parent, ambient_authority())?, Some(name.to_owned()));
        let identity = system::identity(&folder.symlink_metadata(name)?);
        self.grants.push(Grant { right: Right::Read, spellings, folder, file, identity });
        Ok(())
    }

    fn spellings(&self, path: &Path) -> io::Result<[PathBuf; 2]> {
        let given = system::simplified(std::path::absolute(self.first_working_folder.join(path))?);
        Ok([normalized(&given), system::simplified(path.canonicalize()?)])
    }

    pub fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    pub fn change_folder(&mut self, path: &Path) -> Result<()> {
        let wanted = normalized(path);
        // A program may always go back to where it started, or to its own folder.
        let is_known = |grant: &Grant| grant.file.is_none() && grant.spellings.contains(&wanted);
        if wanted != self.first_working_folder && !self.grants.iter().any(is_known) {
            self.within(LOOK, path, |folder, path| Ok(folder.open_dir(path)?))?;
        }
        self.working_folder = wanted;
        Ok(())
    }

    /// The absolute path of the host for a path of the program's.
    pub fn resolve(&self, path: &[u8]) -> Result<PathBuf> {
        match path.len() {
            0 => Err(Error::guest(ENOENT)),
            PATH_MAX.. => Err(Error::guest(ENAMETOOLONG)),
            _ => Ok(system::host_path(&self.working_folder, path)),
        }
    }

    /// Whether it is a folder that the program knows to exist: the working folder, a granted one, or one above those.
    pub fn is_known_folder(&self, path: &Path) -> bool {
        let path = normalized(path);
        let granted = self.grants.iter().flat_map(|grant| {
            grant.spellings.iter().flat_map(|spelling| spelling.ancestors().skip(grant.file.is_some().into()))
        });
        self.first_working_folder.ancestors().chain(granted).any(|known| system::is_same_path(known, &path))
    }

    pub fn note_found_code(&mut self, path: &Path) {
        self.found_code.insert(normalized(path));
    }

    pub fn is_found_code(&self, path: &Path) -> bool {
        self.found_code.contains(&normalized(path))
    }

    /// Applies `action` to a granted folder and the rest of an absolute path, trying each grant that the path passes.
    ///
    /// The text of the path only picks the grant. Staying inside it is up to `Dir`, which follows the rest.
    pub fn within<T>(
        &self,
        rights: &[Right],
        path: &Path,
        mut action: impl FnMut(&Dir, &Path) -> Result<T>,
    ) -> Result<T> {
        let (mut components, mut reached) = (path.components(), PathBuf::new());
        while let Some(component) = components.next() {
            step(&mut reached, component);
            let is_reached = |grant: &&Grant| grant.spellings.iter().any(|known| system::is_same_path(known, &reached));
            for grant in self.grants.iter().filter(|grant| rights.contains(&grant.right)).filter(is_reached) {
                let Some(mut inner) = grant.inner_path(components.as_path()) else { continue };
                if inner != Path::new(".") && ends_with_separator(path) {
                    inner.push("");
                }
                match action(&grant.folder, &inner) {
                    Err(error) if error.leads_outside() => {}
                    outcome => return outcome,
                }
            }
        }
        Err(if rights.contains(&Right::Read) { Fault::ReadRefused } else { Fault::WriteRefused }.into())
    }

    /// What the grants show of an open folder. It goes by the folders that really lie above it, since links and
    /// renaming let a path's text say anything.
    pub fn exposure(&self, mut folder: Dir) -> Result<Exposure> {
        let (mut exposure, mut identity) = (Exposure::Nothing, system::identity(&folder.dir_metadata()?));
        loop {
            for grant in self.grants.iter().filter(|grant| grant.identity == identity) {
                match grant.right {
                    Right::Read => return Ok(Exposure::Everything),
                    Right::Import => exposure = Exposure::Code,
                    Right::Write => {}
                }
            }
            // No grant reaches down through a folder that cannot be entered.
            let Ok(parent) = folder.open_parent_dir(ambient_authority()) else { return Ok(exposure) };
            let above = system::identity(&parent.dir_metadata()?);
            if above == identity {
                return Ok(exposure);
            }
            (folder, identity) = (parent, above);
        }
    }
}

/// With `.` and `..` worked out from the text alone.
fn normalized(path: &Path) -> PathBuf {
    let mut reached = PathBuf::new();
    path.components().for_each(|component| step(&mut reached, component));
    reached
}

fn ends_with_separator(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().last().is_some_and(|&last| std::path::is_separator(last.into()))
}

fn step(path: &mut PathBuf, component: Component) {
    match component {
        Component::ParentDir => _ = path.pop(),
        Component::CurDir => {}
        _ => path.push(component),
    }
}
