//! `__import__`: dotted names, relative imports and the names after `from`.

use super::{finder, imported, loader, no_module};
use crate::output::warning;
use crate::prelude::*;
use crate::{sys, thread};

/// CPython's limit on a dotted name, which is that on a path.
const LONGEST_NAME: usize = 4096;

/// A module with the name under which it was imported.
#[derive(Clone)]
struct Named {
    module: Value,
    name: Ref<Str>,
}

/// Python's `__import__`. A negative `level` looks in the importer's package first, and then at the top.
pub fn import(
    name: Name,
    globals: Option<&Value>,
    _locals: Option<&Value>,
    wanted: Option<&Value>,
    level: Option<i32>,
) -> Result<Value> {
    if name.contains(&0) {
        return Err(type_error!("__import__() argument 1 must be string without null bytes, not str"));
    } else if name.contains(&b'/') {
        return Err(IMPORT_ERROR.error("Import by filename is not supported."));
    } else if name.len() >= LONGEST_NAME {
        return Err(value_error!("Module name too long"));
    }
    thread::importing(|| import_at_level(&name, globals, wanted, level.unwrap_or(-1)))
}

fn import_at_level(name: &Str, globals: Option<&Value>, wanted: Option<&Value>, level: i32) -> Result<Value> {
    let package = match globals.and_then(Value::get::<Dict>) {
        Some(globals) if level != 0 => enclosing_package(globals, level)?,
        _ => None,
    };
    let (head, tail) = match (name.is_empty(), package) {
        (true, Some(package)) => (package.module.clone(), package),
        (true, None) => return Err(value_error!("Empty module name")),
        (false, package) => import_parts(name, package, level < 0)?,
    };
    match wanted {
        Some(wanted) if wanted.is_true()? => import_members(&tail, wanted, true).map(|()| tail.module),
        _ => Ok(head),
    }
}

/// Imports each part of a dotted name, and gives the first module and the last.
fn import_parts(name: &Str, package: Option<Named>, may_be_absolute: bool) -> Result<(Value, Named)> {
    let mut start = 0;
    let mut next = |parent: Option<&Named>, may_be_absolute: bool| {
        let rest = name.get(start..).filter(|rest| !rest.is_empty())?;
        let part = &rest[..memchr::memchr(b'.', rest).unwrap_or(rest.len())];
        start += part.len() + 1;
        let part = if part.len() == name.len() { name.to_ref() } else { Str::new(part) };
        Some(import_part(parent, &part, may_be_absolute).and_then(|found| found.ok_or_else(|| no_module(rest))))
    };
    let mut tail = next(package.as_ref(), may_be_absolute).ok_or_else(|| value_error!("Empty module name"))??;
    let head = tail.module.clone();
    while let Some(found) = next(Some(&tail), false) {
        tail = found?;
    }
    Ok((head, tail))
}

fn import_part(parent: Option<&Named>, part: &Str, may_be_absolute: bool) -> Result<Option<Named>> {
    if part.is_empty() {
        return Err(value_error!("Empty module name"));
    }
    let found = import_child(parent, part)?;
    let Some(parent) = parent.filter(|_| may_be_absolute && found.is_none()) else { return Ok(found) };
    let found = import_child(None, part)?;
    if found.is_some() {
        // The mark saves searching the package again.
        sys::modules().set_name(&child_name(parent, part), Value::NONE);
    }
    Ok(found)
}

fn child_name(parent: &Named, part: &[u8]) -> Ref<Str> {
    Str::concat(&[&parent.name, b".", part])
}

fn import_child(parent: Option<&Named>, part: &Str) -> Result<Option<Named>> {
    let name = parent.map_or_else(|| part.to_ref(), |parent| child_name(parent, part));
    if let Some(module) = sys::modules().get_name(&name) {
        return Ok((!module.is_none()).then_some(Named { module, name }));
    }
    let search_path = parent.map(|parent| parent.module.optional_attribute(name!("__path__"))).transpose()?;
    if matches!(search_path, Some(None)) {
        return Ok(None);
    }
    let Some(found) = finder::find(&name, search_path.flatten().as_ref()).catch(&IMPORT_ERROR)?.flatten() else {
        return Ok(None);
    };
    let name = name.interned();
    let loaded = loader::load(&name, found);
    if let Some((parent, module)) = parent.zip(loaded.as_ref().ok().cloned().or_else(|| imported(&name))) {
        match crate::object::module::dict_of(&parent.module) {
            Some(dict) => dict.set_name(&part.interned(), module),
            None => parent.module.set_attribute(&part.interned(), module)?,
        }
    }
    Ok(Some(Named { module: loaded?, name }))
}

/// Imports those of the names after `from package import` that are modules not yet loaded.
fn import_members(package: &Named, wanted: &Value, expands_star: bool) -> Result<()> {
    if package.module.optional_attribute(name!("__path__"))?.is_none() {
        return Ok(());
    }
    for item in wanted.iter()? {
        let item = item?;
        let wrong = || type_error!("Item in ``from list'' must be str, not {}", item.type_name());
        let member = item.get::<Str>().ok_or_else(wrong)?.interned();
        if !member.starts_with(b"*") {
            if package.module.optional_attribute(&member)?.is_none() {
                import_child(Some(package), &member)?;
            }
        } else if expands_star && let Some(all) = package.module.optional_attribute(name!("__all__"))? {
            import_members(package, &all, false)?;
        }
    }
    Ok(())
}

/// The package in which a relative import from the module with these globals starts.
fn enclosing_package(globals: &Dict, level: i32) -> Result<Option<Named>> {
    let Some(mut name) = package_name(globals)?.filter(|name| !name.is_empty()) else {
        return if level > 0 { Err(value_error!("Attempted relative import in non-package")) } else { Ok(None) };
    };
    for _ in 1..level {
        let dot = memchr::memrchr(b'.', &name);
        name = Str::new(&name[..dot.ok_or_else(|| value_error!("Attempted relative import beyond toplevel package"))?]);
    }
    match sys::modules().get_name(&name) {
        Some(module) => Ok((!module.is_none()).then_some(Named { module, name })),
        None if level > 0 => Err(system_error!("Parent module '{name}' not loaded, cannot perform relative import")),
        None => {
            let message = format!("Parent module '{name}' not found while handling absolute import");
            warning::warn(&RUNTIME_WARNING, &message).map(|()| None)
        }
    }
}

/// A module's `__package__`, which is worked out and set if need be.
fn package_name(globals: &Dict) -> Result<Option<Ref<Str>>> {
    let known = globals.get_name(name!("__package__"));
    if let Some(package) = known.as_ref().and_then(Value::unless_none) {
        return package.get_ref().map(Some).ok_or_else(|| value_error!("__package__ set to non-string"));
    }
    let Some(name) = globals.get_name(name!("__name__")).and_then(|name| name.get_ref::<Str>()) else {
        return Ok(None);
    };
    let package = match globals.get_name(name!("__path__")) {
        Some(_) => Some(name),
        None => memchr::memrchr(b'.', &name).map(|dot| Str::new(&name[..dot])),
    };
    if package.is_some() || known.is_none() {
        globals.set_name(name!("__package__"), package.clone().into());
    }
    Ok(package)
}
