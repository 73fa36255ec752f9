//! Calling functions, methods, classes and special methods from Rust.

use crate::cpu;
use crate::native::Role;
use crate::object::Packed;
use crate::object::class::{OBJECT, TYPE};
use crate::object::exception;
use crate::prelude::*;

const IN_A_CALL: &str = " while calling a Python object";

impl Value {
    #[inline]
    pub fn call(&self, positional: &[Value]) -> Result<Value> {
        self.call_with(positional.into())
    }

    #[inline(always)]
    pub fn call_with(&self, args: Args) -> Result<Value> {
        self.call_packed(args.positional, args.keywords).result()
    }

    fn call_packed(&self, positional: &[Value], keywords: &[[Value; 2]]) -> Packed {
        Packed::of(self.call_inline(Args { positional, keywords }))
    }

    #[inline(always)]
    fn call_inline(&self, args: Args) -> Result<Value> {
        if let Some(function) = self.exact::<Function>() {
            cpu::call(function, None, args)
        } else if let Some(native) = self.exact::<Native>() {
            budget::check_stack()?;
            native.check_receiver(args.positional.first())?;
            native.call(args)
        } else if let Some(method) = self.exact::<Method>() {
            method.call(args)
        } else if let Some(class) = self.exact::<Type>().filter(|class| class.is_builtin()) {
            budget::check_stack()?;
            class.call_builtin(args.positional, args.keywords).result()
        } else {
            budget::recurse(IN_A_CALL, || match self.exact::<Type>() {
                Some(class) if class.metaclass().is_none() => class.instantiate(args),
                _ => {
                    let outcome = self.call_special_with(name!("__call__"), args)?;
                    outcome.ok_or_else(|| type_error!("'{}' object is not callable", self.type_name()))
                }
            })
        }
    }

    /// Calls it with `first` ahead of the arguments.
    #[inline]
    pub fn call_on(&self, first: &Value, args: Args) -> Result<Value> {
        match self.exact::<Function>() {
            Some(function) => cpu::call(function, Some(first), args),
            None => args.with_first(first, |args| self.call_with(args)),
        }
    }

    /// Gets an attribute and calls it.
    pub fn call_method(&self, name: &Str, positional: &[Value]) -> Result<Value> {
        self.attribute(name)?.call(positional)
    }

    /// Calls a method of its type, passing over the instance's own attributes. `None` if there is no such method.
    #[inline]
    pub fn call_special(&self, name: &Str, positional: &[Value]) -> Result<Option<Value>> {
        self.call_special_with(name, positional.into())
    }

    #[inline(always)]
    fn call_special_with(&self, name: &Str, args: Args) -> Result<Option<Value>> {
        self.call_special_packed(name, args.positional, args.keywords).unpack()
    }

    fn call_special_packed(&self, name: &Str, positional: &[Value], keywords: &[[Value; 2]]) -> Packed {
        self.class()
            .lookup(name)
            .map_or(Packed::NOTHING, |method| method.call_as_method_packed(self, positional, keywords))
    }

    /// Calls this attribute of the receiver's class as if it were bound first.
    #[inline(always)]
    pub fn call_as_method_of(&self, receiver: &Value, args: Args) -> Result<Value> {
        self.call_as_method_packed(receiver, args.positional, args.keywords).result()
    }

    fn call_as_method_packed(&self, receiver: &Value, positional: &[Value], keywords: &[[Value; 2]]) -> Packed {
        let args = Args { positional, keywords };
        if let Some(function) = self.exact::<Function>() {
            Packed::of(cpu::call(function, Some(receiver), args))
        } else if let Err(error) = budget::check_stack() {
            Packed::error(error)
        } else if let Some(native) = self.exact::<Native>().filter(|native| native.role == Role::Method) {
            args.with_first(receiver, |args| native.call_packed(args.positional, keywords))
        } else {
            let bound = self.bind(Some(receiver), &receiver.class().to_ref());
            bound.map_or_else(Packed::error, |bound| bound.call_packed(positional, keywords))
        }
    }

    /// A bound special method such as `__format__`, which an old-style instance has as a plain attribute.
    pub fn special(&self, name: &Str) -> Result<Option<Value>> {
        if self.is_classic_instance() {
            return self.optional_attribute(name);
        }
        let class = self.class().to_ref();
        class.lookup(name).map(|method| method.bind(Some(self), &class)).transpose()
    }

    /// Whether its type has a special method; for an old-style instance, whether it has the attribute.
    pub fn supports(&self, name: &Str) -> bool {
        if self.is_classic_instance() {
            self.optional_attribute(name).is_ok_and(|found| found.is_some())
        } else {
            self.class().has(name)
        }
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.tag(), Tag::Function | Tag::Native | Tag::Method | Tag::Type) || self.supports(name!("__call__"))
    }

    /// How an error message speaks of a callable: `f()`, `C constructor`, `int object`.
    pub fn describe_callable(&self) -> String {
        if let Some(method) = self.exact::<Method>() {
            method.function.describe_callable()
        } else if let Some(function) = self.exact::<Function>() {
            format!("{}()", function.name.get())
        } else if let Some(native) = self.exact::<Native>() {
            format!("{}()", native.name)
        } else if let Some(class) = self.exact::<Type>().filter(|class| class.is_classic()) {
            format!("{} constructor", class.name.get())
        } else {
            let kind = if self.is_classic_instance() { "instance" } else { "object" };
            format!("{} {kind}", super::class_of(self).name.get())
        }
    }
}

