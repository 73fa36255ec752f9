//! How a path ends. Its components do not show that, but the system goes by it.

use std::path::{Path, PathBuf, is_separator};

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// `data`, which may be any file.
    Name,
    /// `data/`, which must be a folder.
    Slash,
    /// `data/.`, which is an entry inside the folder, and so cannot be made, renamed or removed.
    Dot,
}

impl Ending {
    pub fn of(path: &Path) -> Self {
        let mut names = path.as_os_str().as_encoded_bytes().rsplit(|&byte| is_separator(byte.into()));
        match names.clone().find(|name| !name.is_empty()) {
            Some(b".") => Self::Dot,
            _ if names.next() == Some(b"") => Self::Slash,
            _ => Self::Name,
        }
    }

    pub fn append_to(self, path: &mut PathBuf) {
        match self {
            Self::Name => {}
            Self::Slash => path.push(""),
            Self::Dot => path.push("."),
        }
    }
}
