//! The module `imp`.

use bytecode::Header;
use vm::host::Request;
use vm::import::finder::{self, Format, Found};
use vm::import::{self, loader};
use vm::object::file::{File, FileName};
use vm::object::module::new_module;
use vm::prelude::*;
use vm::thread::ImportLock;

const KINDS: [&str; 10] = [
    "SEARCH_ERROR",
    "PY_SOURCE",
    "PY_COMPILED",
    "C_EXTENSION",
    "PY_RESOURCE",
    "PKG_DIRECTORY",
    "C_BUILTIN",
    "PY_FROZEN",
    "PY_CODERESOURCE",
    "IMP_HOOK",
];
const SOURCE: i32 = 1;
const COMPILED: i32 = 2;
const PACKAGE: i32 = 5;
const NATIVE: i32 = 6;
/// Embedded modules are what CPython calls frozen.
const EMBEDDED: i32 = 7;

static NULL_IMPORTER: TypeDef = TypeDef::new("imp.NullImporter", |members| {
    members.constructor(|path: FileName| match finder::status(&path.bytes) {
        _ if path.bytes.is_empty() => Err(IMPORT_ERROR.error("empty pathname")),
        Some(status) if status.is_folder() => Err(IMPORT_ERROR.error("existing directory")),
        _ => Ok(Value::new(NullImporter)),
    });
    members.method("find_module", |_: &NullImporter, _: &[Value]| ());
});

struct NullImporter;

payload!(NullImporter: NULL_IMPORTER);

pub fn define(members: &mut Members) {
    KINDS.iter().enumerate().for_each(|(number, name)| members.constant(name, number));
    members.class(&NULL_IMPORTER);
    members.function("get_magic", || {
        let version = vm::cpu::version::of_data();
        Value::from(&Header::new(version).to_bytes(version)[..4])
    });
    members.function("get_suffixes", || Vec::from([Format::Source, Format::preferred_bytecode()].map(description)));
    members.function("new_module", |name: Name| new_module(name).0);
    members.function("reload", import::reload);
    members.function("find_module", find_module);
    members.function("load_module", load_module);
    for (name, format) in [("load_source", Format::Source), ("load_compiled", Format::Compiled)] {
        members.function(name, move |name: Name, path: FileName, file: Option<&File>| {
            load_file(&name, &path.bytes, format, file)
        });
    }
    members.function("load_package", |name: Name, folder: FileName| loader::load_package(&name, &folder.bytes));
    members.function("is_builtin", |name: Name| i64::from(import::is_native(&name.into())));
    members
        .function("init_builtin", |name: Name| import::is_native(&name.to_value()).then(|| loader::load_native(&name)));
    members.function("is_frozen", |name: Name| finder::find_embedded(&name).is_some());
    members.function("lock_held", || state::<ImportLock>().is_held());
    members.function("acquire_lock", || state::<ImportLock>().acquire());
    members.function("release_lock", || state::<ImportLock>().release());
}

fn description(format: Format) -> Value {
    let (mode, kind) = if format.is_bytecode() { ("rb", COMPILED) } else { ("U", SOURCE) };
    (format.suffix(), mode, kind).into()
}

fn find_module(name: Name, search_path: Option<&Value>) -> Result<Value> {
    let without_file = |path: &[u8], kind| Ok(((), path, ("", "", kind)).into());
    match finder::search(&name, &name, search_path.and_then(Value::unless_none), false)? {
        Some(Found::File(path, format)) => {
            let descriptor = Request::OpenCode(&path).ask(&IO_ERROR)?.number() as i32;
            let mode = if format.is_bytecode() { name!("rb") } else { name!("U") };
            Ok((File::adopt(descriptor, path.to_value(), mode, -1)?, path, description(format)).into())
        }
        Some(Found::Package(folder)) => without_file(&folder, PACKAGE),
        Some(Found::Native) => without_file(&name, NATIVE),
        Some(Found::Embedded(module)) => without_file(module.path.as_bytes(), EMBEDDED),
        Some(Found::Loader(_) | Found::Stub) | None => Err(import::no_module(&name)),
    }
}

fn load_module(name: Name, file: &Value, path: FileName, description: &Tuple) -> Result<Value> {
    let [suffix, _, kind] = &description[..] else {
        return Err(type_error!("load_module() argument 4 must be sequence of length 3, not {}", description.len()));
    };
    let not_a_file = || value_error!("load_module arg#2 should be a file or None");
    let file = file.unless_none().map(|file| file.get::<File>().ok_or_else(not_a_file)).transpose()?;
    let format = match kind.to_i32()? {
        SOURCE if suffix.spells(Format::Assembly.suffix()) => Format::Assembly,
        SOURCE => Format::Source,
        COMPILED => Format::Compiled,
        PACKAGE => return loader::load_package(&name, &path.bytes),
        NATIVE if import::is_native(&name.to_value()) => return Ok(loader::load_native(&name)),
        EMBEDDED if let Some(found) = finder::find_embedded(&name) => return loader::load(&name, found),
        kind => return Err(IMPORT_ERROR.error(format!("Don't know how to import {} (type code {kind})", *name))),
    };
    load_file(&name, &path.bytes, format, file)
}

fn load_file(name: &Str, path: &Str, format: Format, file: Option<&File>) -> Result<Value> {
    match file {
        Some(file) => loader::load_bytes(name, path, format, &file.read_all()?),
        None => loader::load_file(name, path, format),
    }
}
