//! The requests that name a path, each under the right that it needs.

use std::collections::HashSet;
use std::fs::{File, FileTimes};
use std::io;
use std::path::{Component, Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use cap_std::fs::{Dir, Metadata};
use vm::guest::errno::{EACCES, EEXIST, EINVAL, EISDIR, ENOENT, EPERM};
use vm::guest::flags::*;
use vm::guest::kind::S_IFDIR;
use vm::host::{Fault, Status};

use crate::code;
use crate::ending::Ending;
use crate::error::{Error, Result};
use crate::grants::{Exposure, Grants, LOOK, READ, Right, WRITE};
use crate::system::{self, Identity};

/// A program sets no set-user-ID, set-group-ID or sticky bit.
const PLAIN_PERMISSIONS: u32 = 0o777;

/// A way to give a file another name.
type Relink = fn(&Dir, &Path, &Dir, &Path) -> io::Result<()>;

/// What a question about a path is about, if the path ends in a symbolic link.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    Followed,
    Itself,
}

pub struct Files {
    pub grants: Grants,
    /// The permissions that new files lack, once the program has chosen them in place of the process's own.
    creation_mask: Option<u32>,
    /// The files that the program has made or emptied. They hold nothing that it does not know.
    written: HashSet<Identity>,
}

impl Files {
    pub fn new() -> Self {
        Self { grants: Grants::new(), creation_mask: None, written: HashSet::new() }
    }

    fn within<T>(&self, rights: &[Right], path: &[u8], action: impl Fn(&Dir, &Path) -> io::Result<T>) -> Result<T> {
        self.grants.within(rights, &self.grants.resolve(path)?, |folder, path| Ok(action(folder, path)?))
    }

    /// Fails unless the path lies under one of the rights, whether or not a file is there.
    fn permit(&self, rights: &[Right], path: &[u8]) -> Result<()> {
        match self.within(rights, path, |folder, path| folder.metadata(path)) {
            Err(error) if !error.is(ENOENT) => Err(error),
            _ => Ok(()),
        }
    }

    /// Falls back on the right to import for a file that an import has found.
    fn or_as_code<T>(&self, outcome: Result<T>, path: &[u8], as_code: fn(&Grants, &Path) -> Result<T>) -> Result<T> {
        let Err(Error::Guest(Fault::ReadRefused)) = outcome else { return outcome };
        let path = self.grants.resolve(path)?;
        if self.grants.is_found_code(&path) { as_code(&self.grants, &path) } else { outcome }
    }

    pub fn open(&mut self, path: &[u8], flags: i32, permissions: u32) -> Result<File> {
        if flags & (O_ACCMODE | O_CREAT | O_TRUNC) == 0 {
            let opened =
                self.grants.within(READ, &self.grants.resolve(path)?, |folder, path| open(folder, path, flags, 0));
            return self.or_as_code(opened, path, code::open);
        }
        let file = self.grants.within(WRITE, &self.grants.resolve(path)?, |folder, path| {
            if flags & O_ACCMODE != O_WRONLY
                && self.exposure_of(folder, &followed(folder, path)?)? < Exposure::Everything
            {
                return Err(Fault::ReadRefused.into());
            }
            self.open_or_create(folder, path, flags, permissions & PLAIN_PERMISSIONS)
        })?;
        let metadata = Metadata::from_file(&file)?;
        if metadata.is_file() && metadata.len() == 0 {
            self.written.insert(system::identity(&metadata));
        }
        Ok(file)
    }

    fn open_or_create(&self, folder: &Dir, path: &Path, flags: i32, permissions: u32) -> Result<File> {
        let Some(mask) = self.creation_mask.filter(|_| flags & O_CREAT != 0) else {
            return open(folder, path, flags, permissions);
        };
        // The process's own mask is not the program's to change, so a new file gets its permissions afterwards.
        match open(folder, path, flags | O_EXCL, permissions & !mask) {
            Ok(file) => {
                system::set_file_permissions(&file, permissions & !mask)?;
                Ok(file)
            }
            Err(error) if error.is(EEXIST) => open(folder, path, flags, permissions & !mask),
            Err(error) => Err(error),
        }
    }

