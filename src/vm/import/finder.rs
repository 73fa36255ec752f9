//! Where a module is: among the native ones, in a folder of the search path, or among the embedded ones.

use super::library::EmbeddedModule;
use super::{native_names, stubs};
use crate::host::{Fault, Request, Status, refusal};
use crate::object::file::FileName;
use crate::output::warning::warn;
use crate::prelude::*;
use crate::run::settings;
use crate::sys;

/// How the path of every embedded module starts.
pub const EMBEDDED: &[u8] = b"<embedded>/";

/// What a module's file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Source,
    Assembly,
    Compiled,
    /// Compiled by `python -O`.
    Optimized,
}

impl Format {
    /// In the order of the search: a `.pyc` may be older than the text beside it.
    fn searched() -> &'static [Self] {
        let is_optimized = settings().run.main_file().is_some_and(|file| file.ends_with(b".pyo"));
        if is_optimized {
            &[Self::Source, Self::Assembly, Self::Optimized, Self::Compiled]
        } else {
            &[Self::Source, Self::Assembly, Self::Compiled]
        }
    }

    pub fn is_bytecode(self) -> bool {
        matches!(self, Self::Compiled | Self::Optimized)
    }

    /// The bytecode that the run prefers, which also stands in for a source with its time.
    pub fn preferred_bytecode() -> Self {
        Self::searched().iter().copied().find(|format| format.is_bytecode()).unwrap_or(Self::Compiled)
    }

    pub fn suffix(self) -> &'static str {
        match self {
            Self::Source => ".py",
            Self::Assembly => ".pyasm",
            Self::Compiled => ".pyc",
            Self::Optimized => ".pyo",
        }
    }
}

pub enum Found {
    /// An object with a `load_module` method, from one of the program's hooks.
    Loader(Value),
    Native,
    File(Ref<Str>, Format),
    /// A package's folder.
    Package(Ref<Str>),
    Embedded(EmbeddedModule),
    Stub,
}

pub fn last_part(name: &[u8]) -> &[u8] {
    &name[memchr::memrchr(b'.', name).map_or(0, |dot| dot + 1)..]
}

/// Finds the module with that full name. `search_path` is the `__path__` of its package.
pub fn find(name: &Str, search_path: Option<&Value>) -> Result<Option<Found>> {
    for hook in system_list(name!("meta_path"), "sys.meta_path must be a list of import hooks")?.iter() {
        let loader = hook.call_method(name!("find_module"), &[name.into(), search_path.into()])?;
        if !loader.is_none() {
            return Ok(Some(Found::Loader(loader)));
        }
    }
    Ok(stubs::choose(name, search(name, last_part(name), search_path, true)?))
}

/// Looks for the file or folder `stem`, asking `sys.path_hooks` first if it `uses_hooks`.
pub fn search(name: &Str, stem: &[u8], search_path: Option<&Value>, uses_hooks: bool) -> Result<Option<Found>> {
    const BAD_PATH: &str = "sys.path must be a list of directory names";
    let folders = match search_path {
        Some(folders) => folders.get_ref::<List>().ok_or_else(|| runtime_error!("{BAD_PATH}"))?,
        None if native_names().any(|native| native.as_bytes() == stem) => return Ok(Some(Found::Native)),
        None if settings().run.library.preferred.iter().any(|name| name.as_bytes() == stem) => {
            return Ok(find_embedded(stem));
        }
        None => system_list(name!("path"), BAD_PATH)?,
    };
    for entry in folders.iter().filter(Value::is_string) {
        budget::charge(1)?;
        let Some(folder) = FileName::of(&entry).catch(&TYPE_ERROR)?.map(|name| name.bytes) else { continue };
        let found = if let Some(package) = folder.strip_prefix(EMBEDDED) {
            find_embedded(&[package, b".", stem].concat())
        } else if uses_hooks && let Some(importer) = path_importer(&entry)? {
            importer.call_method(name!("find_module"), &[name.into()])?.unless_none().cloned().map(Found::Loader)
        } else {
            find_in_folder(&folder, stem)?
        };
        if found.is_some() {
            return Ok(found);
        }
    }
    Ok(search_path.is_none().then(|| find_embedded(stem)).flatten())
}

fn system_list(name: &Str, complaint: &str) -> Result<Ref<List>> {
    sys::dict().get_name(name).and_then(|list| list.get_ref()).ok_or_else(|| runtime_error!("{complaint}"))
}

pub fn find_embedded(name: &[u8]) -> Option<Found> {
    (settings().run.library.find_embedded)(str::from_utf8(name).ok()?).map(Found::Embedded)
}

/// The object that one of `sys.path_hooks` made for an entry of the search path.
fn path_importer(entry: &Value) -> Result<Option<Value>> {
    let hooks = system_list(name!("path_hooks"), "sys.path_hooks must be a list of import hooks")?;
    let cache = sys::dict().get_name(name!("path_importer_cache")).and_then(|cache| cache.get_ref::<Dict>());
    let cache = cache.ok_or_else(|| runtime_error!("sys.path_importer_cache must be a dict"))?;
    if let Some(known) = cache.get(entry)? {
        return Ok(known.unless_none().cloned());
    }
    cache.set(entry.clone(), Value::NONE)?;
    for hook in hooks.iter() {
        if let Some(importer) = hook.call(std::slice::from_ref(entry)).catch(&IMPORT_ERROR)? {
            cache.set(entry.clone(), importer.clone())?;
            return Ok(importer.unless_none().cloned());
        }
    }
    if let Ok(folder) = FileName::of(entry).map(|name| if name.bytes.is_empty() { Str::new(b".") } else { name.bytes })
        && Request::FindCode(&folder).probe() == Err(Fault::ReadRefused)
    {
        refusal::note("import from", &folder, Some("--path"));
    }
    Ok(None)
}

pub fn status(path: &[u8]) -> Option<Status> {
    Request::FindCode(path).probe().ok().map(|reply| reply.status())
}

fn find_in_folder(folder: &[u8], stem: &[u8]) -> Result<Option<Found>> {
    let separator: &[u8] = if folder.is_empty() || folder.ends_with(b"/") { b"" } else { b"/" };
    let base = Str::concat(&[folder, separator, stem]);
    if status(&base).is_some_and(|status| status.is_folder()) {
        if find_initializer(&base).is_some() {
            return Ok(Some(Found::Package(base)));
        }
        warn(&IMPORT_WARNING, &format!("Not importing directory '{base}': missing __init__.py"))?;
    }
    Ok(find_file(&base).map(|(path, format)| Found::File(path, format)))
}

/// The `__init__` file of a package.
pub(crate) fn find_initializer(folder: &[u8]) -> Option<(Ref<Str>, Format)> {
    find_file(&[folder, b"/__init__"].concat())
}

fn find_file(base: &[u8]) -> Option<(Ref<Str>, Format)> {
    let mut candidates =
        Format::searched().iter().map(|&format| (Str::concat(&[base, format.suffix().as_bytes()]), format));
    candidates.find(|(path, _)| status(path).is_some_and(|status| status.is_file()))
}
