//! `posix.environ`, `putenv` and `unsetenv`.

use vm::host::{Request, refusal};
use vm::object::mapping::DICT;
use vm::prelude::*;

const OPTION: Option<&str> = Some("--allow-env");

/// The environment of a program that was granted none. A lookup raises no error, so it is listed as a refusal.
static HIDDEN: TypeDef = TypeDef::new("posix.environ", define_hidden).base(&DICT).plain(&[]).subclassable();

pub fn define(members: &mut Members) {
    members.constant("environ", variables());
    members.function("putenv", |key: Name, value: Name| take_effect(&key, Some(&value)));
    members.function("unsetenv", |key: Name| take_effect(&key, None));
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

fn note_lookup(key: &Value) {
    if let Ok(Some(name)) = key.to_name() {
        refusal::note("read the variable", &name, OPTION);
    }
}
