//! How `object` describes an instance to `pickle` and `copy`.

use super::OBJECT;
use crate::import::import_module;
use crate::prelude::*;

pub fn define(members: &mut Members) {
    members.method("__reduce__", |object: &Value, protocol: Option<i32>| reduce(object, protocol.unwrap_or(0)));
    members.method("__reduce_ex__", |object: &Value, protocol: Option<i32>| {
        let class = object.attribute(name!("__class__"))?;
        let is_inherited = |method: Value| method.exact::<Native>().is_some_and(|native| native.owner == Some(&OBJECT));
        match object.optional_attribute(name!("__reduce__"))? {
            Some(own) if !is_inherited(class.attribute(name!("__reduce__"))?) => own.call(&[]),
            _ => reduce(object, protocol.unwrap_or(0)),
        }
    });
}

fn reduce(object: &Value, protocol: i32) -> Result<Value> {
    let registry = import_module("copy_reg")?;
    if protocol < 2 {
        return registry.call_method(name!("_reduce_ex"), &[object.clone(), protocol.into()]);
    }
    let class = object.attribute(name!("__class__"))?;
    if class
        .exact::<Type>()
        .is_some_and(|class| class.layout.payload.is_some() && class.inherits(name!("__new__"), &OBJECT))
    {
        return Err(type_error!("can't pickle {} objects", object.type_name()));
    }
    let mut arguments = vec![class.clone()];
    if let Some(method) = object.optional_attribute(name!("__getnewargs__"))? {
        let more = method.call(&[])?;
        let wrong = || type_error!("__getnewargs__ should return a tuple, not '{}'", more.type_name());
        arguments.extend_from_slice(more.get::<Tuple>().ok_or_else(wrong)?);
    }
    let state = match object.optional_attribute(name!("__getstate__"))? {
        Some(method) => method.call(&[])?,
        None => default_state(object, &class, &registry)?,
    };
    let items = object.holds::<List>().then(|| object.iterator()).transpose()?;
    let pairs = object.holds::<Dict>().then(|| object.call_method(name!("iteritems"), &[])).transpose()?;
    Ok((registry.attribute(name!("__newobj__"))?, Tuple::new(arguments), state, items, pairs).into())
}

/// The `__dict__`, paired with the values of the slots if any is set.
fn default_state(object: &Value, class: &Value, registry: &Value) -> Result<Value> {
    let attributes = object.optional_attribute(name!("__dict__"))?.unwrap_or_default();
    let Some(own) = class.exact::<Type>() else { return Ok(attributes) };
    let names = match own.dict().get_name(name!("__slotnames__")).filter(Value::holds::<List>) {
        Some(names) => names,
        None => registry.call_method(name!("_slotnames"), std::slice::from_ref(class))?,
    };
    if !names.is_none() && !names.holds::<List>() {
        return Err(type_error!("copy_reg._slotnames didn't return a list or None"));
    }
    let slots = Dict::new();
    for name in names.get::<List>().map(List::to_vec).unwrap_or_default() {
        if let Some(value) = object.optional_attribute(&*super::attribute_name(&name)?)? {
            slots.set(name, value)?;
        }
    }
    Ok(if slots.len() == 0 { attributes } else { (attributes, slots).into() })
}
