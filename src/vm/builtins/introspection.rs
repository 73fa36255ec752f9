//! The built-in functions that ask about attributes and classes.

use hashbrown::HashSet;

use crate::cpu;
use crate::object::class::attribute_name;
use crate::object::module::MODULE;
use crate::prelude::*;

pub fn define(members: &mut Members) {
    members.function("getattr", getattr).unpacked();
    members.function("hasattr", hasattr).unpacked();
    members.function("setattr", setattr).unpacked();
    members
        .function("delattr", |object: &Value, name: &Value| object.delete_attribute(&*attribute_name(name)?))
        .unpacked();
    members.function("isinstance", Value::is_instance).unpacked();
    members.function("issubclass", Value::is_subclass).unpacked();
    members.function("callable", Value::is_callable);
    members.function("vars", vars).unpacked();
    members.function("dir", dir).unpacked();
}

/// Interned, because the cache of lookups goes by address.
#[inline]
fn name_for(function: &str, name: &Value) -> Result<Ref<Str>> {
    let name = name.to_name()?.ok_or_else(|| type_error!("{function}(): attribute name must be string"))?;
    Ok(if name.is_interned() { name } else { name.interned() })
}

fn getattr(object: &Value, name: &Value, default: Option<&Value>) -> Result<Value> {
    let name = name_for("getattr", name)?;
    match default {
        Some(default) => Ok(object.optional_attribute(&name)?.unwrap_or_else(|| default.clone())),
        None => object.attribute(&name),
    }
}

fn hasattr(object: &Value, name: &Value) -> Result<bool> {
    Ok(object.optional_attribute(&*name_for("hasattr", name)?).catch(&EXCEPTION)?.flatten().is_some())
}

fn setattr(object: &Value, name: &Value, value: Value) -> Result<()> {
    object.set_attribute(&attribute_name(name)?.interned(), value)
}

fn vars(object: Option<&Value>) -> Result<Value> {
    let Some(object) = object else {
        return cpu::current_locals()?.ok_or_else(|| system_error!("vars(): no locals!?"));
    };
    let dict = object.optional_attribute(name!("__dict__")).catch(&EXCEPTION)?.flatten();
    dict.ok_or_else(|| type_error!("vars() argument must have __dict__ attribute"))
}

fn dir(object: Option<&Value>) -> Result<Value> {
    let (names, complaint) = match object {
        None => (vars(None)?.call_method(name!("keys"), &[])?, "dir(): expected keys() of locals to be a list, not"),
        Some(object) => match object.special(name!("__dir__"))? {
            Some(method) => (method.call(&[])?, "__dir__() must return a list, not"),
            None => (attribute_names(object)?.items().map(|(name, _)| name).collect::<Vec<_>>().into(), ""),
        },
    };
    if !names.holds::<List>() {
        return Err(type_error!("{complaint} {}", names.type_name()));
    }
    names.unwrapped().call_method(name!("sort"), &[])?;
    Ok(names)
}

/// A dict whose keys are the names.
fn attribute_names(object: &Value) -> Result<Ref<Dict>> {
    let attribute = |name| object.optional_attribute(name).catch(&EXCEPTION).map(Option::flatten);
    let names = Dict::new();
    if object.holds::<Type>() {
        add_class(&names, object.clone())?;
        return Ok(names);
    }
    let own = attribute(name!("__dict__"))?.and_then(|dict| dict.get_ref::<Dict>());
    if object.is_a(&MODULE) {
        let name = attribute(name!("__name__"))?.unwrap_or_default().str()?;
        return own.ok_or_else(|| type_error!("{name}.__dict__ is not a dictionary"));
    }
    own.map_or(Ok(()), |own| names.merge(&own))?;
    for listing in [name!("__members__"), name!("__methods__")] {
        let listed = attribute(listing)?.and_then(|listed| listed.get().map(List::to_vec)).unwrap_or_default();
        listed.into_iter().filter(Value::holds::<Str>).try_for_each(|name| names.set(name, Value::NONE))?;
    }
    attribute(name!("__class__"))?.map_or(Ok(()), |class| add_class(&names, class))?;
    Ok(names)
}

/// Goes by `__dict__` and `__bases__`, which any object can have.
fn add_class(names: &Dict, class: Value) -> Result<()> {
    let (mut classes, mut seen) = (vec![class], HashSet::new());
    let mut next = 0;
    while let Some(class) = classes.get(next).cloned() {
        next += 1;
        budget::charge(1)?;
        if let Some(own) = class.optional_attribute(name!("__dict__"))? {
            names.to_value().call_method(name!("update"), &[own])?;
        }
        if let Some(bases) = class.optional_attribute(name!("__bases__"))?.filter(Value::is_sequence) {
            classes.extend(bases.to_vec()?.into_iter().filter(|base| seen.insert(base.id())));
        }
    }
    Ok(())
}
