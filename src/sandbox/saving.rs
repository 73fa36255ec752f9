//! The folder that takes the code which a program makes.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, OpenOptions};

use crate::error::Result;

pub struct CodeFolder {
    path: PathBuf,
    folder: Dir,
    /// The number in the last file's name.
    count: usize,
}

impl CodeFolder {
    pub fn create(path: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(path)?;
        Ok(Self { path: path.to_owned(), folder: Dir::open_ambient_dir(path, cap_std::ambient_authority())?, count: 0 })
    }

    /// Saves files under the next number at which none is overwritten, and gives their paths.
    pub fn save(&mut self, files: &[(&str, &[u8])]) -> Result<Vec<Vec<u8>>> {
        let numbered = |count: usize, name: &str| format!("{count:04}-{name}");
        self.count += 1;
        while files.iter().any(|(name, _)| self.folder.symlink_metadata(numbered(self.count, name)).is_ok()) {
            self.count += 1;
        }
        let mut paths = Vec::new();
        for (name, contents) in files {
            let name = numbered(self.count, name);
            let written =
                self.folder.open_with(&name, OpenOptions::new().write(true).create_new(true))?.write_all(contents);
            if let Err(error) = written {
                _ = self.folder.remove_file(&name);
                return Err(error.into());
            }
            paths.push(self.path.join(name).into_os_string().into_encoded_bytes());
        }
        Ok(paths)
    }
}
