//! Getting, setting and deleting attributes, and the descriptor protocol.

use crate::native::Role;
use crate::object::class::Super;
use crate::object::class::descriptor::{Accessor, ClassMethod, Member, Property, StaticMethod};
use crate::prelude::*;
use crate::{cpu, sys};

/// The `AttributeError` for a name that an object lacks.
#[cold]
pub fn missing_attribute(object: &Value, name: &Str) -> Error {
    let (before, owner, after) = match (object.exact::<Type>(), object.exact::<Instance>()) {
        (Some(class), _) if class.is_classic() => ("class ", class.name.get(), ""),
        (Some(class), _) => ("type object '", class.name.get(), "'"),
        (_, Some(instance)) if instance.is_classic() => ("", instance.own_class().name.get(), " instance"),
        _ => ("'", object.type_name(), "' object"),
    };
    let parts = [before.as_bytes(), &owner, after.as_bytes(), b" has no attribute '", name, b"'"];
    ATTRIBUTE_ERROR.error(Str::concat(&parts))
}

impl Value {
    pub fn attribute(&self, name: &Str) -> Result<Value> {
        match self.find_attribute(name)? {
            Some(found) => Ok(found),
            None => sys::computed_attribute(self, name).ok_or_else(|| missing_attribute(self, name)),
        }
    }

    /// `None` in place of an `AttributeError`.
    pub fn optional_attribute(&self, name: &Str) -> Result<Option<Value>> {
        Ok(self.find_attribute(name).catch(&ATTRIBUTE_ERROR)?.flatten().or_else(|| sys::computed_attribute(self, name)))
    }

    /// `None` if the name is missing and no Python code has raised an error to say so.
    fn find_attribute(&self, name: &Str) -> Result<Option<Value>> {
        if self.exact::<Instance>().is_some_and(Instance::is_classic) {
            return self.classic_attribute(name);
        }
        if let Some(found) = self.exact::<Super>().map(|this| this.inherited(name)).transpose()?.flatten() {
            return Ok(Some(found));
        }
        let traits = self.class().traits();
        let found = if traits.custom_get {
            self.call_special(name!("__getattribute__"), &[name.to_value()])
        } else {
            self.generic_attribute(name)
        };
        if !traits.fallback_get {
            return found;
        }
        match found.catch(&ATTRIBUTE_ERROR)?.flatten() {
            None => self.call_special(name!("__getattr__"), &[name.to_value()]),
            found => Ok(found),
        }
    }

    /// What `object.__getattribute__` and `type.__getattribute__` find.
    pub fn generic_attribute(&self, name: &Str) -> Result<Option<Value>> {
        let class = self.class().to_ref();
        let inherited = class.lookup(name);
        if let Some(descriptor) = inherited.as_ref().filter(|found| found.is_data_descriptor()) {
            return descriptor.bind(Some(self), &class).map(Some);
        }
        let own = match self.exact::<Type>() {
            Some(this) => this.lookup(name).map(|found| found.bind(None, this)).transpose()?,
            None => self.own_attribute(name),
        };
        match (own, inherited) {
            (None, Some(_)) if self.exact::<Type>().is_some_and(Type::is_classic) => Ok(None),
            (None, Some(found)) => found.bind(Some(self), &class).map(Some),
            (own, _) => Ok(own),
        }
    }

    #[inline]
    fn own_attribute(&self, name: &Str) -> Option<Value> {
        match self.exact::<Instance>() {
            Some(instance) => instance.get(name),
            None => self.exact::<Function>()?.dict.get()?.get_name(name),
        }
    }

    /// An attribute of an old-style instance, without asking `__getattr__`.
    pub fn stored_classic_attribute(&self, name: &Str) -> Result<Option<Value>> {
        let Some(instance) = self.exact::<Instance>() else { return Ok(None) };
        let class = instance.own_class().to_ref();
        Ok(match &**name {
            b"__dict__" => {
                cpu::forbid_if_restricted("instance.__dict__ not accessible in restricted mode")?;
                Some(instance.dict_value())
            }
            b"__class__" => Some(class.into()),
            _ => match instance.get(name) {
                None => class.lookup(name).map(|found| found.bind(Some(self), &class)).transpose()?,
                own => own,
            },
        })
    }

    fn classic_attribute(&self, name: &Str) -> Result<Option<Value>> {
        let found = self.stored_classic_attribute(name);
        if matches!(found, Ok(Some(_))) {
            return found;
        }
        let Some(fallback) = super::class_of(self).lookup(name!("__getattr__")) else { return found };
        found.catch(&ATTRIBUTE_ERROR)?;
        fallback.call(&[self.clone(), name.to_value()]).map(Some)
    }

    /// Whether it takes precedence over an instance's own attribute when it is found in the class.
    #[inline]
    pub fn is_data_descriptor(&self) -> bool {
        matches!(self.tag(), Tag::Instance | Tag::Type | Tag::Other) && {
            let traits = self.class().traits();
            traits.binds && traits.intercepts
        }
    }

