//! The methods of `type`.

use super::descriptor::{Accessor, Member};
use super::dict_proxy::DictProxy;
use super::footprint::Footprint;
use super::object_methods::{attribute_name, define_getattribute};
use super::{creation, hierarchy};
use crate::prelude::*;

/// The bits of `__flags__` that programs test.
mod flag {
    pub const USUAL: i64 = 0x2_11EB;
    pub const HEAP_TYPE: i64 = 1 << 9;
    pub const BASE_TYPE: i64 = 1 << 10;
    pub const COLLECTED: i64 = 1 << 14;
    pub const ABSTRACT: i64 = 1 << 20;
}

pub fn define(members: &mut Members) {
    members.function("__new__", creation::new_type);
    members.method("__init__", |_: &Type, args: Args| match (args.positional.len(), args.keywords) {
        (_, [_, ..]) => Err(type_error!("type.__init__() takes no keyword arguments")),
        (1 | 3, _) => Ok(()),
        _ => Err(type_error!("type.__init__() takes 1 or 3 arguments")),
    });
    members.method("__call__", Type::instantiate);
    members.method("__repr__", |class: &Type| {
        let kind: &[u8] =
            if class.definition.is_some_and(|it| !it.passes_for_class) { b"<type '" } else { b"<class '" };
        Str::concat(&[kind, &class.full_name(), b"'>"])
    });
    members.comparisons(compare);
    define_getattribute(members);
    members.method("__setattr__", |class: This<Type>, name: &Value, value: Value| write(class, name, Some(value)));
    members.method("__delattr__", |class: This<Type>, name: &Value| write(class, name, None));
    members.method("__instancecheck__", |class: &Value, object: &Value| object.is_plain_instance(class));
    members.method("__subclasscheck__", |class: &Value, other: &Value| other.is_plain_subclass(class));
    members.method("__subclasses__", |class: &Type| match class.is_exactly(&super::OBJECT) {
        true => super::root_subclasses::all(),
        false => Ok(hierarchy::subclasses(class)),
    });
    members.method("mro", |class: &Type| hierarchy::linearize(class).map(values));
    define_attributes(members);
    define_layout(members);
}

fn define_attributes(members: &mut Members) {
    members.property("__name__", Type::short_name, set_name);
    members.property("__bases__", |class: &Type| class.bases.get(), set_bases);
    members.read_only("__base__", |class: &Type| class.base.get());
    members.read_only("__mro__", |class: &Type| {
        Some(values(class.mro())).filter(|order| !order.is_empty()).map(Tuple::new)
    });
    members.getter("__dict__", |class: &Type| Value::new(DictProxy(class.dict())));
    members.property(
        "__module__",
        |class: &Type| class.module().ok_or_else(|| ATTRIBUTE_ERROR.error("__module__")),
        |class: &Type, module: Option<Value>| {
            assignable(class, "__module__", module).map(|module| drop(class.store(name!("__module__"), Some(module))))
        },
    );
    members.getter("__doc__", |class: &Type| match class.dict().get_name(name!("__doc__")).unwrap_or_default() {
        // That one is for the instances.
        doc if class.is_builtin() && (doc.holds::<Accessor>() || doc.holds::<Member>()) => {
            Ok(class.definition.map(TypeDef::documentation).into())
        }
        doc => doc.bind(None, class),
    });
    members.property("__abstractmethods__", abstract_methods, |class: &Type, names: Option<Value>| {
        let is_abstract = names.as_ref().map_or_else(|| abstract_methods(class).map(|_| false), Value::is_true)?;
        assignable(class, "__abstractmethods__", Some(()))?;
        class.store(name!("__abstractmethods__"), names);
        class.is_abstract.set(is_abstract);
        class.invalidate();
        Ok::<_, Error>(())
    });
}

