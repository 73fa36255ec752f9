//! Makes a module of what the finder found. No file is ever written.

use super::finder::{self, Format, Found};
use super::library::EmbeddedModule;
use super::{add_module, imported};
use crate::builtins::Builtins;
use crate::cpu;
use crate::host::Request;
use crate::inspect::{Text, remember_origins};
use crate::loading::{compilation, constants};
use crate::output::sources;
use crate::prelude::*;
use crate::run::hooks::{Container, Grammar, Source};
use crate::run::{read_code, report, settings};
use crate::sys;
use bytecode::literal::printable;
use bytecode::{Header, Object, Target, Version};

pub fn load(name: &Str, found: Found) -> Result<Value> {
    match found {
        Found::Loader(loader) => loader.call_method(name!("load_module"), &[name.into()]),
        Found::Native => Ok(load_native(name)),
        Found::File(path, format) => load_file(name, &path, format),
        Found::Package(folder) => load_package(name, &folder),
        Found::Embedded(module) => load_embedded(name, module),
        Found::Stub => (settings().run.library.import_stub)(name),
    }
}

/// The first dictionary of each native module. Importing one again restores that, as in CPython.
struct Originals(Ref<Dict>);

impl Default for Originals {
    fn default() -> Self {
        Self(Dict::new())
    }
}

pub fn load_native(name: &Str) -> Value {
    let module = match &**name {
        b"sys" => sys::reloaded(),
        b"__builtin__" => state::<Builtins>().module.clone(),
        _ => return load_registered(name),
    };
    sys::modules().set_name(name, module.clone());
    module
}

/// Loads a native module of the run's library.
fn load_registered(name: &Str) -> Value {
    let (module, dict) = add_module(name);
    for (key, value) in original_dict(name).items() {
        if let Some(key) = key.exact() {
            dict.set_name(key, value);
        }
    }
    module
}

fn original_dict(name: &Str) -> Ref<Dict> {
    let originals = &state::<Originals>().0;
    if let Some(known) = originals.get_name(name).and_then(|original| original.exact_ref()) {
        return known;
    }
    let original = Dict::new();
    originals.set_name(name, original.to_value());
    original.set_name(name!("__package__"), Value::NONE);
    if let Some((name, define)) = settings().run.library.native.iter().find(|(native, _)| *native.as_bytes() == **name)
    {
        original.set_name(name!("__doc__"), format!("The built-in module {name}.").into());
        define(&mut Members::of_module(name, original.clone()));
    }
    original
}

pub fn load_package(name: &Str, folder: &Str) -> Result<Value> {
    let (module, dict) = add_module(name);
    dict.set_name(name!("__file__"), folder.into());
    dict.set_name(name!("__path__"), vec![Value::from(folder)].into());
    match finder::find_initializer(folder) {
        Some((path, format)) => load_file(name, &path, format).inspect_err(|_| _ = sys::modules().remove_name(name)),
        None => Ok(module),
    }
}

fn load_embedded(name: &Str, module: EmbeddedModule) -> Result<Value> {
    let path = module.path.as_bytes();
    let text = module.source.as_bytes();
    sources::remember_text(path, text);
    let code = compile_file(path, text)?;
    // Many stand for what CPython has loaded already, and so must not share the builtins of a restricted importer.
    add_module(name).1.set_name(name!("__builtins__"), state::<Builtins>().dict.to_value());
    if module.is_package {
        let folder = module.path.trim_end_matches("/__init__.py");
        add_module(name).1.set_name(name!("__path__"), vec![Value::from(folder)].into());
    }
    execute(name, &code, path)
}

pub fn load_file(name: &Str, path: &Str, format: Format) -> Result<Value> {
    if format == Format::Source {
        sources::remember_file(path);
        let cache_path =
            [path.strip_suffix(b".py").unwrap_or(path), Format::preferred_bytecode().suffix().as_bytes()].concat();
        if let Some(code) = cached_code(path, &cache_path)? {
            return execute(name, &code, &cache_path);
        }
    }
    load_bytes(name, path, format, &read(path)?)
}