    /// Gives the mask that held before.
    pub fn set_creation_mask(&mut self, mask: u32) -> u32 {
        self.creation_mask.replace(mask & PLAIN_PERMISSIONS).unwrap_or_else(system::creation_mask)
    }

    pub fn find_code(&mut self, path: &[u8]) -> Result<Status> {
        let path = self.grants.resolve(path)?;
        let metadata = code::find(&self.grants, &path)?;
        if metadata.is_file() {
            self.grants.note_found_code(&path);
        }
        Ok(system::status(&metadata))
    }

    pub fn open_code(&self, path: &[u8]) -> Result<File> {
        code::open(&self.grants, &self.grants.resolve(path)?)
    }

    pub fn status(&self, path: &[u8], link: Link) -> Result<Status> {
        let look = |folder: &Dir, path: &Path| metadata(folder, path, link);
        match self.or_as_code(self.within(LOOK, path, look), path, code::find) {
            // `os.path.realpath` and `os.makedirs` ask about each folder on the way, and learn nothing new from this.
            Err(Error::Guest(Fault::ReadRefused)) if self.grants.is_known_folder(&self.grants.resolve(path)?) => {
                Ok(Status { mode: S_IFDIR | 0o111, ..Status::default() })
            }
            metadata => Ok(system::status(&metadata?)),
        }
    }

    pub fn access(&self, path: &[u8], uses: i32) -> Result<()> {
        if uses & !(R_OK | W_OK | X_OK) != 0 {
            return Err(Error::guest(EINVAL));
        }
        let status = self.status(path, Link::Followed)?;
        if uses & R_OK != 0 {
            self.or_as_code(self.permit(READ, path), path, |_, _| Ok(()))?;
        }
        if uses & W_OK != 0 {
            self.permit(WRITE, path)?;
        }
        let [.., owner, _] = status.identity;
        let allowed = status.mode >> if owner == system::user() { 6 } else { 0 };
        if uses as u32 & !allowed & 0o7 == 0 { Ok(()) } else { Err(Error::guest(EACCES)) }
    }

    pub fn list(&self, path: &[u8]) -> Result<Vec<Vec<u8>>> {
        self.within(READ, path, |folder, path| {
            folder.read_dir(path)?.map(|entry| Ok(entry?.file_name().into_encoded_bytes())).collect()
        })
    }

    pub fn read_link(&self, path: &[u8]) -> Result<Vec<u8>> {
        self.within(READ, path, |folder, path| folder.read_link_contents(path))
            .map(|target| system::guest_path(&target))
    }

    fn change(&self, path: &[u8], action: impl Fn(&Dir, &Path) -> io::Result<()>) -> Result<()> {
        self.within(WRITE, path, action)
    }

    pub fn make_folder(&self, path: &[u8], permissions: u32) -> Result<()> {
        let permissions = permissions & PLAIN_PERMISSIONS & !self.creation_mask.unwrap_or(0);
        self.change(path, |folder, path| {
            system::make_folder(folder, path, permissions)?;
            if self.creation_mask.is_some() { system::set_permissions(folder, path, permissions) } else { Ok(()) }
        })
    }

    pub fn remove_folder(&self, path: &[u8]) -> Result<()> {
        self.change(path, |folder, path| {
            // cap-std would take a final slash for `/.`.
            folder.remove_dir(if Ending::of(path) == Ending::Slash { path.components().as_path() } else { path })
        })
    }

    pub fn remove_file(&self, path: &[u8]) -> Result<()> {
        self.change(path, |folder, path| folder.remove_file(path))
    }

    pub fn rename(&self, from: &[u8], to: &[u8]) -> Result<()> {
        self.relink(from, to, |source, from, target, to| {
            // cap-std would drop the slash, and give a file the name that was meant for its folder.
            if Ending::of(to) == Ending::Slash && !source.symlink_metadata(from)?.is_dir() {
                return Err(io::ErrorKind::NotADirectory.into());
            }
            source.rename(from, target, to)
        })
    }

