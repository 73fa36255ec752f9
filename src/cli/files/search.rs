//! Finding the files in a folder or a container.

use std::io;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::containers::{self, Container, Entry};
use super::is_pipe;
use crate::cli::failure::Failure;

/// The extensions by which a search knows a container that nobody named.
const CONTAINER_EXTENSIONS: &[&str] = &["zip", "egg", "whl", "pyz"];

/// Whether the path names a folder, a container, or a folder in one.
pub fn is_folder(path: &Path) -> bool {
    !is_pipe(path) && (path.is_dir() || matches!(containers::folder_at(path), Ok(Some(_))))
}

/// A search through folders. Containers inside a container are part of it.
#[derive(Default)]
pub struct Search<'a> {
    /// The extensions of the files that are wanted, unless all are.
    pub extensions: Option<&'a [&'a str]>,
    /// Whether the containers that lie in a folder on the disk are searched too.
    pub opens_containers: bool,
    /// Those of each folder are sorted.
    pub found: Vec<PathBuf>,
    pub failures: Vec<Failure>,
}

impl Search<'_> {
    /// Adds a file whatever its name, or what a folder holds.
    pub fn add(&mut self, path: &Path) {
        if is_folder(path) { self.add_folder(path) } else { self.found.push(path.to_owned()) }
    }

    fn add_folder(&mut self, folder: &Path) {
        let count_before = self.found.len() + self.failures.len();
        if folder.is_dir() {
            self.walk_disk(folder);
        } else {
            self.enter(folder);
        }
        if let Some(extensions) = self.extensions
            && self.found.len() + self.failures.len() == count_before
        {
            let cause = format_args!("the folder holds no .{} file", extensions.join(" or ."));
            self.failures.push(Failure::in_file(folder, cause));
        }
    }

    fn walk_disk(&mut self, folder: &Path) {
        for entry in WalkDir::new(folder).sort_by_file_name() {
            match entry {
                Ok(entry) if !entry.file_type().is_file() && !entry.path().is_file() => {}
                Ok(entry) if self.opens_containers && has_extension(entry.path(), CONTAINER_EXTENSIONS) => {
                    self.enter(entry.path());
                }
                Ok(entry) => self.offer(entry.into_path()),
                Err(error) => {
                    let cause = error.io_error().map_or_else(String::new, io::Error::to_string);
                    self.failures.push(Failure::in_file(error.path().unwrap_or(folder), cause));
                }
            }
        }
    }

    fn enter(&mut self, path: &Path) {
        match containers::folder_at(path) {
            Ok(Some(Entry { container, name })) => self.walk_container(&container, &name),
            Ok(None) => self.offer(path.to_owned()),
            Err(failure) => self.failures.push(failure),
        }
    }

    fn walk_container(&mut self, container: &Container, folder: &str) {
        for member in container.archive.members_under(folder) {
            let path = container.path.join(member.name());
            if has_extension(&path, CONTAINER_EXTENSIONS) { self.enter(&path) } else { self.offer(path) }
        }
    }

    fn offer(&mut self, path: PathBuf) {
        if self.extensions.is_none_or(|extensions| has_extension(&path, extensions)) {
            self.found.push(path);
        }
    }
}

/// Whether a path has one of the extensions, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