fn define_layout(members: &mut Members) {
    members.read_only("__flags__", |class: &Type| {
        let is_base = class.definition.is_none_or(|definition| definition.is_subclassable);
        let flags = [
            (!class.is_builtin(), flag::HEAP_TYPE),
            (is_base, flag::BASE_TYPE),
            (Footprint::of(class).is_collected, flag::COLLECTED),
            (class.is_abstract.get(), flag::ABSTRACT),
        ];
        flags.into_iter().filter(|&(is_set, _)| is_set).fold(flag::USUAL, |all, (_, flag)| all | flag)
    });
    members.read_only("__basicsize__", |class: &Type| Footprint::of(class).basic_size);
    members.read_only("__itemsize__", |class: &Type| Footprint::of(class).item_size);
    members.read_only("__dictoffset__", |class: &Type| Footprint::of(class).dict_offset);
    members.read_only("__weakrefoffset__", |class: &Type| Footprint::of(class).weak_offset);
}

impl Type {
    /// Its `__module__`.
    pub fn module(&self) -> Option<Value> {
        match self.definition {
            Some(definition) => Some(definition.name.rsplit_once('.').map_or("__builtin__", |parts| parts.0).into()),
            None => self.dict().get_name(name!("__module__")),
        }
    }

    /// Its name after that of its module, unless that is `__builtin__`.
    pub fn full_name(&self) -> Ref<Str> {
        match self.module().and_then(|module| module.get_ref::<Str>()) {
            Some(module) if **module != *b"__builtin__" => Str::concat(&[&module, b".", &self.short_name()]),
            _ => self.name.get(),
        }
    }
}

fn values(classes: Vec<Ref<Type>>) -> Vec<Value> {
    classes.into_iter().map(Value::from).collect()
}

/// By address, unless a metaclass has a `__cmp__` to ask.
fn compare(left: &Value, comparison: Comparison, right: &Value) -> Result<Value> {
    let is_plain = |side: &Value| side.is_a(&super::TYPE) && !side.class().has(name!("__cmp__"));
    Ok(match is_plain(left) && is_plain(right) {
        true => comparison.apply(&left.id(), &right.id()).into(),
        false => Value::NOT_IMPLEMENTED,
    })
}

fn write(class: This<Type>, name: &Value, value: Option<Value>) -> Result<()> {
    if class.is_builtin() {
        return Err(type_error!("can't set attributes of built-in/extension type '{}'", class.name.get()));
    }
    class.value.write_generic_attribute(&*attribute_name(name)?, value)
}

fn assignable<T>(class: &Type, attribute: &str, value: Option<T>) -> Result<T> {
    let verb = if class.is_builtin() { "set" } else { "delete" };
    value.filter(|_| !class.is_builtin()).ok_or_else(|| type_error!("can't {verb} {}.{attribute}", class.name.get()))
}

fn set_name(class: &Type, name: Option<&Value>) -> Result<()> {
    let name = assignable(class, "__name__", name)?;
    let Some(text) = name.get_ref::<Str>() else {
        return Err(type_error!("can only assign string to {}.__name__, not '{}'", class.name.get(), name.type_name()));
    };
    if text.contains(&0) {
        return Err(value_error!("type name must not contain null characters"));
    }
    class.name.set(text);
    Ok(())
}

fn set_bases(class: &Type, value: Option<&Value>) -> Result<()> {
    let value = assignable(class, "__bases__", value)?;
    let name = class.name.get();
    let Some(bases) = value.get_ref::<Tuple>() else {
        return Err(type_error!("can only assign tuple to {name}.__bases__, not {}", value.type_name()));
    };
    if bases.is_empty() {
        return Err(type_error!("can only assign non-empty tuple to {name}.__bases__, not ()"));
    }
    if let Some(other) = bases.iter().find(|base| !base.holds::<Type>()) {
        let other = other.type_name();
        return Err(type_error!("{name}.__bases__ must be tuple of old- or new-style classes, not '{other}'"));
    }
    let base = hierarchy::best_base(&bases)?;
    if let Some(old) = class.base.get().filter(|_| !base.is_subtype_of(class)) {
        hierarchy::check_same_layout(&old, &base, "__bases__")?;
    }
    hierarchy::rebase(class, bases, Some(base))
}

fn abstract_methods(class: &Type) -> Result<Value> {
    let names = class.dict().get_name(name!("__abstractmethods__")).filter(|_| !class.is_builtin());
    names.ok_or_else(|| ATTRIBUTE_ERROR.error("__abstractmethods__"))
}
