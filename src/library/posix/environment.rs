//! `posix.environ`, `putenv` and `unsetenv`.

use vm::cpu;
use vm::guest::errno::EINVAL;
use vm::host::{Fault, Request, refusal};
use vm::import::is_standard_module;
use vm::object::mapping::DICT;
use vm::prelude::*;

const OPTION: Option<&str> = Some("--allow-env");
/// More calls than `os.getenv` makes on its way here.
const DEEPEST_WRAPPER: usize = 8;

/// The environment of a program that was granted none. A lookup raises no error, so it is listed as a refusal.
static HIDDEN: TypeDef = TypeDef::new("posix.environ", define_hidden).base(&DICT).plain(&[]).subclassable();

pub fn define(members: &mut Members) {
    members.constant("environ", variables());
    members.function("putenv", set_variable);
    members.function("unsetenv", remove_variable);
}

fn is_variable_name(key: &[u8]) -> bool {
    !key.is_empty() && !key.contains(&b'=')
}

fn set_variable(key: Name, value: Name) -> Result<()> {
    if key.contains(&0) || value.contains(&0) {
        return Err(type_error!("putenv() takes strings without null bytes"));
    } else if !is_variable_name(&key) {
        return Err(value_error!("illegal environment variable name"));
    }
    take_effect(&key, Some(&value));
    Ok(())
}

fn remove_variable(key: Name) -> Result<()> {
    if !is_variable_name(&key) {
        return Err(Fault::System(EINVAL).raise(&OS_ERROR, None));
    }
    take_effect(&key, None);
    Ok(())
}

fn variables() -> Value {
    let Ok(entries) = Request::Environment.probe() else {
        return HIDDEN.value().call(&[]).unwrap_or_else(|_| Dict::new().into());
    };
    let variables = Dict::new();
    for entry in entries.names() {
        // Windows has names that start with the sign.
        if let Some(sign @ 1..) = memchr::memchr(b'=', &entry) {
            variables.set_name(&Str::intern(&entry[..sign]), entry[sign + 1..].into());
        }
    }
    variables.into()
}

/// With no child process to inherit them, the only variable that has an effect is the time zone.
fn take_effect(key: &[u8], value: Option<&Str>) {
    if key == b"TZ" {
        _ = Request::SetZone(value.map(|value| &value[..])).probe();
    }
}

fn define_hidden(members: &mut Members) {
    members.method("__missing__", |_: &Dict, key: &Value| {
        note_lookup(key);
        Err::<(), _>(KEY_ERROR.error(key))
    });
    members.method("get", |own: &Dict, key: &Value, default: Option<Value>| {
        look_up(own, key).map(|found| found.or(default))
    });
    for name in ["__contains__", "has_key"] {
        members.method(name, |own: &Dict, key: &Value| look_up(own, key).map(|found| found.is_some()));
    }
    for name in ["__iter__", "keys", "values", "items", "iterkeys", "itervalues", "iteritems", "copy"] {
        members.method(name, move |own: &Dict| {
            refusal::note("list the environment", b"", OPTION);
            own.to_value().call_method(&Str::intern(name.as_bytes()), &[])
        });
    }
}

/// The program may have set the variable itself.
fn look_up(own: &Dict, key: &Value) -> Result<Option<Value>> {
    let found = own.get(key)?;
    if found.is_none() {
        note_lookup(key);
    }
    Ok(found)
}

/// The standard library tries many variables of its own accord. Those are listed only if that withheld something.
fn note_lookup(key: &Value) {
    let Ok(Some(name)) = key.to_name() else { return };
    if Request::HasVariable(&name).probe() == Ok(true.into()) || !is_library_asking() {
        refusal::note("read the variable", &name, OPTION);
    }
}

fn is_library_asking() -> bool {
    let globals_at = |depth| cpu::frame_at(depth)?.attribute(name!("f_globals")).ok()?.get_ref::<Dict>();
    let only_passes_on = |globals: &Ref<Dict>| {
        globals.get_name(name!("__name__")).is_some_and(|name| name.spells("os") || name.spells("UserDict"))
    };
    (0..DEEPEST_WRAPPER).map_while(globals_at).find(|it| !only_passes_on(it)).is_some_and(|it| is_standard_module(&it))
}