impl Method {
    #[inline(always)]
    pub fn call(&self, args: Args) -> Result<Value> {
        budget::check_stack()?;
        if let Some(native) = self.native() {
            return args.with_first(&self.receiver, |args| native.call(args));
        }
        if !self.receiver.is_unbound() {
            return self.function.call_on(&self.receiver, args);
        }
        match args.positional.first() {
            Some(first) if self.class.is_none() || first.is_instance(&self.class)? => self.function.call_with(args),
            first => Err(self.wrong_receiver(first)),
        }
    }

    #[cold]
    fn wrong_receiver(&self, first: Option<&Value>) -> Error {
        let name_of = |class: &Value| {
            let name = class.attribute(name!("__name__")).ok().and_then(|name| name.get_ref::<Str>());
            name.map_or_else(|| "?".to_owned(), |name| name.to_string())
        };
        let got = first.map_or_else(
            || "nothing".to_owned(),
            |first| {
                name_of(&first.attribute(name!("__class__")).unwrap_or_else(|_| first.class().into())) + " instance"
            },
        );
        let function = self.function.describe_callable();
        let class = name_of(&self.class);
        type_error!(
            "unbound method {function} must be called with {class} instance as first argument (got {got} instead)"
        )
    }
}

impl Type {
    /// Like [`instantiate`](Self::instantiate) for a built-in type, most of which need only their constructor.
    pub fn call_builtin(&self, positional: &[Value], keywords: &[[Value; 2]]) -> Packed {
        let is_bare = self.definition == self.layout.payload && !self.layout.has_dict;
        let Some(constructor) = self.constructor.get().filter(|_| is_bare) else {
            return Packed::of(self.instantiate(Args { positional, keywords }));
        };
        if self.traits().plain_init {
            return constructor.call_packed(positional, keywords);
        }
        Packed::of(constructor.call_packed(positional, keywords).result().and_then(|object| {
            let init = self.lookup(name!("__init__")).unwrap_or_default();
            init.call_as_method_packed(&object, positional, keywords).result().map(|_| object)
        }))
    }

    /// What `type.__call__` does, or calling an old-style class.
    pub fn instantiate(&self, args: Args) -> Result<Value> {
        if self.is_classic() {
            return self.instantiate_classic(args);
        }
        if let ([object], []) = (args.positional, args.keywords)
            && self.is_exactly(&TYPE)
        {
            return Ok(object.class().to_value());
        }
        let traits = self.traits();
        if traits.plain_exception && args.keywords.is_empty() {
            return Ok(exception::without_init(self, args.positional));
        } else if traits.plain_new && traits.plain_init && args.is_empty() && !self.is_abstract.get() {
            return Ok(Instance::new(self).into());
        }
        self.initialize(self.allocate(args)?, args)
    }

    /// Calls the `__init__` of what its `__new__` has given, if that is an instance of it.
    #[inline]
    pub(crate) fn initialize(&self, object: Value, args: Args) -> Result<Value> {
        let class = object.class();
        if class.is_subtype_of(self)
            && !class.traits().plain_init
            && let Some(init) = class.lookup(name!("__init__"))
        {
            let returned = init.call_as_method_of(&object, args)?;
            if !returned.is_none() {
                return Err(self.bad_init_result(&returned));
            }
        }
        Ok(object)
    }

    fn allocate(&self, args: Args) -> Result<Value> {
        let new = self.lookup(name!("__new__"));
        let owner = new.as_ref().and_then(Value::exact::<Native>).and_then(|new| new.owner);
        if self.constructor.get().is_some() || owner == Some(&OBJECT) && self.layout.payload.is_some() {
            return Ok(self.wrap(self.construct(args)?));
        }
        let new = new.ok_or_else(|| type_error!("cannot create '{}' instances", self.name.get()))?;
        if let Some(native) = new.exact::<Native>().filter(|native| native.role == Role::Function) {
            return args.with_first(&self.to_value(), |args| native.call(args));
        }
        let new = if new.tag() == Tag::Function { new } else { new.bind(None, self)? };
        new.call_on(&self.to_value(), args)
    }

    #[cold]
    pub fn bad_init_result(&self, result: &Value) -> Error {
        match self.is_classic() {
            true => type_error!("__init__() should return None"),
            false => type_error!("__init__() should return None, not '{}'", result.type_name()),
        }
    }

    fn instantiate_classic(&self, args: Args) -> Result<Value> {
        let instance = Value::from(Instance::new(self));
        match instance.stored_classic_attribute(name!("__init__"))? {
            Some(init) => {
                init.call_with(args)?.unless_none().map_or(Ok(instance), |result| Err(self.bad_init_result(result)))
            }
            None if !args.is_empty() => Err(type_error!("this constructor takes no arguments")),
            _ => Ok(instance),
        }
    }
}
