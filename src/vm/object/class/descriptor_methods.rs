//! The methods of `property`, `staticmethod`, `classmethod` and the descriptors for slots and native attributes.

use super::OBJECT;
use super::descriptor::{Accessor, ClassMethod, MEMBER, Member, PROPERTY, Property, StaticMethod};
use super::dict_proxy::DictProxy;
use crate::object::module::MODULE;
use crate::object::weak_reference::references_to;
use crate::prelude::*;

/// The arguments of `__get__`, without those that are `None`.
pub fn binding<'a>(object: &'a Value, class: Option<&'a Value>) -> Result<(Option<&'a Value>, Option<&'a Value>)> {
    match (object.unless_none(), class.and_then(Value::unless_none)) {
        (None, None) => Err(type_error!("__get__(None, None) is invalid")),
        given => Ok(given),
    }
}

/// A descriptor for something that each object has: an [`Accessor`] or a [`Member`].
enum FieldDescriptor<'a> {
    Accessor(&'a Accessor),
    Member(&'a Member),
}

impl<'a> FieldDescriptor<'a> {
    fn of(descriptor: &'a Value) -> Result<Self> {
        let known = descriptor.exact().map(Self::Accessor).or_else(|| descriptor.exact().map(Self::Member));
        known.ok_or_else(|| type_error!("a descriptor is required, not '{}'", descriptor.type_name()))
    }

    fn name_and_owner(self) -> (Ref<Str>, Ref<Type>) {
        match self {
            Self::Accessor(accessor) => (Str::new(accessor.get.name.as_bytes()), accessor.owner()),
            Self::Member(member) => (member.name.clone(), member.owner.clone()),
        }
    }

    fn write(self, object: &Value, value: Option<&Value>) -> Result<()> {
        match self {
            Self::Accessor(accessor) => accessor.write(object, value),
            Self::Member(member) => member.write(object, value),
        }
    }
}

pub fn define_field(members: &mut Members) {
    members.method("__get__", |this: &Value, object: &Value, class: Option<&Value>| {
        match (FieldDescriptor::of(this)?, binding(object, class)?.0) {
            (_, None) => Ok(this.clone()),
            (FieldDescriptor::Accessor(accessor), Some(object)) => accessor.read(object),
            (FieldDescriptor::Member(member), Some(object)) => member.read(object),
        }
    });
    members.method("__set__", |this: &Value, object: &Value, value: &Value| {
        FieldDescriptor::of(this)?.write(object, Some(value))
    });
    members.method("__delete__", |this: &Value, object: &Value| FieldDescriptor::of(this)?.write(object, None));
    members.read_only("__name__", |this: &Value| FieldDescriptor::of(this).map(|it| it.name_and_owner().0));
    members.read_only("__objclass__", |this: &Value| FieldDescriptor::of(this).map(|it| it.name_and_owner().1));
    members.getter("__doc__", |this: &Value| {
        this.exact::<Accessor>().map(|accessor| accessor.get.documentation.get()).filter(|doc| !doc.is_empty())
    });
    members.method("__repr__", |this: &Value| {
        let (name, owner) = FieldDescriptor::of(this)?.name_and_owner();
        let kind = if this.is_a(&MEMBER) { "member" } else { "attribute" };
        Ok::<_, Error>(format!("<{kind} '{name}' of '{}' objects>", owner.name.get()))
    });
}

impl Accessor {
    pub(super) fn owner(&self) -> Ref<Type> {
        self.class.clone().unwrap_or_else(|| self.get.owner.unwrap_or(&OBJECT).get().to_ref())
    }

    /// Whether it is the usual `__dict__`, and applies to the instances of the class.
    pub(crate) fn gives_dict_for(&self, class: &Type) -> bool {
        let applies = class.layout.has_dict && self.class.as_ref().is_some_and(|owner| class.is_subtype_of(owner));
        applies && self.get.is(&state::<InstanceAccessors>().get_dict)
    }
}

/// The functions behind `__dict__` and `__weakref__`, which all classes share.
struct InstanceAccessors {
    get_dict: Ref<Native>,
    set_dict: Ref<Native>,
    get_weak: Ref<Native>,
}

impl Default for InstanceAccessors {
    fn default() -> Self {
        let first_weak = |object: &Value| references_to(object).into_iter().next();
        let accessors = Self {
            get_dict: Ref::new(Native::new("__dict__", get_dict)),
            set_dict: Ref::new(Native::new("__dict__", set_dict)),
            get_weak: Ref::new(Native::new("__weakref__", first_weak)),
        };
        accessors.get_dict.doc("dictionary for instance variables (if defined)");
        accessors.get_weak.doc("list of weak references to the object (if defined)");
        accessors
    }
}

fn with_dict(object: &Value) -> Result<&Instance> {
    let instance = object.exact::<Instance>().filter(|instance| instance.own_class().layout.has_dict);
    instance.ok_or_else(|| attribute_error!("This object has no __dict__"))
}

fn get_dict(object: &Value) -> Result<Value> {
    match object.exact::<Type>() {
        Some(class) => Ok(Value::new(DictProxy(class.dict()))),
        None => with_dict(object).map(Instance::dict_value),
    }
}

fn set_dict(object: &Value, dict: Option<Value>) -> Result<()> {
    let builtin = object.class().builtin_base();
    if builtin.is_exactly(&MODULE) {
        return Err(type_error!("readonly attribute"));
    }
    let dict = match dict {
        Some(dict) if dict.holds::<Dict>() => dict,
        Some(other) => return Err(type_error!("__dict__ must be set to a dictionary, not a '{}'", other.type_name())),
        None if builtin.layout.has_dict => return Err(type_error!("__dict__ may not be deleted")),
        None => Dict::new().into(),
    };
    with_dict(object).map(|instance| instance.replace_dict(dict))
}

pub fn dict_descriptor(class: &Type) -> Value {
    let InstanceAccessors { get_dict, set_dict, .. } = &*state();
    Value::new(Accessor {
        get: get_dict.clone(),
        set: Some(set_dict.clone()),
        class: Some(class.to_ref()),
        is_member: false,
    })
}

pub fn weak_descriptor(class: &Type) -> Value {
    Value::new(Accessor {
        get: state::<InstanceAccessors>().get_weak.clone(),
        set: None,
        class: Some(class.to_ref()),
        is_member: false,
    })
}

pub fn define_property(members: &mut Members) {
    members.constructor(|_: Args| Value::new(Property::default()));
    members.method("__init__", initialize_property).keywords(&["fget", "fset", "fdel", "doc"]);
    members.method("__get__", |this: This<Property>, object: &Value, class: Option<&Value>| {
        binding(object, class)?.0.map_or_else(|| Ok(this.value.clone()), |object| this.read(object))
    });
    members.method("__set__", |this: &Property, object: &Value, value: &Value| this.write(object, Some(value)));
    members.method("__delete__", |this: &Property, object: &Value| this.write(object, None));
    members.read_only("fget", |property: &Property| property.get.get());
    members.read_only("fset", |property: &Property| property.set.get());
    members.read_only("fdel", |property: &Property| property.delete.get());
    members.read_only("__doc__", |property: &Property| property.doc.get());
    for (position, name) in ["getter", "setter", "deleter"].into_iter().enumerate() {
        members.method(name, move |old: This<Property>, function: Value| {
            let mut arguments = [&old.get, &old.set, &old.delete, &old.doc].map(Field::get);
            if !function.is_none() {
                arguments[position] = function;
            }
            if old.has_doc_of_getter.get() && !arguments[0].is_none() {
                arguments[3] = Value::NONE;
            }
            old.value.class().to_value().call(&arguments)
        });
    }
}

/// Machine code takes a descriptor in a class to keep its functions.
fn note_reinitialization(functions: &[&Field]) {
    if functions.iter().any(|function| !function.get().is_none()) {
        crate::cpu::tiering::invalidate_all();
    }
}

fn initialize_property(
    property: This<Property>,
    get: Option<Value>,
    set: Option<Value>,
    delete: Option<Value>,
    doc: Option<Value>,
) -> Result<()> {
    note_reinitialization(&[&property.get, &property.set]);
    for (field, value) in [(&property.get, get), (&property.set, set), (&property.delete, delete), (&property.doc, doc)]
    {
        field.set(value.unwrap_or_default());
    }
    let get = property.get.get();
    if property.doc.get().is_none()
        && !get.is_none()
        && let Some(doc) = get.attribute(name!("__doc__")).catch(&EXCEPTION)?
    {
        // A subclass has a `__doc__` of its own, which would hide the field.
        match property.value.class().is_exactly(&PROPERTY) {
            true => property.doc.set(doc),
            false => property.value.set_attribute(name!("__doc__"), doc)?,
        }
        property.has_doc_of_getter.set(true);
    }
    Ok(())
}

/// Defines what `staticmethod` and `classmethod` share.
macro_rules! define_wrapper {
    ($members:ident, $payload:ident) => {
        $members.constructor(|_: Args| Value::new($payload(Field::default())));
        let initialize = |wrapper: &$payload, function: Value| {
            note_reinitialization(&[&wrapper.0]);
            wrapper.0.set(function);
        };
        $members.method("__init__", initialize).unpacked();
        $members.read_only("__func__", |wrapper: &$payload| wrapper.0.get());
    };
}

pub fn define_static_method(members: &mut Members) {
    define_wrapper!(members, StaticMethod);
    members.method("__get__", |wrapper: &StaticMethod, object: &Value, class: Option<&Value>| {
        binding(object, class).map(|_| wrapper.0.get())
    });
}

pub fn define_class_method(members: &mut Members) {
    define_wrapper!(members, ClassMethod);
    members.method("__get__", |wrapper: &ClassMethod, object: &Value, class: Option<&Value>| {
        let receiver = binding(object, class)?.1.cloned().unwrap_or_else(|| object.class().into());
        Ok::<_, Error>(Value::new(Method { function: wrapper.0.get(), class: receiver.class().into(), receiver }))
    });
}