    pub fn hard_link(&self, from: &[u8], to: &[u8]) -> Result<()> {
        self.relink(from, to, |source, from, target, to| source.hard_link(from, target, to))
    }

    /// What the grants show of the folder that holds a path.
    fn exposure_of(&self, folder: &Dir, path: &Path) -> Result<Exposure> {
        let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        self.grants.exposure(folder.open_dir(parent.unwrap_or(Path::new(".")))?)
    }

    /// Gives a file a new name, unless that would let the program read what it could only write.
    fn relink(&self, from: &[u8], to: &[u8], action: Relink) -> Result<()> {
        let to = self.grants.resolve(to)?;
        self.grants.within(WRITE, &self.grants.resolve(from)?, |source, from| {
            let moved = source.symlink_metadata(from)?;
            let before = self.exposure_of(source, from)?;
            let was_known = before.shows(from) || self.written.contains(&system::identity(&moved));
            self.grants.within(WRITE, &to, |target, to| {
                let after = self.exposure_of(target, to)?;
                // A folder or a container may hold code whatever its name.
                let shows_more =
                    if moved.is_dir() { after > before } else { !was_known && (after > before || after.shows(to)) };
                if shows_more { Err(Fault::ReadRefused.into()) } else { Ok(action(source, from, target, to)?) }
            })
        })
    }

    /// A link may only point downwards: wherever it is moved to, it then leads no other program out of the folder.
    pub fn symbolic_link(&self, target: &[u8], link: &[u8]) -> Result<()> {
        let target = system::host_path(Path::new(""), target);
        let leads_up = |part| !matches!(part, Component::Normal(_) | Component::CurDir);
        if target.components().any(leads_up) {
            return Err(Error::guest(EPERM));
        }
        self.change(link, |folder, link| system::symbolic_link(folder, &target, link))
    }

    pub fn set_permissions(&self, path: &[u8], permissions: u32) -> Result<()> {
        self.change(path, |folder, path| system::set_permissions(folder, path, permissions & PLAIN_PERMISSIONS))
    }

    pub fn set_times(&self, path: &[u8], [accessed, modified]: [f64; 2]) -> Result<()> {
        let moment = |seconds: f64| {
            let distance = Duration::try_from_secs_f64(seconds.abs()).ok()?;
            if seconds < 0.0 { UNIX_EPOCH.checked_sub(distance) } else { UNIX_EPOCH.checked_add(distance) }
        };
        let (accessed, modified) = moment(accessed).zip(moment(modified)).ok_or(Error::guest(EINVAL))?;
        let times = FileTimes::new().set_accessed(accessed).set_modified(modified);
        self.change(path, |folder, path| {
            folder.open_with(path, &system::options_for_times())?.into_std().set_times(times)
        })
    }
}

fn metadata(folder: &Dir, path: &Path, link: Link) -> io::Result<Metadata> {
    // To follow a path safely takes three system calls. A single name needs one, unless it turns out to be a link.
    let is_single_name = path.parent() == Some(Path::new(""));
    if Ending::of(path) == Ending::Name && (link == Link::Itself || is_single_name) {
        let own = folder.symlink_metadata(path)?;
        if link == Link::Itself || !own.is_symlink() {
            return Ok(own);
        }
    }
    folder.metadata(path)
}

fn open(folder: &Dir, path: &Path, flags: i32, permissions: u32) -> Result<File> {
    match folder.open_with(path, &system::open_options(flags, permissions)).map_err(Error::from) {
        Ok(file) => Ok(file.into_std()),
        // That is how Windows refuses to open a folder.
        Err(error) if error.is(EACCES) && !error.leads_outside() && folder.is_dir(path) => Err(Error::guest(EISDIR)),
        Err(error) => Err(error),
    }
}

/// The path with its links followed, or as it is for a file that is yet to be made.
fn followed(folder: &Dir, path: &Path) -> io::Result<PathBuf> {
    match folder.canonicalize(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(path.to_owned()),
        outcome => outcome,
    }
}
