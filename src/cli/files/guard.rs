//! What this process has read and written, so that no output replaces an input or another output.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::Metadata;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::platform::{self, FileId, Stream};
use super::{containers, is_pipe};

/// Each input as a file, and a path inside it if that is a container.
static INPUTS: Mutex<BTreeSet<(FileId, PathBuf)>> = Mutex::new(BTreeSet::new());
static OUTPUTS: Mutex<BTreeSet<OsString>> = Mutex::new(BTreeSet::new());

/// Keeps outputs from replacing an input, by whatever name or link they reach it.
pub fn protect(input: &Path) {
    let identity =
        if is_pipe(input) { Stream::Input.file().map(|file| (file, PathBuf::new())) } else { identify(input) };
    INPUTS.lock().expect("no thread panics").extend(identity);
}

/// The same for what has been opened, and so lies in no container.
pub fn protect_file(input: &Path, metadata: &Metadata) {
    let file = FileId::new(input, metadata).filter(|_| metadata.is_file());
    INPUTS.lock().expect("no thread panics").extend(file.map(|file| (file, PathBuf::new())));
}

/// Fails if the path leads to an input.
pub fn check_not_input(output: &Path) -> io::Result<()> {
    if identify(output).is_some_and(|identity| INPUTS.lock().expect("no thread panics").contains(&identity)) {
        return Err(io::Error::other("it is the input; name another output with -o"));
    }
    Ok(())
}

/// Reserves a path without links for one output.
pub fn claim(real_path: &Path) -> io::Result<()> {
    if !OUTPUTS.lock().expect("no thread panics").insert(platform::fold_case(real_path).into()) {
        return Err(io::Error::other("another output of this command goes to the same file"));
    }
    Ok(())
}

fn identify(path: &Path) -> Option<(FileId, PathBuf)> {
    let (file, metadata, inside) = containers::find_file(path)?;
    Some((FileId::new(file, &metadata)?, inside.to_owned()))
}
