//! The search functions and error handlers that a program has registered, and the default encoding.

use std::cell::Cell;

use super::{Direction, errors};
use crate::import::import_module;
use crate::prelude::*;

struct Registry {
    search_functions: Ref<List>,
    found: Ref<Dict>,
    handlers: Ref<Dict>,
    has_imported_encodings: Cell<bool>,
}

impl Default for Registry {
    fn default() -> Self {
        let handlers = errors::builtin_handlers();
        Self {
            search_functions: List::new(Vec::new()),
            found: Dict::new(),
            handlers,
            has_imported_encodings: false.into(),
        }
    }
}

#[derive(Default)]
struct DefaultEncoding(Field<Option<Ref<Str>>>);

pub fn default_encoding() -> Ref<Str> {
    state::<DefaultEncoding>().0.get().unwrap_or_else(|| name!("ascii").to_ref())
}

pub fn set_default_encoding(encoding: &Str) -> Result<()> {
    if super::Codec::named(encoding).is_none() {
        look_up(encoding)?;
    }
    state::<DefaultEncoding>().0.set(Some(encoding.to_ref()));
    Ok(())
}

/// The package `encodings` registers the standard search function as it is imported, ahead of any other.
fn with_standard_codecs() -> Result<std::rc::Rc<Registry>> {
    let registry = state::<Registry>();
    if !registry.has_imported_encodings.replace(true) {
        import_module("encodings").inspect_err(|_| registry.has_imported_encodings.set(false))?;
    }
    Ok(registry)
}

pub fn register(search_function: Value) -> Result<()> {
    if !search_function.is_callable() {
        return Err(type_error!("argument must be callable"));
    }
    with_standard_codecs().map(|registry| registry.search_functions.push(search_function))
}

/// The tuple of encoder, decoder, stream reader and stream writer.
pub fn look_up(encoding: &Str) -> Result<Value> {
    let registry = with_standard_codecs()?;
    let plain = encoding.iter().map(|&byte| if byte == b' ' { b'-' } else { byte.to_ascii_lowercase() });
    let key = Value::from(plain.collect::<Vec<u8>>());
    if let Some(codec) = registry.found.get(&key)? {
        return Ok(codec);
    }
    for search in registry.search_functions.to_vec() {
        let codec = search.call(std::slice::from_ref(&key))?;
        if codec.get::<Tuple>().is_some_and(|parts| parts.len() == 4) {
            return registry.found.set(key, codec.clone()).map(|()| codec);
        } else if !codec.is_none() {
            return Err(type_error!("codec search functions must return 4-tuples"));
        }
    }
    Err(LOOKUP_ERROR.error(format!("unknown encoding: {encoding}")))
}

/// Calls a registered encoder or decoder.
pub(super) fn apply(encoding: &Str, direction: Direction, object: &Value, errors: Option<&Str>) -> Result<Value> {
    let function = look_up(encoding)?.unwrapped().builtin_item_at(direction as i64).unwrap_or_default();
    let outcome = function.call(&[object.clone(), errors.into()][..1 + usize::from(errors.is_some())])?;
    match outcome.get::<Tuple>().map(|pair| &**pair) {
        Some([converted, _]) => Ok(converted.clone()),
        _ if direction == Direction::Encode => Err(type_error!("encoder must return a tuple (object,integer)")),
        _ => Err(type_error!("decoder must return a tuple (object,integer)")),
    }
}

pub fn register_handler(name: Name, handler: Value) -> Result<()> {
    if !handler.is_callable() {
        return Err(type_error!("handler must be callable"));
    }
    state::<Registry>().handlers.set(name.into(), handler)
}

pub fn handler(name: &Str) -> Result<Value> {
    let handler = state::<Registry>().handlers.get(&name.into())?;
    handler.ok_or_else(|| LOOKUP_ERROR.error(format!("unknown error handler name '{name}'")))
}
