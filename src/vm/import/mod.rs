//! Finds and loads modules.

pub mod finder;
mod hint;
pub mod library;
pub mod loader;
mod standard;
mod statement;
mod stubs;

pub use self::hint::hint;
pub use self::standard::is_standard_module;
pub use self::statement::import;
use super::object::module::{dict_of, new_module};
use super::prelude::*;
use super::sys;

/// Imports a module by its full name, for native code.
pub fn import_module(name: &str) -> Result<Value> {
    let name = Str::intern(name.as_bytes());
    if let Some(module) = imported(&name) {
        return Ok(module);
    }
    // With a list of names, `import` gives the last module of a dotted name and not the first.
    import(Name(name), None, None, Some(&(name!("__doc__"),).into()), Some(0))
}

/// A module's entry in `sys.modules`, unless that is `None`.
pub fn imported(name: &Str) -> Option<Value> {
    sys::modules().get_name(name).filter(|module| !module.is_none())
}

/// The module of that name and its dictionary, made and listed now if there is none.
pub fn add_module(name: &Str) -> (Value, Ref<Dict>) {
    if let Some(module) = imported(name)
        && let Some(dict) = dict_of(&module)
    {
        return (module, dict);
    }
    let (module, dict) = new_module(name);
    sys::modules().set_name(name, module.clone());
    (module, dict)
}

pub(crate) fn native_names() -> impl Iterator<Item = &'static str> {
    ["__builtin__", "__main__", "sys"]
        .into_iter()
        .chain(crate::run::settings().run.library.native.iter().map(|&(name, _)| name))
}

pub fn is_native(name: &Value) -> bool {
    native_names().any(|native| name.spells(native))
}

/// Python's `reload`.
pub fn reload(module: &Value) -> Result<Value> {
    let dict = dict_of(module).ok_or_else(|| type_error!("reload() argument must be module"))?;
    let name = dict.get_name(name!("__name__")).and_then(|name| name.get_ref::<Str>());
    let name = name.ok_or_else(|| system_error!("nameless module"))?;
    if !imported(&name).is_some_and(|listed| listed.is(module)) {
        return Err(IMPORT_ERROR.error(format!("reload(): module {name} not in sys.modules")));
    }
    let mut search_path = None;
    if let Some(dot) = memchr::memrchr(b'.', &name) {
        let parent_name = Str::new(&name[..dot]);
        let missing = || IMPORT_ERROR.error(format!("reload(): parent {parent_name} not in sys.modules"));
        search_path = imported(&parent_name).ok_or_else(missing)?.optional_attribute(name!("__path__"))?;
    }
    // A module that reloads itself gets itself back.
    let reloaded = super::protocol::guard_repr(module, || {
        let found = finder::find(&name, search_path.as_ref())?.ok_or_else(|| no_module(finder::last_part(&name)))?;
        loader::load(&name, found).inspect_err(|_| sys::modules().set_name(&name, module.clone()))
    });
    Ok(reloaded?.unwrap_or_else(|| module.clone()))
}

pub fn no_module(name: &[u8]) -> Error {
    IMPORT_ERROR.error(Str::concat(&[b"No module named ", name]))
}