/// Runs the contents of a file as a module.
pub fn load_bytes(name: &Str, path: &Str, format: Format, bytes: &[u8]) -> Result<Value> {
    execute(name, &code_in(path, format, bytes)?, path)
}

/// The module's code in the contents of a file.
pub fn code_in(path: &Str, format: Format, bytes: &[u8]) -> Result<Ref<Code>> {
    Ok(match format {
        Format::Source => compile_file(path, bytes)?,
        Format::Compiled | Format::Optimized => {
            let (module, version) = read_pyc(path, bytes, &settings().run.target)?;
            constants::load_code(&module, version)?
        }
        Format::Assembly => {
            let assemble =
                settings().run.assembler.ok_or_else(|| IMPORT_ERROR.error("this VM was given no assembler"))?;
            let pyc = assemble(&printable(path), bytes).map_err(|report| IMPORT_ERROR.error(report))?;
            let (module, version) = read_pyc(path, &pyc, &Target::default())?;
            let loaded = compilation::load_standard(&module, version)?;
            if let Some(mapper) = settings().run.mapper {
                remember_origins(
                    &Text::new(path.to_vec(), bytes.to_vec(), Target::default(), mapper),
                    &module,
                    &loaded,
                );
            }
            loaded
        }
    })
}

fn read(path: &[u8]) -> Result<Vec<u8>> {
    sources::read_file(Request::OpenCode(path))
}

fn read_pyc(path: &Str, pyc: &[u8], target: &Target) -> Result<(std::sync::Arc<bytecode::Code>, Version)> {
    budget::reserve::<u8>(pyc.len())?;
    read_code(pyc, target).map_err(|error| IMPORT_ERROR.error(format!("{path}: {error}")))
}

/// The code in the `.pyc` beside a source, if CPython would take that in its place.
fn cached_code(source_path: &Str, cache_path: &[u8]) -> Result<Option<Ref<Code>>> {
    // Under an opcode map, nothing tells which numbering a cache has.
    if settings().run.target.opcode_map.is_some() || !finder::status(cache_path).is_some_and(|cache| cache.is_file()) {
        return Ok(None);
    }
    let (Some(source), Some(pyc)) = (finder::status(source_path), read(cache_path).catch(&IO_ERROR)?) else {
        return Ok(None);
    };
    let [_, modified, _] = source.times;
    let header = |version| Header { timestamp: modified as i64 as u32, ..Header::new(version) }.to_bytes(version);
    let Some(version) =
        [cpu::version::of_program(), Version::V2_7].into_iter().find(|&it| pyc.starts_with(&header(it)))
    else {
        return Ok(None);
    };
    match constants::read(&pyc, Header::size(version))?.map(|data| data.object) {
        Ok(Object::Code(code)) => constants::Loader { filename: Some(source_path), version }.code(&code).map(Some),
        _ => Ok(None),
    }
}

fn compile_file(filename: &[u8], text: &[u8]) -> Result<Ref<Code>> {
    compilation::compile(Source { text, filename, grammar: Grammar::Statements, container: Container::File, flags: 0 })
}

/// Runs code as the module of that name, and gives what is then in `sys.modules`.
pub fn execute(name: &Str, code: &Ref<Code>, path: &[u8]) -> Result<Value> {
    let (_module, globals) = add_module(name);
    crate::builtins::evaluate::supply_builtins(&globals);
    globals.set_name(name!("__file__"), path.into());
    if globals.get_name(name!("__package__")).is_none() {
        globals.set_name(name!("__package__"), Value::NONE);
    }
    // `warnings` only takes the program's name from `sys.argv`, and nearly every library module imports it.
    if !path.starts_with(finder::EMBEDDED) && **name != *b"warnings" {
        report::note_code(code);
    }
    cpu::tracing::prepare_for(name, code);
    cpu::execute(code, &globals, &globals.to_value()).inspect_err(|_| _ = sys::modules().remove_name(name))?;
    imported(name).ok_or_else(|| IMPORT_ERROR.error(format!("Loaded module {name} not found in sys.modules")))
}
