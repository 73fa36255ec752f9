//! A program sees `C:\Users\me` as `/C:/Users/me`, and `\\server\share` as `//server/share`. It may use either form.

use std::ffi::OsString;
use std::path::{Component, Path, PathBuf, Prefix};

/// Takes the place of a name that is not plain. Windows rejects it, and outside the grants it is refused like any other.
const INVALID_NAME: &str = "?";

/// A path of this system as a program should see it, such as in `sys.path`. Only Windows spells them differently.
pub fn path_for_program(path: &Path) -> PathBuf {
    let path = simplified(path.to_owned());
    let has_drive =
        matches!(path.components().next(), Some(Component::Prefix(it)) if matches!(it.kind(), Prefix::Disk(_)));
    let root = if has_drive && path.has_root() { "/" } else { "" };
    format!("{root}{}", path.to_string_lossy().replace('\\', "/")).into()
}

/// Without the `\\?\` that `canonicalize` puts ahead, so that two spellings of a path can be compared.
pub fn simplified(path: PathBuf) -> PathBuf {
    let mut components = path.components();
    let Some(Component::Prefix(prefix)) = components.next() else { return path };
    let start: OsString = match prefix.kind() {
        Prefix::VerbatimDisk(letter) => format!("{}:", char::from(letter)).into(),
        Prefix::VerbatimUNC(server, share) => format!(r"\\{}\{}", server.display(), share.display()).into(),
        _ => return path,
    };
    let mut simple = PathBuf::from(start);
    simple.extend(components);
    simple
}

/// The result is only compared with the grants and then followed inside one, so it reaches no other drive or server.
pub fn host_path(working_folder: &Path, path: &[u8]) -> PathBuf {
    let text = String::from_utf8_lossy(path).replace(char::REPLACEMENT_CHARACTER, INVALID_NAME).replace('/', "\\");
    let mut names = text.split('\\').filter(|name| !name.is_empty());
    let mut reached = working_folder.to_owned();
    if text.starts_with(r"\\") && !names.clone().next().is_some_and(is_drive) {
        reached = format!(r"\\{}\{}\", names.next().unwrap_or_default(), names.next().unwrap_or_default()).into();
    } else if text.starts_with('\\') {
        // The root of the working folder's drive.
        reached.push("\\");
    }
    for name in names {
        match name {
            // `os.path.abspath` takes `C:\data` for a relative path, and puts the working folder ahead of it.
            _ if is_drive(name) => reached = format!("{name}\\").into(),
            "." | ".." => reached.push(name),
            _ if is_plain(name) => reached.push(name),
            _ => reached.push(INVALID_NAME),
        }
    }
    if text.ends_with('\\') {
        reached.push("");
    }
    reached
}

fn is_drive(name: &str) -> bool {
    matches!(name.as_bytes(), [letter, b':'] if letter.is_ascii_alphabetic())
}

/// Whether Windows takes it for just that file: not for a device, a stream inside a file, or a shorter name.
fn is_plain(name: &str) -> bool {
    let has_special_character = name.chars().any(|character| character < ' ' || "<>:\"|?*".contains(character));
    !has_special_character && !name.ends_with(['.', ' ']) && !is_device(name)
}

/// These names are devices in every folder, and with any extension.
fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port = port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number));
    is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem)
}
