//! The methods of `object`.

use super::{OBJECT, footprint, hierarchy, reduction};
use crate::output::warning::warn;
use crate::prelude::*;
use crate::protocol::{hash, missing_attribute};

pub fn define(members: &mut Members) {
    members.constant("__doc__", "The most base type");
    members.function("__new__", new);
    members.method("__init__", |object: &Value, args: Args| {
        check_arguments(object.class(), args, [name!("__init__"), name!("__new__")], "object.__init__()")
    });
    members.method("__hash__", hash::by_identity);
    members.method("__repr__", |object: &Value| {
        Str::concat(&[b"<", &object.class().full_name(), format!(" object at {:#x}>", object.id()).as_bytes()])
    });
    members.method("__str__", |object: &Value| object.call_special(name!("__repr__"), &[]));
    members.method("__format__", format);
    members.method("__sizeof__", footprint::size);
    members.class_method("__subclasshook__", |_: &Value, _: &[Value]| Value::NOT_IMPLEMENTED);
    members.property("__class__", |object: &Value| object.class().to_value(), set_class);
    define_getattribute(members);
    members.method("__setattr__", |object: &Value, name: &Value, value: Value| write(object, name, Some(value)));
    members.method("__delattr__", |object: &Value, name: &Value| write(object, name, None));
    reduction::define(members);
}

/// The name given to `__getattribute__` or one of its siblings.
#[inline]
pub fn attribute_name(name: &Value) -> Result<Ref<Str>> {
    name.to_name()?.ok_or_else(|| type_error!("attribute name must be string, not '{}'", name.type_name()))
}

pub fn define_getattribute(members: &mut Members) {
    members.method("__getattribute__", |object: &Value, name: &Value| {
        let name = attribute_name(name)?;
        object.generic_attribute(&name)?.ok_or_else(|| missing_attribute(object, &name))
    });
}

fn write(object: &Value, name: &Value, value: Option<Value>) -> Result<()> {
    if object.holds::<Type>() || object.is_classic_instance() {
        let method = if value.is_some() { "__setattr__" } else { "__delattr__" };
        return Err(type_error!("can't apply this {method} to {} object", object.class().builtin_base().name.get()));
    }
    object.write_generic_attribute(&*attribute_name(name)?, value)
}

fn new(args: Args) -> Result<Ref<Instance>> {
    let class = OBJECT.get().checked_for_new(args.positional.first())?;
    if !class.traits().plain_new && !class.builtin_base().inherits(name!("__new__"), &OBJECT) {
        let name = class.name.get();
        let safe = class.builtin_base().name.get();
        return Err(type_error!("object.__new__({name}) is not safe, use {safe}.__new__()"));
    }
    check_arguments(class, args.skip(1), [name!("__new__"), name!("__init__")], "object()")?;
    if class.is_abstract.get() {
        return Err(abstract_class(class)?);
    }
    Ok(Instance::new(class))
}

/// `__new__` and `__init__` each let arguments pass if only the other is overridden, since they are meant for that one.
#[inline]
fn check_arguments(class: &Type, args: Args, methods: [&Str; 2], title: &str) -> Result<()> {
    if args.is_empty() {
        return Ok(());
    }
    match methods.map(|method| !class.inherits(method, &OBJECT)) {
        [false, true] => Ok(()),
        [true, true] => warn(&DEPRECATION_WARNING, &format!("{title} takes no parameters")),
        _ => Err(type_error!("{title} takes no parameters")),
    }
}

#[cold]
fn abstract_class(class: &Type) -> Result<Error> {
    let names = Value::from(class.to_value().attribute(name!("__abstractmethods__"))?.to_vec()?);
    names.call_method(name!("sort"), &[])?;
    let names = Value::from(", ").call_method(name!("join"), &[names])?.str()?;
    Ok(type_error!("Can't instantiate abstract class {} with abstract methods {names}", class.name.get()))
}

fn format(object: &Value, specification: &Value) -> Result<Value> {
    if !specification.is_string() {
        return Err(type_error!("argument to __format__ must be unicode or str"));
    }
    if specification.len()? != 0 {
        warn(&PENDING_DEPRECATION_WARNING, "object.__format__ with a non-empty format string is deprecated")?;
    }
    let text = specification.unwrapped().class().instantiate(std::slice::from_ref(object).into())?;
    text.call_method(name!("__format__"), std::slice::from_ref(specification))
}

fn set_class(object: &Value, class: &Value) -> Result<()> {
    let Some(new) = class.exact_ref::<Type>().filter(|class| !class.is_classic()) else {
        return Err(type_error!("__class__ must be set to new-style class, not '{}' object", class.type_name()));
    };
    if new.is_builtin() || object.class().is_builtin() {
        return Err(type_error!("__class__ assignment: only for heap types"));
    }
    hierarchy::check_same_layout(&new, object.class(), "__class__")?;
    if let Some(instance) = object.exact::<Instance>() {
        instance.set_class(new);
    } else if let Some(class) = object.exact::<Type>() {
        class.set_metaclass(Some(new));
    }
    Ok(())
}
