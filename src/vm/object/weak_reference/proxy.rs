//! A weak reference that passes each operation on to its target.

use super::{REFERENCE, WeakReference};
use crate::object::class::attribute_name;
use crate::object::number::{FLOAT, INT, LONG};
use crate::prelude::*;

pub static PROXY: TypeDef = TypeDef::new("weakproxy", define);
pub static CALLABLE_PROXY: TypeDef = TypeDef::new("weakcallableproxy", |members| {
    define(members);
    members.method("__call__", |proxy: &Value, args: Args| target(proxy)?.call_with(args));
});

/// What a proxy stands for; any other value itself.
fn target(value: &Value) -> Result<Value> {
    let Some(proxy) = value.exact::<WeakReference>().filter(|it| *it.kind != REFERENCE) else {
        return Ok(value.clone());
    };
    budget::check_stack()?;
    proxy.target.upgrade().ok_or_else(|| REFERENCE_ERROR.error("weakly-referenced object no longer exists"))
}

fn define(members: &mut Members) {
    members.unhashable();
    members.method("__repr__", |proxy: This<WeakReference>| {
        let target = Value::from(proxy.target.upgrade());
        format!("<weakproxy at {:#x} to {} at {:#x}>", proxy.value.id(), target.type_name(), target.id())
    });
    members.method("__getattribute__", |proxy: &Value, name: &Value| target(proxy)?.attribute(&*attribute_name(name)?));
    for method in ["__setattr__", "__delattr__"] {
        members.method(method, |proxy: &Value, name: &Value, value: Option<Value>| {
            target(proxy)?.write_attribute(&*attribute_name(name)?, value)
        });
    }
    members.method("__str__", |proxy: &Value| target(proxy)?.str());
    members.method("__unicode__", |proxy: &Value| target(proxy)?.call_method(name!("__unicode__"), &[]));
    members.method("__nonzero__", |proxy: &Value| target(proxy)?.is_true());
    members
        .method("__cmp__", |one: &Value, other: &Value| target(one)?.order(&target(other)?).map(|order| order as i64));
    define_container(members);
    define_number(members);
}

fn define_container(members: &mut Members) {
    members.method("__len__", |proxy: &Value| target(proxy)?.len());
    members.method("__contains__", |proxy: &Value, item: &Value| target(proxy)?.contains(item));
    members.method("__getitem__", |proxy: &Value, key: &Value| target(proxy)?.item(&target(key)?));
    members.method("__setitem__", |proxy: &Value, key: &Value, value: Value| target(proxy)?.set_item(key, value));
    members.method("__delitem__", |proxy: &Value, key: &Value| target(proxy)?.delete_item(key));
    members.method("__getslice__", |proxy: &Value, start: &Value, stop: &Value| target(proxy)?.slice(start, stop));
    for method in ["__setslice__", "__delslice__"] {
        members.method(method, |proxy: &Value, start: &Value, stop: &Value, value: Option<Value>| {
            target(proxy)?.write_slice(start, stop, value)
        });
    }
    members.method("__iter__", |proxy: &Value| target(proxy)?.iterator());
    members.method("next", |proxy: &Value| target(proxy)?.next()?.ok_or_else(|| STOP_ITERATION.bare_error()));
}

fn define_number(members: &mut Members) {
    use UnaryOp::*;
    for (method, op) in [("__neg__", Negative), ("__pos__", Positive), ("__invert__", Invert), ("__abs__", Absolute)] {
        members.method(method, move |proxy: &Value| target(proxy)?.unary(op));
    }
    for (method, class) in [("__int__", &INT), ("__long__", &LONG), ("__float__", &FLOAT)] {
        members.method(method, move |proxy: &Value| class.value().call(&[target(proxy)?]));
    }
    members.method("__index__", |proxy: &Value| target(proxy)?.index());
    for &op in BinaryOp::ALL {
        let [forward, reflected, in_place] = op.methods();
        members.method(forward, move |left: &Value, right: &Value| target(left)?.binary(op, &target(right)?));
        members.method(reflected, move |right: &Value, left: &Value| target(left)?.binary(op, &target(right)?));
        if op != BinaryOp::Divmod {
            members.method(in_place, move |left: &Value, right: &Value| target(left)?.in_place(op, &target(right)?));
        }
    }
}
