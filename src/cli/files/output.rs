//! Where on the disk an output really goes.

use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path, PathBuf};

use super::platform::{self, FileId, Stream};
use super::{cannot_write, containers, draft, guard, print};
use crate::cli::failure::Failure;

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Failure> {
    let failure = |error| cannot_write(path, error);
    let existing = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        found => Some(found.map_err(failure)?),
    };
    if existing.as_ref().is_some_and(Metadata::is_file) {
        guard::check_not_input(path).map_err(failure)?;
    }
    // What the shell opened for this process may be a log that others write to as well.
    let file = existing.as_ref().and_then(|_| FileId::of(path));
    if file.is_some() && file == Stream::Output.file() {
        return print(bytes);
    } else if file.is_some() && file == Stream::Error.file() {
        return io::stderr().write_all(bytes).map_err(failure);
    }
    write_file(path, existing, bytes).map_err(failure)
}

fn write_file(path: &Path, existing: Option<Metadata>, bytes: &[u8]) -> io::Result<()> {
    // A device or a named pipe is written to, not replaced.
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return OpenOptions::new().write(true).open(path)?.write_all(bytes);
    }
    let real_path = follow_links(path)?;
    if platform::names_descriptor(&real_path) {
        return OpenOptions::new().append(true).open(path)?.write_all(bytes);
    }
    guard::claim(&real_path)?;
    draft::replace(&real_path, existing.as_ref(), bytes)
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
    let Some(existing) = output.ancestors().find(|path| path.symlink_metadata().is_ok()) else { return Ok(()) };
    let real_path = follow_links(existing).map_err(|error| cannot_write(output, error))?;
    if existing == output && real_path.extension() != output.extension() {
        return Err(cannot_write(output, "it is a link to another kind of file"));
    }
    let tree = tree.and_then(|tree| tree.canonicalize().ok());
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
