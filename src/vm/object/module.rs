//! A module: an instance whose attributes are the globals of its code.

use crate::memory::{Weak, finalizer};
use crate::prelude::*;

pub static MODULE: TypeDef = TypeDef::new("module", define).plain(&[]).dict().subclassable();

/// A module with a name and nothing else, and its dictionary.
pub fn new_module(name: impl Into<Value>) -> (Value, Ref<Dict>) {
    let module = create(MODULE.get());
    let dict = module.dict();
    name_module(&dict, name.into(), Value::NONE);
    (module.into(), dict)
}

/// As in CPython, its globals are cleared when it dies, even if its functions live on.
fn create(class: &Type) -> Ref<Instance> {
    let module = Instance::new(class);
    if let Some(weak) = Weak::new(&module.to_value()) {
        weak.watch(&module.dict_value(), Some(|globals| globals.get().into_iter().for_each(clear_globals)));
    }
    module
}

/// Sets the variables to `None`, those with one leading underscore first.
pub fn clear_globals(globals: &Dict) {
    for only_private in [true, false] {
        for key in globals.items().filter_map(|(key, _)| key.exact_ref::<Str>()).collect::<Vec<_>>() {
            let is_private = key.starts_with(b"_") && !key.starts_with(b"__");
            if is_private || (!only_private && **key != *b"__builtins__") {
                globals.set_name(&key, Value::NONE);
                finalizer::run_pending();
            }
        }
    }
}

/// The dictionary of a module.
pub fn dict_of(module: &Value) -> Option<Ref<Dict>> {
    module.exact::<Instance>().filter(|_| module.is_a(&MODULE)).map(Instance::dict)
}

fn name_module(dict: &Dict, name: Value, doc: Value) {
    dict.set_name(name!("__name__"), name);
    dict.set_name(name!("__doc__"), doc);
}

fn define(members: &mut Members) {
    members.function("__new__", |args: Args| MODULE.get().checked_for_new(args.positional.first()).map(create));
    let init = |module: &Instance, name: Value, doc: Option<Value>| match name.holds::<Str>() {
        true => {
            name_module(&module.dict(), name, doc.unwrap_or_default());
            Ok(())
        }
        false => Err(type_error!("module.__init__() argument 1 must be string, not {}", name.type_name())),
    };
    members.method("__init__", init).keywords(&["name", "doc"]);
    members.read_only("__dict__", Instance::dict);
    members.method("__repr__", |module: &Instance| {
        let text = |key| module.get(key).and_then(|value| value.get_ref::<Str>());
        let name = text(name!("__name__")).unwrap_or_else(|| Str::new(b"?"));
        match text(name!("__file__")) {
            Some(file) => Str::concat(&[b"<module '", &name, b"' from '", &file, b"'>"]),
            None => Str::concat(&[b"<module '", &name, b"' (built-in)>"]),
        }
    });
}
