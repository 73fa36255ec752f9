//! The right to import: it shows the files that hold code, and no others.

use std::fs::File;
use std::path::Path;

use cap_std::fs::{Dir, Metadata};
use vm::guest::errno::ENOENT;
use vm::guest::flags::O_RDONLY;
use vm::host::Fault;

use crate::error::{Error, Result};
use crate::grants::{CODE, Grants, READ};
use crate::system;

pub fn is_code(name: &Path) -> bool {
    name.extension().is_some_and(|found| ["py", "pyc", "pyo", "pyasm"].iter().any(|known| found == *known))
}

/// Facts about a folder or a file of code. Any file counts as code where reading is granted.
pub fn find(grants: &Grants, path: &Path) -> Result<Metadata> {
    reach(grants, path, |_, _, metadata| Ok(metadata))
}

pub fn open(grants: &Grants, path: &Path) -> Result<File> {
    reach(grants, path, |folder, path, _| Ok(folder.open_with(path, &system::open_options(O_RDONLY, 0))?.into_std()))
}

fn reach<T>(grants: &Grants, path: &Path, action: impl Fn(&Dir, &Path, Metadata) -> Result<T>) -> Result<T> {
    let as_code = grants.within(CODE, path, |folder, path| {
        let mut metadata = folder.symlink_metadata(path)?;
        // A link with the name of a module may lead to any file.
        let mut real_path = path.to_owned();
        if metadata.is_symlink() {
            (metadata, real_path) = (folder.metadata(path)?, folder.canonicalize(path)?);
        }
        if !system::has_exact_case(folder, path)? {
            return Err(Error::guest(ENOENT));
        }
        if metadata.is_dir() || is_code(&real_path) {
            action(folder, path, metadata)
        } else {
            Err(Fault::ReadRefused.into())
        }
    });
    match as_code {
        Err(Error::Guest(Fault::ReadRefused)) => {
            grants.within(READ, path, |folder, path| action(folder, path, folder.metadata(path)?))
        }
        outcome => outcome,
    }
}
