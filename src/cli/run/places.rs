//! Where a program's main module is, and what it imports from. Either may lie in a container.

use std::path::{Path, PathBuf};

use archive::Kind;

use crate::cli::failure::Failure;
use crate::cli::files::{self, containers};

/// The environment variable whose entries act as `--path`.
const PATH_VARIABLE: &str = "PYASM_PATH";
/// What running a folder or a zip file runs, in the order of preference.
const MAIN_MODULES: [&str; 4] = ["__main__.py", "__main__.pyasm", "__main__.pyc", "__main__.pyo"];
/// Where py2exe puts the modules, unless they are in the program itself.
const PY2EXE_LIBRARY: &str = "library.zip";

/// The file or member to run, for what the command line names.
pub fn main_module(named: &Path) -> PathBuf {
    let main = match containers::folder_at(named) {
        Ok(Some(folder)) => {
            let archive = &folder.container.archive;
            // The freezer's own start-up scripts come first.
            let script = archive.scripts().pop().filter(|_| folder.name.is_empty()).map(|script| script.name());
            let has = |name: &&str| archive.member(format!("{}/{name}", folder.name).trim_start_matches('/')).is_some();
            script.or(MAIN_MODULES.into_iter().find(has)).map(|name| named.join(name))
        }
        _ if files::is_pipe(named) => None,
        // Reading the file says what is wrong with it.
        _ => MAIN_MODULES.iter().map(|name| named.join(name)).find(|main| main.is_file()),
    };
    main.unwrap_or_else(|| named.to_owned())
}

/// The file on the disk that is the path or holds it, and the path inside that.
pub fn split_at_file(path: &Path) -> Option<(&Path, &Path)> {
    containers::split_at_file(path).filter(|_| !files::is_pipe(path))
}

/// The places that belong to the main module, then each `--path`, then each entry of `PYASM_PATH`.
pub fn import_path(main: &Path, given: &[PathBuf]) -> Result<Vec<PathBuf>, Failure> {
    let variable = std::env::var_os(PATH_VARIABLE).unwrap_or_default();
    let inherited: Vec<_> = std::env::split_paths(&variable).filter(|path| !path.as_os_str().is_empty()).collect();
    if let Some(missing) = inherited.iter().find(|path| !path.exists() && !files::is_folder(path)) {
        return Err(Failure::in_file(missing, format_args!("{PATH_VARIABLE} names it, but it does not exist")));
    }
    let mut import_path = own_places(main).unwrap_or_default();
    for path in given.iter().chain(&inherited) {
        check_container(path)?;
        import_path.push(std::path::absolute(path).map_err(|error| Failure::in_file(path, error))?);
    }
    Ok(import_path)
}

/// The folder of its real file. For a member: its folder in the container, and the container's top.
fn own_places(main: &Path) -> Option<Vec<PathBuf>> {
    let (file, inside) = split_at_file(main)?;
    let file = file.canonicalize().ok()?;
    let Some(folder) = inside.parent() else { return Some(vec![file.parent()?.to_owned()]) };
    let is_py2exe = containers::entry_at(main).ok()??.container.archive.kind() == Kind::Py2exe;
    let inner = (folder != "").then(|| file.join(folder));
    let library = Some(file.with_file_name(PY2EXE_LIBRARY)).filter(|library| is_py2exe && library.is_file());
    Some([inner, Some(file), library].into_iter().flatten().collect())
}

/// Fails for a path to a file, or through one, unless it names a folder that can be imported from.
fn check_container(path: &Path) -> Result<(), Failure> {
    let Some((file, _)) = split_at_file(path) else { return Ok(()) };
    match containers::folder_at(path)? {
        Some(folder) if folder.container.path == file => Ok(()),
        Some(_) => Err(Failure::in_file(path, "cannot import from a container inside another")),
        None => Err(Failure::in_file(path, "cannot use as a folder: it is neither a folder nor a container")),
    }
}
