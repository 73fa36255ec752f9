//! The descriptors that attribute lookup applies without calling their `__get__`.

use std::cell::Cell;

use super::descriptor_methods as methods;
use crate::object::item_getter::ItemGetter;
use crate::prelude::*;

pub static ACCESSOR: TypeDef = TypeDef::new("getset_descriptor", methods::define_field);
pub static MEMBER: TypeDef = TypeDef::new("member_descriptor", methods::define_field);
pub static PROPERTY: TypeDef = TypeDef::new("property", methods::define_property).subclassable();
pub static STATIC_METHOD: TypeDef = TypeDef::new("staticmethod", methods::define_static_method).subclassable();
pub static CLASS_METHOD: TypeDef = TypeDef::new("classmethod", methods::define_class_method).subclassable();

/// An attribute of a built-in type that native functions get and set.
pub struct Accessor {
    pub get: Ref<Native>,
    pub set: Option<Ref<Native>>,
    /// The class that a `__dict__` or `__weakref__` belongs to, since their functions have no owner.
    pub class: Option<Ref<Type>>,
    /// Whether it passes for a read-only `member_descriptor`.
    pub is_member: bool,
}

/// One of an instance's slots.
pub struct Member {
    pub name: Ref<Str>,
    pub owner: Ref<Type>,
    pub slot: usize,
}

/// A function that is missing is `None`.
#[derive(Default)]
pub struct Property {
    pub get: Field,
    pub set: Field,
    pub delete: Field,
    pub doc: Field,
    pub has_doc_of_getter: Cell<bool>,
}

pub struct StaticMethod(pub Field);

pub struct ClassMethod(pub Field);

payload!(Accessor: ACCESSOR, traces(class), {
    fn class(&self) -> &Type {
        if self.is_member { &MEMBER } else { &ACCESSOR }.get()
    }
});
payload!(Member: MEMBER, traces(owner));
payload!(Property: PROPERTY, traces(get, set, delete, doc));
payload!(StaticMethod: STATIC_METHOD, traces(0));
payload!(ClassMethod: CLASS_METHOD, traces(0));

fn does_not_apply(name: &dyn std::fmt::Display, owner: &Type, object: &Value) -> Error {
    let (owner, actual) = (owner.name.get(), object.type_name());
    type_error!("descriptor '{name}' for '{owner}' objects doesn't apply to '{actual}' object")
}

impl Native {
    /// Fails unless this method or accessor may be bound to the object.
    pub fn check_binding(&self, object: &Value) -> Result<()> {
        match self.owner {
            Some(owner) if *owner != super::OBJECT && !object.is_a(owner) => {
                Err(does_not_apply(&self.name, owner.get(), object))
            }
            _ => Ok(()),
        }
    }
}

impl Accessor {
    fn check_binding(&self, object: &Value) -> Result<()> {
        match &self.class {
            Some(class) if !object.class().is_subtype_of(class) => Err(does_not_apply(&self.get.name, class, object)),
            _ => self.get.check_binding(object),
        }
    }

    pub fn read(&self, object: &Value) -> Result<Value> {
        self.check_binding(object)?;
        self.get.call(std::slice::from_ref(object).into())
    }

    /// `None` deletes.
    pub fn write(&self, object: &Value, value: Option<&Value>) -> Result<()> {
        self.check_binding(object)?;
        let (name, owner) = (self.get.name, self.owner().name.get());
        match (&self.set, value) {
            (None, _) if self.is_member => Err(type_error!("readonly attribute")),
            (None, _) => Err(attribute_error!("attribute '{name}' of '{owner}' objects is not writable")),
            (Some(set), None) if !set.accepts(1) => Err(type_error!("can't delete {name} attribute")),
            (Some(set), _) => Args::from(value.map_or(&[][..], std::slice::from_ref))
                .with_first(object, |args| set.call(args))
                .map(drop),
        }
    }
}

impl Member {
    fn field<'a>(&self, object: &'a Value) -> Result<&'a Field> {
        let instance = object.exact::<Instance>().filter(|_| object.class().is_subtype_of(&self.owner));
        let field = instance.and_then(|instance| instance.slot(self.slot));
        field.ok_or_else(|| does_not_apply(&self.name, &self.owner, object))
    }

    pub fn read(&self, object: &Value) -> Result<Value> {
        let value = self.field(object)?.get().bound().or(self.owner.is_builtin().then_some(Value::NONE));
        value.ok_or_else(|| ATTRIBUTE_ERROR.error(self.name.clone()))
    }

    /// `None` deletes.
    pub fn write(&self, object: &Value, value: Option<&Value>) -> Result<()> {
        if value.is_none() {
            self.read(object)?;
        }
        self.field(object)?.set(value.cloned().unwrap_or(Value::UNBOUND));
        Ok(())
    }
}

impl Property {
    pub fn read(&self, object: &Value) -> Result<Value> {
        let get = self.get.get();
        if let Some(field) = get.exact::<ItemGetter>().and_then(|getter| getter.field_of(object)) {
            return Ok(field);
        }
        get.unless_none().ok_or_else(|| attribute_error!("unreadable attribute"))?.call(std::slice::from_ref(object))
    }

    /// `None` deletes.
    pub fn write(&self, object: &Value, value: Option<&Value>) -> Result<()> {
        let (function, verb) = if value.is_some() { (self.set.get(), "set") } else { (self.delete.get(), "delete") };
        let function = function.unless_none().ok_or_else(|| attribute_error!("can't {verb} attribute"))?;
        function.call_on(object, value.map_or(&[][..], std::slice::from_ref).into()).map(drop)
    }
}
