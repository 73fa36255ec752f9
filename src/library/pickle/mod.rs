//! The module `cPickle`. It writes the same bytes as CPython's, and does the work of the embedded `pickle` too.

mod opcode;
mod pickler;
mod reader;
mod unpickler;
mod writer;

use pickler::Pickler;
use unpickler::Unpickler;

use vm::import::import_module;
use vm::prelude::*;

const HIGHEST_PROTOCOL: u8 = 2;

static PICKLE_ERROR: TypeDef = exception_class("cPickle.PickleError", &EXCEPTION);
static PICKLING_ERROR: TypeDef = exception_class("cPickle.PicklingError", &PICKLE_ERROR);
static UNPICKLEABLE_ERROR: TypeDef = exception_class("cPickle.UnpickleableError", &PICKLING_ERROR);
static UNPICKLING_ERROR: TypeDef = exception_class("cPickle.UnpicklingError", &PICKLE_ERROR);
static BAD_GET: TypeDef = exception_class("cPickle.BadPickleGet", &UNPICKLING_ERROR);

pub fn define(members: &mut Members) {
    for class in [&PICKLE_ERROR, &PICKLING_ERROR, &UNPICKLEABLE_ERROR, &UNPICKLING_ERROR, &BAD_GET] {
        members.class(class);
    }
    members.constant("HIGHEST_PROTOCOL", HIGHEST_PROTOCOL);
    members.constant("__version__", "1.71");
    members.constant("format_version", "2.0");
    members.constant("compatible_formats", Vec::from(["1.0", "1.1", "1.2", "1.3", "2.0"].map(Value::from)));
    let new_pickler = |file: Option<&Value>, protocol: Option<i32>| match (file, protocol) {
        (Some(protocol), None) if protocol.is_integer() => Pickler::new(None, Some(protocol.to_i32()?)).map(Value::new),
        _ => Pickler::new(file, protocol).map(Value::new),
    };
    members.function("Pickler", new_pickler).keywords(&["file", "protocol"]);
    let dump = |object: &Value, file: &Value, protocol: Option<i32>| Pickler::new(Some(file), protocol)?.dump(object);
    members.function("dump", dump).keywords(&["obj", "file", "protocol"]);
    let dumps = |object: &Value, protocol: Option<i32>| {
        let pickler = Pickler::new(None, protocol)?;
        pickler.dump(object).map(|()| pickler.pending.take())
    };
    members.function("dumps", dumps).keywords(&["obj", "protocol"]);
    members.function("_python_pickler", |file: &Value, protocol: i32| {
        Pickler::in_python_manner(file, protocol).map(Value::new)
    });
    members.function("_string_unpickler", |pickle: Ref<Str>| Value::new(Unpickler::of_bytes(pickle)));
    members.function("Unpickler", |file: &Value| Unpickler::of_file(file).map(Value::new));
    members.function("load", |file: &Value| Unpickler::of_file(file)?.load());
    members.function("loads", |pickle: Ref<Str>| Unpickler::of_bytes(pickle).load());
}

/// One of the tables in `copy_reg`.
fn registry(table: &Str) -> Result<Value> {
    import_module("copy_reg")?.attribute(table)
}

fn import(module: &Value) -> Result<Value> {
    let name = module.to_name()?.ok_or_else(|| type_error!("a module name must be a string"))?;
    import_module(&name.to_string())
}

/// Defines an attribute that is missing until it is assigned.
fn define_hook<T: Payload>(members: &mut Members, name: &'static str, field: fn(&T) -> &Field<Option<Value>>) {
    members.property(
        name,
        move |owner: &T| field(owner).get().ok_or_else(|| ATTRIBUTE_ERROR.error(name)),
        move |owner: &T, hook: Value| field(owner).set(Some(hook)),
    );
}

fn define_memo<T: Payload>(members: &mut Members, field: fn(&T) -> &Field<Ref<Dict>>) {
    members.property(
        "memo",
        move |owner: &T| field(owner).get(),
        move |owner: &T, memo: &Value| {
            memo.get_ref().map(|memo| field(owner).set(memo)).ok_or_else(|| type_error!("memo must be a dictionary"))
        },
    );
}
