//! Reading inputs and writing outputs, so that no failure costs the user a file. A path may lead into a container.

pub mod containers;
mod draft;
mod guard;
mod output;
mod platform;
mod search;

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};

pub use guard::protect;
pub use output::{Tree, check_derived_name, make_folder};
pub use search::{Search, has_extension, is_folder};

use super::failure::Failure;
use bytecode::limits::MAX_INPUT_SIZE;
use bytecode::literal::printable;

/// Whether the path is `-`, which stands for standard input or output.
pub fn is_pipe(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// An input's name as messages give it.
pub fn display_name(path: &Path) -> String {
    if is_pipe(path) { "<stdin>".to_owned() } else { printable(path.as_os_str().as_encoded_bytes()) }
}

/// Reads a whole file, a member of a container, or standard input. From then on, no output may replace it.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    if !is_pipe(path)
        && let Ok((file, metadata)) = open(path)
    {
        guard::protect_file(path, &metadata);
        return read_bounded(file, metadata.len()).map_err(|error| Failure::in_file(path, error));
    }
    protect(path);
    match containers::entry_at(path)? {
        Some(entry) => entry.read().map_err(|error| Failure::in_file(path, error)),
        None if is_pipe(path) => read_bounded(io::stdin().lock(), 0).map_err(|error| Failure::in_file(path, error)),
        None => read_from_disk(path),
    }
}

fn read_from_disk(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = open(path).and_then(|(file, metadata)| read_bounded(file, metadata.len()));
    bytes.map_err(|error| Failure::in_file(path, error))
}

fn open(path: &Path) -> io::Result<(File, Metadata)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    Ok((file, metadata))
}

fn read_bounded(reader: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    if expected_size <= MAX_INPUT_SIZE as u64 {
        let mut bytes = Vec::with_capacity(expected_size as usize + 1);
        if reader.take(MAX_INPUT_SIZE as u64 + 1).read_to_end(&mut bytes)? <= MAX_INPUT_SIZE {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("the input is larger than the limit of {} MiB", MAX_INPUT_SIZE >> 20)))
}

/// Writes bytes to standard output as they are.
pub fn print(bytes: &[u8]) -> Result<(), Failure> {
    print_with(|out| out.write_all(bytes))
}

/// Whether what is printed may have colours.
pub fn prints_colors() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// Lets `write` fill standard output.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    write(&mut out).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::Message(format!("standard output: {error}")),
    })
}

/// Writes what was made from `input` to a file, a member of a container, or standard output. A file that is there
/// already stays whole until the new one is complete.
pub fn write(path: &Path, bytes: &[u8], input: &Path) -> Result<(), Failure> {
    if is_pipe(path) {
        return print(bytes);
    }
    protect(input);
    match containers::entry_at(path)? {
        Some(_) => containers::write(vec![(path.to_owned(), bytes.to_vec())]),
        None => output::write(path, bytes),
    }
}

/// Writes a changed copy of a file, which can be run if the original can.
pub fn write_copy(path: &Path, bytes: &[u8], original: &Path) -> Result<(), Failure> {
    write(path, bytes, original)?;
    platform::copy_right_to_run(original, path).map_err(|error| cannot_write(path, error))
}

fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::in_file(path, format_args!("cannot write: {cause}"))
}
