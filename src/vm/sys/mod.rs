//! The module `sys`.

mod facts;

use std::cell::Cell;

use crate::builtins::Builtins;
use crate::cpu::tracing::{self, Hook};
use crate::error::Raised;
use crate::object::class::footprint;
use crate::object::file::{self, File};
use crate::object::module::new_module;
use crate::object::text::codec;
use crate::output::{printing, sources, uncaught};
use crate::prelude::*;
use crate::run::report::{self, Cause};
use crate::run::settings;
use crate::{Stop, cpu};

pub const COPYRIGHT: &str = "Copyright (c) the authors of pyasm.";

/// What the VM keeps a hold of, whatever a program does to the attributes of `sys`.
struct System {
    module: Value,
    dict: Ref<Dict>,
    modules: Ref<Dict>,
    output: Ref<File>,
    immediate_exit_status: Cell<Option<u8>>,
}

impl Default for System {
    fn default() -> Self {
        let (module, dict) = new_module("sys");
        let modules = Dict::new();
        let [input, output, errors] =
            [(0, "<stdin>"), (1, "<stdout>"), (2, "<stderr>")].map(|(number, name)| File::standard(number, name));
        modules.set_name(name!("sys"), module.clone());
        modules.set_name(name!("__builtin__"), state::<Builtins>().module.clone());

        let members = &mut Members::of_module("sys", dict.clone());
        let run = &settings().run;
        for ([name, original], file) in STREAM_NAMES.into_iter().zip([&input, &output, &errors]) {
            members.constant(name, file.clone());
            members.constant(original, file.clone());
        }
        let mut arguments: Vec<Value> =
            run.arguments.iter().map(|argument| argument.as_encoded_bytes().into()).collect();
        arguments.resize(arguments.len().max(1), "".into());
        members.constant("argv", arguments);
        members.constant(
            "path",
            run.import_path.iter().map(|path| path.as_os_str().as_encoded_bytes().into()).collect::<Vec<Value>>(),
        );
        members.constant("__package__", Value::NONE);
        members.constant("modules", modules.clone());
        members.constant("path_hooks", (run.library.path_hooks)());
        members.constant("path_importer_cache", Dict::new());
        for name in ["meta_path", "warnoptions"] {
            members.constant(name, List::new(Vec::new()));
        }
        members.constant("__doc__", "The state of the interpreter.");
        facts::define(members);
        define_functions(members);
        Self { module, dict, modules, output, immediate_exit_status: Cell::new(None) }
    }
}

const STREAM_NAMES: [[&str; 2]; 3] = [["stdin", "__stdin__"], ["stdout", "__stdout__"], ["stderr", "__stderr__"]];

/// The module, now with the function that CPython's `site` hides and that `reload(sys)` brings back.
pub(crate) fn reloaded() -> Value {
    Members::of_module("sys", dict()).function("setdefaultencoding", |name: Name| codec::set_default_encoding(&name));
    state::<System>().module.clone()
}

pub fn dict() -> Ref<Dict> {
    state::<System>().dict.clone()
}

/// `sys.exc_type` and its siblings, which would cost every `except` clause three stores if they were kept in the module.
#[inline]
pub(crate) fn computed_attribute(object: &Value, name: &Str) -> Option<Value> {
    let part = name.strip_prefix(b"exc_")?;
    object.exact::<Instance>()?.existing_dict().filter(|own| own.is(&dict()))?;
    let handled = crate::cpu::handled_exception();
    match part {
        b"type" => Some(handled.class),
        b"value" => Some(handled.value),
        b"traceback" => Some(handled.traceback),
        _ => None,
    }
}

/// The table of imported modules.
pub fn modules() -> Ref<Dict> {
    state::<System>().modules.clone()
}

/// The file that `sys.stdout` was at first.
pub(crate) fn standard_output() -> Ref<File> {
    state::<System>().output.clone()
}

/// An attribute that the VM cannot do without, such as `stdout`.
#[inline]
pub fn required(name: &Str) -> Result<Value> {
    dict().get_name(name).ok_or_else(|| runtime_error!("lost sys.{name}"))
}

/// Ends the run with no handler, finalizer or flush, as `os._exit` does.
pub fn exit_immediately(status: u8) -> Error {
    state::<System>().immediate_exit_status.set(Some(status));
    report::update(|report| report.cause = Cause::Exit);
    file::held::discard_all();
    budget::stop(Stop::Cancelled)
}

