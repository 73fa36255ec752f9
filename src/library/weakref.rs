//! The module `_weakref`.

use vm::object::weak_reference::{CALLABLE_PROXY, PROXY, REFERENCE, WeakReference, refer, references_to};
use vm::prelude::*;

pub fn define(members: &mut Members) {
    members.constant("ref", REFERENCE.value());
    members.constant("ReferenceType", REFERENCE.value());
    members.constant("ProxyType", PROXY.value());
    members.constant("CallableProxyType", CALLABLE_PROXY.value());
    let new_proxy = |target: &Value, callback: Option<&Value>| {
        refer(if target.is_callable() { &CALLABLE_PROXY } else { &PROXY }, None, target, callback)
    };
    members.function("proxy", new_proxy).unpacked();
    members.function("getweakrefs", references_to);
    members.function("getweakrefcount", |target: &Value| references_to(target).len());
    members.function("_remove_dead_weakref", |dict: &Dict, key: &Value| {
        let Some(found) = dict.get(key)? else { return Ok(()) };
        let reference = found.get::<WeakReference>().ok_or_else(|| type_error!("not a weakref"))?;
        if reference.target.is_alive() { Ok(()) } else { dict.remove(key).map(drop) }
    });
}
