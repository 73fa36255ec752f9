//! Fills the dictionary of a built-in type or module.

use super::{IntoNative, Role};
use crate::object::class::descriptor::Accessor;
use crate::prelude::*;
use crate::protocol::Comparer;

pub struct Members {
    dict: Ref<Dict>,
    owner: Option<&'static TypeDef>,
    module: &'static str,
}

impl Members {
    pub fn of_type(owner: &'static TypeDef, dict: Ref<Dict>) -> Self {
        Self { dict, owner: Some(owner), module: "" }
    }

    pub fn of_module(module: &'static str, dict: Ref<Dict>) -> Self {
        Self { dict, owner: None, module }
    }

    pub fn dict(&self) -> &Ref<Dict> {
        &self.dict
    }

    /// The type that is being defined.
    pub fn owner(&self) -> &'static TypeDef {
        self.owner.expect("only types ask for their definition")
    }

    pub fn constant(&mut self, name: &str, value: impl Into<Value>) {
        self.dict.set_name(&Str::intern(name.as_bytes()), value.into());
    }

    /// Adds a type to a module under its own name.
    pub fn class(&mut self, class: &'static TypeDef) {
        self.constant(class.short_name(), class.value());
    }

    fn place(&self, role: Role, native: Native) -> Ref<Native> {
        native.placed(role, self.owner, self.module)
    }

    fn add(&mut self, role: Role, native: Native) -> Ref<Native> {
        let native = self.place(role, native);
        self.constant(native.name, native.clone());
        native
    }

    /// A module's function, or a static method such as a `__new__` that takes the class itself.
    pub fn function<S>(&mut self, name: &'static str, function: impl IntoNative<S>) -> Ref<Native> {
        self.add(Role::Function, Native::new(name, function))
    }

    pub fn method<S>(&mut self, name: &'static str, method: impl IntoNative<S>) -> Ref<Native> {
        self.add(Role::Method, Native::new(name, method))
    }

    pub fn class_method<S>(&mut self, name: &'static str, method: impl IntoNative<S>) -> Ref<Native> {
        self.add(Role::ClassMethod, Native::new(name, method))
    }

    /// An attribute that cannot be set.
    pub fn getter<S>(&mut self, name: &'static str, get: impl IntoNative<S>) {
        self.accessor(Native::new(name, get), None, false);
    }

    /// The same for what CPython keeps as a member, whose assignment is a `TypeError`.
    pub fn read_only<S>(&mut self, name: &'static str, get: impl IntoNative<S>) {
        self.accessor(Native::new(name, get), None, true);
    }

    /// `set` takes the object and the new value. To delete, it gets the object alone, if it takes an `Option`.
    pub fn property<G, S>(&mut self, name: &'static str, get: impl IntoNative<G>, set: impl IntoNative<S>) {
        self.accessor(Native::new(name, get), Some(Native::new(name, set)), false);
    }

    fn accessor(&mut self, get: Native, set: Option<Native>, is_member: bool) {
        let get = self.place(Role::Method, get);
        let set = set.map(|set| self.place(Role::Method, set));
        self.constant(get.name, Value::new(Accessor { get, set, class: None, is_member }));
    }

    /// Defines `__new__` from a function that makes the built-in value out of the call's arguments, without the class.
    /// For a subclass that value is wrapped in an instance.
    pub fn constructor<S>(&mut self, construct: impl IntoNative<S>) -> Ref<Native> {
        self.add_constructor(Native::new("__new__", construct))
    }

    fn add_constructor(&mut self, construct: Native) -> Ref<Native> {
        let owner = self.owner();
        let construct = self.place(Role::Function, construct);
        owner.get().constructor.set(Some(construct.clone()));
        self.function("__new__", move |args: Args| {
            let class = owner.get().checked_for_new(args.positional.first())?;
            // Keywords that the built-in type has no use for are left to the `__init__` of a subclass.
            let takes_keywords = || owner.get().constructor.get().is_some_and(|construct| construct.takes_keywords());
            let is_for_init = !args.keywords.is_empty() && !class.is_builtin() && !takes_keywords();
            let args = if is_for_init { args.positional.into() } else { args };
            Ok::<_, Error>(class.wrap(owner.get().construct(args.skip(1))?))
        });
        construct
    }

    /// Defines `__iter__` and `next` for a payload that is an `iterator`.
    pub fn iterator(&mut self) {
        self.method("__iter__", |iterator: Value| iterator);
        self.method("next", |iterator: &Value| {
            let item = iterator.unwrapped().advance_builtin().map_or(Ok(None), |item| item.unpack())?;
            item.ok_or_else(|| STOP_ITERATION.bare_error())
        });
    }

    pub fn unhashable(&mut self) {
        self.constant("__hash__", Value::NONE);
    }

    /// Defines `__lt__` and its five siblings. `compare` gives `NotImplemented` for an operand that it does not know.
    pub fn comparisons(&mut self, compare: Comparer) {
        self.owner().get().comparer.set(Some(compare));
        for comparison in Comparison::ALL {
            self.method(comparison.method(), move |left: &Value, right: &Value| compare(left, comparison, right));
        }
    }

    /// Defines an operator and its reflection, such as `__add__` and `__radd__`. `apply` gets the operands as written.
    pub fn operator(&mut self, op: BinaryOp, apply: fn(&Value, &Value) -> Result<Value>) {
        let [forward, reflected, _] = op.methods();
        self.method(forward, apply);
        self.method(reflected, move |right: &Value, left: &Value| apply(left, right));
    }
}
