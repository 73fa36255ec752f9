//! Reading inputs and writing outputs, so that no failure costs the user a file.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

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

/// Reads a whole file, or standard input.
pub fn read(path: &Path) -> Result<Vec<u8>, Failure> {
    let bytes = if is_pipe(path) {
        read_bounded(io::stdin().lock(), 0)
    } else {
        File::open(path).and_then(|file| read_bounded(&file, file.metadata()?.len()))
    };
    bytes.map_err(|error| Failure::in_file(path, error))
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
    print_with(io::stdout().lock(), |out| out.write_all(bytes))
}

/// Lets `write` fill standard output, which may be wrapped in a stream that strips colours.
pub fn print_with<Out: Write>(out: Out, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = io::BufWriter::new(out);
    write(&mut out).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        ErrorKind::BrokenPipe => Failure::ClosedPipe,
        _ => Failure::Message(format!("standard output: {error}")),
    })
}

/// Writes what was made from `input`. A file that is there already stays whole until the new one is complete.
pub fn write(path: &Path, bytes: &[u8], input: &Path) -> Result<(), Failure> {
    if is_pipe(path) {
        return print(bytes);
    }
    let written = match fs::metadata(path) {
        Ok(existing) if existing.is_file() => overwrite(path, existing, bytes, input),
        // A device or a named pipe is written to, not replaced.
        Ok(_) => fs::write(path, bytes),
        Err(_) => replace(path, bytes, None),
    };
    written.map_err(|error| Failure::in_file(path, format_args!("cannot write: {error}")))
}

fn overwrite(path: &Path, existing: Metadata, bytes: &[u8], input: &Path) -> io::Result<()> {
    let real_path = path.canonicalize()?;
    let input = if is_pipe(input) { Path::new("/dev/stdin") } else { input };
    if input.canonicalize().is_ok_and(|input| input == real_path) {
        return Err(io::Error::other("it is the input; name another output with -o"));
    } else if existing.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    replace(&real_path, bytes, Some(existing.permissions()))
}

fn replace(path: &Path, bytes: &[u8], permissions: Option<fs::Permissions>) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    // Made by hand, because a temporary file would otherwise be private to its owner.
    let mut draft = tempfile::Builder::new().prefix(".pyasm").make_in(folder, |path| File::create_new(path))?;
    draft.as_file_mut().write_all(bytes)?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.persist(path)?;
    Ok(())
}
