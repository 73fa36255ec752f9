//! The methods of built-in functions and methods.

use crate::cpu::forbid_if_restricted;
use crate::native::Role;
use crate::object::class::descriptor_methods::binding;
use crate::prelude::*;
use crate::protocol::hash;

/// The function, and the object that it is bound to.
fn parts(callable: &Value) -> Result<(&Native, Option<&Value>)> {
    let bound = || callable.exact::<Method>().and_then(|method| Some((method.native()?, Some(&method.receiver))));
    let parts = callable.exact().map(|native| (native, None)).or_else(bound);
    parts.ok_or_else(|| type_error!("a built-in function is required, not '{}'", callable.type_name()))
}

/// Its `__self__`. That of `__new__` and other static methods is their type.
fn receiver(callable: &Value) -> Result<Option<Value>> {
    let (native, receiver) = parts(callable)?;
    Ok(receiver.cloned().or_else(|| native.owner.filter(|_| native.name == "__new__").map(TypeDef::value)))
}

/// The `id` of its receiver, or 0, and that of the function itself.
fn identity(callable: &Value) -> Result<(i64, i64)> {
    let function = callable.exact::<Method>().map_or(callable, |method| &method.function);
    parts(callable).map(|(_, receiver)| (receiver.map_or(0, Value::id), function.id()))
}

fn define_common(members: &mut Members) {
    members.method("__call__", |callable: &Value, args: Args| parts(callable).and_then(|_| callable.call_with(args)));
    members.getter("__name__", |callable: &Value| parts(callable).map(|(native, _)| native.name));
    members.getter("__doc__", |callable: &Value| {
        parts(callable).map(|(native, _)| match native.documentation.get() {
            "" if native.owner.is_some() => format!("The built-in method {}.", native.name),
            "" => format!("The built-in function {}.", native.name),
            text => text.to_owned(),
        })
    });
}

pub fn define_function(members: &mut Members) {
    define_common(members);
    members.read_only("__self__", |callable: &Value| {
        forbid_if_restricted("method.__self__ not accessible in restricted mode")?;
        receiver(callable)
    });
    members.getter("__module__", |callable: &Value| {
        parts(callable).map(|(native, _)| Some(native.module).filter(|module| !module.is_empty()))
    });
    members.method("__repr__", |callable: &Value| {
        let (native, bound) = parts(callable)?;
        let Some(object) = receiver(callable)? else { return Ok(format!("<built-in function {}>", native.name)) };
        let place = format!("of {} object at {:#x}>", object.type_name(), object.id());
        Ok::<_, Error>(match bound.is_some() && native.is_slot_wrapper() {
            true => format!("<method-wrapper '{}' {place}", native.name),
            false => format!("<built-in method {} {place}", native.name),
        })
    });
    members.method("__hash__", |callable: &Value| {
        let (_, receiver) = parts(callable)?;
        let own = identity(callable)?.1.rotate_right(4);
        Ok::<_, Error>(hash::valid(receiver.map_or(Ok(0), Value::hash)? ^ own))
    });
    members.comparisons(|left, comparison, right| match (identity(left), identity(right)) {
        (Ok(left), Ok(right)) => Ok(comparison.apply(&left, &right).into()),
        _ => Ok(Value::NOT_IMPLEMENTED),
    });
}

pub fn define_method_wrapper(members: &mut Members) {
    define_function(members);
    members.read_only("__self__", receiver);
    members.getter("__objclass__", owner);
    // Unlike other built-in methods, these are equal if their receivers are.
    members.comparisons(|left, comparison, right| match (parts(left), parts(right)) {
        (Ok((one, Some(left))), Ok((other, Some(right)))) if std::ptr::eq(one, other) => {
            Ok(comparison.holds_for(left.order(right)?).into())
        }
        _ => Ok(Value::NOT_IMPLEMENTED),
    });
}

fn owner(callable: &Value) -> Result<Option<Value>> {
    parts(callable).map(|(native, _)| native.owner.map(TypeDef::value))
}

pub fn define_descriptor(members: &mut Members) {
    define_common(members);
    members.getter("__objclass__", owner);
    members.method("__repr__", |native: &Native| {
        let kind = if native.role == Role::Method && native.is_slot_wrapper() { "slot wrapper" } else { "method" };
        format!("<{kind} '{}' of '{}' objects>", native.name, native.owner.map_or("", |owner| owner.name))
    });
    members.method("__get__", |native: This<Native>, object: &Value, class: Option<&Value>| {
        let (instance, class) = binding(object, class)?;
        let class = class.filter(|_| native.role == Role::ClassMethod).map(|class| {
            let wrong =
                || type_error!("descriptor '{}' needs a type, not a '{}' as arg 2", native.name, class.type_name());
            class.exact::<Type>().ok_or_else(wrong)
        });
        native.value.bind(instance, class.transpose()?.unwrap_or(object.class()))
    });
}
