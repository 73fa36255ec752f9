//! What kind of file some bytes are.

use bytecode::Pyc;

use crate::executable::Executable;
use crate::field::has_at;
use crate::{Error, Kind, py2exe, pyinstaller, zip};

/// Formats that are not read, each with the offset and the bytes of its signature.
const FOREIGN: &[(u64, &[u8], &str)] = &[
    (0, b"7z\xbc\xaf\x27\x1c", "a 7-Zip archive"),
    (0, b"Rar!\x1a\x07", "a RAR archive"),
    (0, b"\x1f\x8b\x08", "a file compressed with gzip"),
    (4, b"1AY&SY", "a file compressed with bzip2"),
    (0, b"\xfd7zXZ\0", "a file compressed with xz"),
    (0, b"\x28\xb5\x2f\xfd", "a file compressed with Zstandard"),
    (257, b"ustar\0", "a tar archive"),
    (257, b"ustar  \0", "a tar archive"),
    (0, b"MSCF\0\0\0\0", "a cabinet archive"),
    (0, b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "a Windows installer or another compound file"),
    (0, b"RPA-3.0 ", "a Ren'Py archive"),
    (0, b"RPA-2.0 ", "a Ren'Py archive"),
    (0, b"RENPY RPC2", "a compiled Ren'Py script"),
    (0, b"PYARMOR\0", "code that PyArmor encrypted"),
];

/// Whether the bytes look like a container, be it damaged or of a format that is not read.
/// [`Archive::open`](crate::Archive::open) says which.
pub fn is_container(bytes: &[u8]) -> bool {
    kind_of(bytes) != Err(Error::NotAContainer)
}

pub fn kind_of(bytes: &[u8]) -> Result<Kind, Error> {
    if Pyc::named_version(bytes) != Ok(None) {
        return Err(Error::NotAContainer);
    }
    if zip::starts(bytes) {
        return Ok(Kind::Zip);
    }
    if bytes.starts_with(pyinstaller::PYZ_SIGNATURE) {
        return Ok(Kind::Pyz);
    }
    // Marshal data may hold a container as a constant, but never ends with one. A program may end in its signature.
    let executable = Executable::of(bytes);
    let is_in_place = |end: u64| executable.is_some() || end == bytes.len() as u64;
    if pyinstaller::find_cookie(bytes).is_some_and(|cookie| is_in_place(cookie.end)) {
        return Ok(Kind::PyInstaller);
    }
    if py2exe::find_resource(bytes).is_some() {
        return Ok(Kind::Py2exe);
    }
    if zip::find_end(bytes).is_some_and(|record| is_in_place(record.end)) {
        return Ok(Kind::Zip);
    }
    let foreign = FOREIGN.iter().find(|&&(offset, signature, _)| has_at(bytes, offset, signature));
    let description = executable.map(Executable::description).or(foreign.map(|&(.., description)| description));
    Err(description.map_or(Error::NotAContainer, Error::Foreign))
}
