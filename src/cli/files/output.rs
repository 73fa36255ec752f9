//! Where on the disk an output really goes.

use std::collections::HashMap;
use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;

use super::platform::{self, FileId, Stream};
use super::{cannot_write, containers, draft, guard, print};
use crate::cli::failure::Failure;

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// The folder that a command mirrors its input into.
pub struct Tree<'a> {
    root: &'a Path,
    /// The path without links of each folder that is known to lie inside.
    real_folders: Mutex<HashMap<PathBuf, PathBuf>>,
}

impl<'a> Tree<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, real_folders: Mutex::default() }
    }

    /// Writes a file on the disk, and makes its folder. Gives the bytes back if the path leads into a container.
    pub fn write(&self, path: &Path, bytes: Vec<u8>) -> Result<Option<Vec<u8>>, Failure> {
        // Asking the system about every part of every path would take a tenth of the time of `dis`.
        if let Some(real_path) = self.real_path(path)
            && let Ok(existing) = if_found(real_path.symlink_metadata())
            && existing.as_ref().is_none_or(Metadata::is_file)
        {
            return write_over(path, existing, || Ok(real_path), &bytes).map(|()| None);
        }
        if containers::entry_at(path)?.is_some() {
            return Ok(Some(bytes));
        }
        let folder = path.parent().unwrap_or(self.root);
        check_derived_name(path, Some(self.root))?;
        make_folder(folder)?;
        if let (Ok(real_folder), Ok(real_root)) = (folder.canonicalize(), self.root.canonicalize())
            && real_folder.starts_with(real_root)
        {
            self.real_folders.lock().expect("no thread panics").insert(folder.to_owned(), real_folder);
        }
        write(path, &bytes).map(|()| None)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        Some(self.real_folders.lock().expect("no thread panics").get(path.parent()?)?.join(path.file_name()?))
    }
}

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let existing = if_found(fs::metadata(path)).map_err(|error| cannot_write(path, error))?;
    write_over(path, existing, || follow_links(path), bytes)
}

fn if_found(metadata: io::Result<Metadata>) -> io::Result<Option<Metadata>> {
    match metadata {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        found => found.map(Some),
    }
}

fn write_over(
    path: &Path,
    existing: Option<Metadata>,
    real_path: impl FnOnce() -> io::Result<PathBuf>,
    bytes: &[u8],
) -> Result<(), Failure> {
    let failure = |error| cannot_write(path, error);
    if existing.as_ref().is_some_and(Metadata::is_file) {
        guard::check_not_input(path).map_err(failure)?;
    }
    // What the shell opened for this process may be a log that others write to as well.
    let file = existing.as_ref().and_then(|existing| FileId::new(path, existing));
    if file.is_some() && file == Stream::Output.file() {
        return print(bytes);
    } else if file.is_some() && file == Stream::Error.file() {
        return io::stderr().write_all(bytes).map_err(failure);
    }
    // A device or a named pipe is written to, not replaced.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return write_in_place(OpenOptions::new().write(true), path, bytes).map_err(failure);
    }
    let real_path = real_path().map_err(failure)?;
    if platform::names_descriptor(&real_path) {
        return write_in_place(OpenOptions::new().append(true), path, bytes).map_err(failure);
    }
    guard::claim(&real_path).map_err(failure)?;
    draft::replace(&real_path, existing.as_ref(), bytes).map_err(failure)
}

fn write_in_place(options: &OpenOptions, path: &Path, bytes: &[u8]) -> io::Result<()> {
    options.open(path)?.write_all(bytes)
}

/// The path at the end of all links, whether or not a file is there. It stops at an open descriptor's name.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return Ok(path) };
        let folder = folder.canonicalize()?;
        path = folder.join(name);
        if !path.is_symlink() || platform::names_descriptor(&path) {
            return Ok(path);
        }
        path = folder.join(path.read_link()?);
    }
    Err(io::Error::other("there are too many links in a row"))
}

/// Checks an output whose name the command chose. The user never asked to overwrite what a link there leads to, so
/// that must be a file of the same kind, and if a tree is mirrored, one inside that tree.
pub fn check_derived_name(output: &Path, tree: Option<&Path>) -> Result<(), Failure> {
    // This comes first, since another thread may make the tree between the two looks.
    let tree = tree.and_then(|tree| tree.canonicalize().ok());
    let Some(existing) = output.ancestors().find(|path| path.symlink_metadata().is_ok()) else { return Ok(()) };
    let real_path = follow_links(existing).map_err(|error| cannot_write(output, error))?;
    if existing == output && real_path.extension() != output.extension() {
        return Err(cannot_write(output, "it is a link to another kind of file"));
    }
    if tree.is_some_and(|tree| !real_path.starts_with(tree)) {
        return Err(cannot_write(output, "a link leads out of the output folder"));
    }
    Ok(())
}

/// Makes a folder with its parents. Inside a container there is nothing to make.
pub fn make_folder(folder: &Path) -> Result<(), Failure> {
    if folder.is_dir() || containers::leads_into_container(folder) {
        return Ok(());
    }
    fs::create_dir_all(folder).map_err(|error| Failure::in_file(folder, error))
}