    /// What this attribute of `class` gives when reached through `instance`, or through the class itself.
    pub fn bind(&self, instance: Option<&Value>, class: &Type) -> Result<Value> {
        let bound = |receiver, class| Ok(Value::new(Method { function: self.clone(), receiver, class }));
        if self.is_core_data() {
            Ok(self.clone())
        } else if self.tag() == Tag::Function {
            bound(instance.cloned().unwrap_or(Value::UNBOUND), class.to_value())
        } else if let Some(native) = self.exact::<Native>() {
            match (native.role, instance) {
                (Role::Method, Some(instance)) => {
                    native.check_binding(instance)?;
                    bound(instance.clone(), Value::UNBOUND)
                }
                (Role::ClassMethod, _) => {
                    native.check_receiver(Some(&class.to_value()))?;
                    bound(class.to_value(), Value::UNBOUND)
                }
                _ => Ok(self.clone()),
            }
        } else if let (Some(accessor), Some(instance)) = (self.exact::<Accessor>(), instance) {
            accessor.read(instance)
        } else if let Some(found) = self.bind_known_descriptor(instance, class) {
            found
        } else if let Some(get) = self.descriptor_method(name!("__get__")) {
            match instance {
                // `__get__` would take `None` for no instance.
                Some(instance) if instance.is_none() && self.holds::<Method>() => Ok(self.clone()),
                _ => get.call_on(self, [instance.cloned().unwrap_or_default(), class.to_value()].as_slice().into()),
            }
        } else {
            Ok(self.clone())
        }
    }

    fn descriptor_method(&self, name: &Str) -> Option<Value> {
        self.class().traits().binds.then(|| self.class().lookup(name)).flatten()
    }

    fn bind_known_descriptor(&self, instance: Option<&Value>, class: &Type) -> Option<Result<Value>> {
        if let Some(StaticMethod(function)) = self.exact() {
            return Some(Ok(function.get()));
        }
        if let Some(ClassMethod(function)) = self.exact() {
            let receiver = class.to_value();
            let class = Payload::class(class).to_value();
            return Some(Ok(Value::new(Method { function: function.get(), receiver, class })));
        }
        let instance = instance?;
        (self.exact::<Property>().map(|property| property.read(instance)))
            .or_else(|| self.exact::<Member>().map(|member| member.read(instance)))
    }

    pub fn set_attribute(&self, name: &Str, value: Value) -> Result<()> {
        self.write_attribute(name, Some(value))
    }

    pub fn delete_attribute(&self, name: &Str) -> Result<()> {
        self.write_attribute(name, None)
    }

    /// `None` deletes.
    pub fn write_attribute(&self, name: &Str, value: Option<Value>) -> Result<()> {
        if !self.class().traits().custom_set {
            return self.write_generic_attribute(name, value);
        }
        let outcome = match value {
            Some(value) => self.call_special(name!("__setattr__"), &[name.to_value(), value]),
            None => self.call_special(name!("__delattr__"), &[name.to_value()]),
        };
        outcome.map(drop)
    }

    /// What `object.__setattr__` and `object.__delattr__` do. On a class it stores without further checks.
    pub fn write_generic_attribute(&self, name: &Str, value: Option<Value>) -> Result<()> {
        let inherited = self.class().lookup(name);
        if let Some(descriptor) = inherited.as_ref().filter(|found| found.intercepts_writes()) {
            return descriptor.write_through(self, value);
        }
        let is_deleting = value.is_none();
        let removed = if let Some(class) = self.exact::<Type>() {
            class.store(&name.interned(), value)
        } else if let Some(instance) = self.exact::<Instance>().filter(|it| it.own_class().layout.has_dict) {
            match value {
                Some(value) => {
                    instance.set(name, value);
                    return Ok(());
                }
                None if !instance.has_attributes() => return Err(missing_attribute(self, name)),
                None => instance.remove(name),
            }
        } else if let Some(function) = self.exact::<Function>() {
            match value {
                Some(value) => function.attributes().table.insert_name(name, value),
                None => function.attributes().remove_name(name),
            }
        } else if inherited.is_some() {
            return Err(attribute_error!("'{}' object attribute '{name}' is read-only", self.type_name()));
        } else {
            return Err(missing_attribute(self, name));
        };
        if is_deleting && removed.is_none() { Err(ATTRIBUTE_ERROR.error(name)) } else { Ok(()) }
    }

    /// Whether, found in a class, it handles assignments to the attribute.
    #[inline]
    pub fn intercepts_writes(&self) -> bool {
        !self.is_core_data() && self.class().traits().intercepts
    }

    fn write_through(&self, object: &Value, value: Option<Value>) -> Result<()> {
        if let Some(property) = self.exact::<Property>() {
            return property.write(object, value.as_ref());
        }
        let method = if value.is_some() { name!("__set__") } else { name!("__delete__") };
        let outcome = match value {
            Some(value) => self.call_special(method, &[object.clone(), value]),
            None => self.call_special(method, std::slice::from_ref(object)),
        };
        outcome?.map(drop).ok_or_else(|| ATTRIBUTE_ERROR.error(method))
    }
}
