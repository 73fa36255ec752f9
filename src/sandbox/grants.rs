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
use crate::ending::Ending;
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
    /// As the user gave it, but absolute.
    given_path: PathBuf,
    /// Without symbolic links.
    real_path: PathBuf,
    /// The granted folder, or the one that holds the granted file.
    folder: Dir,
    file: Option<OsString>,
    /// That of the granted folder or file.
    identity: Identity,
}

impl Grant {
    fn spellings(&self) -> [&Path; 2] {
        [&self.given_path, &self.real_path]
    }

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
        let given_path = self.absolute(path)?;
        let real_path = system::simplified(path.canonicalize()?);
        self.grants.push(Grant { right, given_path, real_path, folder, file: None, identity });
        Ok(())
    }

    pub fn add_readable_file(&mut self, path: &Path) -> io::Result<()> {
        let given_path = self.absolute(path)?;
        let real_path = system::simplified(path.canonicalize()?);
        let (parent, name) = real_path.parent().zip(real_path.file_name()).ok_or(io::ErrorKind::IsADirectory)?;
        let folder = Dir::open_ambient_dir(parent, ambient_authority())?;
        let file = Some(name.to_owned());
        let identity = system::identity(&folder.symlink_metadata(name)?);
        self.grants.push(Grant { right: Right::Read, given_path, real_path, folder, file, identity });
        Ok(())
    }

    fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(normalized(&system::simplified(std::path::absolute(self.first_working_folder.join(path))?)))
    }

    pub fn working_folder(&self) -> &Path {
        &self.working_folder
    }

    pub fn change_folder(&mut self, path: &Path) -> Result<()> {
        // Links are followed now, so that `..` then leads where it does for the system.
        let entered = self.through_grant(LOOK, path, |grant, inner| {
            grant.folder.open_dir(inner)?;
            Ok(grant.real_path.join(grant.folder.canonicalize(inner)?))
        });
        self.working_folder = match entered {
            Err(Error::Guest(Fault::ReadRefused)) if self.may_return_to(&normalized(path)) => normalized(path),
            entered => normalized(&entered?),
        };
        Ok(())
    }

    /// A program may always go back to where it started, or to its own folder.
    fn may_return_to(&self, path: &Path) -> bool {
        let is_granted = |grant: &Grant| grant.file.is_none() && grant.spellings().contains(&path);
        path == self.first_working_folder || self.grants.iter().any(is_granted)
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
            grant.spellings().into_iter().flat_map(|spelling| spelling.ancestors().skip(grant.file.is_some().into()))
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
        self.through_grant(rights, path, |grant, inner| action(&grant.folder, inner))
    }

    fn through_grant<T>(
        &self,
        rights: &[Right],
        path: &Path,
        mut action: impl FnMut(&Grant, &Path) -> Result<T>,
    ) -> Result<T> {
        let mut components = path.components();
        let mut reached = PathBuf::with_capacity(path.as_os_str().len());
        while let Some(component) = components.next() {
            step(&mut reached, component);
            let is_reached =
                |grant: &&Grant| grant.spellings().iter().any(|known| system::is_same_path(known, &reached));
            for grant in self.grants.iter().filter(|grant| rights.contains(&grant.right)).filter(is_reached) {
                let Some(mut inner) = grant.inner_path(components.as_path()) else { continue };
                if inner != Path::new(".") {
                    Ending::of(path).append_to(&mut inner);
                }
                match action(grant, &inner) {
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
        let mut exposure = Exposure::Nothing;
        let mut identity = system::identity(&folder.dir_metadata()?);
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
    for component in path.components() {
        step(&mut reached, component);
    }
    reached
}

fn step(path: &mut PathBuf, component: Component) {
    match component {
        Component::ParentDir => _ = path.pop(),
        Component::CurDir => {}
        _ => path.push(component),
    }
}