pub(crate) fn immediate_exit_status() -> Option<u8> {
    state::<System>().immediate_exit_status.get()
}

/// Lets go of the objects that a finished program may have left in `sys`.
pub(crate) fn forget_program() {
    for name in
        ["path", "argv", "last_type", "last_value", "last_traceback", "path_hooks", "path_importer_cache", "meta_path"]
    {
        dict().set_name(&Str::intern(name.as_bytes()), Value::NONE);
    }
    for [name, original] in STREAM_NAMES.map(|names| names.map(|name| Str::intern(name.as_bytes()))) {
        dict().set_name(&name, dict().get_name(&original).unwrap_or_default());
    }
}

fn define_functions(members: &mut Members) {
    let hook = members.function("displayhook", display_hook);
    members.constant("__displayhook__", hook);
    let hook = members.function("excepthook", |class: Value, value: Value, traceback: Value| {
        uncaught::display(&Raised { class, value, traceback });
    });
    hook.unpacked();
    members.constant("__excepthook__", hook);
    let exit = |status: Option<Value>| Err::<(), _>(Error::new(SYSTEM_EXIT.value(), status.unwrap_or_default()));
    members.function("exit", exit).unpacked();
    members.function("exc_info", || {
        let Raised { class, value, traceback } = cpu::handled_exception();
        (class, value, traceback)
    });
    members.function("exc_clear", cpu::clear_handled_exception);
    members.function("_getframe", |depth: Option<i32>| {
        cpu::frame_at(depth.unwrap_or(0).max(0) as usize).ok_or_else(|| value_error!("call stack is not deep enough"))
    });
    members.function("_current_frames", cpu::innermost_frames);
    members.function("_clear_type_cache", || ());
    members.function("call_tracing", tracing::call_tracing);
    members.function("_source", |filename: Name| sources::text(&filename));
    members.function("getrecursionlimit", budget::recursion_limit);
    members.function("setrecursionlimit", |limit: i32| {
        if limit <= 0 {
            return Err(value_error!("recursion limit must be positive"));
        }
        budget::set_recursion_limit(limit.into());
        Ok(())
    });
    members.function("getrefcount", Value::reference_count);
    members.function("getsizeof", size_of_object).keywords(&["object", "default"]);
    members.function("getdefaultencoding", codec::default_encoding);
    members.function("getfilesystemencoding", || "UTF-8");
    members.function("getcheckinterval", || state::<Remembered>().check_interval.get().unwrap_or(100));
    members.function("setcheckinterval", |interval: i32| state::<Remembered>().check_interval.set(Some(interval)));
    members.function("getdlopenflags", || state::<Remembered>().dlopen_flags.get().unwrap_or(RTLD_NOW));
    members.function("setdlopenflags", |flags: i32| state::<Remembered>().dlopen_flags.set(Some(flags)));
    for (get, set, hook) in [("gettrace", "settrace", Hook::Trace), ("getprofile", "setprofile", Hook::Profile)] {
        members.function(get, move || hook.get());
        members.function(set, move |function: &Value| hook.set(function));
    }
}

/// Settings that have no effect here, but a program gets back what it set.
#[derive(Default)]
struct Remembered {
    check_interval: Cell<Option<i32>>,
    dlopen_flags: Cell<Option<i32>>,
}

const RTLD_NOW: i32 = 2;

fn display_hook(value: &Value) -> Result<()> {
    if value.is_none() {
        return Ok(());
    }
    let builtins = &state::<Builtins>().dict;
    builtins.set_name(name!("_"), Value::NONE);
    printing::print_repr(value)?;
    builtins.set_name(name!("_"), value.clone());
    Ok(())
}

fn size_of_object(object: &Value, default: Option<Value>) -> Result<Value> {
    let size = object.call_special(name!("__sizeof__"), &[]).and_then(|size| {
        size.ok_or_else(|| type_error!("Type {} doesn't define __sizeof__", object.type_name()))?.to_i64()
    });
    match (size, default) {
        (Ok(..0), _) => Err(value_error!("__sizeof__() should return >= 0")),
        (Err(error), Some(default)) if error.is(&TYPE_ERROR) => Ok(default),
        (size, _) => size.map(|size| Value::int(size.saturating_add(footprint::overhead(object)))),
    }
}
