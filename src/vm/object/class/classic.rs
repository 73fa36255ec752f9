//! Old-style classes.

use super::creation::{set_default, set_default_module};
use super::{attribute_name, hierarchy};
use crate::cpu::forbid_if_restricted;
use crate::prelude::*;
use crate::protocol::missing_attribute;

pub fn define(members: &mut Members) {
    members.constructor(new).keywords(&["name", "bases", "dict"]);
    members.method("__call__", Type::instantiate);
    members.getter("__dict__", |class: &Type| {
        forbid_if_restricted("class.__dict__ not accessible in restricted mode").map(|()| class.dict())
    });
    members.getter("__bases__", |class: &Type| class.bases.get());
    members.getter("__name__", Type::short_name);
    // Hides that of `object`: an old-style class has no `__class__` unless it defines one.
    members.getter("__class__", |class: This<Type>| match class.lookup(name!("__class__")) {
        Some(found) => found.bind(None, &class),
        None => Err(missing_attribute(class.value, name!("__class__"))),
    });
    members.method("__setattr__", |class: This<Type>, name: &Value, value: Value| write(class, name, Some(value)));
    members.method("__delattr__", |class: This<Type>, name: &Value| write(class, name, None));
    members.method("__str__", |class: &Type| match module_of(class) {
        Some(_) => dotted_name(class),
        None => class.name.get(),
    });
    members.method("__repr__", |class: This<Type>| {
        Str::concat(&[b"<class ", &dotted_name(&class), format!(" at {:#x}>", class.value.id()).as_bytes()])
    });
}

fn module_of(class: &Type) -> Option<Ref<Str>> {
    class.module()?.get_ref()
}

/// `module.name`, with a question mark for a module that is not known.
pub fn dotted_name(class: &Type) -> Ref<Str> {
    Str::concat(&[&module_of(class).unwrap_or_else(|| Str::new(b"?")), b".", &class.name.get()])
}

fn is_classic(base: &Value) -> bool {
    base.exact::<Type>().is_some_and(Type::is_classic)
}

fn new(name: &Value, bases: &Value, namespace: &Value) -> Result<Value> {
    let name =
        name.get_ref::<Str>().ok_or_else(|| type_error!("argument 1 must be string, not {}", name.type_name()))?;
    let dict = namespace.get_ref::<Dict>().ok_or_else(|| type_error!("PyClass_New: dict must be a dictionary"))?;
    set_default(&dict, name!("__doc__"), Value::NONE);
    set_default_module(&dict);
    let classes = bases.get_ref::<Tuple>().ok_or_else(|| type_error!("PyClass_New: bases must be a tuple"))?;
    if let Some(other) = classes.iter().find(|base| !is_classic(base)) {
        return other.class().to_value().call(&[name.into(), bases.clone(), namespace.clone()]);
    }
    let class = Type::new_classic(name, classes, dict);
    hierarchy::enter(&class)?;
    Ok(class.into())
}

fn write(class: This<Type>, name: &Value, value: Option<Value>) -> Result<()> {
    forbid_if_restricted("classes are read-only in restricted mode")?;
    let name = attribute_name(name)?;
    match &**name {
        b"__dict__" => {
            let dict = value.and_then(|dict| dict.get_ref());
            class.replace_dict(dict.ok_or_else(|| type_error!("__dict__ must be a dictionary object"))?);
        }
        b"__bases__" => {
            let bases = value.and_then(|bases| bases.get_ref::<Tuple>());
            let bases = bases.ok_or_else(|| type_error!("__bases__ must be a tuple object"))?;
            if !bases.iter().all(is_classic) {
                return Err(type_error!("__bases__ items must be classes"));
            }
            hierarchy::rebase(&class, bases, None)?;
        }
        b"__name__" => match value.and_then(|name| name.get_ref::<Str>()) {
            None => return Err(type_error!("__name__ must be a string object")),
            Some(name) if name.contains(&0) => return Err(type_error!("__name__ must not contain null bytes")),
            Some(name) => class.name.set(name),
        },
        _ => {
            let is_deleting = value.is_none();
            if class.store(&name.interned(), value).is_none() && is_deleting {
                return Err(missing_attribute(class.value, &name));
            }
        }
    }
    Ok(())
}
