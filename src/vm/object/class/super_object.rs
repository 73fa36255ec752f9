//! `super`.

use super::attribute_name;
use super::descriptor_methods::binding;
use crate::prelude::*;
use crate::protocol::missing_attribute;

pub static SUPER: TypeDef = TypeDef::new("super", define).subclassable();

#[derive(Default)]
pub struct Super {
    /// The search starts after this class.
    after: Field<Option<Ref<Type>>>,
    object: Field,
    /// The class whose ancestors are searched. `None` while it is bound to no object.
    class: Field<Option<Ref<Type>>>,
}

payload!(Super: SUPER, traces(after, object, class));

impl Type {
    /// The attribute as it is stored in the first ancestor past `after` that has it. It runs no Python code.
    pub fn lookup_after(&self, after: &Type, name: &Str) -> Option<Value> {
        let order = self.mro.borrow();
        let mut ancestors = order.iter();
        ancestors.find(|class| class.is(after))?;
        ancestors.find_map(|class| class.dict().get_name(name))
    }
}

impl Super {
    /// `super(after, object)` for the usual case, an instance of that class.
    #[inline]
    pub fn of_instance(after: &Value, object: &Value) -> Option<Value> {
        let after = after.exact::<Type>()?;
        let class = object.exact::<Instance>().map(Payload::class)?;
        (!after.is_classic() && class.is_subtype_of(after)).then(|| {
            let after = Some(after.to_ref()).into();
            let class = Some(class.to_ref()).into();
            Value::new(Self { after, object: object.clone().into(), class })
        })
    }

    /// The function of an ancestor and the instance, if that is what the attribute would bind together.
    pub fn method(&self, name: &Str) -> Option<(Value, Value)> {
        let function = self.class.get()?.lookup_after(&*self.after.get()?, name)?;
        Some((function, self.object.get()))
            .filter(|(function, object)| function.tag() == Tag::Function && object.tag() == Tag::Instance)
    }

    /// The bound attribute of an ancestor, if one has it.
    pub fn inherited(&self, name: &Str) -> Result<Option<Value>> {
        let (Some(after), Some(class)) = (self.after.get(), self.class.get()) else { return Ok(None) };
        let Some(found) = class.lookup_after(&after, name).filter(|_| **name != *b"__class__") else { return Ok(None) };
        let object = self.object.get();
        let is_the_class = object.exact::<Type>().is_some_and(|object| class.is(object));
        found.bind((!is_the_class).then_some(&object), &class).map(Some)
    }

    fn initialize(&self, after: &Value, object: Option<&Value>) -> Result<()> {
        let after = after.exact_ref::<Type>().filter(|class| !class.is_classic()).ok_or_else(|| {
            let actual = if after.is_none() { Str::new(b"None") } else { after.type_name() };
            type_error!("super() argument 1 must be type, not {actual}")
        })?;
        let object = object.and_then(Value::unless_none);
        self.class.set(object.map(|object| searched_class(&after, object)).transpose()?);
        self.after.set(Some(after));
        self.object.set(object.into());
        Ok(())
    }
}

fn searched_class(after: &Type, object: &Value) -> Result<Ref<Type>> {
    let fitting = |class: &Value| class.exact_ref::<Type>().filter(|class| class.is_subtype_of(after));
    if let Some(class) = fitting(object).or_else(|| fitting(&object.class().into())) {
        return Ok(class);
    }
    // A proxy may claim the class of what it stands for.
    let claimed = object.optional_attribute(name!("__class__"))?.as_ref().and_then(fitting);
    claimed.ok_or_else(|| type_error!("super(type, obj): obj must be an instance or subtype of type"))
}

fn define(members: &mut Members) {
    members.constructor(|_: Args| Value::new(Super::default()));
    members.method("__init__", Super::initialize);
    members.read_only("__thisclass__", |this: &Super| this.after.get());
    members.read_only("__self__", |this: &Super| this.object.get());
    members.read_only("__self_class__", |this: &Super| this.class.get());
    members.method("__getattribute__", |this: This<Super>, name: &Value| {
        let name = attribute_name(name)?;
        match this.inherited(&name)? {
            Some(found) => Ok(found),
            None => this.value.generic_attribute(&name)?.ok_or_else(|| missing_attribute(this.value, &name)),
        }
    });
    members.method("__get__", |this: This<Super>, object: &Value, class: Option<&Value>| {
        match binding(object, class)?.0.filter(|_| this.class.get().is_none()) {
            Some(object) => this.value.class().to_value().call(&[this.after.get().into(), object.clone()]),
            None => Ok(this.value.clone()),
        }
    });
    members.method("__repr__", |this: &Super| {
        let after = this.after.get().map_or_else(|| "NULL".to_owned(), |class| class.name.get().to_string());
        match this.class.get() {
            Some(class) => format!("<super: <class '{after}'>, <{} object>>", class.name.get()),
            None => format!("<super: <class '{after}'>, NULL>"),
        }
    });
}
