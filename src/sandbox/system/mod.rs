//! All that differs between operating systems. Both modules define the same names.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::io;
use std::path::Path;

use cap_std::fs::Dir;

#[cfg(unix)]
pub use self::unix::*;
#[cfg(windows)]
pub use self::windows::*;

/// What tells one file from all others, under any of its names: its device and its number there.
pub type Identity = [u64; 2];

/// Whether the usual file system takes `A` and `a` for one name.
const IGNORES_CASE: bool = cfg!(any(windows, target_os = "macos"));

pub fn is_same_path(left: &Path, right: &Path) -> bool {
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    left.as_os_str() == right.as_os_str() || (IGNORES_CASE && folded(left) == folded(right))
}

/// Whether a file that exists has exactly the name that ends the path, so that `import string` finds no `String.py`.
pub fn has_exact_case(folder: &Dir, path: &Path) -> io::Result<bool> {
    let Some(name) = path.file_name().filter(|_| IGNORES_CASE) else { return Ok(true) };
    Ok(folder.read_dir(path.with_file_name("."))?.flatten().any(|entry| entry.file_name() == name))
}

pub fn guest_path(path: &Path) -> Vec<u8> {
    path_for_program(path).into_os_string().into_encoded_bytes()
}
